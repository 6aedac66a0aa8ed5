"""Ranges of parameters."""

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.numerals import round_to_scale

Box = tuple[tuple[float, float], ...]
"""The low and high end of each parameter."""


def box_around(middle: Floats, half_widths: Floats) -> Box:
    """Square unless the widths are far apart, since equal scales keep angles true."""
    if half_widths.max() < 6 * half_widths.min():
        half_widths = np.full_like(half_widths, half_widths.max())
    return _box(middle, half_widths)


def valley_box(middle: Floats, half_widths: Floats) -> Box:
    """Square if the widths are alike. A narrow side is widened, so that the valley looks narrow in it."""
    widest = half_widths.max()
    least = widest if widest < 2.5 * half_widths.min() else np.minimum(widest / 2, 3 * half_widths)
    return tidy(_box(middle, np.maximum(half_widths, least)))


def _box(middle: Floats, half_widths: Floats) -> Box:
    return tuple((float(m - half), float(m + half)) for m, half in zip(middle, half_widths, strict=True))


def tidy(box: Box) -> Box:
    """With round ends."""
    return tuple(
        (round_to_scale(low, (high - low) / 15), round_to_scale(high, (high - low) / 15)) for low, high in box
    )


def holds(box: Box, point: Point) -> bool:
    return all(low <= value <= high for (low, high), value in zip(box, point, strict=True))


def grid_over(box: Box, count: int) -> Floats:
    """`count` points a side, indexed [y, x], ends included."""
    return np.stack(np.meshgrid(*(np.linspace(low, high, count) for low, high in box)), axis=-1)
