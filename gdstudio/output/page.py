"""Views laid out on a page. Every format, and the dialog's preview, draws through this."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from gdstudio.scene.model import ViewName
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.views.board import arrange_page, make_view, naming_view, view_kind
from gdstudio.views.key import Entry, draw_key, key_height
from gdstudio.views.step import strip_height
from gdstudio.views.style import Style
from gdstudio.views.surface.raster import RasterPainter
from gdstudio.views.text import NORMAL, width_of, wrapped, write
from gdstudio.views.timeline import clock_text
from gdstudio.views.view import HEADER, MARGIN, View

# Areas in logical pixels, by the number of plots. On a whole slide, one plot's ticks come out at 16 points.
_SLIDE_AREAS = (400_000, 290_000, 350_000, 410_000, 500_000, 580_000, 800_000)
_LEAST_AREAS = (300_000, 115_000, 230_000, 330_000, 450_000, 560_000, 800_000)
_STRIP_WIDTH = 900
_SHORTEST_SIDE = 300
_TITLE_SIZE, _LONG_TITLE_SIZE, _CAPTION_SIZE = 21, 17, 15
_MOST_LABELS, _LONGEST_LABEL = 5, 170
_COUNTER_WIDTH = 92


@dataclass(frozen=True)
class Design:
    names: tuple[ViewName, ...]
    size: tuple[int, int]
    style: Style
    clear: bool = False
    share: float = 1.0
    """Of a slide."""
    title: str = ""
    caption: str = ""
    counts: bool = False
    """Whether the step is written in the corner."""


def _legend(design: Design, stage: Stage) -> list[Entry]:
    """Names stand at the balls, unless they would cover the paths."""
    many = len(stage.titles) > (_MOST_LABELS if design.share > 0.5 else 1)
    if not many and max(map(width_of, stage.titles)) <= _LONGEST_LABEL:
        return []
    return [
        Entry(title, design.style.run_color(run), run)
        for title, run in zip(stage.titles, stage.colors, strict=True)
    ]


class Page:
    def __init__(self, design: Design, frame: Frame) -> None:
        """`frame` is any of those that will be drawn."""
        self.design, (width, height), names = design, design.size, design.names
        plots = len(names) - ("step" in names)
        area = max(_SLIDE_AREAS[min(plots, 6)] * design.share, _LEAST_AREAS[min(plots, 6)]) * (
            1.1 if design.caption else 1
        )
        self.scale = min(math.sqrt(width * height / area), min(width, height) / _SHORTEST_SIDE)
        if plots and "step" in names:
            least_height = strip_height(frame.stage.traces[frame.selected]) + (300 if plots == 1 else 380)
            self.scale = min(
                self.scale,
                width / _STRIP_WIDTH,
                height / (least_height + 34 * bool(design.title) + 44 * bool(design.caption)),
            )
        self._whole = room = QRectF(0, 0, width / self.scale, height / self.scale).adjusted(6, 4, -6, -4)
        self._caption = wrapped(design.caption, room.width() - 2 * MARGIN, _CAPTION_SIZE, 5)
        line = room.width() - 2 * MARGIN - _COUNTER_WIDTH * design.counts
        self._title_size = (
            _TITLE_SIZE if width_of(design.title, _TITLE_SIZE, "bold") <= line else _LONG_TITLE_SIZE
        )
        self._title = wrapped(design.title, line, self._title_size, 3, "bold")
        above = (self._title_size + 4) * len(self._title) + 9 * bool(self._title)
        self._body = room.adjusted(0, above, 0, -20 * len(self._caption) - 4 * bool(self._caption))
        self._legend = _legend(design, frame.stage) if plots else []
        room = self._body.adjusted(0, 0, 0, -key_height(self._body, self._legend) - 4 * bool(self._legend))
        self.views: dict[ViewName, tuple[View, QRectF]] = {}
        for name, card in arrange_page(names, room, 2, frame).items():
            view = make_view(view_kind(name, frame.stage), RasterPainter(), for_print=True)
            view.names_runs, view.has_legend = name == naming_view(names), bool(self._legend)
            if design.counts and not design.title and card.topRight() == room.topRight():
                view.controls_width = _COUNTER_WIDTH
            self.views[name] = view, card
        self._still = QImage()
        self._still_keys: dict[ViewName, Hashable] = {}

    def _prepare(self, painter: QPainter, zoom: float) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(self.scale * zoom, self.scale * zoom)

    def _draw_words(self, painter: QPainter) -> None:
        design, room, ink = self.design, self._whole, self.design.style.ink
        for row, line in enumerate(self._title):
            y = room.top() + 19 + (self._title_size + 4) * row
            write(painter, line, room.left() + MARGIN, y, ink, self._title_size, "bold")
        draw_key(painter, self._body, self._legend, design.style)
        for row, line in enumerate(reversed(self._caption)):
            write(painter, line, room.left() + MARGIN, room.bottom() - 13 - 20 * row, ink, _CAPTION_SIZE)

    def _draw_moving(self, painter: QPainter, frame: Frame) -> None:
        style, corner = self.design.style, self._whole.topRight()
        for view, _card in self.views.values():
            view.draw_moving(painter, frame, style)
        if self.design.counts:
            write(
                painter,
                clock_text(frame),
                corner.x() - MARGIN,
                corner.y() + HEADER / 2 + 1,
                style.muted,
                NORMAL,
                anchor=1,
            )

    def draw(self, painter: QPainter, frame: Frame, zoom: float = 1) -> None:
        """Onto a device of `zoom` times the page's size in pixels."""
        painter.save()
        if not self.design.clear:
            painter.fillRect(
                QRectF(0, 0, *(side * zoom for side in self.design.size)), QColor(self.design.style.paper)
            )
        self._prepare(painter, zoom)
        self._draw_words(painter)
        for view, card in self.views.values():
            view.draw_still(painter, card, frame, self.design.style)
            view.draw_futures(painter, frame, self.design.style)
        self._draw_moving(painter, frame)
        painter.restore()

    def rest(self) -> None:
        """Let go of the picture that `image` keeps."""
        self._still = QImage()

    def image(self, frame: Frame, zoom: float = 1) -> QImage:
        """What holds still from one frame to the next is drawn only once."""
        paper = QColor(0, 0, 0, 0) if self.design.clear else QColor(self.design.style.paper)
        width, height = (max(1, round(side * zoom)) for side in self.design.size)
        fresh = self._still.size().toTuple() != (width, height)
        if fresh:
            self._still, self._still_keys = (
                QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied),
                {},
            )
            self._still.fill(paper)
        with QPainter(self._still) as painter:
            self._prepare(painter, zoom)
            if fresh:
                self._draw_words(painter)
            for name, (view, card) in self.views.items():
                if (key := view.resting_key(frame)) != self._still_keys.get(name):
                    self._still_keys[name] = key
                    painter.setClipRect(card)
                    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                    painter.fillRect(self._whole, paper)
                    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                    view.draw_still(painter, card, frame, self.design.style)
                    view.draw_futures(painter, frame, self.design.style)
        image = self._still.copy()
        with QPainter(image) as painter:
            self._prepare(painter, zoom)
            self._draw_moving(painter, frame)
        return image
