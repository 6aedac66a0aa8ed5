"""One run at every step size, and at every step size and momentum."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdstudio.arrays import Flags, Floats, Ints
from gdstudio.engine import wiring
from gdstudio.engine.crowd import STATUSES, run_crowd
from gdstudio.engine.methods import Parameter
from gdstudio.engine.plan import Plan, Status, Trace
from gdstudio.progress import Progress, in_turn, unheard
from gdstudio.scene.edits import with_run
from gdstudio.scene.model import Scene
from gdstudio.study.planning import plan_of
from gdstudio.study.stability import stability_limit
from gdstudio.study.tuning import step_size

_PER_DECADE = 16
_AS_GOOD = 0.05  # of the fall
_BELOW, _ABOVE = 2.0, 0.5  # decades, past the usual α and past the limit
MOMENTA = np.arange(0, 100, 2.5) / 100


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """Arrays have an entry for each α; in a map of α by β, a row of them for each of MOMENTA."""

    plan: Plan
    lr: Floats
    codes: Ints
    steps: Ints
    loss: Floats
    """At the end; NaN where the run diverged."""
    limit: float | None

    def __repr__(self) -> str:
        return f"<Sweep of {self.plan.method.name}, best at lr={self.best}>"

    @property
    def status(self) -> "np.typing.NDArray[np.str_]":
        return STATUSES[self.codes]

    @property
    def converged(self) -> Flags:
        return np.asarray(self.codes == wiring.CONVERGED)

    def joined(self, lr: Floats, codes: Ints, steps: Ints, loss: Floats) -> "Sweep":
        """With more step sizes, in their places."""
        ladder, places = np.unique(np.append(self.lr, lr), return_index=True)
        codes, steps = np.append(self.codes, codes)[places], np.append(self.steps, steps)[places]
        return Sweep(self.plan, ladder, codes, steps, np.append(self.loss, loss)[places], self.limit)

    def with_run(self, trace: Trace) -> "Sweep":
        """With a run's own α, if it is one of this sweep's kind."""
        if sweep_plan(trace.plan) != self.plan or trace.status == Status.RUNNING:
            return self
        code, loss = (
            list(STATUSES).index(trace.status),
            np.nan if trace.status == Status.DIVERGED else trace.losses[-1],
        )
        return self.joined(*(np.array([each]) for each in (trace.plan.lr, code, trace.steps, loss)))

    @cached_property
    def best_place(self) -> tuple[int, ...] | None:
        """The fewest steps to converge in the best valley reached; failing that, the best final loss."""
        sign = self.plan.sign
        heights = np.nan_to_num(sign * self.loss, nan=np.inf)
        begin = sign * float(self.plan.problem.loss(np.array(self.plan.start)))
        # Neither a shallower valley nor a step so small that it stops on the spot has won.
        arrived = self.converged & (heights <= heights.min() + _AS_GOOD * abs(begin - heights.min()))
        if not np.isfinite(heights).any():
            return None
        costs = np.where(arrived, self.steps, np.inf) if arrived.any() else heights
        ties = np.flatnonzero(costs == costs.min())
        return tuple(map(int, np.unravel_index(ties[len(ties) // 2], costs.shape)))

    @property
    def best(self) -> float | None:
        return None if self.best_place is None else float(self.lr[self.best_place[-1]])


def momentum_of(plan: Plan) -> Parameter | None:
    return next(
        (each for each in plan.method.parameters if each.role == "momentum" and plan.method.has_step_size),
        None,
    )


def _ladder(low: float, high: float, per_decade: float) -> Floats:
    """Numbers of three digits, which read well once one is chosen."""
    powers = (
        np.arange(np.floor(np.log10(low) * per_decade), np.ceil(np.log10(high) * per_decade) + 1) / per_decade
    )
    return np.unique([float(f"{10**power:.3g}") for power in powers])


def _span(plan: Plan) -> tuple[float, float]:
    """It does not depend on the run's own α, so it holds still while that is dragged."""
    usual, limit = step_size(plan), stability_limit(plan)
    top = limit.lr if limit else 100 * usual
    return max(min(usual, top / 10) / 10**_BELOW, top / 1e6), top * 10**_ABOVE


def _swept(plan: Plan, ladder: Floats, progress: Progress) -> tuple[Ints, Ints, Floats]:
    codes, steps, ends = run_crowd(plan, None, ladder, progress)
    return codes, steps, np.where(codes == wiring.DIVERGED, np.nan, plan.problem.loss(ends))


def sweep_plan(plan: Plan) -> Plan:
    return replace(plan, lr=1.0)


def sweep_of(plan: Plan, progress: Progress = unheard) -> Sweep:
    plan = sweep_plan(plan)
    ladder, limit = _ladder(*_span(plan), _PER_DECADE), stability_limit(plan)
    sweep = Sweep(
        plan, ladder, *_swept(plan, ladder, lambda share: progress(0.8 * share)), limit.lr if limit else None
    )
    if sweep.best is None:
        return sweep
    finer = _ladder(sweep.best / 1.16, sweep.best * 1.16, 10 * _PER_DECADE)
    return sweep.joined(finer, *_swept(plan, finer, lambda share: progress(0.8 + 0.2 * share)))


def map_sweep_plan(plan: Plan, momentum: float | None = None) -> Plan:
    parameter = momentum_of(plan)
    assert parameter is not None
    value = parameter.default if momentum is None else momentum
    return replace(
        sweep_plan(plan), parameters=tuple((dict(plan.parameters) | {parameter.key: value}).items())
    )


def map_sweep_of(plan: Plan, progress: Progress = unheard) -> Sweep:
    ends = [end for momentum in (0.0, 0.9) for end in _span(map_sweep_plan(plan, momentum))]
    ladder = _ladder(max(min(ends), max(ends) / 1e5), max(ends), _PER_DECADE)
    rows = [
        _swept(map_sweep_plan(plan, beta), ladder, part) for beta, part in in_turn(MOMENTA.tolist(), progress)
    ]
    codes, steps, losses = map(np.array, zip(*rows, strict=True))
    return Sweep(map_sweep_plan(plan), ladder, codes, steps, losses, None)


def tuned(scene: Scene, progress: Progress = unheard) -> Scene:
    """Each run with its best α. They go in order, since a fork's past is an earlier run's."""
    for index, part in in_turn(range(len(scene.runs)), progress):
        plan = plan_of(scene, index)
        if plan.method.has_step_size:
            own = np.array([plan.lr])
            best = sweep_of(plan, part).joined(own, *_swept(plan, own, part)).best
            scene = with_run(scene, index, lr=best or scene.runs[index].lr)
    return scene
