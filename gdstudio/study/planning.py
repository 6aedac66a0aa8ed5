"""Settle everything that a scene leaves open."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from gdstudio import i18n, limits
from gdstudio.arrays import Point
from gdstudio.caches import forget, remembered
from gdstudio.engine.plan import Origin, Plan, StopRule
from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.numerals import show_point
from gdstudio.problems.base import Problem
from gdstudio.problems.boxes import Box
from gdstudio.problems.formula import Formula
from gdstudio.problems.models import MODELS
from gdstudio.problems.regression import Regression
from gdstudio.problems.sample import Sample, choose_sample
from gdstudio.scene.model import ProblemSpec, Run, Scene
from gdstudio.study.tuning import plain_step_size, step_size

_LARGE_SAMPLE = 200_000
_formula = lru_cache(maxsize=16)(Formula)


@lru_cache(maxsize=1)
def _sample(_language: str, *choices: Any) -> Sample:
    """Its notes are in words."""
    return choose_sample(*choices)


@remembered(2)
def _regression(sample: Sample, normalize: bool) -> Regression:
    if sample.x.size > _LARGE_SAMPLE:
        forget()  # or trying other columns would pile up a copy of the rows for each try
    return MODELS[sample.model](sample, normalize)


def problem_of(spec: ProblemSpec) -> Problem:
    if spec.table is None:
        return _formula(spec.formula or "")
    return _regression(
        _sample(i18n.language, spec.table, spec.features, spec.target, spec.model), spec.normalize
    )


def stated_box(spec: ProblemSpec, problem: Problem) -> Box | None:
    """Two numbers serve for both axes."""
    if spec.range is None:
        return None
    pairs = tuple(zip(spec.range[::2], spec.range[1::2], strict=True))
    if len(pairs) > problem.size:
        raise InputError(_("The function has one variable, so its range needs just two numbers."))
    return (pairs * 2)[: min(problem.size, 2)]


@remembered(32)
def checked_start(problem: Problem, start: Point) -> Point:
    if len(start) != problem.size:
        message = _("The start needs one number for each of {names}: that is {size}, not {count}.")
        names = ", ".join(
            problem.symbols if problem.size < 5 else (problem.symbols[0], "…", problem.symbols[-1])
        )
        raise InputError(message.format(names=names, size=problem.size, count=len(start)))
    if not np.isfinite(problem.loss(np.array(start))):
        message = _("The function has no finite value at the start {start}. Choose another start.")
    elif isinstance(problem, Formula) and not np.isfinite(problem.gradient(np.array(start))).all():
        message = _("The function has no finite slope at the start {start}. Choose another start.")
    else:
        return start
    raise InputError(message.format(start=show_point(start[:4], 4)))


def start_of(scene: Scene, problem: Problem) -> Point:
    """The start of every run that has none of its own."""
    start = scene.problem.start
    if start is None and all(scene.root(run).start is not None for run in scene.runs):
        start = scene.root(scene.runs[0]).start
    if start is None:
        start = problem.default_start(scene.maximize, stated_box(scene.problem, problem))
    return checked_start(problem, start)


def epsilon_of(scene: Scene, problem: Problem, start: Point) -> float:
    return problem.scale(start, scene.maximize).epsilon if scene.epsilon is None else scene.epsilon


def check_size(scene: Scene, problem: Problem) -> None:
    if scene.steps * (problem.size + 1) * len(scene.runs) > limits.RECORDED_NUMBERS:
        most = limits.RECORDED_NUMBERS // ((problem.size + 1) * len(scene.runs))
        message = _(
            "With {runs} runs of {size} parameters the limit is {most:,} steps. Take fewer steps or runs."
        )
        raise InputError(message.format(runs=len(scene.runs), size=problem.size, most=most))


def _batch(run: Run, problem: Problem) -> int | None:
    batch = run.batch or run.definition.batch
    if isinstance(problem, Regression):
        return batch if batch and batch < len(problem.rows) else None
    if batch:
        message = _("A function has no rows to take in batches. To imitate that, add noise: gd:noise=0.5.")
        raise InputError(message)
    return None


def _usual_step_size(problem: Problem, start: Point, maximize: bool) -> float:
    """From the problem's usual start, so that the stop test is the same from every start, as a map needs."""
    with suppress(InputError):
        start = problem.default_start(maximize, None)
    return plain_step_size(problem, start, maximize)


def plan_run(scene: Scene, run: Run, problem: Problem, shared_start: Point) -> Plan:
    method, own_start = run.definition, scene.root(run).start
    start = shared_start if own_start is None else checked_start(problem, own_start)
    given = dict(run.parameters)
    plan = Plan(
        problem=problem,
        method=method,
        lr=0.0,
        parameters=tuple((each.key, given.get(each.key, each.default)) for each in method.parameters),
        start=start,
        steps=scene.steps,
        stop=StopRule(),
        maximize=scene.maximize,
        schedule=run.schedule,
        noise=run.noise,
        batch=_batch(run, problem),
        seed=scene.seed,
        shuffle=scene.shuffle,
    )
    lr = run.lr or method.lr or step_size(plan)
    if run.fork and (parent := scene.parent(run)):
        plan = replace(plan, origin=Origin(plan_run(scene, parent, problem, shared_start), run.fork.step))
    if scene.epsilon == 0:
        return replace(plan, lr=lr)
    stop = StopRule(
        epsilon=epsilon_of(scene, problem, shared_start),
        plain_lr=None if method.lr_unit == "slope" else _usual_step_size(problem, start, scene.maximize),
        tolerance=problem.scale(start, scene.maximize).tolerance if scene.epsilon is None else None,
    )
    return replace(plan, lr=lr, stop=stop)


def plan_of(scene: Scene, index: int) -> Plan:
    problem = problem_of(scene.problem)
    return plan_run(scene, scene.runs[index], problem, start_of(scene, problem))
