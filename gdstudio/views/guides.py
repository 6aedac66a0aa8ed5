"""What is drawn around the selected ball: what its method looks at, and the phase that is chosen."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from gdstudio.arrays import Floats
from gdstudio.i18n import _
from gdstudio.study.frame import Frame
from gdstudio.study.sketch import Stroke
from gdstudio.views import marks
from gdstudio.views.labels import Label
from gdstudio.views.style import Style, faded

_FAR = 5_000  # pixels: Qt is slow to draw a longer line, even out of sight


class GuidePainter:
    """Each method gives the captions of what it drew."""

    def __init__(
        self, painter: QPainter, project: Callable[[Floats], Floats], room: QRectF, frame: Frame, style: Style
    ) -> None:
        self._painter, self._project, self._room, self._frame, self._style = (
            painter,
            project,
            room,
            frame,
            style,
        )
        self.drawn: list[Floats] = []
        """The arrows and tangents, which labels should keep clear of."""
        self._color, self._ball = (
            style.run_color(frame.stage.colors[frame.selected]),
            frame.balls[frame.selected],
        )

    def model(self) -> list[Label]:
        model = self._frame.guides.model
        if model is None or not len(model) or not self._ball.on_map:
            return []
        segments, inner = self._project(model), self._room.adjusted(20, 20, -20, -20)
        marks.draw_segments(self._painter, segments, faded(self._style.paper, 0.6), 3)
        marks.draw_segments(self._painter, segments[np.arange(len(segments)) % 3 < 2], self._color, 1.5)
        inside = sorted(
            (QPointF(*point) for point in segments[::4, 0].tolist() if inner.contains(*point)), key=QPointF.y
        )
        return [Label(at, _("quadratic model"), self._color, 2, "plain", optional=True) for at in inside[:1]]

    def trials(self, radius: float) -> list[Label]:
        trials = self._frame.guides.trials
        if trials is None or not len(trials):
            return []
        places = [QPointF(*point) for point in self._project(trials).tolist()]
        for at in places:
            marks.draw_ring(self._painter, at, radius, self._color, self._style.paper)
        farthest = max(places, key=lambda at: QLineF(places[0], at).length())
        return [Label(farthest, _("trials"), self._color, 4, "plain", optional=True)]

    def batch(self) -> list[Label]:
        slopes, position = self._frame.guides.slopes, self._ball.position
        if slopes is None or position is None or not self._ball.on_map or self._frame.look.phase:
            return []
        ends = position + np.pad(slopes, [(0, 0), (0, 1)]) * 0.36
        names = (_("this batch"), _("all rows"))
        strokes = [Stroke(np.array([position, ends[i]]), "arrow", names[i], own=not i) for i in (0, 1)]
        return [label._replace(optional=True) for label in self.strokes(strokes)]

    def strokes(self, strokes: list[Stroke]) -> list[Label]:
        captions = []
        for stroke in strokes:
            with np.errstate(all="ignore"):
                points = self._project(stroke.points)
            points[~(np.abs(points) < _FAR).all(axis=1)] = np.nan
            ink = self._color if stroke.own else QColor(self._style.ink)
            self._stroke(stroke.kind, points, ink, stroke.own)
            inside = [at for at in (points[-1], points[0]) if self._room.contains(*at)]
            if stroke.label and inside:
                captions.append(Label(QPointF(*inside[0]), stroke.label, ink, 4, "plain"))
        return captions

    def _stroke(self, kind: str, points: Floats, ink: QColor, own: bool) -> None:
        painter, paper = self._painter, self._style.paper
        segments = marks.joined(points)
        segments = segments[~np.isnan(segments).any(axis=(1, 2))]
        if kind in ("arrow", "line"):
            self.drawn.append(segments)
            bold = own and kind == "arrow"  # so that it shows from under its parts, where they are in line
            if kind == "arrow":
                segments = marks.arrows(segments[:, 0], segments[:, 1] - segments[:, 0], 12 if bold else 8)
            marks.draw_segments(painter, segments, paper, 6.4 if bold else 3.6)
            marks.draw_segments(painter, segments, ink, 4.4 if bold else 1.9)
        elif kind == "thin":
            marks.draw_segments(painter, segments, ink, 1.1)
        elif not np.isnan(points).any():
            outline = QPolygonF([QPointF(x, y) for x, y in points.tolist()])
            painter.setPen(marks.pen(ink, 1.3 if kind == "dashed" else 1, dashed=kind == "dashed"))
            painter.setBrush(faded(paper, 0.45))
            if kind == "ring":
                marks.draw_ring(painter, QPointF(*points[0]), 4.5, ink, paper)
            elif kind == "patch":
                painter.drawPolygon(outline)
            else:
                painter.drawPolyline(outline)
