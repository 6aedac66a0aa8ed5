"""The data, with each run's hypothesis laid over it."""

from collections.abc import Hashable
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gdstudio.arrays import Floats, Ints
from gdstudio.i18n import _
from gdstudio.numerals import show, subscripted
from gdstudio.problems.regression import Regression
from gdstudio.study.frame import Frame
from gdstudio.study.tracks import cut_to_box
from gdstudio.views import marks
from gdstudio.views.labels import Label, draw_labels
from gdstudio.views.plot import TICK_SPACING, Plot, Title, room_inside
from gdstudio.views.style import Style, faded
from gdstudio.views.text import SMALL, SYMBOL, elided, italic, width_of, write
from gdstudio.views.ticks import Ticks, linear_ticks, padded
from gdstudio.views.view import MARGIN, View, body_of, draw_footer

POINTS_DRAWN = 2_000
_POINTS_MOVED, _FEW_POINTS = 400, 8
Kind = Literal["curve", "boundary", "agreement"]


def kind_of(problem: Regression) -> Kind:
    """One feature shows the hypothesis itself, two classes in a plane their boundary, and more the errors."""
    return (
        "curve"
        if problem.size == 2
        else "boundary"
        if problem.logistic and problem.size == 3
        else "agreement"
    )


def has_residuals(problem: Regression) -> bool:
    return problem.size == 2 or not problem.logistic


def _padded(values: Floats, share: float = 0.07) -> tuple[float, float]:
    return padded(float(values.min()), float(values.max()), share)


def _some(count: int, most: int) -> Ints:
    return (
        np.arange(count)
        if count <= most
        else np.sort(np.random.default_rng(0).choice(count, most, replace=False))
    )


class FitView(View):
    def __init__(self) -> None:
        self.plot = Plot(QRectF(0, 0, 1, 1), (0, 1), (0, 1))
        self.held = False
        """While a point is dragged the axes stay as they are, or they would slide under the hand."""

    def still_key(self, frame: Frame) -> Hashable:
        return frame.stage.result.problem, frame.stage.titles[frame.selected], self.held

    def _axes(self, problem: Regression) -> tuple[tuple[float, float], tuple[float, float], Title, Title]:
        sample = problem.sample
        x, y = sample.x[self._rows], sample.y[self._rows]
        feature, target = (
            Title("x" if problem.size == 2 else "x1", sample.features[0]),
            Title("y", sample.target),
        )
        outcomes = (-0.3, 1.3) if problem.logistic else _padded(y)
        if self._kind == "curve":
            # A run begins with h = 0, which should be in sight unless that would squash the points.
            heights = np.append(y, 0) if np.abs(y).min() <= 2 * np.ptp(y) else y
            return (
                _padded(x[:, 0]),
                (-0.12, 1.12) if problem.logistic else _padded(heights, 0.15),
                feature,
                target,
            )
        if self._kind == "boundary":
            return _padded(x[:, 0]), _padded(x[:, 1]), feature, Title("x2", sample.features[1])
        if problem.logistic:
            return (
                (-0.04, 1.04),
                outcomes,
                Title("h", _("predicted chance of {label}").format(label=sample.classes[1])),
                target,
            )
        return (
            outcomes,
            outcomes,
            Title("h", _("predicted")),
            Title("y", _("actual {name}").format(name=sample.target)),
        )

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        problem = frame.stage.regression
        assert problem is not None
        self._card, self._kind, total = card, kind_of(problem), len(problem.rows)
        self._rows = _some(total, _POINTS_MOVED if self._kind == "agreement" else POINTS_DRAWN)
        shown = _("{some:,} of {count:,} rows shown").format(some=len(self._rows), count=total)
        self.draw_header(painter, card, _("Fit"), style, shown if len(self._rows) < total else "")
        x_range, y_range, across, up = self._axes(problem)
        footer = draw_footer(painter, card, problem.remarks(), style.warning, 3)
        key = self._key(problem, frame.stage.titles[frame.selected])
        footer += draw_footer(painter, card.adjusted(0, 0, 0, -footer), key, style.muted)
        body = body_of(card).adjusted(0, 22, 0, -footer)
        if self.held:
            x_range, y_range = self.plot.x_range, self.plot.y_range
        y_ticks: Ticks = linear_ticks(*y_range, body.height() / TICK_SPACING[1])
        if problem.logistic and self._kind != "boundary":
            y_ticks = [
                (float(value), elided(label, 70, SMALL)) for value, label in enumerate(problem.sample.classes)
            ]
        self.plot = Plot(room_inside(body, y_ticks), x_range, y_range)
        x_ticks = linear_ticks(*x_range, self.plot.area.width() / TICK_SPACING[0])
        self.plot.draw_axes(painter, (x_ticks, y_ticks), (across, up), style)
        self._radius = 3.4 if len(self._rows) <= 120 else 2.7 if len(self._rows) <= 600 else 1.9
        if self._kind != "agreement":
            self._draw_points(
                painter, problem, self._rows, np.zeros(problem.size), faded(style.ink, 0.55), self._radius
            )
        elif problem.optimum is not None:
            self._draw_points(
                painter, problem, self._rows, problem.optimum, faded(style.muted, 0.3), self._radius
            )

    def _key(self, problem: Regression, title: str) -> list[str]:
        """What the marks mean. It stands under the plot, where it can hide no point."""
        best, key = _("maximum likelihood") if problem.logistic else _("least squares"), []
        if self._kind == "boundary":
            classes = enumerate(problem.sample.classes)
            key = [
                f"{'○●'[value]} {label}" + f" = {value}" * (label != str(value)) for value, label in classes
            ]
            key[0] = f"{problem.sample.target}: {key[0]}"
        elif self._kind == "agreement":
            features = enumerate(problem.sample.features, 1)
            names = ", ".join(f"{subscripted(f'x{index}')} {name}" for index, name in features)
            key = [names, _("in colour: {run}").format(run=title)]
        if problem.optimum is not None:
            key.append(_("in grey: {best}").format(best=best) if self._kind == "agreement" else f"★ {best}")
        return key

    @np.errstate(all="ignore")
    def places(self, problem: Regression, rows: Ints, theta: Floats) -> Floats:
        """Where these rows are drawn, in pixels."""
        x, y = problem.sample.x[rows], problem.sample.y[rows]
        if self._kind == "agreement":
            x = problem.predict(problem.rows[rows, :-1] @ theta)[:, None]
            y = y + (rows * 0.618 % 1 - 0.5) * 0.4 * problem.logistic  # spread out each class's row of points
        return self.plot.pixels(np.column_stack([x[:, 0], x[:, 1] if self._kind == "boundary" else y]))

    def _draw_points(
        self, painter: QPainter, problem: Regression, rows: Ints, theta: Floats, color: QColor, radius: float
    ) -> None:
        places, area = self.places(problem, rows, theta), self.plot.area
        # A prediction beyond the axis is an arrowhead at its end.
        beyond = ~((places[:, 0] >= area.left()) & (places[:, 0] <= area.right()))
        way = np.where(places[beyond, :1] > area.right(), 1, -1) * np.array([6.0, 0])
        tips = np.column_stack(
            [np.nan_to_num(places[beyond, 0]).clip(area.left(), area.right()), places[beyond, 1]]
        )
        marks.draw_segments(painter, marks.arrows(tips - way, way, 4), color, 1.2)
        places, rows = places[~beyond], rows[~beyond]
        hollow = (problem.sample.y[rows] == 0) & (self._kind == "boundary")
        marks.draw_dots(painter, places[~hollow], color, radius)
        painter.setPen(marks.pen(color, 1.1))
        painter.setBrush(faded(color, 0))
        for x, y in places[hollow].tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)

    @np.errstate(all="ignore")
    def _hypothesis(self, problem: Regression, theta: Floats) -> Floats:
        """Its line, curve or boundary as segments in pixels, cut to the plot."""
        own, shares = problem.in_own_units(theta), np.linspace(-1, 1, 90 if problem.logistic else 2)
        middle, half = (
            np.mean([self.plot.x_range, self.plot.y_range], axis=1),
            np.ptp([self.plot.x_range, self.plot.y_range], axis=1) / 2,
        )
        if self._kind == "curve":
            heights = problem.predict(own[0] + own[1] * (middle[0] + shares * half[0]))
            units = np.column_stack([shares, (heights - middle[1]) / half[1]])
        else:
            normal = own[1:] * half
            nearest = -(own[0] + own[1:] @ middle) * normal / (normal @ normal)
            units = nearest + np.array([[-2], [2]]) * normal[::-1] * [1, -1] / np.linalg.norm(normal)
        units = np.pad(units[(np.abs(units) < 1e12).all(axis=1)], [(0, 0), (0, 1)])
        return Plot(self.plot.area, (-1, 1), (-1, 1)).pixels(cut_to_box(units[:-1], units[1:])[0][..., :2])

    @np.errstate(all="ignore")
    def _residuals(self, problem: Regression, rows: Ints, theta: Floats) -> Floats:
        places, area = self.places(problem, rows, theta), self.plot.area
        predicted = np.nan_to_num(problem.predict(problem.rows[rows, :-1] @ theta))
        if self._kind == "curve":
            ends = self.plot.pixels(np.column_stack([problem.sample.x[rows, 0], predicted]))
        else:
            ends = np.column_stack(
                [self.plot.pixels(problem.sample.y[rows, None] * [1, 0])[:, 0], places[:, 1]]
            )
        return np.nan_to_num(np.stack([places, ends], axis=1)).clip(
            area.topLeft().toTuple(), area.bottomRight().toTuple()
        )

    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None:
        stage, problem, area = frame.stage, frame.stage.regression, self.plot.area
        assert problem is not None
        theta, color = frame.balls[frame.selected].theta, style.run_color(stage.colors[frame.selected])
        self._write_hypothesis(
            painter, problem, stage.traces[frame.selected].path[frame.balls[frame.selected].step], color
        )
        painter.save()
        painter.setClipRect(area.adjusted(-6, -6, 6, 6))
        labels, balls = [], list[tuple[QPointF, int]]()
        if frame.look.residuals and has_residuals(problem):
            some = self._rows[:: -(-len(self._rows) // _POINTS_MOVED)]
            marks.draw_segments(painter, self._residuals(problem, some, theta), faded(color, 0.3), 1)
        if self._kind == "agreement":
            if not problem.logistic:
                painter.setPen(marks.pen(style.ink, 1, dashed=True))
                painter.drawLine(area.bottomLeft(), area.topRight())
            self._draw_points(painter, problem, self._rows, theta, faded(color, 0.8), self._radius)
        else:
            for run in frame.order:
                ink, line = (
                    style.run_color(stage.colors[run]),
                    self._hypothesis(problem, frame.balls[run].theta),
                )
                marks.draw_segments(painter, line, style.paper, 4.2)
                marks.draw_segments(painter, line, ink, 2.6)
                if len(line):
                    along = QLineF(*line[len(line) * 3 // 4].ravel()).pointAt(0.86 - 0.07 * run)
                    labels.append(Label(along, self.name_of(stage, run) * self.names_runs, ink, 7))
                    balls += [(along, stage.colors[run])] * (len(stage.traces) > 1)
            if problem.optimum is not None and len(line := self._hypothesis(problem, problem.optimum)):
                painter.setPen(marks.pen(style.ink, 1.2, dashed=True))
                painter.drawPolyline([QPointF(x, y) for x, y in [*line[:, 0].tolist(), line[-1, 1]]])
                at = QLineF(*line[-1 - len(line) // 40].ravel()).pointAt(0.97)
                marks.draw_star(painter, at, 7)
        if (batch := frame.guides.batch) is not None:
            self._draw_points(
                painter, problem, batch[:_POINTS_MOVED], theta, faded(color, 0.3), self._radius + 5
            )
            self._draw_points(painter, problem, batch[:_POINTS_MOVED], theta, color, self._radius + 1)
        if self._kind == "curve" and len(self._rows) <= _FEW_POINTS:  # the lines would hide them
            self._draw_points(painter, problem, self._rows, theta, QColor(style.ink), self._radius + 0.6)
        for at, number in balls:
            marks.draw_ball(painter, at, 5, [number], style, numbered=True)
        points = (
            self.places(problem, self._rows[:_POINTS_MOVED], theta) if self.names_runs else np.empty((0, 2))
        )
        draw_labels(painter, labels, area, style, SMALL, points)
        painter.restore()

    def _write_hypothesis(self, painter: QPainter, problem: Regression, theta: Floats, color: QColor) -> None:
        """In the file's own units, with as many terms as fit."""
        intercept, *slopes = problem.in_own_units(theta).tolist()
        opening, closing = (f"{italic('σ')}(", ")") if problem.logistic else ("", "")
        text = f"{italic('h')} = {opening}{show(intercept)}"
        room = self._card.width() - 2 * MARGIN
        for index, slope in enumerate(slopes, 1):
            variable = italic(f"x{index}" if len(slopes) > 1 else "x")
            term = f" {'−' if slope < 0 else '+'} {show(abs(slope))}\u2009{variable}"
            ending = closing if index == len(slopes) else f" + ⋯{closing}"
            if width_of(text + term + ending, SMALL, "math") > room:
                text += " + ⋯"
                break
            text += term
        size = int(np.clip(SMALL * room / width_of(text + closing, SMALL, "math"), SMALL, SYMBOL - 1))
        write(
            painter,
            text + closing,
            self._card.left() + MARGIN,
            self.plot.area.top() - 19,
            color,
            size,
            "math",
        )
