"""Changes to a scene that touch more than one of its values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdstudio.engine.methods import METHODS
from gdstudio.problems.formula import Formula
from gdstudio.problems.points import Recipe, generate
from gdstudio.scene.model import Look, ProblemSpec, Run, Scene

_FIRST_TO_ADD = ("gd", "momentum", "adam", "nesterov", "rmsprop", "adagrad")


def with_problem(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, problem=replace(scene.problem, **changes))


def with_look(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, view=replace(scene.view, **changes))


def with_run(scene: Scene, index: int, **changes: Any) -> Scene:
    runs = list(scene.runs)
    runs[index] = replace(runs[index], **changes)
    return replace(scene, runs=tuple(runs))


def with_parameter(scene: Scene, index: int, key: str, value: float | None) -> Scene:
    given = dict(scene.runs[index].parameters) | {key: value}
    return with_run(
        scene, index, parameters=tuple(sorted(pair for pair in given.items() if pair[1] is not None))
    )


def with_method(scene: Scene, index: int, name: str) -> Scene:
    """α means something else to each method, so it is chosen afresh."""
    run, method = scene.runs[index], METHODS[name]
    keys = {parameter.key for parameter in method.parameters}
    batch = None if METHODS[run.method].equations == method.equations or method.batch else run.batch
    kept = tuple(pair for pair in run.parameters if pair[0] in keys)
    return with_run(scene, index, method=name, lr=None, parameters=kept, batch=batch)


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
    """The others keep their colours."""
    runs = [replace(run, color=color) for run, color in zip(scene.runs, scene.colors, strict=True)]
    del runs[index]
    return with_look(replace(scene, runs=tuple(runs)), selected=min(index + 1, len(runs)))


def on_new_ground(scene: Scene, spec: ProblemSpec) -> Scene:
    """The same race on another landscape: all that was tuned to the old one is chosen afresh."""
    runs = [replace(run, lr=None, start=None) for run in scene.runs]
    if spec.table is None:
        runs = [
            replace(run, batch=None, method="gd" if METHODS[run.method].batch else run.method) for run in runs
        ]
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
            twin = any(other.method == run.method for other in runs)
            runs.append(
                _newcomer([*fresh.runs, *runs]) if twin else Run(run.method, parameters=run.parameters)
            )
        return Scene(
            fresh.problem, tuple(runs), maximize=scene.maximize, view=Look(selected=scene.view.selected)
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
