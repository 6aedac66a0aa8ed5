"""The map's ground as filled contours, which stay sharp in a file at any size."""

import numpy as np
from contourpy import FillType, contour_generator
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.study.landscape import Landscape
from gdstudio.views.marks import pen
from gdstudio.views.plot import Plot
from gdstudio.views.style import Style
from gdstudio.views.terrain import CONTOUR_SHADE, CONTOURS, terrain_colors

_BEND = 2e-6  # twice the area, in units, of a corner too slight to keep


def _thinned(ring: Floats) -> Floats:
    """Without those of every other point that lie on the line between their neighbours."""
    for _pass in range(3):
        before, after = ring[1:-1] - ring[:-2], ring[2:] - ring[1:-1]
        slight = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]) < 10 * _BEND
        ring = np.delete(ring, 1 + 2 * np.flatnonzero(slight[::2]), axis=0)
    return ring


def outlines_above(units: Floats, values: Floats, levels: Floats) -> list[list[Floats]]:
    """For each level, the rings that bound the ground above it."""
    generator = contour_generator(
        units[..., 0], units[..., 1], values, fill_type=FillType.ChunkCombinedOffset
    )
    outlines = []
    for level in levels:
        (points,), (offsets,) = generator.filled(level, np.inf)  # type: ignore[misc]  # by the fill type
        outlines.append([] if points is None else list(map(_thinned, np.split(points, offsets[1:-1]))))  # type: ignore[index]
    return outlines


def path_of(rings: list[Floats], room: QRectF) -> QPainterPath:
    path, plot = QPainterPath(), Plot(room, (-1, 1), (-1, 1))
    for ring in rings:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in plot.pixels(ring).round(2).tolist()]))
        path.closeSubpath()
    return path


@remembered(2)
def _bands(landscape: Landscape) -> list[list[Floats]]:
    return outlines_above(landscape.units, landscape.ground, (np.arange(CONTOURS + 1) - 0.5) / CONTOURS)


def draw_bands(painter: QPainter, landscape: Landscape, room: QRectF, style: Style) -> None:
    """Each level's ground is laid over the one below, so that no seam can show between them."""
    painter.save()
    painter.setClipRect(room.adjusted(0.4, 0.4, -0.4, -0.4))
    for rings, shade in zip(
        _bands(landscape), terrain_colors(np.linspace(0, 1, CONTOURS + 1), style), strict=True
    ):
        stroke = pen(QColor.fromRgbF(*shade[:3] * (1 - CONTOUR_SHADE)), 0.7)
        stroke.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(stroke)
        painter.setBrush(QColor.fromRgbF(*shade))
        painter.drawPath(path_of(rings, room))
    painter.restore()
