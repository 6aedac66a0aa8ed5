"""Every point in view where the gradient vanishes. They belong to the ground, so no slider moves them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.caches import remembered
from gdstudio.problems.base import Problem
from gdstudio.problems.boxes import Box, grid_over
from gdstudio.study.bottoms import valleys_in

_SEEDS, _NEWTON_STEPS = 41, 40
_MOST = 200
_SAME = 2e-3  # in half-widths of the box
_CELLS = 128


@dataclass(frozen=True, eq=False)
class LevelPoints:
    """Valleys come first, from the lowest. Saddles and peaks follow, as Newton's method ends on those."""

    units: Floats
    losses: Floats
    valleys: int

    @cached_property
    def _nearest_to_cells(self) -> Ints:
        cells = grid_over(((-1.0, 1.0),) * 2, _CELLS).reshape(-1, 1, 2)
        parts = np.array_split(cells, 1 + len(self.units) // 8)
        return np.concatenate([((part - self.units) ** 2).sum(axis=-1).argmin(axis=1) for part in parts])

    @cached_property
    def _elbow_room(self) -> Floats:
        gaps = np.linalg.norm(self.units[:, None] - self.units, axis=-1) + np.diag([np.inf] * len(self.units))
        return np.asarray(gaps.min(axis=1) / 2)

    def beside(self, units: Floats, within: Floats) -> Ints:
        """For each place, the level point that it is near and clearly nearest to; else −1."""
        if not len(self.units):
            return np.full(units.shape[:-1], -1)
        cells = np.rint((np.nan_to_num(units).clip(-1, 1) + 1) * ((_CELLS - 1) / 2)).astype(np.intp)
        nearest = self._nearest_to_cells[cells[..., 1] * _CELLS + cells[..., 0]]
        with np.errstate(over="ignore", invalid="ignore"):
            offsets = units - self.units[nearest]
            close = (
                offsets[..., 0] ** 2 + offsets[..., 1] ** 2
                < np.minimum(within, self._elbow_room[nearest]) ** 2
            )
        return np.where(close, nearest, -1)


def _newton_ends(problem: Problem, box: Box) -> Floats:
    points, half = grid_over(box, _SEEDS).reshape(-1, 2), np.ptp(box, axis=1) / 2
    for _step in range(_NEWTON_STEPS):
        (x, y), ((a, b), (_b, c)) = problem.gradient(points).T, problem.hessian(points).T
        step = np.column_stack([c * x - b * y, a * y - b * x]) / (a * c - b * b)[:, None]
        length = np.abs(step / half).max(axis=1)
        points = points - step * np.minimum(1, 0.1 / length)[:, None]
        if not (length > 1e-9).any():
            break
    return np.asarray(points[(length < 1e-7) & np.isfinite(problem.loss(points))])


@remembered(4)
@np.errstate(all="ignore")
def level_points(problem: Problem, box: Box, maximize: bool) -> LevelPoints:
    middle, half, sign = np.mean(box, axis=1), np.ptp(box, axis=1) / 2, -1 if maximize else 1
    smooth = _newton_ends(problem, box)
    bends = np.linalg.eigvalsh(sign * np.nan_to_num(problem.hessian(smooth)))
    # Newton's method finds no kink, and no floor as flat as that of x⁴.
    others = np.reshape([each.point for each in valleys_in(problem, box, maximize)], (-1, 2))
    points = np.vstack([others, smooth])
    is_valley = np.concatenate([np.ones(len(others), dtype=bool), bends[:, 0] > 0])
    units, heights = (points - middle) / half, sign * problem.loss(points)
    depth = np.round(
        heights / (np.abs(heights).max(initial=0) or 1), 9
    )  # so that rounding cannot reorder ties
    kept: list[int] = []
    left = np.lexsort((units[:, 1].round(3), units[:, 0].round(3), depth, ~is_valley))
    left = left[(np.abs(units[left]) <= 1 + _SAME).all(axis=1)]
    while len(left) and len(kept) < _MOST:
        kept.append(left[0])
        left = left[np.abs(units[left] - units[left[0]]).max(axis=1) > _SAME]
    return LevelPoints(units[kept], sign * heights[kept], int(is_valley[kept].sum()))
