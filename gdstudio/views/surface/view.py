"""The mountain."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.arrays import Flags, Floats
from gdstudio.i18n import _
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.study.tracks import HIGHEST, LOWEST
from gdstudio.views.ground import GroundView, ground_remarks
from gdstudio.views.style import Style
from gdstudio.views.surface.axes import Axes
from gdstudio.views.surface.camera import Projection, camera_of
from gdstudio.views.terrain import TerrainLayer, TerrainPainter, draped_mesh, mesh_of
from gdstudio.views.text import SMALL, width_of
from gdstudio.views.ticks import height_ticks
from gdstudio.views.view import draw_footer


class SurfaceView(GroundView):
    def __init__(self, terrain: TerrainPainter) -> None:
        self.terrain = TerrainLayer(terrain)

    def still_key(self, frame: Frame) -> Hashable:
        stage = frame.stage
        starts = (
            np.array(list(stage.starts.values())).tobytes() * stage.landscape.plane.is_slice
        )  # kept in sight
        return super().still_key(frame), frame.look.camera, frame.maps.basins, starts

    def project(self, positions: Floats) -> Floats:
        return self._projection.pixels(np.clip(positions, [-9, -9, LOWEST], [9, 9, HIGHEST]))

    def pick(self, at: QPointF, stage: Stage) -> Floats | None:
        return self._projection.pick(at)

    def hidden(self, positions: Floats, stage: Stage) -> Flags:
        return self._projection.hidden(positions)

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        stage = frame.stage
        body = self.draw_heading(painter, card, _("Surface"), stage, style)
        footer = draw_footer(painter, card, ground_remarks(stage), style.muted)
        self.room = QRectF(body.adjusted(-4, 0, 8, -footer).toRect())
        widest = max(
            (width_of(label, SMALL) for _height, label in height_ticks(stage.landscape.heights, 5)), default=0
        )
        margins = (34 + widest, 10, 60 if stage.regression else 40, 34 if stage.regression else 24)
        self._projection = Projection(camera_of(stage, frame.look.camera), stage, self.room, margins)

        axes = Axes(self._projection, self.terrain, stage, style)
        painter.save()
        painter.setClipRect(self.room)
        axes.draw_floor(painter)
        basins, landscape = frame.maps.basins, stage.landscape
        draped = basins and basins.plane == landscape.plane
        mesh = (
            draped_mesh(landscape, basins, style)
            if basins and draped
            else mesh_of(landscape, style, lit=True)
        )
        self.terrain.draw(painter, mesh, self._projection.clip_matrix, self.room)
        axes.draw_labels(painter)
        self.lettering = axes.lettering
        painter.restore()
