"""Rows that sum up the others, and so are not data."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.problems.table.cells import text_of
from gdstudio.problems.table.model import Row

MOST_SUMMARY_ROWS = 12
_FEWEST_ROWS_SUMMED = 4  # in fewer, as in 1, 2, 3, the last is the sum by chance
_TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?:?|.* total|sum:?|summe|gesamt|[合总小]计[:：]?|总和", re.I)
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "total .*": np.sum,
    "mean|average|avg|平均[值数]?|均值": np.mean,
    "median|中位数": np.median,
    "min(imum)?|最小值?": np.min,
    "max(imum)?|最大值?": np.max,
    r"std?\.? ?(dev)?|sd|标准差": lambda column: (column.std(), column.std(ddof=1)),
    "var(iance)?|方差": lambda column: (column.var(), column.var(ddof=1)),
    "range": np.ptp,
    "count|n": len,
}


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and bool(_TOTAL.fullmatch(cell.strip()))


def _statistic(row: Row) -> Callable[[Floats], Any] | None:
    labels = [text_of(cell).rstrip(".:：") for cell in row]
    matches = (f for name, f in _STATISTICS.items() if any(re.fullmatch(name, each, re.I) for each in labels))
    return next(matches, None)


def _bears_out(statistic: Callable[[Floats], Any] | None, value: float, column: Floats, slack: float) -> bool:
    known = column[np.isfinite(column)]
    return (
        statistic is not None and len(known) > 2 and bool(np.isclose(value, statistic(known), slack, 0).any())
    )


@np.errstate(over="ignore", invalid="ignore")
def count_summary_rows(last_rows: Sequence[Row], columns: Sequence[Floats]) -> int:
    """At the table's end. "Average" may be a grade, so the numbers must bear a label out."""
    for count in range(len(last_rows), 0, -1):
        statistic = _statistic(last_rows[-count])
        filled = [column for column in columns if not np.isnan(column[-count])]
        if filled and 2 * sum(
            _bears_out(statistic, each[-count], each[:-count], 0.01) for each in filled
        ) >= len(filled):
            return count  # no data follows a summary, whatever the later rows are called
    filled = [column for column in columns if len(column) > _FEWEST_ROWS_SUMMED and not np.isnan(column[-1])]
    return int(
        bool(filled) and all(each[-1] and _bears_out(np.sum, each[-1], each[:-1], 1e-4) for each in filled)
    )
