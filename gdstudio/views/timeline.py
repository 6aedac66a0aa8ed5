"""A curve for each run over time, with the playhead across them."""

import math
from abc import abstractmethod
from collections.abc import Hashable
from typing import Protocol

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gdstudio.arrays import Floats, Ints
from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.study.curves import extremes
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.study.tracks import cut_to_box
from gdstudio.views import marks
from gdstudio.views.labels import Label, draw_labels, draw_table
from gdstudio.views.plot import TICK_SPACING, Plot, Title, room_inside
from gdstudio.views.style import Style, faded
from gdstudio.views.text import SMALL, elided
from gdstudio.views.ticks import linear_ticks, log_ticks
from gdstudio.views.view import View, body_of


def clock_title(name: str) -> str:
    return {"steps": _("step"), "epochs": _("epoch"), "samples": _("samples seen")}[name]


def clock_text(frame: Frame) -> str:
    name = frame.stage.clock.name
    count = f"{frame.time:.1f}" if name == "epochs" else f"{math.floor(frame.time + 1e-9):,}"
    return {"steps": _("step {count}"), "epochs": _("epoch {count}"), "samples": _("{count} samples")}[
        name
    ].format(count=count)


class Scale(Protocol):
    """The upright axis."""

    title: Title
    log: bool
    range: tuple[float, float]

    def of(self, values: Floats) -> Floats: ...


class TimeView(View):
    scale: Scale

    def __init__(self) -> None:
        self.plot = Plot(QRectF(0, 0, 1, 1), (0, 1), (0, 1))

    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def scale_of(self, frame: Frame) -> Scale: ...

    @abstractmethod
    def span_of(self, frame: Frame) -> float:
        """Where the time axis ends."""

    @abstractmethod
    def series(self, stage: Stage, run: int) -> tuple[Ints, Floats]:
        """The steps worth drawing, and the values there."""

    @abstractmethod
    def values_at(self, stage: Stage, run: int, steps: Ints) -> Floats: ...

    def nearest_known(self, stage: Stage, run: int, step: int) -> int:
        return step

    def draw_landmarks(self, painter: QPainter, stage: Stage, style: Style) -> None:
        return

    def still_key(self, frame: Frame) -> Hashable:
        scale, span, clock = self.scale_of(frame), self.span_of(frame), frame.stage.clock
        end = clock.end if max(frame.time, frame.horizon) > span else None
        return frame.stage.result.problem, scale.title, scale.log, scale.range, span, clock.name, end

    def futures_key(self, frame: Frame) -> Hashable:
        return frame.stage, frame.selected, frame.look.future

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        stage, body, span = frame.stage, body_of(card), self.span_of(frame)
        self.draw_header(painter, card, self.title(), style)
        self._card, self.scale = card, self.scale_of(frame)
        self._known: dict[Hashable, tuple[Floats, Floats]] = {}
        y_ticks = (log_ticks if self.scale.log else linear_ticks)(
            *self.scale.range, body.height() / TICK_SPACING[1]
        )
        self.plot = Plot(room_inside(body, y_ticks), (0, span), self.scale.range)
        area = self.plot.area
        x_ticks = linear_ticks(0, span, area.width() / TICK_SPACING[0], whole=stage.clock.name != "epochs")
        words = clock_title(stage.clock.name)
        if max(frame.time, frame.horizon) > span:
            words = _("{unit} (the run goes on to {end})").format(unit=words, end=show(stage.clock.end, 9))
        self.plot.draw_axes(painter, (x_ticks, y_ticks), (Title("", words), self.scale.title), style)
        self.draw_landmarks(painter, stage, style)

    def draw_futures(self, painter: QPainter, frame: Frame, style: Style) -> None:
        stage, span, self.scale = frame.stage, self.span_of(frame), self.scale_of(frame)
        keys = [
            (trace, stage.quantity, begin)
            for trace, begin in zip(stage.traces, stage.result.branchings, strict=True)
        ]
        self._known = {
            key: self._known.get(key) or self._curve(stage, run, span) for run, key in enumerate(keys)
        }
        self._curves = [self._known[key] for key in keys]
        for run in frame.order if frame.look.future else ():
            marks.draw_segments(
                painter, self._curves[run][0], faded(style.run_color(stage.colors[run]), 0.35), 1.3
            )

    def _curve(self, stage: Stage, run: int, span: float) -> tuple[Floats, Floats]:
        """The run's segments inside the plot, in pixels, and the time at which each ends."""
        (steps, values), area = self.series(stage, run), self.plot.area
        shared = steps.searchsorted(stage.result.branchings[run], side="right")
        steps, values = steps[max(0, shared - 1) :], values[max(0, shared - 1) :]
        times = stage.clock.time(run, steps)
        count = int(times.searchsorted(span)) + 1
        times, values = times[:count], self.scale.of(values[:count])
        if len(times) > area.width() / 2:
            edges = np.unique(times.searchsorted(np.linspace(0, times[-1], int(area.width() / 3) + 2)[:-1]))
            kept = extremes(values, edges)
            times, values = times[kept], values[kept]
        low, high = self.scale.range
        with np.errstate(over="ignore"):
            units = np.column_stack(
                [2 * times / span - 1, (2 * (values - low) / (high - low) - 1).clip(-1e9, 1e9), times]
            )
        segments, inside = cut_to_box(units[:-1], units[1:])
        return Plot(area, (-1, 1), (-1, 1)).pixels(segments[..., :2]), times[1:][inside]

    def _place(self, stage: Stage, run: int, step: float) -> QPointF:
        steps = np.array([math.floor(step), math.ceil(step)])
        ends = np.column_stack(
            [stage.clock.time(run, steps), self.scale.of(self.values_at(stage, run, steps))]
        )
        time, value = ends[0] + step % 1 * (ends[1] - ends[0])
        return self.plot.point(min(time, self.plot.x_range[1]), value)

    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None:
        stage, area = frame.stage, self.plot.area
        x = min(self.plot.point(frame.time, 0).x(), area.right())
        painter.setPen(marks.pen(style.muted))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        painter.save()
        painter.setClipRect(QRectF(area.topLeft() - QPointF(2, 0), QPointF(x, area.bottom())))
        for run in frame.order:
            segments, times = self._curves[run]
            jagged = np.abs(segments[:, 1, 1] - segments[:, 0, 1]).sum() > 12 * area.height()
            color = style.run_color(stage.colors[run])
            marks.draw_segments(
                painter, segments[: times.searchsorted(frame.time) + 1], color, 1 if jagged else 2.2
            )
        painter.restore()
        labels = []
        for run in frame.order:
            at, color = (
                self._place(stage, run, stage.clock.step(run, frame.time)),
                style.run_color(stage.colors[run]),
            )
            if math.isnan(at.y()) or (
                frame.balls[run].step < stage.result.branchings[run] and run != frame.selected
            ):
                continue
            if area.top() <= at.y() <= area.bottom():
                marks.draw_ball(painter, at, 4.2, [stage.colors[run]], style, len(stage.traces) > 1)
            else:
                segments, times = self._curves[run]
                at = (
                    QPointF(*segments[max(0, min(int(times.searchsorted(frame.time)), len(times) - 1)), 1])
                    if len(times)
                    else at
                )
                marks.draw_cross(painter, at, 4, color, style)
            labels.append(Label(at, self.name_of(stage, run), color, 5))
        if self.names_runs:
            draw_labels(painter, labels, area, style)

    def _nearest(self, at: QPointF, stage: Stage) -> tuple[float, list[int]]:
        """The time nearest to a pixel, and for each run the nearest step at which its value is known."""
        time = float(np.clip(self.plot.values(at)[0], 0, stage.clock.end))
        time = round(time / stage.clock.tick) * stage.clock.tick
        return time, [
            self.nearest_known(stage, run, int(stage.clock.step(run, time)))
            for run in range(len(stage.traces))
        ]

    def hover_rows(self, at: QPointF, stage: Stage, style: Style) -> list[tuple[str, str, QColor]]:
        time, steps = self._nearest(at, stage)
        rows = [(f"{clock_title(stage.clock.name)} {show(time, 9)}", "", QColor(style.muted))]
        for run, step in enumerate(steps):
            name = elided(stage.titles[run], 120, SMALL)
            if stage.clock.name != "steps" or step != time:
                name = _("{run}, step {step}").format(run=name, step=step)
            if not math.isnan(value := self.values_at(stage, run, np.array([step]))[0]):
                rows.append((name, show(value, 9), style.run_color(stage.colors[run])))
        return rows

    def draw_hover(self, painter: QPainter, at: QPointF, frame: Frame, style: Style) -> None:
        stage, area = frame.stage, self.plot.area
        if not area.contains(at):
            return
        time, steps = self._nearest(at, stage)
        x = self.plot.point(time, 0).x()
        painter.setPen(marks.pen(style.muted, 1, dashed=True))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for run, step in enumerate(steps):
            if area.contains(place := self._place(stage, run, step)):
                marks.draw_ring(painter, place, 3, style.run_color(stage.colors[run]), style.paper)
        beside = QPointF(x, area.top())
        draw_table(
            painter, self.hover_rows(at, stage, style), beside, self._card.adjusted(4, 4, -4, -4), style
        )
