"""What lies downhill of a point, and which valleys are in view."""

from typing import Literal, NamedTuple

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.caches import remembered
from gdstudio.engine.methods import METHODS
from gdstudio.engine.pack import Pack
from gdstudio.engine.plan import Plan, StopRule
from gdstudio.problems.base import Problem
from gdstudio.problems.boxes import Box, grid_over, holds

_SLIDE_STEPS = 400
_RADII = np.geomspace(1e-5, 0.1, 9)  # as shares of the problem's reach
_FAR = 50  # reaches
_CANDIDATES = 6
_SLIDES = 12
_BESIDE = 3e-3
Kind = Literal["valley", "saddle", "peak", "flat", "none"]


class Bottom(NamedTuple):
    """Where the way down from a point leads."""

    kind: Kind
    point: Floats
    height: float
    """What is descended: −J for a climb."""


def heights_of(problem: Problem, points: Floats, maximize: bool) -> Floats:
    return -problem.loss(points) if maximize else problem.loss(points)


def compass(size: int, count: int = 16) -> Floats:
    turns = 2 * np.pi * (np.arange(count) / count)
    return (
        np.array([[1.0], [-1.0]]) if size == 1 else np.column_stack([np.cos(turns), np.sin(turns)]).round(12)
    )


def _slide(problem: Problem, point: Floats, maximize: bool, reach: float) -> Floats:
    """BFGS, with a first trial too short to jump a ridge."""
    slope = float(np.abs(problem.gradient(point)).max())
    if not 1e-150 < slope < np.inf:
        return point
    stop = StopRule(1e-12 * reach)
    start = tuple(point.tolist())
    pack = Pack(Plan(problem, METHODS["bfgs"], 1e-5 * reach / slope, (), start, _SLIDE_STEPS, stop, maximize))
    pack.run_to()
    return np.asarray(pack.ends[0])


def _level_point_at(problem: Problem, point: Floats, reach: float) -> Floats | None:
    """The saddle or summit that the point is all but on, from which a slide would only fall off."""
    for _step in range(40):  # where the curvature vanishes too, each step only halves the way
        gradient, hessian = problem.gradient(point), problem.hessian(point)
        if not np.isfinite(hessian).all() or np.linalg.det(hessian) == 0:
            return None
        step = np.linalg.solve(hessian, gradient)
        if not np.abs(step).max() < _BESIDE * reach:
            return None
        point = point - step
        if np.abs(step).max() < 1e-9 * reach:
            return point
    return None


def _shape_at(problem: Problem, point: Floats, maximize: bool, reach: float) -> tuple[Kind, Floats]:
    """By the nearest ring at which rounding no longer hides it. On a slope, a lower point is given too."""
    ways, height = compass(problem.size), float(heights_of(problem, point, maximize))
    if problem.size > 1 and np.isfinite(hessian := problem.hessian(point)).all():
        axes = np.linalg.eigh(hessian)[1].T  # a narrow way down can slip between the compass's points
        ways = np.vstack([ways, axes, -axes])
    rings = point + reach * _RADII[:, None, None] * ways
    rises, noise = heights_of(problem, rings, maximize) - height, 1e-12 * abs(height) + 1e-300
    sizes = np.fmax.reduce(np.abs(rises), axis=1)
    ring = int(np.argmax(sizes > 1e3 * noise))
    if not sizes[ring] > 1e3 * noise or not problem.gradient(rings[0]).any():
        return "flat", point
    if np.nanmin(rises[ring]) >= -max(noise, 1e-9 * sizes[ring]):
        is_pole = sizes[0] > 0.5 * sizes[4] > 0
        return "none" if is_pole else "valley", point
    if np.abs(problem.gradient(point)).max() * reach * _RADII[ring] > 0.1 * -np.nanmin(rises[ring]):
        return "none", rings.reshape(-1, problem.size)[np.nanargmin(rises)]
    return "peak" if np.nanmax(rises[ring]) < 0 else "saddle", point


@remembered(32)
@np.errstate(all="ignore")
def bottom_below(problem: Problem, start: Point, maximize: bool, reach: float) -> Bottom:
    point = np.array(start)
    for _try in range(_SLIDES):  # a kink can hold a slide up
        level = _level_point_at(problem, point, reach)
        end = _slide(problem, point, maximize, reach) if level is None else level
        height = float(heights_of(problem, end, maximize))
        if not np.isfinite(height) or np.abs(end - start).max() > _FAR * reach:
            return Bottom("none", end, -np.inf if np.isnan(height) else height)
        kind, point = _shape_at(problem, end, maximize, reach)
        if point is end:
            break
    return Bottom(kind, end, height)


@remembered(4)
@np.errstate(all="ignore")
def valleys_in(problem: Problem, box: Box, maximize: bool) -> list[Bottom]:
    """The lowest few, in order. Ground that only falls towards the edge is no valley."""
    size, reach = problem.size, max(high - low for low, high in box)
    points = grid_over(box, 1_000 if size == 1 else 100)
    heights = np.nan_to_num(heights_of(problem, points, maximize), nan=np.inf)
    around = np.lib.stride_tricks.sliding_window_view(heights, (3,) * size)
    inner, axes = (slice(1, -1),) * size, tuple(range(-size, 0))
    pits = (heights[inner] == around.min(axis=axes)) & (heights[inner] < around.max(axis=axes))
    lowest = points[inner][pits][np.argsort(heights[inner][pits])[:_CANDIDATES]]
    bottoms = (bottom_below(problem, tuple(point), maximize, reach) for point in lowest.tolist())
    valleys = [each for each in bottoms if each.kind == "valley" and holds(box, tuple(each.point))]
    return sorted(valleys, key=lambda each: each.height)
