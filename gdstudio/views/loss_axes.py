"""The loss plot's two axes. Runs that blow up, or fall for ever, leave them rather than set them."""

import math

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.engine.plan import Status
from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.study.stage import Stage
from gdstudio.views.plot import Title
from gdstudio.views.ticks import padded

_DECADES = 16
_ZOOM_OUT = 4
_WIDEST_AT_FIRST = 300  # steps
_LEVEL = 0.004  # of the plot's height
_HEADROOM = 0.4  # above the calm runs, so that a diverging one is seen to climb
_LONE_CLIMB = 60  # times the relief, where every run diverges and the climb is the whole story


def _losses_to_hold(stage: Stage) -> Floats:
    heights, firsts = stage.landscape.heights, [float(trace.losses[0]) for trace in stage.traces]
    low, high = min([heights.low, *firsts]), max([heights.high, *firsts])
    calm = [run for run, trace in enumerate(stage.traces) if trace.status != Status.DIVERGED]
    below, above = (0.5, 1) if calm else (_LONE_CLIMB / 10, _LONE_CLIMB)
    losses = np.concatenate(
        [stage.traces[run].losses[stage.curves[run]] for run in calm or range(len(firsts))]
    )
    kept = losses[(losses >= low - below * (high - low)) & (losses <= high + above * (high - low))]
    if calm and not stage.result.scene.maximize and max(firsts) > kept.min():
        kept = np.minimum(kept, 2 * max(firsts) - kept.min())
    optimum = [stage.result.optimum.loss] if stage.result.optimum else []
    return np.concatenate([kept, firsts, optimum]).clip(-1e300, 1e300)


class LossAxes:
    def __init__(self, stage: Stage, log: bool) -> None:
        self.log = log
        values = _losses_to_hold(stage)
        low, high = float(values.min()), float(values.max())
        # A log scale cannot show a negative loss, so it shows the height above the lowest instead.
        self._base = low if log and low < 0 else 0.0
        words = _("above its lowest, {value}").format(value=show(low)) if self._base else ""
        self.title = Title(stage.result.problem.loss_symbol, words)
        if log:
            above = values[values > self._base] - self._base
            high = math.log10(above.max()) if len(above) else 0.0
            low = max(math.log10(above.min()), high - _DECADES) if len(above) else -1.0
            low = math.floor(low) if high - low > 2 else low  # so that it holds still while a slider moves
        bottom, top = padded(low, high, 0.05)
        climbing = [
            each.losses[-1] > each.losses[0] for each in stage.traces if each.status == Status.DIVERGED
        ]
        crowded = any(climbing) and len(climbing) < len(stage.traces)
        self._floor, self.range = low, (bottom, top + crowded * _HEADROOM * (high - low))
        self._measure_time(stage)

    def _measure_time(self, stage: Stage) -> None:
        clock, fallen, last_seen = stage.clock, [], []
        for run, (trace, steps) in enumerate(zip(stage.traces, stage.curves, strict=True)):
            values = self.of(trace.losses[steps])
            seen = np.flatnonzero((values >= self.range[0]) & (values <= self.range[1])).max(initial=0)
            gaps = np.abs(trace.losses[steps[: seen + 1]] / 2 - trace.losses[steps[seen]] / 2)
            fallen.append(float(clock.time(run, steps[np.argmax(gaps <= 0.01 * gaps[0])])))
            # Past this step the curve has left the plot, or is too level for the eye to tell.
            moving = np.abs(values[: seen + 1] - values[seen]) > _LEVEL * (self.range[1] - self.range[0])
            settled = steps[min(np.flatnonzero(moving).max(initial=0) + 1, seen)]
            last_seen.append(float(clock.time(run, 3 * settled + 10)))
        self._last = max(max(last_seen) if 3 * max(last_seen) < clock.end else clock.end, clock.tick)
        first = max(2 * float(np.median(fallen)), 1.2 * min(max(fallen), 200 * clock.tick), 20 * clock.tick)
        self._first = first * (_ZOOM_OUT if self.log else 1)
        while self._first > _WIDEST_AT_FIRST * clock.tick and clock.name == "steps":
            self._first /= _ZOOM_OUT

    def span(self, time: float) -> float:
        """The time axis holds the main fall at first, and widens for as long as there is a curve to see."""
        span = self._first
        while span < time:
            span *= _ZOOM_OUT
        return span if 1.5 * span < self._last else self._last

    def of(self, values: Floats) -> Floats:
        if not self.log:
            return values.clip(-1e300, 1e300)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(
                values >= self._base, np.maximum(np.log10(values - self._base), self._floor), -1e3
            )


axes_of = remembered(2, holds_runs=True)(LossAxes)
