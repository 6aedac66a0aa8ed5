"""The ground from above."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.arrays import Floats
from gdstudio.i18n import _
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.views import marks
from gdstudio.views.bands import draw_bands
from gdstudio.views.ground import GroundView, axis_titles
from gdstudio.views.plot import Plot, room_inside
from gdstudio.views.style import Style, faded
from gdstudio.views.terrain import TerrainLayer, TerrainPainter, floor_of, mesh_of
from gdstudio.views.ticks import linear_ticks
from gdstudio.views.view import body_of

_FROM_ABOVE = np.diag([1.0, 1.0, -0.5, 1.0])
_TICK_SPACING = 34
_LARGE = 420  # from this size up, paths and balls are drawn bolder


class ContourView(GroundView):
    from_above = True

    def __init__(self, terrain: TerrainPainter | None) -> None:
        """With no painter the ground is drawn as vectors, which is slower."""
        self.terrain = TerrainLayer(terrain) if terrain else None
        self._plot = Plot(QRectF(0, 0, 1, 1), (-1, 1), (-1, 1))

    def still_key(self, frame: Frame) -> Hashable:
        return super().still_key(frame), frame.look.gradient_field, frame.stage.result.scene.maximize

    def project(self, positions: Floats) -> Floats:
        return self._plot.pixels(positions[..., :2])

    def pick(self, at: QPointF, stage: Stage) -> Floats | None:
        return self._plot.values(at) if self.room.contains(at) else None

    def heading(self, frame: Frame) -> tuple[str, list[str]]:
        """The title, and remarks."""
        landscape = frame.stage.landscape
        spans = np.ptp(landscape.plane.box, axis=1) / floor_of(landscape)
        unequal = not np.isclose(spans[0], spans[1], atol=0)
        return _("Contour"), [_("slice")] * landscape.plane.is_slice + [_("unequal scales")] * unequal

    def draw_key(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> float:
        return 0

    def draw_ground(self, painter: QPainter, frame: Frame, style: Style) -> None:
        if self.terrain:
            self.terrain.draw(
                painter, mesh_of(frame.stage.landscape, style, lit=False), _FROM_ABOVE, self.room
            )
        else:
            draw_bands(painter, frame.stage.landscape, self.room, style)

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        landscape, (title, remarks) = frame.stage.landscape, self.heading(frame)
        box, floor = landscape.plane.box, floor_of(landscape)
        if self.names_runs and not remarks:  # there is no surface to carry the formula
            body = self.draw_heading(painter, card, title, frame.stage, style)
        else:
            body = body_of(card)
            self.draw_header(painter, card, title, style, " · ".join(remarks))
        body.adjust(0, 0, 0, -self.draw_key(painter, card, frame, style))
        room = room_inside(body, linear_ticks(*box[1], body.height() / _TICK_SPACING))
        width, height = np.floor(floor * max(10, min(room.width() / floor[0], room.height() / floor[1])))
        self.room = QRectF(
            round(room.center().x() - width / 2), round(room.center().y() - height / 2), width, height
        )
        self._plot = Plot(self.room, (-1, 1), (-1, 1))
        self.path_width, self.ball_radius = (3.0, 7.5) if max(width, height) >= _LARGE else (2.2, 5.0)

        painter.fillRect(self.room, faded(style.rule, 0.35))
        self.draw_ground(painter, frame, style)
        ticks = (
            linear_ticks(*box[0], width / 42),
            linear_ticks(*box[1], height / _TICK_SPACING),
        )
        across, up = axis_titles(frame.stage)
        Plot(self.room, *box).draw_axes(painter, ticks, (across, up), style, grid=False)
        if frame.look.gradient_field and len(landscape.field):
            self._draw_field(painter, frame.stage, style)

    def _draw_field(self, painter: QPainter, stage: Stage, style: Style) -> None:
        """Arrows the way that plain descent would go, longer where it is steeper."""
        field, spans = stage.landscape.field, np.ptp(stage.landscape.plane.box, axis=1)
        ways = field[:, 2:] / (np.abs(field[:, 2:]).max() or 1) * (1 if stage.result.scene.maximize else -1)
        ways = ways * [self.room.width(), -self.room.height()] * spans.max() / spans
        sizes = np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-300)
        longest = min(self.room.width(), self.room.height()) / 15
        vectors = ways / sizes * longest * np.sqrt(np.minimum(1, sizes / np.quantile(sizes, 0.8)))
        arrows = marks.arrows(self.project(field) - vectors / 2, vectors, 0.3 * longest)
        marks.draw_segments(painter, arrows, faded(style.ink, 0.6), 1.1)
