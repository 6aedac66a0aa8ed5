"""Tables in text: find the separator, then read a block of lines at a time."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from gdstudio.errors import InputError, quote
from gdstudio.i18n import _
from gdstudio.problems.table.builder import TableBuilder
from gdstudio.problems.table.layout import find_layout, no_table
from gdstudio.problems.table.model import Row, Table

HEAD_ROWS = 2_000
_SNIFFED_CHARACTERS = 30_000
_BLOCK_CHARACTERS = 100_000
_LONGEST_LINE = 100_000
_ALIGNED = "  "  # columns set apart by two spaces or more, so that a name may hold one
_TABS = "\t\t"  # as many as line the columns up
_RUNS = {_ALIGNED: re.compile(r"\s{2,}"), _TABS: re.compile(r" *\t\s*")}
_SEPARATORS = ("\t", _TABS, ";", ",", "|", "，", "；", _ALIGNED, " ")  # a tie goes to the earlier
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each row, with the number of lines read so far: a quoted cell may span several."""
    if separator == " ":
        for count, line in enumerate(lines, 1):
            cells = [a or b for a, b in _SPACED_CELL.findall(line)] if '"' in line else line.split()
            yield count, list(cells)
    elif separator in _RUNS:
        for count, line in enumerate(lines, 1):
            yield count, list(_RUNS[separator].split(line.strip()))
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for row in reader:
            yield reader.line_num, row  # type: ignore[misc]  # a list of str serves as a Row


def _choose_separator(lines: list[str]) -> str | None:
    """The one under which most of the text reads as numbers in regular columns."""
    scores, spaced = {}, True
    for separator in _SEPARATORS:
        if (spaced or separator.strip(" ")) and any(separator in line for line in lines):
            try:
                layout = find_layout([row for _count, row in _split(lines, separator)])
            except csv.Error:
                continue
            if layout and layout.width > 1:
                named = layout.header is not None and len(layout.header) == layout.width
                scores[separator] = (layout.digits, named)
                if len(layout.numeric) > 1 and separator == "\t":
                    spaced = False  # the spaces are inside cells, as in "Room 101"
    return max(scores, key=scores.__getitem__, default=None)


def _blocks(begun: str, text: TextIO) -> Iterator[tuple[str, bool]]:
    """Pieces that end at a line's end outside quotes, each with whether it is the last."""
    piece = begun
    while True:
        for _try in range(100 if '"' in piece else 0):
            if piece.count('"') % 2 == 0:
                break
            piece += text.readline()
        ahead = text.read(_BLOCK_CHARACTERS) + text.readline()
        if len(ahead) < _BLOCK_CHARACTERS:
            yield (piece + ahead).rstrip("\x1a\0"), True
            return
        yield piece, False
        piece = ahead


def _regular_block(piece: str, separator: str, builder: TableBuilder) -> NDArray[np.void] | None:
    """The block through numpy's reader, several times as fast as cell by cell, if it has nothing unusual."""
    fields = builder.fields
    if fields is None or separator in _RUNS or piece.isspace():
        return None
    if builder.decimal_commas:
        if "." in piece or "O" in fields or separator == ",":
            return None
        piece = piece.replace(",", ".")
    layout = np.dtype([(str(index), kind) for index, kind in enumerate(fields)])
    for _attempt in ("as it is", "with its gaps marked"):
        try:
            return np.loadtxt(
                piece.split("\n"), layout, None, separator.strip(" ") or None, ndmin=1, quotechar='"'
            )
        except ValueError:
            piece = _mark_gaps(piece, separator)
    return None


def _mark_gaps(piece: str, separator: str) -> str:
    piece = f"\n{piece}"
    for gap in ("NA", "?", *[""] * 2 * (separator != " ")):  # twice, for empty cells side by side
        for before, after in ((separator, separator), ("\n", separator), (separator, "\n")):
            if gap[:1] in piece:
                piece = piece.replace(before + gap + after, f"{before}nan{after}")
    return piece


def read_text(text: TextIO, name: str, progress: Callable[[], None]) -> Table:
    lines = [line.rstrip("\n") for line in islice(text, HEAD_ROWS)] or [""]
    lines[0], lines[-1] = lines[0].lstrip("\ufeff"), lines[-1].lstrip("\ufeff").rstrip("\x1a\0")
    if max(map(len, lines)) > _LONGEST_LINE:
        message = _("{name} has a line of more than {count:,} characters. Put each row on its own line.")
        raise InputError(message.format(name=quote(name), count=_LONGEST_LINE))
    lengths = np.cumsum([len(line) + 1 for line in lines])
    sniffed = max(100, int(np.searchsorted(lengths, _SNIFFED_CHARACTERS)))
    separator = _choose_separator(lines[:sniffed]) or _choose_separator(lines)
    try:
        head = list(islice(_split((line + "\n" for line in lines), separator or ","), sniffed * 4))
        rows = [row for _count, row in head]
        layout = find_layout(rows) if separator else None
        if separator is None or layout is None:
            raise no_table(name)
        builder = TableBuilder(rows, layout, " " if separator in _RUNS else separator)
        line = head[layout.first - 1][0] if layout.first else 0
        for piece, last in _blocks("\n".join([*lines[line:], ""]), text):
            # The last block, where totals stand, is always read with care.
            block = None if last else _regular_block(piece, separator, builder)
            if block is None or not builder.add_regular(block):
                counts, rows_read = zip(
                    *_split((each + "\n" for each in piece.split("\n")), separator), strict=True
                )
                _refuse_runaway_quote(counts, line)
                builder.add(rows_read, [line + count for count in counts])
            line += piece.count("\n")
            progress()
    except csv.Error as error:
        message = _("{name} has a double quote that is never closed, or a cell that is far too long.")
        raise InputError(message.format(name=quote(name))) from error
    return builder.finish(name)


def _refuse_runaway_quote(counts: tuple[int, ...], lines_before: int) -> None:
    """An unclosed quote swallows every line after it, up to the block's empty last one."""
    opening = counts[-2] + 1 if len(counts) > 1 else 1
    if counts[-1] - opening > 1:
        message = _("Line {line} opens a double quote that is never closed. Close or remove it.")
        raise InputError(message.format(line=lines_before + opening))
