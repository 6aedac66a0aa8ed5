"""The ground: J sampled over the plane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdstudio.arrays import Floats, frozen
from gdstudio.caches import remembered
from gdstudio.problems.base import Problem
from gdstudio.problems.boxes import grid_over
from gdstudio.problems.regression import Regression
from gdstudio.study.estimate import Estimate, quick_form
from gdstudio.study.heights import Heights, choose_heights
from gdstudio.study.plane import Plane

GRID = 160
_CURVE_POINTS = 1_200
_FIELD_ARROWS = 13
_WORK_ON_GRID = 2_500_000  # in rows
_COARSEST = 33


@dataclass(frozen=True, eq=False)
class Landscape:
    problem: Problem
    plane: Plane
    units: Floats
    """Where each sample is, from -1 to 1, indexed [y, x]. At the edge of the domain they leave the grid."""
    losses: Floats
    """NaN where J is undefined."""
    heights: Heights
    field: Floats
    """Rows of a place in units and the gradient there, for the map's arrows."""

    @cached_property
    def ground(self) -> Floats:
        return np.clip(self.heights.of(self.losses), 0, 1)

    def ground_at(self, units: Floats) -> Floats:
        """The height of the nearest sample; NaN off the ground."""
        cells = np.rint((np.clip(units, -2, 2) + 1) * ((GRID - 1) / 2)).astype(np.intp)
        x, y = cells[..., 0], cells[..., 1]
        on = (x >= 0) & (x < GRID) & (y >= 0) & (y < GRID)
        return np.where(on, self.ground.take(y * GRID + x, mode="clip"), np.nan)


@remembered(4)
def landscape_of(problem: Problem, plane: Plane, also: tuple[float, ...], maximize: bool) -> Landscape:
    """`also` holds values of J that the height scale must reach."""
    size = len(plane.box)
    units = grid_over(((-1.0, 1.0),) * size, _CURVE_POINTS if size == 1 else GRID)
    arrows = grid_over(((-0.92, 0.92),) * size, _FIELD_ARROWS).reshape(-1, size)
    quick = quick_form(problem)
    if isinstance(quick, Estimate):
        losses = _coarse_ground(quick, plane)
    else:
        losses = problem.loss(plane.point(plane.from_unit(units)))
    points = plane.point(plane.from_unit(arrows))
    slopes = np.where(np.isfinite(quick.loss(points))[:, None], quick.gradient(points), np.nan)
    losses = np.where(np.isfinite(losses), losses, np.nan)
    heights = choose_heights(
        losses, also, maximize, problem.loss_at_zero if isinstance(problem, Regression) else None
    )
    if np.isnan(losses).any():
        _reach_the_edge(problem, plane, units, losses)
    field = np.hstack([arrows, plane.along(slopes)])[np.isfinite(slopes).all(axis=1)]
    return Landscape(problem, plane, frozen(units), frozen(losses), heights, field)


def _reach_the_edge(problem: Problem, plane: Plane, units: Floats, losses: Floats) -> None:
    """Move the undefined samples that border on defined ones onto the domain's edge, which is then smooth."""
    defined = ~np.isnan(losses)
    shifts = sorted(np.ndindex((3,) * defined.ndim), key=lambda shift: -np.abs(np.subtract(shift, 1)).sum())
    padded_defined = np.pad(defined, 1)
    padded_units = np.pad(units, [(1, 1)] * defined.ndim + [(0, 0)])
    inner, borders = units.copy(), np.zeros_like(defined)
    for shift in shifts:  # the nearest neighbours come last, and win
        window = tuple(slice(step, step + length) for step, length in zip(shift, defined.shape, strict=True))
        beside = padded_defined[window] & ~defined
        inner[beside] = padded_units[window][beside]
        borders |= beside
    inside, outside = inner[borders], units[borders]
    for _halving in range(24):
        middle = (inside + outside) / 2
        holds = np.isfinite(problem.loss(plane.point(plane.from_unit(middle))))[:, None]
        inside, outside = np.where(holds, middle, inside), np.where(holds, outside, middle)
    units[borders], losses[borders] = inside, problem.loss(plane.point(plane.from_unit(inside)))


def _coarse_ground(estimate: Estimate, plane: Plane) -> Floats:
    """Where each sample reads every row, take fewer and interpolate."""
    count = int(np.clip(np.sqrt(_WORK_ON_GRID / estimate.rows), _COARSEST, GRID))
    margin = 1 + 2 / (count - 1)
    points = plane.point(plane.from_unit(grid_over(((-margin, margin),) * 2, count + 2)))
    spread = _cubic_weights(count)
    return spread @ estimate.loss(points) @ spread.T


def _cubic_weights(count: int) -> Floats:
    """Catmull-Rom interpolation from `count` samples, and one more beyond each end, to the full grid."""
    gap = np.abs(np.linspace(1, count, GRID)[:, None] - np.arange(count + 2))
    near, far = (1.5 * gap - 2.5) * gap**2 + 1, ((2.5 - 0.5 * gap) * gap - 4) * gap + 2
    return np.where(gap < 1, near, np.where(gap < 2, far, 0))
