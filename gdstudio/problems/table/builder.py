"""Gather a table's rows into columns, leaving out those that are not data and saying so."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gdstudio import limits
from gdstudio.errors import InputError, printable
from gdstudio.i18n import N_, _
from gdstudio.problems.table.cells import is_number, is_word, text_of
from gdstudio.problems.table.columns import ColumnReader, evident_styles, likely_styles
from gdstudio.problems.table.layout import Layout, is_comment, is_empty, names_columns
from gdstudio.problems.table.model import Cell, Column, Row, Table
from gdstudio.problems.table.totals import MOST_SUMMARY_ROWS, count_summary_rows, is_total

_TOTALS, _TEXT, _SHORT = N_("totals"), N_("text only"), N_("too few cells")


class TableBuilder:
    """`separator` is the one that split the rows, or "" for a sheet."""

    def __init__(self, head: list[Row], layout: Layout, separator: str) -> None:
        if layout.width > limits.COLUMNS:
            message = _("The table has more than the limit of {count:,} columns. Keep only those in use.")
            raise InputError(message.format(count=limits.COLUMNS))
        self._layout, self._separator = layout, separator
        self._left_out: dict[str, list[int]] = {}
        self._notes: list[str] = []
        self._second_header: int | None = None
        self._last_rows: list[tuple[int, Row]] = []
        body = [row for row in head[layout.first :] if len(row) == layout.width and self._has_numbers(row)]
        cells = [[row[index] for row in body] for index in range(layout.width)]
        styles = evident_styles([cell for index in layout.numeric for cell in cells[index]])
        styles = styles or set().union(*(likely_styles(cells[index]) for index in layout.numeric))
        if layout.header and sum(map(is_number, layout.header)) > 1:
            self._notes.append(_("The first row was taken for the header, although it holds numbers."))
        self._titles, row_names = self._header(cells[0])
        self._readers = [
            ColumnReader(title, bool(title), column, styles, separator)
            for title, column in zip(self._titles, cells, strict=True)
        ]
        self._readers[0].numeric &= not row_names
        self._used = [i for i, column in enumerate(cells) if self._titles[i] or any(map(text_of, column))]
        self._used = list(range(layout.width)) if len(head) > 1000 and not layout.header else self._used
        self._name_columns()
        self._key = min(layout.numeric)

    def _header(self, first_cells: list[Cell]) -> tuple[tuple[str, ...], bool]:
        """A title for each column, and whether the first holds R's row names, for which R writes none."""
        header, width = self._layout.header, self._layout.width
        if header is None or len(header) == width:
            return header or ("",) * width, False
        distinct = len(set(first_cells)) == len(first_cells)
        counted = list(map(text_of, first_cells)) == [str(row + 1) for row in range(len(first_cells))]
        labels = counted or self._separator in (" ", "\t") or 0 not in self._layout.numeric
        if len(header) == width - 1 and distinct and labels and not any("." in str(c) for c in first_cells):
            return ("", *header), True
        if self._separator == " ":
            self._notes.append(
                _("The line above the numbers does not match their columns, so they are numbered.")
            )
            return ("",) * width, False
        if max(self._layout.numeric) < len(header):
            return (*header, *[""] * width)[:width], False
        raise self._too_wide(self._layout.first + 1, width, len(header))

    def _name_columns(self) -> None:
        seen = Counter[str]()
        for number, index in enumerate(self._used, 1):
            name = printable(self._titles[index])[: limits.LABEL_LENGTH] or _("column {number}").format(
                number=number
            )
            seen[name] += 1
            self._readers[index].name = name if seen[name] == 1 else f"{name} ({seen[name]})"

    def _too_wide(self, line: int, count: int, width: int) -> InputError:
        message = _(
            "Line {line} has {count} cells where the table has {width}. If a number or a text holds the "
            "separator, put it in double quotes; if a column has no name, give it one."
        )
        return InputError(message.format(line=line, count=count, width=width))

    def _has_numbers(self, row: Row) -> bool:
        return not is_comment(row) and any(is_number(row[i]) for i in self._layout.numeric if i < len(row))

    @property
    def fields(self) -> list[str] | None:
        """Each column's numpy type, if blocks may be read whole and given to `add_regular`."""
        if self._second_header is None and all(reader.plain for reader in self._readers):
            return ["f8" if reader.numeric else "O" for reader in self._readers]
        return None

    @property
    def decimal_commas(self) -> bool:
        return any(reader.numeric and reader.style == "comma" for reader in self._readers)

    def add_regular(self, block: NDArray[np.void]) -> bool:
        """Refuses a block that holds a total or an infinity, which have to be reported by line."""
        columns = [block[str(index)] for index in range(len(self._readers))]
        for reader, cells in zip(self._readers, columns, strict=True):
            if np.isinf(cells).any() if reader.numeric else any(map(is_total, set(cells))):
                return False
        for reader, cells in zip(self._readers, columns, strict=True):
            reader.add_numbers(cells) if reader.numeric else reader.add(cells.tolist(), ())
        return True

    def add(self, rows: Sequence[Row], lines: Sequence[int]) -> None:
        width, key = self._layout.width, self._key
        words = [i for i, reader in enumerate(self._readers) if not reader.numeric]
        totals = {cell for i in words for cell in {row[i] for row in rows if len(row) > i} if is_total(cell)}
        kept, kept_lines = [], []
        for row, line in zip(rows, lines, strict=True):
            usual = len(row) == width and str(row[key])[-1:].isdigit() and str(row[0])[:1] not in "#%/"
            if (usual and self._second_header is None and totals.isdisjoint(row)) or self._is_data(row, line):
                kept.append(row if usual else [*row, *[""] * width][:width])
                kept_lines.append(line)
        if kept:
            for reader, cells in zip(self._readers, zip(*kept, strict=True), strict=True):
                reader.add(cells, kept_lines)
            recent = zip(kept_lines[-MOST_SUMMARY_ROWS:], kept[-MOST_SUMMARY_ROWS:], strict=True)
            self._last_rows = [*self._last_rows, *recent][-MOST_SUMMARY_ROWS:]

    def _is_data(self, row: Row, line: int) -> bool:
        layout = self._layout
        if is_empty(row) or is_comment(row) or tuple(map(text_of, row)) == layout.header:
            return False
        wide = len(row) > layout.width and not is_empty(row[layout.width :])
        numbers = sum(is_number(row[i]) for i in layout.numeric if i < len(row))
        if any(map(is_total, row)):
            reason = _TOTALS
        elif not numbers or (is_word(row[0]) and 0 in layout.numeric and len(row) != layout.width):
            reason = _TEXT
            if len(row) == layout.width and len(layout.numeric) > 1 and names_columns(row, layout.numeric):
                self._second_header = line if all(is_word(row[i]) for i in layout.numeric) else None
        elif self._second_header is not None:
            message = _("Line {line} starts a second table. Keep one table in a file or sheet.")
            raise InputError(message.format(line=self._second_header))
        elif wide and not is_comment(row[layout.width :]):
            raise self._too_wide(line, len(row), layout.width)
        elif len(row) < layout.width and self._separator == " ":
            reason = _SHORT  # nothing says which cell is the missing one
        else:
            return True
        self._left_out.setdefault(reason, []).append(line)
        return False

    def finish(self, name: str) -> Table:
        kept = np.ones(len(self._readers[0].values()), dtype=bool)
        numbers = [reader.values() for reader in self._readers if reader.numeric]
        if summaries := count_summary_rows([row for _line, row in self._last_rows], numbers):
            kept[-summaries:] = False
            lines = [line for line, _row in self._last_rows[-summaries:]]
            self._left_out.setdefault(_TOTALS, []).extend(lines)
        columns: list[Column] = [self._readers[index].finish(kept) for index in self._used]
        for reason, lines in self._left_out.items():
            listed = ", ".join(map(str, lines[:5])) + (f" … ({len(lines):,})" if len(lines) > 5 else "")
            self._notes.append(
                _("Lines left out ({reason}): {lines}.").format(reason=_(reason), lines=listed)
            )
        return Table(name, tuple(columns), tuple(self._notes), sum(map(len, self._left_out.values())))
