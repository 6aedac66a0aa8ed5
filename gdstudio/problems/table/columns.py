"""Turn one column's cells into numbers or classes, a block of rows at a time."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gdstudio.arrays import Flags, Floats, frozen
from gdstudio.errors import quote
from gdstudio.i18n import _, ngettext
from gdstudio.problems.table.cells import Amount, Style, is_blank, is_missing, read_amount, text_of
from gdstudio.problems.table.model import Cell, Column

PREVIEW_ROWS = 200
_MOST_LABELS = 30
_QUICK_GAPS: dict[Cell, Cell] = dict.fromkeys(["", "NA", "?", "N/A", "null", "NULL"], "nan")


def evident_styles(cells: Sequence[Cell]) -> set[Style]:
    """The decimal marks that some cell can only be read with."""
    amounts = [amount for amount in map(read_amount, cells) if amount]
    styles: set[Style] = set()
    if any(math.isnan(amount.comma) for amount in amounts):
        styles.add("point")
    if any(math.isnan(amount.point) for amount in amounts):
        styles.add("comma")
    return styles


def likely_styles(cells: Sequence[Cell]) -> set[Style]:
    """For a column like 1,250 and 2,500: what its currency suggests, or a bare 950 among them."""
    amounts = [(cell, amount) for cell in cells if isinstance(cell, str) and (amount := read_amount(cell))]
    doubtful = [(cell, amount) for cell, amount in amounts if amount.ambiguous]
    styles = {amount.custom for _cell, amount in doubtful if amount.custom}
    if not styles and any(
        amount.point == amount.comma and abs(amount.point) >= 100 for _cell, amount in amounts
    ):
        styles = {"point" if "," in cell else "comma" for cell, _amount in doubtful}
    return styles


class ColumnReader:
    """`head` is the column's first cells, and `styles` the decimal marks seen anywhere in the table."""

    def __init__(
        self, name: str, named: bool, head: Sequence[Cell], styles: set[Style], separator: str
    ) -> None:
        self.name, self._named = name, named
        self._preview = tuple(map(text_of, head[:PREVIEW_ROWS]))
        present = [cell for cell in head if read_amount(cell) or not is_missing(cell)]
        amounts = [amount for amount in map(read_amount, present) if amount]
        self._unit, count = max(Counter(a.unit for a in amounts).items(), key=lambda c: c[1], default=("", 0))
        self.numeric = 2 * count >= len(present) and (count == len(present) or count >= 2)
        self._ambiguous = next((c for c in present if (a := read_amount(c)) and a.ambiguous), None)
        self.style = self._choose_style(
            evident_styles(present) or likely_styles(present) or styles, separator
        )
        self._inferred = self._ambiguous is not None and not evident_styles(present)
        self._values, self._count = np.empty(0), 0
        self._labels: dict[str, tuple[float, str]] = {}
        self._unreadable: list[tuple[int, Cell]] = []

    def _choose_style(self, styles: set[Style], separator: str) -> Style | None:
        if len(styles) == 1:
            return next(iter(styles))
        if self._ambiguous is None:
            return "comma" if separator == ";" else "point"
        # Semicolons go with decimal commas, and commas with decimal points.
        usual: dict[tuple[str, bool], Style] = {(",", True): "point", (";", True): "comma"}
        has_comma = "," in str(self._ambiguous)
        if styles or (separator == ";" and not has_comma):
            return None
        return usual.get((separator, True)) if has_comma else "point"

    @property
    def plain(self) -> bool:
        """Whether the cells are words, or numbers with no unit."""
        return not (self.numeric and self._unit)

    def add_numbers(self, values: Floats) -> None:
        end = self._count + len(values)
        if end > len(self._values):  # spare room costs nothing until it is written to
            grown = np.empty(end if self._count == 0 else 8 * end)
            grown[: self._count] = self.values()
            self._values = grown
        self._values[self._count : end], self._count = values, end

    def add(self, cells: Sequence[Cell], lines: Sequence[int]) -> None:
        values = self._quick_numbers(cells) if self.numeric and not self._unit else None
        if values is None:
            read = self._number if self.numeric else self._label
            known = {cell: read(cell) for cell in dict.fromkeys(cells)}
            values = np.array([known[cell] for cell in cells], dtype=float)
        for index in np.flatnonzero(np.isinf(values)).tolist():
            self._unreadable.append((lines[index], cells[index]))
            values[index] = np.nan
        self.add_numbers(values)

    def _quick_numbers(self, cells: Sequence[Cell]) -> Floats | None:
        """The common cases, without a regular expression for each cell."""
        with suppress(ValueError, TypeError):
            text = "\n".join(cells)  # type: ignore[arg-type]  # a workbook's floats take the other road
            if "_" in text or (self.style == "comma" and "." in text):
                return None
            words = (text.replace(",", ".") if self.style == "comma" else text).split("\n")
            if len(words) == len(cells):
                return np.array(list(map(float, map(_QUICK_GAPS.get, words, words))))
        return None

    def _number(self, cell: Cell) -> float:
        """NaN for a missing value, and infinity for one that cannot be read."""
        amount = read_amount(cell) if isinstance(cell, str) else Amount(cell, cell, self._unit)
        if amount is None:
            return math.nan if is_missing(cell) else math.inf
        if amount.unit not in (self._unit, "" if self._unit != "%" else "%"):
            return math.inf
        own, other = (amount.comma, amount.point) if self.style == "comma" else (amount.point, amount.comma)
        return other if math.isnan(own) else own

    def _label(self, cell: Cell) -> float:
        if is_blank(cell):
            return math.nan
        text = text_of(cell)
        if len(self._labels) > _MOST_LABELS:
            return -1.0
        return self._labels.setdefault(text.casefold(), (float(len(self._labels)), text))[0]

    def values(self) -> Floats:
        return self._values[: self._count]

    def finish(self, kept: Flags) -> Column:
        values = self.values() if kept.all() else self.values()[kept]
        if self.numeric and not np.isnan(values).all():
            return Column(
                self.name, "number", frozen(values), (), self._named, (), self._notes(), self._doubt()
            )
        used = set(np.unique(values).tolist())
        labels = sorted((key, code, text) for key, (code, text) in self._labels.items() if code in used)
        if len(labels) > 2:
            labels = [label for label in labels if not is_missing(label[2])]
        if len(labels) != 2 or -1 in used:
            return Column(self.name, "text", np.full(len(values), np.nan), (), self._named, self._preview)
        classes = np.select([values == code for _key, code, _text in labels], [0.0, 1.0], np.nan)
        return Column(self.name, "classes", frozen(classes), tuple(label[2] for label in labels), self._named)

    def _notes(self) -> tuple[str, ...]:
        notes = []
        if self._unreadable:
            line, cell = self._unreadable[0]
            message = ngettext(
                "{name}: {cell} on line {line} is not a number.",
                "{name}: {count:,} cells are not numbers, such as {cell} on line {line}.",
                len(self._unreadable),
            )
            notes.append(
                message.format(name=self.name, count=len(self._unreadable), cell=quote(cell, 20), line=line)
            )
        if self._inferred and self._ambiguous and (self.style == "comma" or "," in str(self._ambiguous)):
            message = _("{name}: {cell} is read as {value:.10g}.")
            notes.append(
                message.format(
                    name=self.name, cell=quote(self._ambiguous, 20), value=self._number(self._ambiguous)
                )
            )
        if self._unit == "%":
            notes.append(
                _("{name}: percentages are read as fractions, so 50% is 0.5.").format(name=self.name)
            )
        return tuple(notes)

    def _doubt(self) -> str:
        amount = read_amount(self._ambiguous) if self.style is None and self._ambiguous else None
        if amount is None:
            return ""
        message = _(
            "In column {name}, {cell} could be {point:.10g} or {comma:.10g}. Turn off the thousands "
            "separators in the spreadsheet, or write one number with another count of decimals."
        )
        return message.format(
            name=quote(self.name, 30), cell=quote(self._ambiguous, 20), point=amount.point, comma=amount.comma
        )
