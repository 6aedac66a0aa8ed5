"""What the surface, the map and the curve share: runs drawn on the ground, however that is projected."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.arrays import Flags, Floats
from gdstudio.i18n import _
from gdstudio.numerals import show, subscripted
from gdstudio.study.estimate import Estimate, quick_form
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.study.tracks import positions
from gdstudio.views import marks
from gdstudio.views.guides import GuidePainter
from gdstudio.views.labels import Label, draw_labels, draw_tag, spots_along
from gdstudio.views.plot import Title
from gdstudio.views.style import Style, faded
from gdstudio.views.text import NORMAL, SMALL, text_box, wrapped
from gdstudio.views.typeset import Typeset
from gdstudio.views.view import HEADER, MARGIN, View, body_of

_Seen = tuple[Floats, Flags]
"""Segments in pixels, and which of them are behind a hill."""
_DOTTED_STEPS = 60
_ROOM_FOR_CAPTIONS = 300
_OFF_SLICE = 0.03  # as a share of the height


def axis_titles(stage: Stage) -> list[Title]:
    plane, problem = stage.landscape.plane, stage.result.problem
    if plane.indices is None:
        return [Title("u", _("along the paths")), Title("v", _("across the paths"))]
    return [Title(problem.symbols[index], problem.titles[index]) for index in plane.indices]


def height_title(stage: Stage) -> Title:
    compressed = stage.landscape.heights.softness is not None
    return Title(stage.result.problem.loss_symbol, _("compressed scale") if compressed else "")


def ground_remarks(stage: Stage) -> list[str]:
    """What a viewer must know so as not to misread a regression's ground."""
    problem, plane = stage.regression, stage.landscape.plane
    if problem is None:
        return []
    scaling = _("normalised") if problem.normalize else _("not normalised")
    remarks = [scaling]
    if problem.optimum is not None:
        remarks.append(_("condition number {number}").format(number=show(problem.condition_number, 3)))
    if plane.is_slice:
        where = (
            _("slice through the optimum") if problem.optimum is not None else _("slice through a good fit")
        )
        symbols = ", ".join(subscripted(problem.symbols[index]) for index in plane.indices or ())
        way = (
            _("along {axes}").format(axes=symbols) if symbols else _("in the plane that best holds the paths")
        )
        remarks.append(f"{where}, {way}")
    if isinstance(quick := quick_form(problem), Estimate) and not quick.exact:
        remarks.append(_("ground drawn from {count:,} rows").format(count=quick.rows))
    return remarks


class GroundView(View):
    path_width = 3.4
    ball_radius = 7.5
    from_above = False
    room = QRectF()
    """Where runs and their labels may be drawn."""
    lettering: Sequence[QRectF] = ()
    """Text inside that room, which labels must not cover."""

    @abstractmethod
    def project(self, positions: Floats) -> Floats:
        """Pixels, from places in units with the height last."""

    @abstractmethod
    def pick(self, at: QPointF, stage: Stage) -> Floats | None:
        """The place on the ground, in units, that is under a pixel."""

    def still_key(self, frame: Frame) -> Hashable:
        return frame.stage.landscape

    def futures_key(self, frame: Frame) -> Hashable:
        return frame.stage, frame.selected, frame.look.future

    def hidden(self, positions: Floats, stage: Stage) -> Flags:
        return np.zeros(len(positions), dtype=bool)

    def start_at(self, at: QPointF, stage: Stage) -> list[int | None]:
        """The owners of the start marks under a pixel."""
        distances = {
            owner: QLineF(at, QPointF(*self.project(start))).length() for owner, start in stage.starts.items()
        }
        return [owner for owner in sorted(distances, key=distances.__getitem__) if distances[owner] < 14]

    def draw_heading(self, painter: QPainter, card: QRectF, title: str, stage: Stage, style: Style) -> QRectF:
        """The header with the typeset formula, on a line of its own if it is long. Gives the room below."""
        line, terms = self.draw_header(painter, card, title, style), stage.result.problem.written()
        formula = Typeset(terms, max(line.width(), 60))
        left, top = line.left() + 4, card.top() + max(5, (HEADER - formula.line_height) / 2 + 2)
        if formula.is_cramped:
            formula = Typeset(terms, card.width() - 2 * MARGIN)
            left, top = card.left() + MARGIN, card.top() + HEADER - 2
        formula.draw(painter, left, top, style.ink)
        body = body_of(card)
        body.setTop(max(body.top(), top + formula.height))
        return body

    def _split(self, paths: list[Floats], stage: Stage) -> list[_Seen]:
        """All at once, which is quicker than one by one."""
        segments, ends = np.concatenate(paths), list(accumulate(map(len, paths), initial=0))
        pixels, hidden = self.project(segments), self.hidden((segments[:, 0] + segments[:, 1]) / 2, stage)
        return [(pixels[first:last], hidden[first:last]) for first, last in pairwise(ends)]

    def draw_futures(self, painter: QPainter, frame: Frame, style: Style) -> None:
        """Each whole path, faintly; the part that has been walked is painted over it."""
        stage = frame.stage
        self._tracks = self._split([track.segments for track in stage.tracks], stage)
        # A zig-zag goes underneath, where it cannot hide a calmer path.
        inks = [np.abs(np.diff(segments, axis=1)).sum() for segments, _hidden in self._tracks]
        self._busiest_first = sorted(
            frame.order, key=lambda run: bool(inks[run] < 1.5 * min(inks) + self.room.height() / 2)
        )
        self._spots = spots_along(np.concatenate([segments for segments, _hidden in self._tracks]))
        painter.save()
        painter.setClipRect(self.room)
        for run in frame.order if frame.look.future else ():
            color = faded(style.run_color(stage.colors[run]), 0.55)
            if not self.hurried:
                marks.draw_segments(
                    painter, self._tracks[run][0], faded(style.paper, 0.3), 0.8 * self.path_width
                )
            marks.draw_segments(painter, self._tracks[run][0], color, 0.45 * self.path_width)
        painter.restore()

    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None:
        stage = frame.stage
        painter.save()
        painter.setClipRect(
            self.room.adjusted(-self.ball_radius, -self.ball_radius, self.ball_radius, self.ball_radius)
        )
        painter.save()
        painter.setClipRect(self.room)
        painter.setOpacity(0.4 if frame.look.phase else 1)  # so that the phase's drawing stands out
        recents = self._split([ball.recent for ball in frame.balls], stage)
        for run in self._busiest_first:
            self._draw_past(painter, frame, run, recents[run], style)
        painter.setOpacity(1)
        guides = GuidePainter(painter, self.project, self.room, frame, style)
        captions = self._draw_guides(guides, frame)
        painter.restore()
        landmarks = []
        for run, trace in enumerate(stage.traces):
            if stage.result.scene.runs[run].fork and trace.first <= frame.balls[run].step:
                place = positions(trace, stage.landscape, slice(trace.first, trace.first + 1))[0]
                if np.abs(place[:-1]).max() <= 1:
                    marks.draw_diamond(
                        painter,
                        QPointF(*self.project(place)),
                        0.8 * self.ball_radius,
                        style.run_color(stage.colors[run]),
                        style,
                    )
        for start in stage.starts.values():
            if np.abs(start[:-1]).max() <= 1 + 1e-9:
                at = QPointF(*self.project(start))
                marks.draw_ring(painter, at, 0.75 * self.ball_radius, style.ink, style.paper)
                landmarks.append(Label(at, _("start"), style.ink, self.ball_radius, optional=True))
        del landmarks[1:]
        labels = self._draw_balls(painter, frame, style)
        if stage.optimum is not None and np.abs(stage.optimum[:-1]).max() <= 1:
            at = QPointF(*self.project(stage.optimum))
            marks.draw_star(painter, at, 0.9 * self.ball_radius)
            landmarks.append(Label(at, _("optimum"), style.ink, self.ball_radius, optional=True))
        named, spots = [*labels, *captions, *landmarks] if self.names_runs else captions, self._spots
        if frame.look.phase or frame.look.curvature:
            # The drawing is the subject now, and the names of the runs give way to it.
            named = [*captions, *(each._replace(optional=True) for each in labels if self.names_runs)]
            spots = np.repeat(spots_along(np.concatenate([np.empty((0, 2, 2)), *guides.drawn]), 6), 2, axis=0)
        draw_labels(
            painter,
            named,
            self.room,
            style,
            NORMAL if self.names_runs else SMALL,
            spots,
            [*self.lettering, *self._write_remarks(painter, frame, style)],
        )
        painter.restore()

    def _draw_past(self, painter: QPainter, frame: Frame, run: int, last_steps: _Seen, style: Style) -> None:
        ball, color = frame.balls[run], style.run_color(frame.stage.colors[run])
        count = frame.stage.tracks[run].count_by(ball.step)
        (earlier, earlier_hidden), (recent, recent_hidden) = (
            self._tracks[run],
            last_steps,
        )
        segments, hidden = (
            np.concatenate([earlier[:count], recent]),
            np.concatenate([earlier_hidden[:count], recent_hidden]),
        )
        lengths = np.abs(segments[:, 1] - segments[:, 0]).sum(axis=1)
        # A tangle of thick lines would be one blot, and slow to paint.
        tangled = lengths.sum() > 12 * self.room.height()
        width = self.path_width * (0.45 if tangled else 1)
        marks.draw_segments(painter, segments[hidden], color, 0.4 * width)
        if not tangled:
            marks.draw_segments(painter, segments[~hidden], style.paper, width + 2)
        marks.draw_segments(painter, segments[~hidden], color, width)
        strides = segments[:count][(lengths > 22)[:count] & ~hidden[:count], 1]
        if len(strides) <= _DOTTED_STEPS:
            marks.draw_dots(painter, strides, color, 0.5 * width + 1.3)

    def _draw_balls(self, painter: QPainter, frame: Frame, style: Style) -> list[Label]:
        stage, labels, drawn = frame.stage, [], list[tuple[QPointF, list[int]]]()
        for run in frame.order:
            ball, color, title = (
                frame.balls[run],
                style.run_color(stage.colors[run]),
                self.name_of(stage, run),
            )
            if ball.position is None or (ball.step < stage.result.branchings[run] and run != frame.selected):
                continue
            at = QPointF(*self.project(ball.position))
            radius, remark = self.ball_radius, ""
            if ball.diverged:
                remark = _("left the domain") if stage.traces[run].left_domain else _("diverged")
                marks.draw_cross(painter, at, 0.65 * radius, color, style)
            elif not ball.on_map or self._leaves_slice(painter, frame, run, style):
                remark = _("off the slice") if ball.on_map else _("off the map")
                marks.draw_ring(painter, at, 0.8 * radius, color, faded(style.paper, 0.7))
            elif sharing := next((colors for other, colors in drawn if QLineF(at, other).length() < 2), None):
                sharing.append(stage.colors[run])
            else:
                drawn.append((at, [stage.colors[run]]))
            labels.append((run, Label(at, title, color, self.ball_radius, remark=remark)))
        for at, colors in drawn:
            marks.draw_ball(painter, at, self.ball_radius, colors, style, len(stage.traces) > 1)
        return [label for _run, label in sorted(labels, key=lambda pair: pair[0])]

    def _leaves_slice(self, painter: QPainter, frame: Frame, run: int, style: Style) -> bool:
        """A ball is drawn at its true J. Where that is not the slice's, a dotted line joins the two."""
        position, landscape = frame.balls[run].position, frame.stage.landscape
        if position is None or not landscape.plane.is_slice:
            return False
        shadow = np.append(position[:2], landscape.ground_at(position[:2]))
        if not abs(position[2] - shadow[2]) > _OFF_SLICE:
            return False
        painter.setPen(marks.pen(style.run_color(frame.stage.colors[run]), 1.4, dashed=True))
        painter.drawLine(QLineF(*self.project(position), *self.project(shadow)))
        return True

    def _draw_guides(self, guides: GuidePainter, frame: Frame) -> list[Label]:
        minor = [*guides.model(), *guides.trials(0.4 * self.ball_radius)]
        captions = guides.batch() + guides.strokes(
            [each for each in frame.sketch.strokes if each.flat or not self.from_above]
        )
        roomy = min(self.room.width(), self.room.height()) > _ROOM_FOR_CAPTIONS
        if self.names_runs:
            return [each._replace(optional=each.optional or not roomy) for each in captions] + minor
        return [each._replace(optional=True) for each in captions if roomy or each.optional]

    def _write_remarks(self, painter: QPainter, frame: Frame, style: Style) -> list[QRectF]:
        """In the room's top corner. Gives the boxes that they take."""
        boxes = []
        remarks = frame.sketch.remarks if self.names_runs else []
        for row, text in enumerate(
            line for each in remarks for line in wrapped(each, self.room.width() - 20, SMALL, 2)
        ):
            y = self.room.top() + 11 + 19 * row
            boxes.append(text_box(text, self.room.right() - 10, y, SMALL, anchor=1).adjusted(-5, -2, 5, 2))
            draw_tag(painter, boxes[-1], text, style.ink, style, SMALL, "plain")
        return boxes
