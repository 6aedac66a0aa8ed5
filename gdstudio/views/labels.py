"""Words placed beside marks, clear of the paths and of each other."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from gdstudio.arrays import Floats
from gdstudio.views.marks import pen
from gdstudio.views.style import Style, faded
from gdstudio.views.text import NORMAL, SMALL, Face, width_of, wrapped, write

_LONGEST_LABEL = 230
_COST_OF_A_RING = 4  # moving a label one ring out is as bad as covering this many spots of path
_NO_PATHS = np.empty((0, 2))
_AROUND = [(1, 0), (1, -1), (1, 1), (-1, 0), (-1, -1), (-1, 1), (0, -1.3), (0, 1.3)]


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
