"""Find the table among a file's first rows: where it starts, how wide it is, and its header."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from gdstudio.errors import InputError, quote
from gdstudio.i18n import _
from gdstudio.problems.table.cells import is_missing, is_number, is_word, read_amount, text_of
from gdstudio.problems.table.model import Row

_UNITS = re.compile(
    r"[(\[（].*[)\]）]|in .*|[%$€£¥-]|°.?|[kcmµn]?[mgsl][²³23]?(/[hs])?"
    r"|h|min|years?|ft|lbs?|usd|eur|k\$|万?元",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    first: int
    """The index of the first row of data."""
    width: int
    numeric: frozenset[int]
    header: tuple[str, ...] | None
    """It may be of another width than the data, which the reader then has to settle."""
    digits: int
    """How much of the text reads as numbers: the measure by which separators compete."""


def is_empty(row: Row) -> bool:
    """Or a rule, or the (1), (2), (3) with which printed tables number their columns."""
    if len(row) > 1 and all(cell == f"({number})" for number, cell in enumerate(row, 1)):
        return True
    return all(isinstance(cell, str) and not cell.strip(" \t-=_:|+") for cell in row)


def is_comment(row: Row) -> bool:
    return (
        bool(row) and isinstance(row[0], str) and bool(re.match(r"\s*(#(?!N/A|\w+[!?]|DIV|\d)|//|%)", row[0]))
    )


def names_columns(row: Row, numeric: frozenset[int]) -> bool:
    """Whether the row has words where the table has numbers, and no numbers but names such as years."""
    cells = [row[index] for index in numeric if index < len(row)]
    words = sum(map(is_word, cells))
    filled = sum(bool(text_of(cell)) for cell in row)
    return filled >= 2 and words > 0 and 2 * words >= sum(map(is_number, cells)) + (len(cells) == 2)


def no_table(name: str) -> InputError:
    message = _("{name} holds no table. It needs two or more columns, with numbers in them.")
    return InputError(message.format(name=quote(name)))


def find_layout(rows: list[Row]) -> Layout | None:
    numbers = [
        () if is_comment(row) else tuple(i for i, cell in enumerate(row) if is_number(cell)) for row in rows
    ]
    votes = Counter[int]()
    for row, places in zip(rows, numbers, strict=True):
        votes[len(row)] += len(places) * len(places) * 1000 // max(len(row), 1)
    width = max(votes, key=votes.__getitem__, default=0)
    if not votes[width]:
        return None
    full = [index for index, row in enumerate(rows) if len(row) == width and numbers[index]]
    counts = Counter(place for index in full for place in numbers[index])
    numeric = frozenset(
        place
        for place, count in counts.items()
        if 2 * count >= len(full) or count >= sum(is_word(rows[i][place]) for i in full)
    )

    def role(index: int) -> str:
        row = rows[index]
        if is_empty(row) or is_comment(row):
            return "gap"
        if not numeric.issubset(numbers[index]) and names_columns(row, numeric):
            return "header"
        return "data" if numeric.intersection(numbers[index]) else "gap"

    # The table is the longest stretch without a header: a preamble may hold small tables of its own.
    roles = [role(index) for index in range(len(rows))]
    stretches, header = [], None
    for is_header, group in groupby(range(len(rows)), key=lambda index: roles[index] == "header"):
        members = list(group)
        if is_header:
            header = rows[members[-1]]
        elif body := [index for index in members if roles[index] == "data" and len(rows[index]) == width]:
            stretches.append((body, header))
    if not stretches:
        return None
    body, header = max(stretches, key=lambda stretch: len(stretch[0]))
    first = next(other[0] for other, above in stretches if above == header or len(other) * 4 > len(body))
    while first and roles[first - 1] == "data" and len(numbers[first - 1]) == len(rows[first - 1]):
        first -= 1
    first, names = _header(rows, first, width, numeric)
    digits = sum(sum(map(str.isdigit, text_of(rows[i][place]))) for i in full for place in numbers[i])
    return Layout(first, width, numeric, names, digits)


def _header(
    rows: list[Row], first: int, width: int, numeric: frozenset[int]
) -> tuple[int, tuple[str, ...] | None]:
    own = [text_of(cell) for cell in rows[first]]
    if _is_header_of_numbers(own, rows[first], rows[first + 1 : first + 50], numeric):
        return first + 1, tuple(own)
    above = [_names(row, width) for row in rows[:first] if not is_empty(row)]
    # Remarks may stand between a header and its data.
    remarks = [is_comment(row) for row in rows[:first] if not is_empty(row)]
    while above and (sum(map(bool, above[-1])) < 2 or (remarks[-1] and len(above[-1]) != width)):
        above.pop()
        remarks.pop()
    if not above or (remarks[-1] and len(above) > 1 and not remarks[-2] and len(above[-2]) == width):
        above = above[:-1]
    if not above:
        return first, None
    if len(above) > 1 and all(_UNITS.fullmatch(name) for name in above[-1] if name) and all(above[-2][1:]):
        return first, above[-2] if len(above[-2]) == width else above[-1]
    return first, above[-1]


def _is_header_of_numbers(names: list[str], row: Row, below: list[Row], numeric: frozenset[int]) -> bool:
    """A first row such as `x,2019,2020`, or pandas' `,0,1`."""
    places = [index for index in sorted(numeric) if index < len(names) and names[index].isdecimal()]
    values = [int(names[index][:9]) for index in places]
    steps = set(np.diff(values).tolist())
    years = len(steps) == 1 and 0 < abs(min(steps)) <= 10 and 1800 <= min(values) <= max(values) <= 2200
    counted = steps == {1} and values[0] == 0 and (len(values) > 2 or not names[0])
    if (years or counted) and len(places) >= len(numeric) - 1:
        columns = [
            [a.point for other in below if i < len(other) and (a := read_amount(other[i]))] for i in places
        ]
        # A first row of data may start at 0 or at a year too, but then the column goes on from there.
        goes_on = bool(columns[0]) and 0 < columns[0][0] - values[0] <= 1 and columns[0] == sorted(columns[0])
        if not goes_on and not all(map(_belongs, values, columns)):
            return True
    words = [index for index in numeric if index < len(row) and is_word(row[index])]
    whole = all(name.isdigit() for name, cell in zip(names, row, strict=True) if is_number(cell))
    return bool(words) and whole and not any(is_missing(cell) for cell in row[1:])


def _belongs(value: int, column: list[float]) -> bool:
    """Whether a whole number is much like the column's others."""
    if not column:
        return True
    spread = max(10, (max(column) - min(column)) / 4)
    return min(column) - spread <= value <= max(column) + spread and any(each % 1 == 0 for each in column)


def _names(row: Row, width: int) -> tuple[str, ...]:
    names = [text_of(cell) for cell in row]
    if is_comment(row) and len(names[0]) > 1:
        names[0] = names[0].lstrip("#/% ")
    while len(names) > width and not names[-1]:
        names.pop()
    if len(names) == width + 1 and (names[0].endswith(":") or not names[0].strip("#/%")):
        del names[0]
    return tuple(names)
