"""The α from which a run no longer settles."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdstudio.arrays import Flags, Floats
from gdstudio.caches import remembered
from gdstudio.engine.anatomy import anatomy_of
from gdstudio.engine.pack import Pack
from gdstudio.engine.plan import Plan, Status, StopRule
from gdstudio.problems.base import Problem
from gdstudio.problems.boxes import grid_over
from gdstudio.problems.regression import Regression
from gdstudio.study.tuning import step_size

_TRIAL_STEPS, _TRIAL_STEPS_ON_ROWS = 1_000, 250
_WATCHED = 12  # last steps of a trial
_BOUNCE = 0.01  # of the landscape's relief


class Limit(NamedTuple):
    lr: float
    exact: bool
    """From the curvature, and not from trial runs."""


def _even_curvature(problem: Problem, maximize: bool) -> float | None:
    """The greatest curvature, if J is a quadratic bowl."""
    if isinstance(problem, Regression):
        return None if problem.logistic or maximize else problem.curvatures[1]
    points = grid_over(((-70.3, 1.7),) * problem.size, 3).reshape(-1, problem.size)
    hessians, slopes = problem.hessian(points), problem.gradient(points)
    # A kink, as of |x|, shows in the slopes and not in the curvature.
    if not (
        np.isfinite(hessians).all()
        and (hessians == hessians[0]).all()
        and np.allclose(
            slopes - slopes[0], (points - points[0]) @ hessians[0], atol=1e-9 * np.abs(slopes).max()
        )
    ):
        return None
    bends = np.linalg.eigvalsh(-hessians[0] if maximize else hessians[0])
    return float(bends[-1]) if bends[-1] > 0 and bends[0] > -1e-12 * bends[-1] else None


@np.errstate(all="ignore")
def _unsettled(plan: Plan, ladder: Floats) -> Flags:
    pack, points = Pack(plan, ladder), []
    for step in range(plan.steps - _WATCHED + 1, plan.steps + 1):
        pack.run_to(step)
        points.append(pack.ends)
    problem, sign = plan.problem, plan.sign
    heights, relief = sign * problem.loss(np.array(points)), problem.scale(plan.start, plan.maximize).relief
    rise = heights.mean(axis=0) - sign * float(problem.loss(np.array(plan.start)))
    # To fall without end is the function's doing, and says nothing of α.
    thrown = np.where(np.array(pack.statuses) == Status.DIVERGED, ~(rise < 0), rise > 1e-3 * relief)
    if plan.batch:
        return np.asarray(thrown)
    strides = np.linalg.norm(np.diff(points, axis=0), axis=-1).sum(axis=0)
    bounces = strides > 2 * np.linalg.norm(points[-1] - points[0], axis=-1)
    height = heights.mean(axis=0) - sign * problem.loss(np.mean(points, axis=0))
    return np.asarray(
        thrown | (bounces & (np.maximum(np.abs(height), np.ptp(heights, axis=0)) > _BOUNCE * relief))
    )


@remembered(32)
def _limit(plan: Plan) -> Limit | None:
    problem = plan.problem
    curvature = None if plan.batch or plan.method.search else _even_curvature(problem, plan.maximize)
    if curvature and (exact := anatomy_of(plan.method.rule, plan.parameters).stable_below(curvature)):
        return Limit(exact, True)
    ladder = step_size(plan) * np.geomspace(0.1, 1e4, 21)
    if isinstance(problem, Regression) and problem.logistic:
        plan = replace(plan, problem=problem.stand_in, steps=_TRIAL_STEPS_ON_ROWS)
        plan = plan if (plan.batch or 0) < len(problem.stand_in.rows) else replace(plan, batch=None)
    elif (plan.batch or 0) > 200:
        plan = replace(plan, steps=_TRIAL_STEPS_ON_ROWS, batch=min(plan.batch or 0, 1_000))
    unsettled = _unsettled(plan, ladder)
    if unsettled[0] or not unsettled.any():
        return None
    first = int(unsettled.argmax())
    ladder = np.geomspace(ladder[first - 1], ladder[first], 25)[1:]
    return Limit(float(f"{ladder[np.argmax([*_unsettled(plan, ladder[:-1]), True])]:.2g}"), False)


def stability_limit(plan: Plan) -> Limit | None:
    """For a constant α from the run's start. None where α plays no part, or no limit was found."""
    if not plan.method.has_step_size:
        return None
    if not plan.method.search and anatomy_of(plan.method.rule, plan.parameters).goes_uphill:
        return None
    return _limit(
        replace(
            plan, lr=0.0, steps=_TRIAL_STEPS, stop=StopRule(), schedule="constant", noise=0.0, origin=None
        )
    )
