"""A pair of axes in a rectangle."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.arrays import Floats
from gdstudio.views.marks import pen
from gdstudio.views.style import Style
from gdstudio.views.text import SMALL, SYMBOL, elided, italic, text_box, width_of, write
from gdstudio.views.ticks import Ticks

TICK_SPACING = (54, 34)
"""The least room for a tick, across and up."""


@dataclass(frozen=True)
class Title:
    """An axis's name: a symbol in italics, then plain words."""

    symbol: str = ""
    words: str = ""

    @property
    def has_words(self) -> bool:
        """Words that only repeat the symbol are not written."""
        return self.words not in ("", self.symbol)

    def fitted(self, room: float) -> tuple[str, str, float]:
        """The symbol and the words as they are written, and their width together."""
        words = self.words if self.has_words else ""
        symbol = italic(self.symbol) + (" " if self.symbol and words else "")
        lead = width_of(symbol, SYMBOL, "math")
        words = elided(words, max(room - lead, 0), SMALL)
        return symbol, words, lead + width_of(words, SMALL)

    def write(self, painter: QPainter, x: float, y: float, room: float, style: Style) -> None:
        symbol, words, width = self.fitted(room)
        box = write(painter, symbol, x - width / 2, y, style.ink, SYMBOL, "math")
        write(painter, words, box.right(), y, style.muted, SMALL)

    def write_upright(self, painter: QPainter, x: float, y: float, room: float, style: Style) -> None:
        """Along a vertical axis; a lone symbol reads better unturned."""
        painter.save()
        painter.translate(x, y)
        painter.rotate(-90 if self.has_words else 0)
        self.write(painter, 0, 0, room, style)
        painter.restore()


def room_inside(body: QRectF, y_ticks: Ticks) -> QRectF:
    """What is left for the plot once its ticks and titles have their room."""
    return body.adjusted(
        32 + max((width_of(label, SMALL) for _place, label in y_ticks), default=0), 6, -10, -38
    )


@dataclass(frozen=True)
class Plot:
    area: QRectF
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    @np.errstate(over="ignore", invalid="ignore")
    def pixels(self, points: Floats) -> Floats:
        (left, right), (bottom, top), area = self.x_range, self.y_range, self.area
        scale = np.array([area.width() / (right - left), -area.height() / (top - bottom)])
        # Qt's time to draw a line grows with its length, even where it is out of sight.
        pixels: Floats = (points - (left, bottom)) * scale + (area.left(), area.bottom())
        return pixels.clip(-3e4, 3e4)

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(np.array([x, y], dtype=float)))

    def values(self, at: QPointF) -> Floats:
        (left, right), (bottom, top), area = self.x_range, self.y_range, self.area
        across, up = (at.x() - area.left()) / area.width(), (area.bottom() - at.y()) / area.height()
        return np.array([left + across * (right - left), bottom + up * (top - bottom)])

    def draw_axes(
        self,
        painter: QPainter,
        ticks: tuple[Ticks, Ticks],
        titles: tuple[Title, Title],
        style: Style,
        grid: bool = True,
    ) -> None:
        area, last, widest = self.area, QRectF(), 0.0
        for place, label in ticks[0]:
            x = self.point(place, self.y_range[0]).x()
            painter.setPen(pen(style.muted))
            painter.drawLine(QLineF(x, area.bottom(), x, area.bottom() + 3))
            x = min(x, area.right() + 16 - width_of(label, SMALL) / 2)
            if (
                not text_box(label, x, area.bottom() + 12, SMALL, anchor=0.5)
                .adjusted(-6, 0, 0, 0)
                .intersects(last)
            ):
                last = write(painter, label, x, area.bottom() + 12, style.muted, SMALL, anchor=0.5)
        for place, label in ticks[1]:
            y = self.point(self.x_range[0], place).y()
            painter.setPen(pen(style.rule if grid else style.muted))
            painter.drawLine(QLineF(area.left() - 3, y, area.right() if grid else area.left(), y))
            if not text_box(label, area.left() - 7, y, SMALL, anchor=1).intersects(last):
                last = write(painter, label, area.left() - 7, y, style.muted, SMALL, anchor=1)
                widest = max(widest, last.width())
        if grid:
            painter.setPen(pen(style.muted))
            painter.drawLine(QLineF(area.bottomLeft(), area.bottomRight()))
        titles[0].write(painter, area.center().x(), area.bottom() + 30, area.width() + 30, style)
        titles[1].write_upright(
            painter, area.left() - widest - 22, area.center().y(), area.height() + 30, style
        )
