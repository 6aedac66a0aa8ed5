"""A basin map's colours: a hue for each place to end, darker the longer it takes."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage

from gdstudio.arrays import Floats, Ints
from gdstudio.caches import remembered
from gdstudio.study.basins import DIVERGED, ELSEWHERE, UNDEFINED, UNFINISHED, Basins
from gdstudio.views.style import Style

SHADES = 8
DARKEST = 0.34
"""The share of its light that the slowest start loses."""
# Paul Tol's light scheme, which colour-blind readers can tell apart and the runs stand out from.
_HUES = ("#8fbce8", "#f2e48f", "#f29d80", "#6fd0b2", "#ffbcc9", "#c6d45a", "#b3e5ff", "#c9b3ee")


def fate_color(fate: int, style: Style) -> QColor:
    if fate >= len(_HUES):
        return QColor.fromHsvF(fate * 0.381966 % 1, 0.28 + 0.07 * (fate % 3), 0.95)
    others = {ELSEWHERE: "#d9c7a8", UNFINISHED: "#c9ced6", DIVERGED: "#3a3340", UNDEFINED: style.paper}
    return QColor(_HUES[fate] if fate >= 0 else others[fate])


@remembered(4)
def shades_of(basins: Basins) -> tuple[Ints, tuple[int, int] | None]:
    """From 0, and the steps that the lightest and the darkest stand for."""
    ended = basins.valley >= ELSEWHERE
    steps = basins.steps[ended]
    low, high = np.quantile(steps[:: 1 + len(steps) // 5_000], [0.01, 0.99]) if len(steps) else (0, 0)
    if high <= low:
        return np.zeros_like(basins.steps), None
    shares = np.log((basins.steps + 1) / (low + 1)) / np.log((high + 1) / (low + 1))
    return (shares * SHADES).astype(np.intp).clip(0, SHADES - 1) * ended, (round(low), round(high))


@remembered(4)
def colors_of(basins: Basins, style: Style) -> NDArray[np.uint8]:
    """Red, green, blue and alpha for each start."""
    fates = range(UNDEFINED, len(basins.points.units))
    hues: Floats = np.array([fate_color(fate, style).getRgb() for fate in fates], dtype=float)
    light = np.ones((SHADES, 1, 4))
    light[..., :3] = (1 - DARKEST * np.arange(SHADES) / (SHADES - 1))[:, None, None]
    table = (light * hues).round().astype(np.uint8).reshape(-1, 4)
    return table.take(shades_of(basins)[0] * len(fates) + basins.valley - UNDEFINED, axis=0)


def image_of(colors: NDArray[np.uint8]) -> QImage:
    """With the first row at the bottom."""
    rows = np.ascontiguousarray(colors[::-1])
    return QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_RGBA8888).copy()
