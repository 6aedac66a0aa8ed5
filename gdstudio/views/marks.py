"""The marks that every view shares: lines, balls, arrows and labels."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QRadialGradient
from shiboken6 import Shiboken

from gdstudio.arrays import Floats
from gdstudio.views.style import Style
from gdstudio.views.text import draws_vectors, write

_SEGMENTS_JOINED, _LENGTH_JOINED = 80, 1_600
_NUMBERED_RADIUS = 6.2
_SOLID, _DASHED = (
    QPen(QColor("black"), 1, each, Qt.PenCapStyle.FlatCap)
    for each in (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine)
)


def pen(color: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
    stroke = QPen(_DASHED if dashed else _SOLID)  # a copy is made much more quickly than a new one
    stroke.setColor(color)
    stroke.setWidthF(width)
    return stroke


def joined(points: Floats) -> Floats:
    """The segments of a line through `points`."""
    return np.stack([points[:-1], points[1:]], axis=1)


def draw_segments(painter: QPainter, segments: Floats, color: QColor | str, width: float) -> None:
    """A few are stroked as one line. In pixels, many go one by one: Qt is slow to outline a tangle."""
    if not len(segments):
        return
    stroke = pen(color, width)
    few = len(segments) <= _SEGMENTS_JOINED and np.abs(segments[:, 1] - segments[:, 0]).sum() < _LENGTH_JOINED
    if few or draws_vectors(painter):
        stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
        stroke.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        path, last = QPainterPath(), None
        for start, end in segments.tolist():
            if start != last:
                path.moveTo(*start)
            path.lineTo(*end)
            last = end
        painter.strokePath(path, stroke)
        return
    if stroke.color().alpha() == 255:  # overlapping ends would show through a faint line
        stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
    lines = np.ascontiguousarray(segments, np.float64)  # laid out as an array of QLineF is
    painter.setPen(stroke)
    painter.drawLines(cast(QLineF, Shiboken.wrapInstance(lines.ctypes.data, QLineF)), len(lines))


def draw_dots(painter: QPainter, points: Floats, color: QColor | str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    for x, y in points.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def draw_ring(painter: QPainter, at: QPointF, radius: float, color: QColor | str, fill: QColor | str) -> None:
    painter.setPen(pen(color, 2))
    painter.setBrush(QColor(fill))
    painter.drawEllipse(at, radius, radius)


def draw_ball(
    painter: QPainter, at: QPointF, radius: float, runs: Sequence[int], style: Style, numbered: bool = False
) -> None:
    """`runs` are the colours' numbers, which tell the balls apart without colour. Several share a ball."""
    radius = max(radius, _NUMBERED_RADIUS) if numbered else radius
    draw_dots(painter, np.array([at.toTuple()]), style.paper, radius + 1.5)
    box, turn = QRectF(at, at).adjusted(-radius, -radius, radius, radius), 360 * 16 // len(runs)
    for index, color in enumerate(map(style.run_color, runs)):
        shine = QRadialGradient(at - QPointF(radius, radius) * 0.45, radius * 1.4)
        shine.setStops([(0, color.lighter(140)), (0.3, color), (1, color.darker(115))])
        painter.setBrush(shine)
        painter.drawPie(box, 90 * 16 - index * turn, -turn) if len(runs) > 1 else painter.drawEllipse(box)
    if numbered and len(runs) == 1:
        write(
            painter,
            str(runs[0]),
            at.x(),
            at.y(),
            style.paper,
            round(radius * (1.45 if runs[0] < 10 else 1.15)),
            "bold",
            0.5,
        )


def draw_cross(painter: QPainter, at: QPointF, radius: float, color: QColor | str, style: Style) -> None:
    arms = np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]]) * radius + [at.x(), at.y()]
    draw_segments(painter, arms, style.paper, 0.5 * radius + 2.4)
    draw_segments(painter, arms, color, 0.5 * radius)


def draw_diamond(painter: QPainter, at: QPointF, radius: float, color: QColor, style: Style) -> None:
    """A fork's mark."""
    painter.setPen(pen(color, 1.8))
    painter.setBrush(QColor(style.paper))
    painter.drawPolygon(
        QPolygonF([at + QPointF(x, y) * radius for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))])
    )


def draw_star(painter: QPainter, at: QPointF, radius: float) -> None:
    """The optimum's mark."""
    turns = [(radius * (0.45 if k % 2 else 1), k * math.pi / 5) for k in range(10)]
    painter.setPen(pen("#1f2733", 1.1))
    painter.setBrush(QColor("#ffd84d"))
    painter.drawPolygon(
        QPolygonF([at + QPointF(r * math.sin(turn), -r * math.cos(turn)) for r, turn in turns])
    )


def arrows(tails: Floats, vectors: Floats, head: float) -> Floats:
    """The segments of a shaft and two barbs for each vector."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    back = -vectors / np.maximum(lengths, 1e-9) * np.minimum(head, 0.6 * lengths)
    side, tips = back[:, ::-1] * [0.5, -0.5], tails + vectors
    return np.concatenate(
        [np.stack([end, tips], axis=1) for end in (tails, tips + back + side, tips + back - side)]
    )
