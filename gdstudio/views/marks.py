"""The marks that every view shares: lines, balls, arrows and labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF, QRadialGradient
from shiboken6 import Shiboken

from gdstudio.arrays import Floats
from gdstudio.views.style import Style, faded
from gdstudio.views.text import NORMAL, SMALL, Face, width_of, wrapped, write

_SEGMENTS_JOINED, _LENGTH_JOINED = 80, 1_600
_NUMBERED_RADIUS = 6.2
_LONGEST_LABEL = 230
_COST_OF_A_RING = 4  # moving a label one ring out is as bad as covering this many spots of path
_SOLID, _DASHED = (
    QPen(QColor("black"), 1, each, Qt.PenCapStyle.FlatCap)
    for each in (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine)
)
_NO_PATHS = np.empty((0, 2))
_AROUND = [(1, 0), (1, -1), (1, 1), (-1, 0), (-1, -1), (-1, 1), (0, -1.3), (0, 1.3)]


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
    if few or painter.paintEngine().type() != QPaintEngine.Type.Raster:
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


class Label(NamedTuple):
    at: QPointF
    text: str
    color: QColor | str
    clearance: float
    face: Face = "bold"
    optional: bool = False
    """Left out, rather than moved away, where it would cover something."""
    remark: str = ""
    """It follows the text, and is never cut short."""


def _place(
    label: Label, size: QSizeF, room: QRectF, taken: list[QRectF], paths: Floats
) -> tuple[QRectF, int] | None:
    """The nearest place that covers no label or mark, and as little of the paths as it can."""
    best, least = None, math.inf
    for ring in range(1 if label.optional else 9):
        for across, down in _AROUND:
            gap, box = label.clearance + 2 + 20 * ring, QRectF(QPointF(), size)
            box.moveCenter(
                label.at + QPointF(across * (gap + size.width() / 2), down * (gap + size.height() / 2 - 5.5))
            )
            if room.contains(box) and not any(map(box.intersects, taken)):
                covered = np.abs(paths - box.center().toTuple()) < (size.width() / 2, size.height() / 2)
                cost = int(np.count_nonzero(covered[:, 0] & covered[:, 1])) + _COST_OF_A_RING * ring
                if cost < least:
                    best, least = (box, ring), cost
                if least <= _COST_OF_A_RING * ring:
                    return best
        if least <= _COST_OF_A_RING * (ring + 1):
            break
    return None if label.optional and least > _COST_OF_A_RING / 2 else best


def spots_along(segments: Floats, spacing: float = 9) -> Floats:
    """The cells of a coarse grid that these segments pass through, for labels to keep clear of."""
    shares = np.linspace(0, 1, 2 if len(segments) > 200 else 16)[:, None, None]
    cells = np.rint((segments[:, 0] + shares * (segments[:, 1] - segments[:, 0])).reshape(-1, 2) / spacing)
    unique = np.unique(cells[:, 0] + 1j * cells[:, 1])
    return np.column_stack([unique.real, unique.imag]) * spacing


def draw_labels(
    painter: QPainter,
    labels: Sequence[Label],
    room: QRectF,
    style: Style,
    size: int = NORMAL,
    paths: Floats = _NO_PATHS,
    keep_clear: Sequence[QRectF] = (),
) -> None:
    """Each beside its mark, joined to it by a line if it had to move away."""
    taken = [QRectF(each.at, each.at).marginsAdded(QMarginsF(1, 1, 1, 1) * each.clearance) for each in labels]
    taken += keep_clear
    placed = []
    for label in (each for each in labels if each.text or each.remark):
        widest, face = min(_LONGEST_LABEL, room.width() / 2), label.face
        lines = wrapped(label.text, widest, size, 3 if len(labels) <= 6 else 2, face)
        if lines and label.remark and width_of(f"{lines[-1]} · {label.remark}", size, face) <= widest:
            lines = [*lines[:-1], f"{lines[-1]} · {label.remark}"]
        elif label.remark:
            lines = [*lines, label.remark]
        needed = QSizeF(max(width_of(line, size, face) for line in lines) + 10, (size + 3) * len(lines) + 3)
        text, found = "\n".join(lines), _place(label, needed, room, taken, paths)
        if found is None:
            continue
        box, ring = found
        if ring or abs(box.center().y() - label.at.y()) > 1:
            toward = QPointF(
                min(max(label.at.x(), box.left()), box.right()),
                min(max(label.at.y(), box.top()), box.bottom()),
            )
            leader = QLineF(toward, label.at)
            leader.setLength(leader.length() - label.clearance)
            painter.setPen(pen(label.color, 1.3))
            painter.drawLine(leader)
        taken.append(box)
        placed.append((label, text, box))
    for label, text, box in placed:
        draw_tag(painter, box, text, label.color, style, size, label.face)


def draw_tag(
    painter: QPainter, box: QRectF, text: str, color: QColor | str, style: Style, size: int, face: Face
) -> None:
    """Text that can be read over anything."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(style.paper, 0.86))
    painter.drawRoundedRect(box, 5, 5)
    lines = text.split("\n")
    for row, line in enumerate(lines):
        write(
            painter,
            line,
            box.left() + 5,
            box.center().y() + (size + 3) * (row - (len(lines) - 1) / 2),
            color,
            size,
            face,
        )


def draw_table(
    painter: QPainter, rows: Sequence[tuple[str, str, QColor]], beside: QPointF, room: QRectF, style: Style
) -> None:
    """Coloured names with their values, in a box on the roomier side of a point."""
    pitch = min(17, (room.height() - 8) / len(rows))
    width = max(width_of(name + value, SMALL) for name, value, _color in rows) + 30
    left = beside.x() + 10 if beside.x() < room.center().x() else beside.x() - 10 - width
    box = QRectF(max(room.left(), min(left, room.right() - width)), beside.y(), width, pitch * len(rows) + 8)
    box.moveBottom(min(box.bottom(), room.bottom()))
    painter.setPen(pen(style.rule))
    painter.setBrush(faded(style.paper, 0.95))
    painter.drawRoundedRect(box, 6, 6)
    for row, (name, value, color) in enumerate(rows):
        y = box.top() + 4 + pitch * (row + 0.5)
        write(painter, name, box.left() + 8, y, color, SMALL)
        write(painter, value, box.right() - 8, y, style.ink, SMALL, anchor=1)
