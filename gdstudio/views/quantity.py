"""One quantity of each run over time: a parameter, a length, α or some state."""

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.caches import remembered
from gdstudio.engine.plan import Status
from gdstudio.engine.replay import values_at
from gdstudio.i18n import _
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.views.loss_axes import axes_of
from gdstudio.views.plot import Title
from gdstudio.views.ticks import padded
from gdstudio.views.timeline import Scale, TimeView

_DECADES = 16
_WILD_STEPS = 12  # of a diverging run, that the axis holds


class _QuantityScale:
    """Lengths fall through many powers of ten, so they get a log scale."""

    def __init__(self, stage: Stage) -> None:
        quantity = stage.quantity
        assert quantity is not None
        self.title = Title(quantity.symbol, quantity.words)
        kept = [
            values[: _WILD_STEPS if trace.status == Status.DIVERGED else None]
            for trace, (_steps, values) in zip(stage.traces, stage.series, strict=True)
        ]
        values = np.concatenate(kept).clip(-1e300, 1e300)
        self.log = quantity.coordinate is None and bool((values > 0).any())
        values = np.log10(values[values > 0]) if self.log else values if len(values) else np.zeros(1)
        low, high = float(values.min()), float(values.max())
        self._floor = low = max(low, high - _DECADES) if self.log else low
        self.range = padded(low, high, 0.05)

    @np.errstate(divide="ignore")
    def of(self, values: Floats) -> Floats:
        return (np.maximum(np.log10(values), self._floor) if self.log else values).clip(-1e300, 1e300)


_scale_of = remembered(2, holds_runs=True)(_QuantityScale)


class QuantityView(TimeView):
    def title(self) -> str:
        return _("Quantity")

    def scale_of(self, frame: Frame) -> Scale:
        return _scale_of(frame.stage)

    def span_of(self, frame: Frame) -> float:
        """The same as a linear loss plot's, until the playhead goes past that."""
        time = max(frame.time, frame.horizon)
        span = axes_of(frame.stage, False).span(time)
        return span if time <= span else frame.stage.clock.end

    def series(self, stage: Stage, run: int) -> tuple[Ints, Floats]:
        return stage.series[run]

    def values_at(self, stage: Stage, run: int, steps: Ints) -> Floats:
        assert stage.quantity is not None
        return np.array([stage.quantity.of(values_at(stage.traces[run], step)) for step in steps.tolist()])
