"""The ways that a table comes in: a file, pasted text, or columns in memory."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from gdstudio import limits
from gdstudio.arrays import frozen
from gdstudio.errors import InputError, quote, suggest
from gdstudio.files import as_text, read_file
from gdstudio.i18n import _
from gdstudio.problems.table.builder import TableBuilder
from gdstudio.problems.table.columns import ColumnReader, evident_styles
from gdstudio.problems.table.layout import find_layout, no_table
from gdstudio.problems.table.model import Cell, Column, Table
from gdstudio.problems.table.text import HEAD_ROWS, read_text
from gdstudio.progress import Progress, unheard

Sheet = str | tuple[str, ...] | None
"""A sheet's name, or the names of columns that it should have."""


_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BLOCK_ROWS = 2_000


def read_table(path: Path, sheet: Sheet = None, progress: Progress = unheard) -> Table:
    """The content decides the format, since exports are often misnamed."""
    content = read_file(path, limits.FILE_BYTES)
    if content.startswith(_WORKBOOK_MARKS):
        return _read_workbook(content, path.name, sheet, progress)
    text = as_text(content, path.name)
    return read_text(text, path.name, lambda: progress(text.buffer.tell() / len(content)))


def read_pasted(text: str, progress: Progress = unheard) -> Table:
    return read_text(io.StringIO(text, newline=None), _("Pasted cells"), lambda: progress(0))


def _cell(value: object) -> Cell:
    if isinstance(value, float | str):
        return value
    if isinstance(value, Real) and not isinstance(value, bool):
        return float(value)
    return "" if value is None else str(value)


def _read_workbook(content: bytes, name: str, sheet: Sheet, progress: Progress) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    names, sheet = ((), sheet) if isinstance(sheet, str | None) else (sheet, None)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in book.sheet_names:
            cure = suggest(sheet, (each[:20] for each in sheets[:8]))
            raise InputError(
                _("The workbook has no sheet {name}.").format(name=quote(sheet, 30)) + " " + cure
            )
        # A cover or a summary often comes first, so the largest table is taken for the data.
        candidates = []
        for title in sheets if sheet is None else [sheet]:
            cells = book.get_sheet_by_name(title, load_merged_cells=False)
            head = [list(map(_cell, row)) for row in cells.to_python(False, HEAD_ROWS)]
            layout = find_layout(head)
            if layout and layout.width > 1:
                has_names = {name.casefold() for name in names} <= set(map(str.casefold, layout.header or ()))
                candidates.append(
                    ((has_names, cells.height * len(layout.numeric)), title, cells, head, layout)
                )
            progress(0)
        if not candidates:
            raise no_table(sheet or name)
        _size, title, cells, head, layout = max(candidates, key=lambda candidate: candidate[0])
        rows = cells.to_python(False)
    except CalamineError as error:
        message = _(
            "{name} is damaged, locked by a password, or not a workbook. Save it again as xlsx or CSV."
        )
        raise InputError(message.format(name=quote(name))) from error
    builder = TableBuilder(head, layout, "")
    for first in range(layout.first, len(rows), _BLOCK_ROWS):
        block = [list(map(_cell, row)) for row in rows[first : first + _BLOCK_ROWS]]
        builder.add(block, range(first + 1, first + 1 + len(block)))
        progress(first / len(rows))
    table = builder.finish(name)
    notes = table.notes
    if len(candidates) > 1:
        message = _("Of {count} sheets that hold a table, {name} was read.")
        notes = (message.format(name=quote(title), count=len(candidates)), *notes)
    return replace(table, notes=notes, sheet=title, sheets=tuple(sheets))


def table_from_columns(name: str, columns: Mapping[str, Iterable[Any]]) -> Table:
    read: list[Column] = []
    for title, cells in columns.items():
        array = np.asarray(cells, dtype=object if isinstance(cells, list | tuple) else None)
        if array.ndim != 1 or not len(array) or (read and len(array) != len(read[0].values)):
            message = _(
                "Column {name} has the shape {shape}. Each needs its own name, and one value a row{rows}."
            )
            rows = f" ({len(read[0].values):,})" if read else ""
            raise InputError(message.format(name=quote(title), shape=array.shape, rows=rows))
        if array.dtype.kind in "fiub":
            values = np.array(array, dtype=float)
            values[np.isinf(values) | (cells.mask if isinstance(cells, np.ma.MaskedArray) else False)] = (
                np.nan
            )
            read.append(Column(title, "text" if np.isnan(values).all() else "number", frozen(values)))
        else:
            listed = [_cell(cell) for cell in array.tolist()]
            reader = ColumnReader(title, True, listed[:HEAD_ROWS], evident_styles(listed[:HEAD_ROWS]), "")
            reader.add(listed, range(1, len(listed) + 1))
            read.append(reader.finish(np.ones(len(listed), dtype=bool)))
    if len(read) < 2:
        raise InputError(_("The data needs two or more columns: features and a target."))
    return Table(name, tuple(read))


def is_pair(data: Any) -> bool:
    """Whether it is features and a target, and not two rows."""
    return (
        isinstance(data, tuple | list)
        and len(data) == 2
        and (isinstance(data, tuple) or hasattr(data[0], "shape"))
    )


def table_from_data(data: Any) -> Table:
    """From a data frame, a mapping of columns, a tuple `(X, y)`, or rows that end with the target."""
    name = _("Data")
    if is_pair(data):
        return table_from_columns(
            name,
            {**_columns_of(data[0]), "y": np.ma.ravel(data[1]) if np.ma.isMA(data[1]) else np.ravel(data[1])},
        )
    columns = _columns_of(data)
    if not isinstance(data, Mapping) and not hasattr(data, "columns") and columns:
        columns["y"] = columns.popitem()[1]
    return table_from_columns(name, columns)


def _columns_of(data: Any) -> dict[str, Any]:
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        return {str(title): data[title] for title in getattr(data, "columns", data)}
    array = np.asanyarray(data, dtype=object if isinstance(data, Sequence) else None)
    if array.ndim not in (1, 2):
        raise InputError(_("Give the data as a path, a data frame, a tuple (X, y) or a 2D array."))
    return {"x": array} if array.ndim == 1 else {f"x{i}": column for i, column in enumerate(array.T, 1)}
