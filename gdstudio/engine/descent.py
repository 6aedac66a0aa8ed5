"""Carry out a plan a stretch at a time, so that a long run can be watched and cancelled."""

import numpy as np

from gdstudio.arrays import Floats, Ints, frozen
from gdstudio.engine import wiring
from gdstudio.engine.batches import Batches
from gdstudio.engine.methods import Search
from gdstudio.engine.plan import Plan, Status, Trace
from gdstudio.engine.program import compile_plan
from gdstudio.problems.regression import Regression

_STATUSES = {
    wiring.RUNNING: Status.RUNNING,
    wiring.CONVERGED: Status.CONVERGED,
    wiring.STEP_LIMIT: Status.STEP_LIMIT,
    wiring.DIVERGED: Status.DIVERGED,
}
_WORK_PER_STRETCH = 8_000_000  # in arithmetic operations, roughly: a few milliseconds
_WORK_ON_LOSSES = 40_000_000  # in rows
_FEWEST_LOSSES = 100
_FAR_ABOVE = 4  # in units of the landscape's relief
_NO_ROWS = frozen(np.empty((0, 0)))
_NO_ORDER = np.empty(0, dtype=np.intp)


class Pack:
    """Runs of one plan that go in step, each with its own α."""

    def __init__(self, plan: Plan, step_sizes: Floats | None = None) -> None:
        self.plan, self.done = plan, 0
        compiled = compile_plan(plan)
        self._program = compiled.program
        count, size = 1 if step_sizes is None else len(step_sizes), plan.problem.size
        registers = np.repeat(compiled.registers[:, None], count, axis=1)
        if step_sizes is not None:
            registers[compiled.lr] = step_sizes
        outcomes, scratch = np.zeros((count, 2), dtype=np.intp), np.zeros((size + 8, size))
        self._lanes = wiring.Lanes(
            registers, np.arange(count), outcomes, np.zeros((count, size)), np.array([count, 0]), scratch
        )
        self._batches = Batches.of(plan) if plan.batch else None
        self._random = np.random.default_rng(plan.seed) if plan.noise else None
        problem, work = plan.problem, len(self._program.code) + 10
        self._data = wiring.Data(_NO_ROWS, _NO_ROWS, _NO_ORDER, 0, False)
        if isinstance(problem, Regression):
            self._data = wiring.Data(
                problem.rows, problem.loss_rows, _NO_ORDER, plan.batch or 0, problem.logistic
            )
            work += (plan.batch or len(problem.loss_rows)) * (size + 5) // 3
        work *= 1 if plan.method.search == Search.NONE else 4 + size
        self._stretch = max(1, _WORK_PER_STRETCH // (work * count))

    @property
    def finished(self) -> bool:
        return not self._lanes.counters[0]

    @property
    def statuses(self) -> list[Status]:
        return [_STATUSES[code] for code in self._lanes.outcomes[:, 0]]

    @property
    def steps(self) -> Ints:
        return self._lanes.outcomes[:, 1]

    @property
    def ends(self) -> Floats:
        return self._lanes.ends

    def advance(self, record: Floats | None = None) -> None:
        from gdstudio.engine.kernel.driver import drive  # loads numba, which takes a while

        begin, data = self.done, self._data
        end = min(begin + self._stretch, self.plan.steps + 1)
        if self._batches:
            block = begin // self._batches.steps_per_block
            end = min(end, (block + 1) * self._batches.steps_per_block)
            data = data._replace(order=self._batches.order(block))
        noise = (
            self._random.standard_normal((end - begin, self.plan.problem.size))
            if self._random
            else np.empty((0, 0))
        )
        drive(
            self._program,
            data,
            self._lanes,
            begin,
            end,
            noise,
            np.empty((0, 0)) if record is None else record[begin:],
        )
        self.done = end


class Descent(Pack):
    """One run, recorded."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        # The system gives memory only to the pages that are written, so an early stop costs little.
        self._record = np.empty((plan.steps + 1, len(self._program.watched)))

    def advance(self, record: Floats | None = None) -> None:
        super().advance(self._record)

    def trace(self) -> Trace:
        """The run so far."""
        plan, size, status = self.plan, self.plan.problem.size, self.statuses[0]
        record = self._record[: self.steps[0] + 1 if self.finished else self.done]
        if self.finished and 2 * len(record) < len(self._record):
            record = record.copy()
        if isinstance(plan.problem, Regression):
            losses, measured = _losses_of_rows(plan.problem, record[:, :size], brief=not self.finished)
        else:
            losses, measured = record[:, size], None
        finite, left_domain = np.isfinite(losses), False
        if not finite.all():
            count, status = max(1, int(np.argmin(finite))), Status.DIVERGED
            left_domain = bool(np.isnan(losses[count:]).any() and abs(losses[count - 1]) < 1e100)
            record, losses = record[:count], losses[:count]
            measured = None if measured is None else measured[measured < count]
        if status == Status.STEP_LIMIT and _ended_far_above(plan, losses):
            status = Status.DIVERGED
        trials = frozen(record[:-1, -wiring.TRIALS_KEPT :]) if plan.method.lr_unit == "trial" else None
        return Trace(plan, status, frozen(record[:, :size]), frozen(losses), measured, trials, left_domain)


def _losses_of_rows(problem: Regression, path: Floats, brief: bool) -> tuple[Floats, Ints | None]:
    rows = len(problem.loss_rows)
    affordable = (
        max(2, _WORK_ON_LOSSES // 20 // rows) if brief else max(_FEWEST_LOSSES, _WORK_ON_LOSSES // rows)
    )
    if len(path) <= affordable or rows <= problem.size + 1:
        return problem.loss(path), None
    # Half are spread evenly, and half crowd the first steps, where J changes fastest.
    count, last = min(affordable, 2_000) // 2 + 1, len(path) - 1
    measured = np.unique(np.rint([np.linspace(0, last, count), np.geomspace(1, last, count)])).astype(np.intp)
    with np.errstate(invalid="ignore"):
        return np.interp(np.arange(len(path)), measured, problem.loss(path[measured])), measured


def _ended_far_above(plan: Plan, losses: Floats) -> bool:
    """By the lowest point of the last tenth, since a noisy run can explode while half its steps fall."""
    last, first = losses[-max(1, (len(losses) - 1) // 10) :], float(losses[0])
    rise = first - float(last.max()) if plan.maximize else float(last.min()) - first
    return rise > 0 and rise > _FAR_ABOVE * plan.problem.scale(plan.start, plan.maximize).relief
