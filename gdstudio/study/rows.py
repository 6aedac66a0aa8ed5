"""A regression's gradient at one step, row by row, as a student would tabulate it."""

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.engine.batches import Batches
from gdstudio.engine.plan import Trace
from gdstudio.engine.replay import values_at
from gdstudio.i18n import _
from gdstudio.numerals import show, subscripted
from gdstudio.problems.regression import Regression


class RowTable:
    """Rows are worked out when they are asked for, so a million cost no more than ten."""

    def __init__(self, trace: Trace, step: int) -> None:
        plan, values = trace.maker(step).plan, values_at(trace, step)
        batches = Batches.of(plan)
        assert isinstance(plan.problem, Regression)
        assert batches is not None
        self._plan, self._problem, self._theta = plan, plan.problem, values.get("at", values["theta"])
        self._batch = batches.at(step) if plan.batch else None
        self.gradient = values["g"]
        self.count = batches.rows if self._batch is None else len(self._batch)

    @property
    def headings(self) -> list[str]:
        size, sign = self._problem.size, "−" * self._plan.maximize
        features = ["x"] if size == 2 else [subscripted(f"x{index}") for index in range(1, size)]
        shares = [f"{sign}(h − y){feature}/{self.count}" for feature in ("", *features)]
        return [_("row"), *features, "y", "h", "h − y", *shares]

    @property
    def remark(self) -> str:
        return _("x is normalised, as it is walked.") if self._problem.normalize else ""

    def _indices(self, first: int, last: int) -> Ints:
        return np.arange(first, min(last, self.count)) if self._batch is None else self._batch[first:last]

    @np.errstate(all="ignore")
    def numbers(self, first: int, last: int) -> Floats:
        """Under every heading but the first."""
        rows = self._problem.rows[self._indices(first, last)]
        predicted = self._problem.predict(rows[:, :-1] @ self._theta)
        residuals = predicted - rows[:, -1]
        shares = residuals[:, None] * rows[:, :-1] / self.count * self._plan.sign
        return np.column_stack([rows[:, 1:], predicted, residuals, shares])

    def cells(self, first: int, last: int, digits: int = 5) -> list[list[str]]:
        """Rows go by their place in the user's table, in which some may have been left out."""
        places = self._problem.sample.places[self._indices(first, last)] + 1
        return [
            [str(place), *(show(number, digits) for number in numbers)]
            for place, numbers in zip(places.tolist(), self.numbers(first, last).tolist(), strict=True)
        ]

    def total(self, digits: int = 5) -> list[str]:
        """The engine's own g, under the columns that add up to it."""
        title = _("g, with noise") if self._plan.noise else _("sum g")
        return [title, *[""] * (self._problem.size + 2), *(show(number, digits) for number in self.gradient)]

    def excerpt(self, most: int, digits: int = 5) -> list[list[str]]:
        """The headings, at most this many lines of rows, and the total."""
        cut = self.count > most
        gap = [["…"] * len(self.headings)] * cut
        return [self.headings, *self.cells(0, most - cut, digits), *gap, self.total(digits)]
