"""Steps to converge over step size and momentum, for the selected run."""

from collections.abc import Hashable
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.study.basins import DIVERGED, UNFINISHED
from gdstudio.study.frame import Frame
from gdstudio.study.sweep import MOMENTA, Sweep, momentum_of
from gdstudio.views import marks
from gdstudio.views.fates import fate_color
from gdstudio.views.key import Entry, draw_key
from gdstudio.views.labels import draw_table
from gdstudio.views.plot import TICK_SPACING, Plot, Title, room_inside
from gdstudio.views.style import Style
from gdstudio.views.sweep import alpha_title, outcome_rows
from gdstudio.views.terrain import terrain_colors
from gdstudio.views.ticks import linear_ticks, log_ticks
from gdstudio.views.view import View, body_of, say_instead, waiting_text

_LEVELS = 12


class SweepMapView(View):
    moves = False

    def __init__(self) -> None:
        self._shown: tuple[Plot, Sweep] | None = None

    def still_key(self, frame: Frame) -> Hashable:
        return frame.stage, frame.maps.sweep_map, frame.selected, frame.look.future

    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None:
        pass

    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None:
        plan, sweep, self._card = frame.stage.traces[frame.selected].plan, frame.maps.sweep_map, card
        self.draw_header(painter, card, _("α by β"), style, frame.stage.titles[frame.selected])
        self._shown, momentum = None, momentum_of(plan)
        if momentum is None or sweep is None:
            say_instead(
                painter,
                card,
                waiting_text(frame) if momentum else _("Select a run that has momentum."),
                style,
            )
            return
        steps = np.maximum(sweep.steps, 1)
        few, many = (
            (steps[sweep.converged].min(), steps[sweep.converged].max()) if sweep.converged.any() else (1, 1)
        )
        colors = [QColor.fromRgbF(*shade) for shade in terrain_colors(np.linspace(0, 1, _LEVELS), style)]
        colors += [fate_color(UNFINISHED, style), fate_color(DIVERGED, style)]
        levels = (np.log(steps / few) / (np.log(many / few) or 1) * _LEVELS).astype(int).clip(0, _LEVELS - 1)
        levels = np.where(sweep.converged, levels, _LEVELS + np.isnan(sweep.loss))
        key = [
            Entry(_("{count:,} steps").format(count=few), colors[0]),
            Entry(f"{many:,}", colors[_LEVELS - 1]),
        ] * bool(sweep.converged.any())
        key += [Entry(_("unfinished"), colors[-2]), Entry(_("diverged"), colors[-1]), Entry(_("★ best"))]
        body = body_of(card).adjusted(0, 0, 0, -draw_key(painter, card, key, style))
        powers, rise = np.log10(sweep.lr), MOMENTA[1] / 2
        across = np.linspace(
            1.5 * powers[0] - 0.5 * powers[1], 1.5 * powers[-1] - 0.5 * powers[-2], len(powers) + 1
        )
        ticks = linear_ticks(0, 1, body.height() / TICK_SPACING[1] / 1.3)
        plot = Plot(room_inside(body, ticks), (across[0], across[-1]), (-rise, 1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for row, beta in enumerate(MOMENTA):
            firsts = np.flatnonzero(np.diff(levels[row], prepend=-1, append=-1))
            top = min(1, beta + 1.3 * rise)  # each patch overlaps the next a little, so that no seam shows
            for first, last in pairwise(firsts):
                right = min(across[-1], across[last] + 0.2 * (across[1] - across[0]))
                patch = QRectF(plot.point(across[first], top), plot.point(right, beta - rise))
                painter.fillRect(patch, colors[levels[row, first]])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        titles = alpha_title(), Title(momentum.symbol if len(momentum.symbol) < 3 else "", momentum.symbol)
        plot.draw_axes(
            painter,
            (log_ticks(*plot.x_range, plot.area.width() / TICK_SPACING[0]), ticks),
            titles,
            style,
            grid=False,
        )
        if sweep.best_place:
            marks.draw_star(painter, plot.point(powers[sweep.best_place[1]], MOMENTA[sweep.best_place[0]]), 7)
        now = plot.point(
            float(np.clip(np.log10(plan.lr), *plot.x_range)), min(1, dict(plan.parameters)[momentum.key])
        )
        marks.draw_ball(painter, now, 5.5, [frame.stage.colors[frame.selected]], style)
        self._shown = plot, sweep

    def setting_at(self, at: QPointF) -> tuple[int, int] | None:
        """The row and the column under a pixel."""
        if self._shown is None or not self._shown[0].area.contains(at):
            return None
        power, beta = self._shown[0].values(at)
        return int(np.abs(MOMENTA - beta).argmin()), int(np.abs(np.log10(self._shown[1].lr) - power).argmin())

    def settings_at(self, at: QPointF, run: int) -> dict[str, float]:
        place = self.setting_at(at)
        if self._shown is None or place is None or (momentum := momentum_of(self._shown[1].plan)) is None:
            return {}
        return {"lr": float(self._shown[1].lr[place[1]]), momentum.key: float(MOMENTA[place[0]])}

    def draw_hover(self, painter: QPainter, at: QPointF, frame: Frame, style: Style) -> None:
        if self._shown and (place := self.setting_at(at)):
            sweep = self._shown[1]
            setting = (f"α = {show(sweep.lr[place[1]])}", f"β = {show(MOMENTA[place[0]])}", QColor(style.ink))
            draw_table(
                painter,
                [setting, *outcome_rows(sweep, place, style)],
                at,
                self._card.adjusted(4, 4, -4, -4),
                style,
            )
