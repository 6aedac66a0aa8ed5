"""Changes to a scene that touch more than one of its values."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdstudio.arrays import Point
from gdstudio.engine.methods import METHODS
from gdstudio.engine.own_rule import OWN, own_method
from gdstudio.problems.formula import Formula
from gdstudio.problems.points import Recipe, generate
from gdstudio.scene.model import Fork, Look, ProblemSpec, Run, Scene

_FIRST_TO_ADD = ("gd", "momentum", "adam", "nesterov", "rmsprop", "adagrad")


def with_problem(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, problem=replace(scene.problem, **changes))


def with_look(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, view=replace(scene.view, **changes))


def with_run(scene: Scene, index: int, **changes: Any) -> Scene:
    runs = list(scene.runs)
    runs[index] = replace(runs[index], **changes)
    return replace(scene, runs=tuple(runs))


def with_pinned_lr(scene: Scene, index: int, chosen: float) -> Scene:
    """An α that was left out would be chosen afresh after the next edit, and hide that edit's effect."""
    return with_run(scene, index, lr=scene.runs[index].lr or chosen)


def with_parameter(scene: Scene, index: int, key: str, value: float | None) -> Scene:
    given = dict(scene.runs[index].parameters) | {key: value}
    return with_run(
        scene, index, parameters=tuple(sorted(pair for pair in given.items() if pair[1] is not None))
    )


def with_method(scene: Scene, index: int, name: str) -> Scene:
    """α means something else to each method, so it is chosen afresh."""
    run, method = scene.runs[index], METHODS[name]
    keys = {parameter.key for parameter in method.parameters}
    batch = None if run.definition.works_like(method) or method.batch else run.batch
    kept = tuple(pair for pair in run.parameters if pair[0] in keys and run.method != OWN)
    return with_run(scene, index, method=name, rule="", lr=None, parameters=kept, batch=batch)


def as_own_rule(run: Run, lr: float | None) -> Run:
    """The same run, with its method's equations open to editing."""
    method = run.definition
    values = {each.key: each.default for each in method.parameters} | dict(run.parameters)
    return replace(
        run,
        method=OWN,
        rule=method.text,
        lr=run.lr or lr,
        parameters=tuple(sorted(values.items())),
        batch=run.batch or method.batch,
        label="",
    )


def with_rule(scene: Scene, index: int, text: str) -> Scene:
    """Settings stay for as long as they mean what they did."""
    run, new = scene.runs[index], own_method(text)
    old = run.definition
    stated, before = dict(new.rule.defaults), dict(old.rule.defaults)
    kept = [key for key in (*new.rule.free, "lr") if stated.get(key) == before.get(key)]
    lr = run.lr if new.lr_unit == old.lr_unit and "lr" in kept else None
    below = {each.key: each.below for each in new.parameters}
    parameters = tuple((key, value) for key, value in run.parameters if key in kept and value < below[key])
    return with_run(scene, index, rule=text, lr=lr, parameters=parameters)


def with_fork(scene: Scene, index: int, step: int) -> Scene:
    """A twin of a run from `step` on, added and selected."""
    return with_new_run(scene, replace(scene.runs[index], label="", start=None, fork=Fork(index + 1, step)))


def with_own_start(scene: Scene, index: int, start: Point | None) -> Scene:
    """A fork's start is that of the run it leaves."""

    def moved(run: Run) -> Run:
        if run.fork and isinstance(run.fork.run, Run):
            return replace(run, fork=replace(run.fork, run=moved(run.fork.run)))
        return run if run.fork else replace(run, start=start)

    runs, index = list(scene.runs), scene.founder(index)
    runs[index] = moved(runs[index])
    return replace(scene, runs=tuple(runs))


def each_run(scene: Scene, change: Callable[[Run], Run]) -> Scene:
    """Those that live on only as a fork's past too."""

    def changed(run: Run) -> Run:
        if run.fork and isinstance(run.fork.run, Run):
            run = replace(run, fork=replace(run.fork, run=changed(run.fork.run)))
        return change(run)

    return replace(scene, runs=tuple(map(changed, scene.runs)))


def _newcomer(runs: Sequence[Run]) -> Run:
    """A method that is not yet in the race."""
    names = [*_FIRST_TO_ADD, *(name for name, method in METHODS.items() if not method.batch)]
    return Run(next((name for name in names if all(run.method != name for run in runs)), names[0]))


def with_new_run(scene: Scene, run: Run | None = None) -> Scene:
    """Added and selected."""
    run = run or _newcomer(scene.runs)
    return with_look(
        replace(scene, runs=(*scene.runs, replace(run, color=None))), selected=len(scene.runs) + 1
    )


def without_run(scene: Scene, index: int) -> Scene:
    """The others keep their colours, and its forks keep their past."""
    gone = replace(scene.runs[index], label="", color=None)

    def renumbered(run: Run) -> Run:
        if run.fork is None or isinstance(number := run.fork.run, Run) or number <= index:
            return run
        return replace(run, fork=replace(run.fork, run=gone if number == index + 1 else number - 1))

    runs = [replace(run, color=color) for run, color in zip(scene.runs, scene.colors, strict=True)]
    del runs[index]
    return with_look(
        each_run(replace(scene, runs=tuple(runs)), renumbered), selected=min(index + 1, len(runs))
    )


def on_new_ground(scene: Scene, spec: ProblemSpec) -> Scene:
    """The same race on another landscape: all that was tuned to the old one is chosen afresh."""

    def untuned(run: Run) -> Run:
        if spec.table is None:
            run = replace(run, batch=None, method="gd" if run.definition.batch else run.method)
        return replace(run, lr=None, start=None)

    runs = each_run(scene, untuned).runs
    look = replace(scene.view, camera=None, slice=None)
    return replace(
        scene, problem=replace(spec, start=None, range=None), runs=tuple(runs), epsilon=None, view=look
    )


def with_formula(scene: Scene, text: str) -> Scene:
    """An edit to the user's own formula keeps their settings, as far as they still make sense."""
    formula, old = Formula(text), scene.problem
    if old.formula is None or old.function or Formula(old.formula).size != formula.size:
        fresh = on_new_ground(scene, ProblemSpec(formula=text))
        if not old.function:
            return fresh
        # A built-in's labels, noise and twin runs told its own story.
        runs: list[Run] = []
        for run in fresh.runs:
            twin = any((other.method, other.rule) == (run.method, run.rule) for other in runs)
            twin = twin and not run.fork
            runs.append(
                _newcomer([*fresh.runs, *runs])
                if twin
                else Run(run.method, parameters=run.parameters, rule=run.rule, fork=run.fork)
            )
        return Scene(
            fresh.problem,
            tuple(runs),
            maximize=scene.maximize,
            view=Look(selected=scene.view.selected, worked_step=scene.view.worked_step),
        )
    fits = (
        old.start is not None
        and len(old.start) == formula.size
        and np.isfinite(formula.loss(np.array(old.start)))
    )
    return with_problem(scene, formula=text, start=old.start if fits else None)


def with_columns(scene: Scene, **changes: Any) -> Scene:
    """Other features, another target or model, or other scaling."""
    return on_new_ground(scene, replace(scene.problem, **changes))


def with_recipe(scene: Scene, recipe: Recipe) -> Scene:
    return with_problem(scene, table=generate(recipe), generate=recipe, range=None)


def same_ground(one: Scene, other: Scene) -> bool:
    """Whether both descend one landscape, from whatever start."""
    return replace(one.problem, start=None, range=None) == replace(other.problem, start=None, range=None)
