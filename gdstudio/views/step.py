"""The worked step: four phases side by side in a strip, or one under another on a page."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gdstudio.caches import remembered
from gdstudio.engine.plan import Trace
from gdstudio.expr.notation import Glyphs, Math, separated
from gdstudio.scene.model import PHASES, Look, Phase
from gdstudio.study.frame import Frame
from gdstudio.study.rows import RowTable
from gdstudio.study.worked import Form, Passage, Worked, typical_step, worked_step
from gdstudio.views.marks import pen
from gdstudio.views.style import Style
from gdstudio.views.text import NORMAL, SMALL, elided, width_of, write
from gdstudio.views.typeset import Box, set_math
from gdstudio.views.view import HEADER, MARGIN, View

_SIZE, _PITCH = 16, 21
_PAD, _GAP, _TITLE = 10, 6, 25
_PAGE = 1.7  # times the strip's height, from which a card is laid out as a page
_TITLE_COLUMN = 112
_TABLE_PITCH = 20
_WIDE_GAP = Glyphs(",\u2003")

Breaks = tuple[tuple[int, tuple[int, ...]], ...]
"""For each line, which of its forms is used, and the parts of it that begin a row."""


def _width(parts: Sequence[Math]) -> float:
    return sum(set_math(part, _SIZE).width for part in parts)


def _wrapped(form: Form, width: float) -> tuple[int, ...]:
    starts = [0]
    for part in range(1, len(form)):
        if _width(form[starts[-1] : part + 1]) > width:
            starts.append(part)
    return tuple(starts)


def _rows(passage: Passage, breaks: Breaks) -> list[Box]:
    rows = []
    for index, line in enumerate(passage.lines):
        choice, starts = breaks[index] if len(breaks) == len(passage.lines) else (0, (0,))
        form = line[min(choice, len(line) - 1)]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            rows.append(set_math(tuple(piece for part in form[start:end] for piece in part), _SIZE))
    return rows


def _best_breaks(passage: Passage, width: float, most_rows: int) -> Breaks:
    """The fullest form of each line that fits, with the earlier lines served first."""
    breaks = [(len(line) - 1, _wrapped(line[-1], width)) for line in passage.lines]
    for index in reversed(range(len(breaks))):
        if sum(len(starts) for _choice, starts in breaks) > most_rows:
            breaks[index] = (breaks[index][0], (0,))
    for index, line in enumerate(passage.lines):
        spare = most_rows - sum(len(starts) for _choice, starts in breaks) + len(breaks[index][1])
        for choice, form in enumerate(line):
            starts = _wrapped(form, width)
            if len(starts) <= spare and max(_width([part]) for part in form) <= width:
                breaks[index] = (choice, starts)
                break
    return tuple(breaks)


class _Strip(NamedTuple):
    rows: int
    widths: list[float]
    breaks: list[Breaks]


def _rows_needed(worked: Worked) -> int:
    return max(len(worked.passages[0].lines) + 1, len(worked.passages[1].lines), 2)


@remembered(8, holds_runs=True)
def _strip(maker: Trace, width: float) -> _Strip:
    """Made for typical numbers, so that nothing jumps about while the run plays."""
    worked = typical_step(maker, maker.first)
    count, room = _rows_needed(worked), width - 3 * _GAP - 8 * _PAD

    def measured(passage: Passage, breaks: Breaks) -> float:
        return max(110, *(row.width for row in _rows(passage, breaks)))

    least = [measured(each, _best_breaks(each, 0, count)) for each in worked.passages]
    least[2] = max(least[2], 190)
    widths = [each * min(1, room / sum(least)) for each in least]
    # The distance, where methods differ, has first claim on what is spare.
    for index in (1, 3, 0):
        passage, spare = worked.passages[index], room - sum(widths)
        widths[index] += max(
            0,
            min(
                spare, measured(passage, _best_breaks(passage, widths[index] + spare, count)) - widths[index]
            ),
        )
    breaks = [
        _best_breaks(passage, each + 0.5, count)
        for passage, each in zip(worked.passages, widths, strict=True)
    ]
    return _Strip(count, [each + 2 * _PAD + (room - sum(widths)) / 4 for each in widths], breaks)


def strip_height(trace: Trace) -> int:
    """Enough for every method that a fork has had."""
    own = HEADER + _TITLE + _PITCH * _strip(trace, 1000).rows + 12 if trace.marks else 0
    return max(own, strip_height(trace.past) if trace.past else 0)


def _is_told(index: int, look: Look) -> bool:
    """While a lecture hides what is to come, the phases appear one by one."""
    return look.future or (look.phase is not None and index <= PHASES.index(look.phase))


class StepView(View):
    moves = False

    def __init__(self) -> None:
        self.boxes: list[QRectF] = []

    def still_key(self, frame: Frame) -> Hashable:
        run = frame.selected
        return frame.stage, run, frame.balls[run].step, frame.look.phase, frame.look.future

    def phase_at(self, at: QPointF) -> Phase | None:
        return next((phase for phase, box in zip(PHASES, self.boxes, strict=False) if box.contains(at)), None)

    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None:
        pass

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        trace, step = frame.stage.traces[frame.selected], frame.balls[frame.selected].step
        worked, body = worked_step(trace, step), card.adjusted(MARGIN - 2, HEADER - 2, 2 - MARGIN, -9)
        is_page = card.height() > _PAGE * strip_height(trace)
        self._draw_heading(painter, card, replace(worked, givens=()) if is_page else worked, frame, style)
        if is_page:
            body.setTop(_draw_givens(painter, body, worked, typical_step(trace, step), style))
            self._draw_page(painter, body, worked, frame, style)
            return
        strip = _strip(trace.maker(step), body.width())
        lefts = accumulate((width + _GAP for width in strip.widths), initial=body.left())
        self.boxes = [
            QRectF(left, body.top(), width, body.height())
            for left, width in zip(lefts, strip.widths, strict=False)
        ]
        for index, passage in enumerate(worked.passages):
            box = self._draw_box(painter, index, passage, frame, style)
            if _is_told(index, frame.look):
                room = box.adjusted(_PAD, _TITLE - 2, 4 - _PAD, 0)
                self._draw_rows(painter, _rows(passage, strip.breaks[index]), room, 1, style)

    def _draw_heading(
        self, painter: QPainter, card: QRectF, worked: Worked, frame: Frame, style: Style
    ) -> None:
        line, y = self.draw_header(painter, card, "", style), card.top() + HEADER / 2
        left = write(painter, worked.heading, card.left() + MARGIN, y, style.ink, face="bold").right()
        title = elided(frame.stage.titles[frame.selected], line.width() / 4, NORMAL, "bold")
        color = style.run_color(frame.stage.colors[frame.selected])
        left = write(painter, title, max(left + 14, card.left() + 122), y, color, face="bold").right() + 16
        for count in range(len(worked.givens), 0, -1):
            more = [(Glyphs("…"),)] * (count < len(worked.givens))
            givens = set_math(separated([*worked.givens[:count], *more], _WIDE_GAP), 14)
            if (scale := (line.right() - left) / givens.width) > 0.85:
                givens.draw(painter, left, y + 4.5, style.muted, min(1, scale))
                break

    def _draw_box(
        self, painter: QPainter, index: int, passage: Passage, frame: Frame, style: Style
    ) -> QRectF:
        box, chosen = self.boxes[index], frame.look.phase == PHASES[index]
        painter.setPen(pen(style.accent, 1.2) if chosen else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(style.highlight if chosen else style.desk))
        painter.drawRoundedRect(box, 7, 7)
        title, y = f"{index + 1}  {passage.title}", box.top() + 13
        right = write(
            painter, title, box.left() + _PAD, y, style.accent if chosen else style.muted, SMALL, "bold"
        ).right()
        if self._is_page:
            right, y = box.left() + _PAD - 10, y + 17
        write(
            painter,
            elided(passage.remark, box.right() - right - 14, SMALL),
            right + 10,
            y,
            style.muted,
            SMALL,
        )
        return box

    @property
    def _is_page(self) -> bool:
        return self.boxes[0].left() == self.boxes[1].left()

    def _draw_rows(self, painter: QPainter, rows: list[Box], room: QRectF, zoom: float, style: Style) -> None:
        for index, row in enumerate(rows):
            scale = min(zoom, room.width() / max(row.width, 1))
            row.draw(painter, room.left(), room.top() + zoom * (_PITCH * index + 15), style.ink, scale)

    def _draw_page(self, painter: QPainter, body: QRectF, worked: Worked, frame: Frame, style: Style) -> None:
        trace, step = frame.stage.traces[frame.selected], frame.balls[frame.selected].step
        typical, width = typical_step(trace, step), body.width() - _TITLE_COLUMN - _PAD
        has_table = frame.stage.regression is not None and frame.stage.regression.size <= 4
        room = body.height() - 3 * _GAP - 4 * 16 - has_table * 4 * _TABLE_PITCH
        for zoom in (1.5, 1.3, 1.15, 1.0):
            breaks = [_best_breaks(each, width / zoom, 2 * len(each.lines)) for each in typical.passages]
            counts = [len(_rows(*pair)) for pair in zip(typical.passages, breaks, strict=True)]
            if sum(counts) * _PITCH * zoom <= room - has_table * 2 * _TABLE_PITCH:
                break
        zoom = min(zoom, room / sum(counts) / _PITCH)
        heights = [count * _PITCH * zoom + 16 for count in counts]
        table: list[list[str]] = []
        if has_table:
            lines = int((body.height() - 3 * _GAP - sum(heights)) / _TABLE_PITCH + 1e-6)
            table = RowTable(trace, step).excerpt(max(2, lines - 2))
            heights[0] += len(table) * _TABLE_PITCH
        margin = min(12, (body.height() - 3 * _GAP - sum(heights)) / 8)
        heights = [height + 2 * margin for height in heights]
        tops = accumulate((height + _GAP for height in heights), initial=body.top())
        self.boxes = [
            QRectF(body.left(), top, body.width(), height) for top, height in zip(tops, heights, strict=False)
        ]
        for index, passage in enumerate(worked.passages):
            inner = self._draw_box(painter, index, passage, frame, style).adjusted(
                _TITLE_COLUMN, 6 + margin, -_PAD, 0
            )
            if not _is_told(index, frame.look):
                continue
            if index == 0 and table:
                _draw_table(painter, table, inner, style)
                inner.adjust(0, len(table) * _TABLE_PITCH + 6, 0, 0)
            self._draw_rows(painter, _rows(passage, breaks[index]), inner, zoom, style)


def _draw_givens(painter: QPainter, room: QRectF, worked: Worked, typical: Worked, style: Style) -> float:
    """All that the step begins with, on as many lines as it takes. Gives their foot."""
    starts = _wrapped(tuple((*each, _WIDE_GAP) for each in typical.givens), room.width() - _PAD)
    for row, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True)):
        line = set_math(separated(worked.givens[start:end], _WIDE_GAP), _SIZE)
        scale = min(1, (room.width() - _PAD) / max(line.width, 1))
        line.draw(painter, room.left() + 2, room.top() + _PITCH * row + 13, style.ink, scale)
    return room.top() + _PITCH * len(starts) + 5


def _draw_table(painter: QPainter, rows: list[list[str]], room: QRectF, style: Style) -> None:
    widths = [max(width_of(cell) for cell in column) + 22 for column in zip(*rows, strict=True)]
    rights, scale = list(accumulate(widths)), min(1, room.width() / sum(widths))
    painter.save()
    painter.translate(room.topLeft())
    painter.scale(scale, 1 if scale == 1 else scale)
    for index, row in enumerate(rows):
        y, edge = _TABLE_PITCH * (index + 0.5), index in (0, len(rows) - 1)
        for cell, right in zip(row, rights, strict=True):
            write(
                painter,
                cell,
                right - 20,
                y,
                style.ink if index else style.muted,
                face="bold" if edge else "plain",
                anchor=1,
            )
    painter.setPen(pen(style.muted, 0.8))
    for y in (_TABLE_PITCH, _TABLE_PITCH * (len(rows) - 1)):
        painter.drawLine(QLineF(0, y, rights[-1] - 18, y))
    painter.restore()
