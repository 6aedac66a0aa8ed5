"""A function of one variable: its curve, with the tangent at the selected ball."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPainter, QPolygonF

from gdstudio.arrays import Floats
from gdstudio.i18n import _
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.study.tracks import CURVE_HEIGHTS
from gdstudio.views import marks
from gdstudio.views.ground import GroundView, axis_titles, height_title
from gdstudio.views.plot import TICK_SPACING, Plot, room_inside
from gdstudio.views.style import Style, faded
from gdstudio.views.ticks import height_ticks, linear_ticks

_BREAK = 0.6  # a jump this tall between two samples is a pole, not a slope


class CurveView(GroundView):
    path_width = 2.4

    def __init__(self) -> None:
        self._plot = Plot(QRectF(0, 0, 1, 1), (-1, 1), CURVE_HEIGHTS)

    def project(self, positions: Floats) -> Floats:
        return self._plot.pixels(positions)

    def pick(self, at: QPointF, stage: Stage) -> Floats | None:
        return self._plot.values(at)[:1] if self.room.contains(at) else None

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        stage, landscape = frame.stage, frame.stage.landscape
        body = self.draw_heading(painter, card, _("Curve"), stage, style)
        y_ticks = height_ticks(landscape.heights, min(8, body.height() / TICK_SPACING[1] / 1.4))
        self.room = room_inside(body, y_ticks)
        self._plot = Plot(self.room, (-1, 1), CURVE_HEIGHTS)
        ticks = linear_ticks(*landscape.plane.box[0], self.room.width() / TICK_SPACING[0]), y_ticks
        titles = axis_titles(stage)[0], height_title(stage)
        Plot(self.room, landscape.plane.box[0], CURVE_HEIGHTS).draw_axes(painter, ticks, titles, style)

        heights = landscape.heights.of(landscape.losses).clip(-0.2, 1.2)
        points = self.project(np.column_stack([landscape.units[:, 0], heights]))
        shading = QLinearGradient(self.room.bottomLeft(), self.room.topLeft())
        shading.setStops(
            [(k / (len(style.terrain) - 1), faded(color, 0.6)) for k, color in enumerate(style.terrain)]
        )
        painter.save()
        painter.setClipRect(self.room)
        for piece in np.split(points, np.flatnonzero(~(np.abs(np.diff(heights)) < _BREAK)) + 1):
            if len(piece) > 1:
                feet = [(piece[-1, 0], self.room.bottom()), (piece[0, 0], self.room.bottom())]
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(shading)
                painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in [*piece.tolist(), *feet]]))
                marks.draw_segments(painter, marks.joined(piece), style.ink, 1.8)
        painter.restore()
