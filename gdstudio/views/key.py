"""A key of colours along a card's foot."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gdstudio.views.marks import draw_ball, pen
from gdstudio.views.style import Style
from gdstudio.views.text import SMALL, elided, width_of, write
from gdstudio.views.view import MARGIN

_LINE, _SWATCH, _GAP = 16, 15, 11


class Entry(NamedTuple):
    text: str
    color: QColor | None = None
    run: int | None = None
    """Its colour's number, where a ball stands in place of a patch."""


def _lines(card: QRectF, entries: list[Entry]) -> list[list[tuple[float, Entry]]]:
    room, lines, x = card.width() - 2 * MARGIN, [list[tuple[float, Entry]]()], 0.0
    for entry in entries:
        width = width_of(entry.text, SMALL) + _SWATCH * (entry.color is not None)
        if x and x + width > room:
            lines.append([])
            x = 0
        lines[-1].append((x, entry))
        x += width + _GAP
    return lines


def key_height(card: QRectF, entries: list[Entry]) -> float:
    return _LINE * len(_lines(card, entries)) if entries else 0


def draw_key(
    painter: QPainter, card: QRectF, entries: list[Entry], style: Style, least_lines: int = 1
) -> float:
    """Gives its height. `least_lines` keeps the plot above it from jumping as the entries change."""
    room, lines = card.width() - 2 * MARGIN, _lines(card, entries)
    for row, line in enumerate(reversed(lines)):
        y = card.bottom() - 14 - _LINE * row
        for x, (text, color, run) in line:
            left = card.left() + MARGIN + x
            if run:
                draw_ball(painter, QPointF(left + 5, y), 5, [run], style, numbered=True)
            elif color is not None:
                painter.setPen(pen(style.muted, 0.6))
                painter.setBrush(color)
                painter.drawRoundedRect(QRectF(left, y - 5, 10, 10), 2, 2)
            write(
                painter,
                elided(text, room - x - _SWATCH * (color is not None) + 1, SMALL),
                left + _SWATCH * (color is not None),
                y,
                style.ink if run else style.muted,
                SMALL,
            )
    return _LINE * max(least_lines, len(lines))
