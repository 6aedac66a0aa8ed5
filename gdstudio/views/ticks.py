"""Where an axis is marked, and how the marks read."""

import math

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.numerals import power_of_ten, show
from gdstudio.study.heights import Heights

Ticks = list[tuple[float, str]]
"""Places along an axis, each with its label."""


def round_values(low: float, high: float, most: float, whole: bool = False) -> Floats:
    rough = max((high / 2 - low / 2) * 2 / max(most, 2), 1.0 if whole else 1e-300)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * next(mark for mark in (1, 2, 5, 10) if mark * unit >= rough * 0.999)
    return np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1, dtype=float) * step


def labelled(values: Floats) -> list[str]:
    """With just enough digits to tell neighbours apart."""
    gap = np.diff(values).min() if len(values) > 1 else np.abs(values).max(initial=0) or 1
    return [show(value, min(15, 2 + max(0, int(math.log10(max(abs(value) / gap, 1)))))) for value in values]


def linear_ticks(low: float, high: float, most: float, whole: bool = False) -> Ticks:
    values = round_values(low, high, most, whole)
    values = values if len(values) > 1 else round_values(low, high, 5, whole)  # one tick gives no scale
    return list(zip(values.tolist(), labelled(values), strict=True))


def log_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis that is linear in the exponent, from `low` to `high`."""
    if high - low > 2:
        powers = round_values(low, high, most, whole=True).astype(int).tolist()
        in_full = max(map(abs, powers), default=0) <= 3
        return [
            (power, show(10.0**power) if in_full or not power else power_of_ten(power)) for power in powers
        ]
    values = round_values(10**low, 10**high, most)
    if high - low > 0.8:
        values = np.outer(10.0 ** np.arange(math.floor(low), math.ceil(high) + 1), [1, 2, 5]).ravel()
    values = values[(values >= 10**low) & (values <= 10**high)]
    return list(zip(np.log10(values).tolist(), labelled(values), strict=True))


@remembered(8)
def height_ticks(heights: Heights, most: float) -> Ticks:
    """Placed by height from 0 to 1, and labelled with J."""
    if heights.softness is None:
        slack = 0.01 * (heights.high - heights.low)  # a valley's floor lies a little below its lowest sample
        return [
            (float(heights.of(value)), label)
            for value, label in linear_ticks(heights.low - slack, heights.high, most)
        ]
    ticks: Ticks = []
    for height in np.linspace(0, 1, max(3, int(most) + 1)):
        below, wanted, above = heights.loss_at(height + np.array([-0.35, 0, 0.35]) / most)
        near = np.concatenate([round_values(below, above, count) for count in (2, 6)])
        near = near[(near >= heights.low - 0.01 * (above - below)) & (near <= heights.high)]
        if len(near):
            value = min(
                near, key=lambda each: (len(f"{each:.8e}".split("e")[0].strip("-0.")), abs(each - wanted))
            )
            ticks.append((float(heights.of(value)), show(value, 9)))
    return ticks


def padded(low: float, high: float, share: float) -> tuple[float, float]:
    """An axis's ends, a little beyond its values, even where those are all one."""
    margin = share * (high - low) if high - low > 1e-12 * abs(high) else 0.1 * abs(high) or 1.0
    return low - margin, high + margin
