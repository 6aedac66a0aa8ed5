"""Tables in text: find the separator, then read a block of lines at a time."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from gdstudio.errors import InputError, quote
from gdstudio.i18n import _
from gdstudio.problems.table.builder import TableBuilder
from gdstudio.problems.table.layout import find_layout
from gdstudio.problems.table.model import Row, Table

Progress = Callable[[float], None]
"""Told the share that is done. It may raise, to cancel."""

HEAD_ROWS = 2_000
_SNIFFED_CHARACTERS = 30_000
_BLOCK_CHARACTERS = 200_000
_ALIGNED = "  "  # columns set apart by two spaces or more, so that a name may hold one
_SEPARATORS = ("\t", ";", ",", "|", "，", "；", _ALIGNED, " ")  # a tie goes to the earlier
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each row, with the number of lines read so far: a quoted cell may span several."""
    if separator == " ":
        for count, line in enumerate(lines, 1):
            cells = [a or b for a, b in _SPACED_CELL.findall(line)] if '"' in line else line.split()
            yield count, list(cells)
    elif separator == _ALIGNED:
        for count, line in enumerate(lines, 1):
            yield count, list(re.split(r"\s{2,}", line.strip()))
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for row in reader:
            yield reader.line_num, row  # type: ignore[misc]  # a list of str serves as a Row


def _choose_separator(lines: list[str]) -> str | None:
    """The one under which most of the text reads as numbers in regular columns."""
    scores = {}
    for separator in _SEPARATORS:
        if any(separator in line for line in lines):
            try:
                layout = find_layout([row for _count, row in _split(lines, separator)])
            except csv.Error:
                continue
            if layout and layout.width > 1:
                named = layout.header is not None and len(layout.header) == layout.width
                scores[separator] = (layout.digits, named)
    return max(scores, key=scores.__getitem__, default=None)


def _blocks(text: str, start: int) -> Iterator[tuple[int, str]]:
    """Pieces that end at a line's end outside quotes, each with the place where it ends."""
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        for _try in range(100):
            if text.count('"', start, end) % 2 == 0 or end == len(text):
                break
            end = text.find("\n", end) + 1 or len(text)
        yield end, text[start:end]
        start = end


def _bare_numbers(lines: list[str], separator: str, width: int) -> np.ndarray | None:
    if not any(lines[:5]):
        return None
    try:
        block = np.loadtxt(lines, delimiter=separator.strip(" ") or None, comments=None, ndmin=2)
    except ValueError:
        return None
    return block if block.shape[1] == width and np.isfinite(block).all() else None


def read_text(text: str, name: str, progress: Progress) -> Table:
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text[: 40 * _SNIFFED_CHARACTERS].split("\n")
    lines = lines[: min(HEAD_ROWS, len(lines) - (len(text) > 40 * _SNIFFED_CHARACTERS))]
    lengths = np.cumsum([len(line) + 1 for line in lines])
    sniffed = max(100, int(np.searchsorted(lengths, _SNIFFED_CHARACTERS)))
    separator = _choose_separator(lines[:sniffed]) or _choose_separator(lines)
    try:
        head = list(islice(_split((line + "\n" for line in lines), separator or ","), sniffed * 4))
        rows = [row for _count, row in head]
        layout = find_layout(rows) if separator else None
        if separator is None or layout is None:
            message = _("{name} holds no table. It needs two or more columns, with numbers in them.")
            raise InputError(message.format(name=quote(name)))
        builder = TableBuilder(rows, layout, " " if separator == _ALIGNED else separator)
        line = head[layout.first - 1][0] if layout.first else 0
        for end, piece in _blocks(text, int(lengths[line - 1]) if line else 0):
            lines = piece.split("\n")
            block = _bare_numbers(lines, separator, layout.width) if builder.all_plain else None
            if block is not None:
                builder.add_numbers(block)
            else:
                counts, rows_read = zip(*_split((each + "\n" for each in lines), separator), strict=True)
                _refuse_runaway_quote(counts, line)
                builder.add(rows_read, [line + count for count in counts])
            line += len(lines) - 1
            progress(end / len(text))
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
