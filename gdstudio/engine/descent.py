"""One run, recorded as a trace."""

import numpy as np

from gdstudio.arrays import Flags, Floats, Ints, frozen
from gdstudio.engine.pack import Pack
from gdstudio.engine.plan import Mark, Plan, Status, Trace
from gdstudio.problems.formula import Formula
from gdstudio.problems.regression import Regression

_MOST_DETAILS = 8_000_000
_COSTLY = 100  # operations for each named value
_WORK_ON_LOSSES = 40_000_000  # in rows
_FEWEST_LOSSES = 100
_FAR_ABOVE = 4  # in units of the landscape's relief


class Descent(Pack):
    """One run, recorded."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._marks: list[Mark] = []
        self._detailed = (
            self._work > _COSTLY * self._details and (plan.steps + 1) * self._details <= _MOST_DETAILS
        )
        if self._detailed:
            self._program = self._compiled.detailed
        # The system gives memory only to the pages that are written, so an early stop costs little.
        self._record = np.empty((plan.steps + 1, len(self._program.watched)))

    def _parent(self, plan: Plan) -> "Descent":
        return Descent(plan)

    def advance(self, until: int | None = None) -> None:
        if self.forking:
            self._walk_past(until)
        else:
            self._marks.append(self._mark())
            self._drive(self._program, self._record[self.done :], until)

    def _rows(self, count: int) -> Floats:
        """The first `count` steps, as far as every run records them alike."""
        plain, first = self.plan.problem.size + isinstance(self.plan.problem, Formula), self._first
        if isinstance(self._past, Descent) and first:
            self._record[: min(first, count), :plain] = self._past._rows(min(first, count))[:, :plain]
        return self._record[:count]

    @property
    def _first(self) -> int:
        return self._marks[0].step if self._marks else self.done

    def trace(self, count: int | None = None) -> Trace:
        """The run so far, or its first `count` points."""
        plan, size, columns = self.plan, self.plan.problem.size, self._compiled.columns
        finished = self.finished and count is None
        status = self.statuses[0] if finished else Status.RUNNING
        record = self._rows(count or (self.steps[0] + 1 if finished else self.done))
        if finished and 2 * len(record) < len(self._record):
            record = record.copy()
        if isinstance(plan.problem, Regression):
            losses, measured = _losses_of_rows(plan.problem, record[:, :size], brief=not finished)
        else:
            losses, measured = record[:, size], None
        finite, left_domain = np.isfinite(losses), False
        if not finite.all():
            count, status = max(1, int(np.argmin(finite))), Status.DIVERGED
            left_domain = bool(np.isnan(losses[count:]).any() and abs(losses[count - 1]) < 1e100)
            record, losses = record[:count], losses[:count]
            measured = None if measured is None else measured[measured < count]
        heights = plan.sign * losses
        if status == Status.STEP_LIMIT and is_far_above(
            plan, heights[0], heights[-last_tenth(plan.steps) :].min()
        ):
            status = Status.DIVERGED
        shared = min(self._first, len(record))
        return Trace(
            plan,
            status,
            frozen(record[:, :size]),
            frozen(losses),
            measured,
            frozen(record[:, columns["trials"]]) if "trials" in columns else None,
            left_domain,
            self._past.trace(shared) if isinstance(self._past, Descent) and shared else None,
            tuple(mark for mark in self._marks if mark.step < len(record)),
            columns,
            frozen(record) if self._detailed else None,
        )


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


def last_tenth(steps: int) -> int:
    """A run is judged by the lowest of these, since a noisy one can explode while half its steps fall."""
    return max(1, steps // 10)


def is_far_above(plan: Plan, first: Floats, lowest: Floats) -> Flags:
    """Both are heights of what is descended."""
    if not np.any(lowest > first):  # which spares a survey of the landscape
        return np.asarray(lowest > first)
    floor, typical, _start = plan.problem.scale(plan.start, plan.maximize).heights
    return np.asarray(lowest - first > np.maximum(0, _FAR_ABOVE * (np.maximum(first, typical) - floor)))
