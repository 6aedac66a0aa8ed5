"""Steps to converge, and the final loss, against the step size."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gdstudio.arrays import Floats
from gdstudio.engine.plan import Status
from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.study.frame import Frame
from gdstudio.study.sweep import Sweep
from gdstudio.study.titles import status_text
from gdstudio.views import marks
from gdstudio.views.key import Entry, draw_key
from gdstudio.views.labels import Label, draw_labels, draw_table, spots_along
from gdstudio.views.plot import TICK_SPACING, Plot, Title, room_inside
from gdstudio.views.style import Style, faded
from gdstudio.views.text import SMALL, elided
from gdstudio.views.ticks import Ticks, linear_ticks, log_ticks
from gdstudio.views.view import View, body_of, say_instead, waiting_text

_DECADES = 14


def alpha_title() -> Title:
    return Title("α", _("step size"))


def _padded(values: Floats, least: float) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = max(0.07 * (high - low), least if high - low < 2 * least else 0)
    return low - margin, high + margin


class SweepView(View):
    moves = False

    def __init__(self) -> None:
        self._sweeps: dict[int, Sweep] = {}
        self._panels: list[tuple[Plot, dict[int, Floats]]] = []
        """Each plot, with each run's points in pixels; NaN where it has none."""

    def still_key(self, frame: Frame) -> Hashable:
        return frame.stage, frame.maps.sweeps, frame.selected, frame.look.log_loss, frame.look.future

    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None:
        pass

    def _losses(self, frame: Frame) -> tuple[dict[int, Floats], Title, bool]:
        """A run that ends above its start leaves the plot."""
        stage, sign = frame.stage, -1 if frame.stage.result.scene.maximize else 1
        worst = max(sign * float(trace.losses[0]) for trace in stage.traces)
        best = min(sign * stage.landscape.heights.low, sign * stage.landscape.heights.high)
        losses = {
            run: np.where(
                (sign * each.loss <= worst) & (sign * each.loss >= 2 * best - worst), each.loss, np.nan
            )
            for run, each in self._sweeps.items()
        }
        every = np.concatenate(list(losses.values()))
        log = frame.look.log_loss and bool(np.nanmin(every, initial=1) >= 0 < np.nanmax(every, initial=0))
        if log:
            losses = {
                run: np.log10(np.maximum(each, np.nanmax(every) / 10**_DECADES))
                for run, each in losses.items()
            }
        return losses, Title(stage.result.problem.loss_symbol, _("at the end")), log

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        self.draw_header(painter, card, _("Step-size sweep"), style)
        sweeps, self._panels, self._card = frame.maps.sweeps, [], card
        ready = len(sweeps) == len(traces := frame.stage.traces)
        self._sweeps = {
            run: sweep.with_run(traces[run]) if sweep.lr[0] <= traces[run].plan.lr <= sweep.lr[-1] else sweep
            for run in frame.order
            if ready and (sweep := sweeps[run])
        }
        if not self._sweeps:
            say_instead(
                painter, card, _("No run here has a step size.") if ready else waiting_text(frame), style
            )
            return
        key = [Entry(_("● now")), Entry(_("★ best")), Entry(_("┆ limit")), Entry(_("gaps: no arrival"))]
        body = body_of(card).adjusted(0, 0, 0, -draw_key(painter, card, key, style))
        steps = {
            run: np.where(each.converged, np.log10(np.maximum(each.steps, 1)), np.nan)
            for run, each in self._sweeps.items()
        }
        stacked = body.height() > 0.55 * body.width()
        first, second = QRectF(body), QRectF(body)
        if stacked:
            first.setBottom(body.center().y() + 12)
            second.setTop(body.center().y() - 20)
        else:
            first.setRight(body.center().x())
            second.setLeft(body.center().x())
        panels = [(first, steps, Title("", _("steps")), True), (second, *self._losses(frame))]
        ranges = [self._range(values, log, room) for room, values, _title, log in panels]
        for index, ((room, values, title, _log), (ends, ticks)) in enumerate(
            zip(panels, ranges, strict=True)
        ):
            area = room_inside(room, ranges[0][1] + ranges[1][1] if stacked else ticks)
            self._draw_panel(
                painter, area, values, (ends, ticks, title), frame, style, bare=stacked and not index
            )

    def _range(self, values: dict[int, Floats], log: bool, room: QRectF) -> tuple[tuple[float, float], Ticks]:
        every = np.concatenate(list(values.values()))
        every = every[np.isfinite(every)]
        ends = _padded(every, 0.3 if log else 0.05 * np.abs(every).max() or 1) if len(every) else (0.0, 1.0)
        ticks = (log_ticks if log else linear_ticks)(*ends, (room.height() - 30) / 26)
        return ends, ticks if len(every) else []

    def _draw_panel(
        self,
        painter: QPainter,
        area: QRectF,
        values: dict[int, Floats],
        upright: tuple[tuple[float, float], Ticks, Title],
        frame: Frame,
        style: Style,
        bare: bool,
    ) -> None:
        powers = np.log10(np.concatenate([each.lr for each in self._sweeps.values()]))
        plot, stage = Plot(area, (powers.min(), powers.max()), upright[0]), frame.stage
        across = [
            (place, "" if bare else text)
            for place, text in log_ticks(*plot.x_range, max(4, area.width() / TICK_SPACING[0]))
        ]
        plot.draw_axes(painter, (across, upright[1]), (Title() if bare else alpha_title(), upright[2]), style)
        if not upright[1]:
            say_instead(painter, area, _("None converges."), style)
        places, labels = {}, []
        for run, sweep in self._sweeps.items():
            color = style.run_color(stage.colors[run])
            if sweep.limit:
                x = plot.point(np.log10(sweep.limit), 0).x()
                painter.setPen(marks.pen(faded(color, 0.8), 1.1, dashed=True))
                painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            places[run] = points = plot.pixels(np.column_stack([np.log10(sweep.lr), values[run]]))
            segments = marks.joined(points)
            marks.draw_segments(painter, segments[~np.isnan(segments).any(axis=(1, 2))], color, 2)
            marks.draw_dots(painter, points[~np.isnan(points[:, 1])], color, 1.2)
        for run, sweep in self._sweeps.items():
            color, points = style.run_color(stage.colors[run]), places[run]
            if sweep.best_place and not np.isnan(points[sweep.best_place[0], 1]):
                marks.draw_star(painter, QPointF(*points[sweep.best_place[0]]), 6)
            x = min(max(plot.point(np.log10(stage.traces[run].plan.lr), 0).x(), area.left()), area.right())
            y = float(points[np.abs(points[:, 0] - x).argmin(), 1])
            marks.draw_ball(
                painter,
                at := QPointF(x, area.top() if np.isnan(y) else y),
                4.5,
                [stage.colors[run]],
                style,
                len(stage.traces) > 1,
            )
            labels.append(Label(at, self.name_of(stage, run), color, 5))
        if self.names_runs and not self._panels:
            drawn = np.concatenate(list(map(marks.joined, places.values())))
            draw_labels(
                painter,
                labels,
                area,
                style,
                paths=spots_along(drawn[~np.isnan(drawn).any(axis=(1, 2))]),
            )
        self._panels.append((plot, places))

    def setting_at(self, at: QPointF, selected: int) -> tuple[int, int] | None:
        """A run and a place in its sweep: the curve under the pointer, or else the selected run's."""
        for plot, places in self._panels:
            if plot.area.adjusted(-6, -6, 6, 6).contains(at):
                gaps = {
                    run: np.nanmin(np.hypot(*(each - at.toTuple()).T), initial=np.inf)
                    for run, each in places.items()
                }
                run = min(gaps, key=lambda each: gaps[each] - 4 * (each == selected))
                run = run if gaps[run] < 12 or selected not in places else selected
                return run, int(np.abs(places[run][:, 0] - at.x()).argmin())
        return None

    def settings_at(self, at: QPointF, run: int) -> dict[str, float]:
        if run not in self._sweeps or self.setting_at(at, run) is None:
            return {}
        places = next(places for plot, places in reversed(self._panels) if at.x() >= plot.area.left() - 6)
        return {"lr": float(self._sweeps[run].lr[np.abs(places[run][:, 0] - at.x()).argmin()])}

    def draw_hover(self, painter: QPainter, at: QPointF, frame: Frame, style: Style) -> None:
        if found := self.setting_at(at, frame.selected):
            run, index = found
            sweep, color = self._sweeps[run], style.run_color(frame.stage.colors[run])
            rows = [(elided(frame.stage.titles[run], 130, SMALL), f"α = {show(sweep.lr[index])}", color)]
            draw_table(
                painter,
                [*rows, *outcome_rows(sweep, (index,), style)],
                at,
                self._card.adjusted(4, 4, -4, -4),
                style,
            )


def outcome_rows(sweep: Sweep, place: tuple[int, ...], style: Style) -> list[tuple[str, str, QColor]]:
    status, muted = status_text(Status(sweep.status[place])), QColor(style.muted)
    rows = [(status, _("{count:,} steps").format(count=sweep.steps[place]), muted)]
    return rows + [(sweep.plan.problem.loss_symbol, show(sweep.loss[place], 6), muted)] * (
        not np.isnan(sweep.loss[place])
    )
