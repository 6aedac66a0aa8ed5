"""Choose a step size that the user has left out, by trial runs."""

from dataclasses import replace

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.caches import remembered
from gdstudio.engine.methods import METHODS
from gdstudio.engine.pack import Pack
from gdstudio.engine.plan import Plan, Status, StopRule
from gdstudio.numerals import power_of_ten_below, round_numbers
from gdstudio.problems.base import Problem
from gdstudio.problems.regression import Regression

_TRIAL_STEPS = 2_000
_TRIAL_STEPS_ON_ROWS = 400  # where each step reads many rows
_QUICK_ENOUGH = 100  # steps
_NEARLY_ALL_ROWS = 128  # a batch this large is tuned as if it had no noise
_LONGEST_STRIDE = 0.08  # of the problem's reach


def plain_step_size(problem: Problem, start: Point, maximize: bool) -> float:
    """Plain descent's default."""
    return step_size(Plan(problem, METHODS["gd"], 0.0, (), start, 0, StopRule(), maximize))


def step_size(plan: Plan) -> float:
    """It depends on the problem, the start, and the method with its parameters and batch, and no more."""
    if plan.method.lr_unit == "share":
        return 1.0
    if plan.method.lr_unit == "trial":
        return plain_step_size(plan.problem, plan.start, plan.maximize)
    bare = Plan(
        plan.problem, plan.method, 0.0, plan.parameters, plan.start, _TRIAL_STEPS, StopRule(), plan.maximize
    )
    return _tuned(replace(bare, batch=plan.batch))


@remembered(32)
def _tuned(plan: Plan) -> float:
    problem = plan.problem
    scale = problem.scale(plan.start, plan.maximize)
    plan = replace(plan, stop=StopRule(scale.epsilon, 0.0, scale.tolerance))
    top = scale.largest_step if plan.method.lr_unit == "slope" else _LONGEST_STRIDE * scale.reach
    if not isinstance(problem, Regression):
        return _best_of(plan, round_numbers(top, (7, 5, 3, 2, 1.5, 1), 8))
    # A stride longer than the valley is narrow would throw the ball far up its wall.
    top = min(top, float(problem.widths.min() + _LONGEST_STRIDE * np.abs(plan.start).min()))
    if plan.method.lr_unit == "slope":
        top = problem.safe_step(plan.batch)
        if plan.batch is None and plan.method.works_like(METHODS["gd"]):
            unit = power_of_ten_below(top) / 10
            return float(f"{np.floor(top / unit + 1e-9) * unit:.2g}")
    if plan.batch is None or plan.batch >= _NEARLY_ALL_ROWS:
        plan = replace(plan, batch=None, steps=_TRIAL_STEPS_ON_ROWS if problem.logistic else plan.steps)
    if problem.logistic:
        plan = replace(plan, problem=problem.stand_in)
    return _best_of(plan, round_numbers(top, (5, 2, 1), 3))


def _best_of(plan: Plan, ladder: Floats) -> float:
    pack = Pack(plan, ladder)
    pack.run_to()
    statuses = np.array(pack.statuses)
    sign = plan.sign
    heights = np.nan_to_num(sign * plan.problem.loss(pack.ends), nan=np.inf, neginf=np.inf, posinf=np.inf)
    heights[statuses == Status.DIVERGED] = np.inf
    begin = sign * float(plan.problem.loss(np.array(plan.start)))
    arrived = (statuses == Status.CONVERGED) & (heights <= begin)
    if arrived.any():
        quickest = pack.steps[arrived].min()
        if quickest == 0:
            return float(ladder[len(ladder) // 8])  # it starts at rest, so the trials tell nothing
        # Of those that are quick enough, a smallish one walks calmly, in steps that can be followed.
        quick = ladder[arrived & (pack.steps <= max(1.25 * quickest, _QUICK_ENOUGH))]
        return float(quick[int(0.6 * len(quick))])
    if not isinstance(plan.problem, Regression) and not plan.problem.scale(plan.start, plan.maximize).valleys:
        return float(ladder[4])  # there is nowhere to arrive, so any α that can be followed will do
    # None arrives. Judge each together with the next larger, which keeps a margin from instability.
    heights = np.maximum(heights, [heights[0], *heights[:-1]])
    if not np.isfinite(heights).any():
        return float(ladder[len(ladder) // 8])
    slack = (1e-3 if plan.batch else 1e-5) * abs(begin - heights.min())
    return float(ladder[np.argmax(heights <= heights.min() + slack)])
