"""The height scale: linear where that shows the ground, and compressed where the walls would hide it."""

import math
from dataclasses import dataclass

import numpy as np

from gdstudio.arrays import Floats

# The median's least share of the height before the scale is compressed: for a curve, and for a surface.
_FLATTEST = {1: 0.03, 2: 0.17}
_MEDIAN_SHARE = 0.4  # where compression puts it
_SPIKE = 30  # how much farther than its neighbours the last half percent must reach to count as a pole


@dataclass(frozen=True)
class Heights:
    """Maps J to a height from 0 to 1."""

    low: float
    high: float
    centre: float = 0.0
    softness: float | None = None
    """Within this of `centre` the scale is linear, and beyond it logarithmic. None is linear throughout."""

    def _bent(self, loss: Floats | float) -> Floats:
        loss = np.asarray(loss)
        return loss if self.softness is None else np.arcsinh((loss - self.centre) / self.softness)

    @np.errstate(over="ignore", invalid="ignore")
    def of(self, loss: Floats | float) -> Floats:
        bottom = self._bent(self.low)
        return (self._bent(loss) - bottom) / (self._bent(self.high) - bottom)

    def steepness(self, loss: float) -> float:
        """The height that is gained for each unit of J, at this J."""
        bend = 1.0 if self.softness is None else math.hypot(loss - self.centre, self.softness)
        return 1 / bend / float(self._bent(self.high) - self._bent(self.low))

    @np.errstate(over="ignore")
    def loss_at(self, height: Floats) -> Floats:
        bottom = self._bent(self.low)
        bent = bottom + height * (self._bent(self.high) - bottom)
        return (
            bent
            if self.softness is None
            else (self.centre + self.softness * np.sinh(bent)).clip(-1e301, 1e301)
        )


def choose_heights(
    losses: Floats, also: tuple[float, ...] = (), maximize: bool = False, walked: float | None = None
) -> Heights:
    """For samples of J, and values that must `also` be in sight. Runs stay below `walked`, if known."""
    finite = np.clip(losses[np.isfinite(losses)], -1e300, 1e300)
    if not len(finite):
        finite = np.array(also or (0.0,))
    low, near_low, lower, median, upper, near_high, high = np.quantile(
        finite, [0, 0.005, 0.1, 0.5, 0.9, 0.995, 1]
    )
    if near_low - low > _SPIKE * (median - near_low) > 0:
        low = near_low
    if high - near_high > _SPIKE * (near_high - median) > 0:
        high = near_high
    low, high = min([low, *also]), max([high, *also])
    if high - low <= 1e-12 * abs(high):
        margin = max(1e-9 * abs(high), 1.0 if high == 0 else 0.0)
        return Heights(float(low - margin), float(high + margin))
    # The ground that matters is the valley floor, unless poles shoot off both above and below it.
    floor, top = (high, low) if maximize else (low, high)
    both_ways = upper - lower < 0.25 * min(median - low, high - median)
    centre = median if both_ways else floor
    typical = float(upper - lower if both_ways else abs(median - floor))
    if walked is not None and not maximize and walked > low:
        typical = min(typical, walked - low)
    if not 1e-200 < typical / (high - low) < _FLATTEST[losses.ndim]:
        return Heights(float(low), float(high))
    choices = typical * np.geomspace(3, 0.01, 40)
    shares = np.arcsinh(typical / choices) / np.arcsinh(abs(top - centre) / choices)
    softness = choices[np.argmax(shares >= _MEDIAN_SHARE)] if shares[-1] >= _MEDIAN_SHARE else choices[-1]
    return Heights(float(low), float(high), float(centre), float(softness))
