"""The floor under the mountain, and its three labelled axes."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.arrays import Floats
from gdstudio.study.stage import Stage
from gdstudio.views import marks
from gdstudio.views.ground import axis_titles, height_title
from gdstudio.views.style import Style
from gdstudio.views.surface.camera import FLOOR, Projection
from gdstudio.views.terrain import TerrainLayer
from gdstudio.views.text import SMALL, text_box, write
from gdstudio.views.ticks import Ticks, height_ticks, linear_ticks

_SHORTEST_AXIS = 30


def _on_floor(axis: int, along: float, side: float) -> Floats:
    return np.array([along, side, FLOOR] if axis == 0 else [side, along, FLOOR])


class Axes:
    def __init__(self, projection: Projection, terrain: TerrainLayer, stage: Stage, style: Style) -> None:
        self._projection, self._terrain, self._stage, self._style = projection, terrain, stage, style
        self._sides = [self._outer_side(axis) for axis in (0, 1)]
        self._ticks: list[Ticks] = []
        self._dashes: list[list[Floats]] = []
        self.lettering: list[QRectF] = []
        for axis, (low, high) in enumerate(stage.landscape.plane.box):
            ends = projection.pixels(np.array([_on_floor(axis, end, self._sides[axis]) for end in (-1, 1)]))
            ticks = linear_ticks(low, high, float(np.clip(np.linalg.norm(ends[1] - ends[0]) / 44, 4, 6)))
            self._ticks.append([(2 * (value - low) / (high - low) - 1, label) for value, label in ticks])

    def _outer_side(self, axis: int) -> float:
        """Of an axis's two edges, the lower on screen; if they are nearly level, the one on the right."""
        middles = self._projection.pixels(np.array([_on_floor(axis, 0, side) for side in (-1, 1)]))
        across, down = middles[1] - middles[0]
        return float(np.sign(down if abs(down) > 0.3 * abs(across) else across))

    def _clearer_side(self, axis: int) -> float:
        """The outer side, unless the ground covers it and not the other."""

        def covered(side: float) -> int:
            places = np.array([_on_floor(axis, along, 1.25 * side) for along in np.linspace(-0.8, 0.8, 5)])
            return sum(
                self._terrain.covers(QRectF(x, y, 1, 1)) for x, y in self._projection.pixels(places).tolist()
            )

        outer = self._sides[axis]
        return -outer if covered(outer) > 2 and covered(-outer) < covered(outer) else outer

    def draw_floor(self, painter: QPainter) -> None:
        lines = [
            [_on_floor(axis, along, -1), _on_floor(axis, along, 1)]
            for axis in (0, 1)
            for along in (-1, 1, *(place for place, _label in self._ticks[axis]))
        ]
        marks.draw_segments(painter, self._projection.pixels(np.array(lines)), self._style.rule, 1)
        post = np.array([[[*self._projection.post, FLOOR], [*self._projection.post, 1]]])
        marks.draw_segments(painter, self._projection.pixels(post), self._style.muted, 0.8)

    def _label(self, painter: QPainter, text: str, at: Floats, outward: Floats) -> float:
        """Gives how far the label reaches outwards."""
        box = text_box(text, 0, 0, SMALL, anchor=0.5)
        (x, y), (across, down) = at.tolist(), outward.tolist()
        half = abs(across) * box.width() / 2 + abs(down) * box.height() / 2
        for gap in range(7, 68, 6):  # step out from under a slope that leans over the axis
            box.moveCenter(QPointF(x + across * (gap + half), y + down * (gap + half)))
            if not self._terrain.covers(box):
                break
        else:
            return 0
        if self._projection.room.contains(box) and not any(
            map(box.adjusted(-3, -2, 3, 2).intersects, self.lettering)
        ):
            self._dashes.append([at, at + (gap - 3) * outward])
            self.lettering.append(
                write(painter, text, box.left(), box.center().y(), self._style.muted, SMALL)
            )
        return float(gap + 2 * half)

    def draw_labels(self, painter: QPainter) -> None:
        pixels, room = self._projection.pixels, self._projection.room
        for axis, title in enumerate(axis_titles(self._stage)):
            side = self._clearer_side(axis)
            first, middle, last = pixels(np.array([_on_floor(axis, along, side) for along in (-1, 0, 1)]))
            length = float(np.linalg.norm(last - first))
            if length < _SHORTEST_AXIS:
                continue
            outward = (last - first)[::-1] * [1, -1] / length
            outward *= np.sign(outward @ (middle - pixels(_on_floor(axis, 0, 0)))) or np.sign(outward[1])
            feet = pixels(
                np.reshape([_on_floor(axis, place, side) for place, _text in self._ticks[axis]], (-1, 3))
            )
            labels = zip(self._ticks[axis], feet, strict=True)
            reach = max((self._label(painter, text, at, outward) for (_place, text), at in labels), default=0)
            painter.save()
            centre = QPointF(*((first + last) / 2 + outward * (reach + 13)))
            slant = title.fitted(max(length, 120))[2] / 2 * abs(last - first)[1] / length * title.has_words
            centre.setY(min(centre.y(), room.bottom() - slant - 9))
            self.lettering.append(QRectF(centre, centre).adjusted(-10, -10, 10, 10))
            painter.translate(centre)
            if title.has_words:
                painter.rotate((np.degrees(np.arctan2(*(last - first)[::-1])) + 90) % 180 - 90)
            title.write(painter, 0, 0, max(length, 120), self._style)
            painter.restore()
        self._label_heights(painter)
        marks.draw_segments(painter, np.array(self._dashes), self._style.muted, 0.8)

    def _label_heights(self, painter: QPainter) -> None:
        pixels, room = self._projection.pixels, self._projection.room
        bottom, top = pixels(np.array([[*self._projection.post, height] for height in (0, 1)]))
        if bottom[1] - top[1] >= _SHORTEST_AXIS:
            ticks = height_ticks(
                self._stage.landscape.heights,
                round(2 * float(np.clip((bottom[1] - top[1]) / 17, 3.5, 6))) / 2,
            )
            places = [(text, pixels(np.array([*self._projection.post, height]))) for height, text in ticks]
            left = min(
                (at[0] - self._label(painter, text, at, np.array([-1.0, 0])) for text, at in places),
                default=top[0],
            )
            title = height_title(self._stage)
            middle = max((bottom[1] + top[1]) / 2, room.top() + title.fitted(room.height())[2] / 2 + 4)
            title.write_upright(painter, left - 13, middle, room.height(), self._style)
