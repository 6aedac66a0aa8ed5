"""Look over a function that nobody has described: find its valleys, a range and a start."""

from functools import lru_cache

import numpy as np

from gdstudio.arrays import Flags, Floats, Point
from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.numerals import power_of_ten_below
from gdstudio.problems.base import Problem, Scale
from gdstudio.problems.boxes import Box, box_around, grid_over, holds, tidy

_USUAL_HALF_WIDTH = 3.0
_SCOUT_RADII = (0.003, 0.03, 0.3, 1.0, 2.0, 4.0, 10.0, 100.0, 1e3, 1e5)
_SCOUT_STEPS = 70
_STEPS_FOLLOWED = 24
_STEEPEST_START = 3  # times the median slope
_VALLEYS_SHOWN = 4
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# As shares of the range. None is on an axis of symmetry, where a path would be a dull straight line.
_STARTS = np.array([[0.1, 0.82], [0.88, 0.8], [0.12, 0.2], [0.86, 0.17], [0.3, 0.72], [0.68, 0.36]])


def _samples(box: Box) -> Floats:
    # An even count keeps clear of the middle, where singular points like to be.
    return grid_over(box, 400 if len(box) == 1 else 36).reshape(-1, len(box))


def _heights(problem: Problem, points: Floats, maximize: bool) -> Floats:
    """What is descended, and infinity where that is undefined."""
    loss = problem.loss(points)
    return np.where(np.isfinite(loss), -loss if maximize else loss, np.inf)


def _slopes(problem: Problem, points: Floats) -> Floats:
    steepest: Floats = np.abs(problem.gradient(points)).max(axis=-1)
    return steepest


@np.errstate(all="ignore")
def _scout(problem: Problem, centre: Floats, maximize: bool) -> tuple[Floats, Flags]:
    """Send scouts downhill from near and far, by Newton steps in a trust region. Say which arrived."""
    turns = np.arange(10 * len(_SCOUT_RADII))
    radii = np.repeat(_SCOUT_RADII, 10) * np.tile(np.linspace(0.6, 1.4, 10), len(_SCOUT_RADII))
    compass = np.stack([np.cos(turns * _GOLDEN_ANGLE + 0.4), np.sin(turns * _GOLDEN_ANGLE + 0.4)], axis=-1)
    points = centre + radii[:, None] * compass[:, : problem.size]
    points[0] = centre  # a valley there is often too flat for a scout to finish
    heights, trust, wanted = _heights(problem, points, maximize), radii / 4, radii
    for _step in range(_SCOUT_STEPS):
        gradient = problem.gradient(points) * (-1 if maximize else 1)
        bends, axes = np.linalg.eigh(np.nan_to_num(problem.hessian(points), posinf=0, neginf=0))
        bends = np.abs(bends) + 1e-13 * np.abs(bends).max(axis=-1, keepdims=True)
        bends += 1e-9 * (np.abs(gradient).max(axis=-1) / trust)[:, None] + 1e-300
        step = np.einsum("kij,kj->ki", axes, np.einsum("kij,ki->kj", axes, gradient) / bends)
        wanted = np.linalg.norm(step, axis=-1)
        tried = points - step * np.minimum(1, trust / wanted)[:, None]
        reached = _heights(problem, tried, maximize)
        lower = reached < heights
        points, heights = np.where(lower[:, None], tried, points), np.where(lower, reached, heights)
        trust = np.where(lower, 2, 0.25) * np.fmin(trust, wanted)
        if not (trust > 1e-9 * radii).any():
            break
    # A valley has higher ground all round it, which a plateau, a pole or the domain's edge has not.
    size = np.maximum(np.abs(points).max(axis=-1), np.minimum(radii, 1))
    spokes = np.array([[1.0]] if problem.size == 1 else [[1, 0], [0, 1], [1, 1], [1, -1]])
    ring = np.concatenate([spokes, -spokes])
    around = _heights(problem, points[:, None] + 1e-3 * size[:, None, None] * ring, maximize)
    close = _heights(problem, points[:, None] + 1e-6 * size[:, None, None] * ring, maximize)
    rise = around.max(axis=1) - heights
    enclosed = (around.min(axis=1) >= heights) & (rise > 0) & np.isfinite(rise)
    # Heights can be a staircase of rounding, as far out on ln(1 + eˣ), but the exact slopes cannot.
    outward = (problem.gradient(points[:, None] + 1e-3 * size[:, None, None] * ring) * ring).sum(axis=-1)
    enclosed &= ((-outward if maximize else outward).reshape(len(points), 2, -1) > 0).all(axis=1).any(axis=1)
    level = close.max(axis=1) - heights < 0.1 * rise
    return points, enclosed & level & (size < 1e12) & (np.fmin(trust, wanted) < 1e-3 * size)


def _ridge_between(problem: Problem, one: Floats, other: Floats, maximize: bool) -> bool:
    """Two points of one valley, or of one level trough, have none."""
    if np.abs(one - other).max() < 0.02 * np.abs(one).max() + 1e-3:
        return False
    heights = _heights(problem, one + np.array([[0], [1], [0.19], [0.5], [0.77]]) * (other - one), maximize)
    return bool(heights[2:].max() > heights[:2].max() + 1e-9 * (1 + abs(heights[0])))


def _nearest_valleys(problem: Problem, centre: Floats, maximize: bool) -> Floats:
    points, arrived = _scout(problem, centre, maximize)
    points = points[arrived]
    distances = np.linalg.norm(points - centre, axis=-1)
    valleys: list[Floats] = []
    for index in np.argsort(distances):
        if len(valleys) == _VALLEYS_SHOWN or distances[index] > max(
            4 * distances.min(), 3 * _USUAL_HALF_WIDTH
        ):
            break
        if all(_ridge_between(problem, points[index], other, maximize) for other in valleys):
            valleys.append(points[index])
    return np.reshape(valleys, (-1, problem.size))


@np.errstate(all="ignore")
def _half_widths(problem: Problem, valley: Floats, maximize: bool) -> Floats:
    """Along each axis, how far the valley goes before it levels off or turns into a wall."""
    usual = max(_USUAL_HALF_WIDTH, 0.75 * float(np.abs(valley).max()))
    radii = usual * 2.0 ** np.arange(-16, 13, 0.5)
    floor = _heights(problem, valley, maximize)
    widths = []
    for axis in np.eye(problem.size):
        sides = np.array([_heights(problem, valley + s * radii[:, None] * axis, maximize) for s in (1, -1)])
        rises = np.where(np.isfinite(sides), sides, np.nan) - floor
        rise = np.fmax(*rises)
        growth = np.where(rise[:-2] > 1e-9 * abs(floor), rise[2:] / rise[:-2], 4)
        ends = radii[:-2][~(growth > 1.15)] * 2.2
        walls = radii[:-2][(growth > 100) & (radii[:-2] > usual / 100)] * 1.5
        end, wall = ends.min(initial=np.inf), walls.min(initial=np.inf)
        widths.append(end if end < wall else min(wall, usual))
    return np.array(widths)


def _defined_part(problem: Problem, box: Box) -> Box | None:
    points = _samples(box)
    defined = points[np.isfinite(problem.loss(points))]
    if len(defined) < 8:
        return None
    return tuple(
        (max(low, inner.min() - (high - low) / 25), min(high, inner.max() + (high - low) / 25))
        for (low, high), inner in zip(box, defined.T, strict=True)
    )


@lru_cache(maxsize=16)
def _natural_box(problem: Problem, centre: Point, maximize: bool) -> tuple[Box, tuple[Point, ...]]:
    """The region of interest nearest to `centre`, and the valleys in it."""
    middle = np.array(centre)
    usual = max(_USUAL_HALF_WIDTH, 1e-3 * np.abs(middle).max())
    # A function with no valley, such as a hill, is still best seen around its summits.
    for summits in (False, True):
        marks = _nearest_valleys(problem, middle, maximize != summits)
        if len(marks):
            break
    boxes = [box_around(middle, np.full(problem.size, usual * 10.0**k)) for k in range(7)]
    boxes += [box_around(middle, np.full(problem.size, usual / 10.0**k)) for k in range(1, 7)]
    if len(marks):
        spread = np.ptp(marks, axis=0) / 2
        widths = _half_widths(problem, marks[0], maximize != summits)
        halves = np.maximum(1.5 * spread, np.minimum(widths, 4 * spread.max()) if spread.any() else widths)
        boxes.insert(0, box_around(marks.min(axis=0) + spread, halves))
    for box in boxes:
        if defined := _defined_part(problem, box):
            return tidy(defined), () if summits else tuple(map(tuple, marks.tolist()))
    return tidy(boxes[0]), ()


@lru_cache(maxsize=16)
def choose_start(problem: Problem, maximize: bool, box: Box | None) -> Point:
    """A point in the box that is high up, on a real slope, and whose way down stays in sight."""
    box = box or _natural_box(problem, (0.0,) * problem.size, maximize)[0]
    low, high = np.transpose(box)
    shares = np.vstack([_STARTS[:, : problem.size], _samples(((0.08, 0.92),) * problem.size)])
    digits = (-np.floor(np.log10((high - low) / 50))).astype(int)
    points = np.array([*map(np.round, (low + shares * (high - low)).T, digits)], dtype=np.float64).T + 0
    heights, slopes = _heights(problem, points, maximize), _slopes(problem, points)
    usable = np.isfinite(heights) & np.isfinite(slopes)
    if not usable.any():
        raise InputError(_("The function is undefined all over the range. Give another range, or a start."))
    points, heights, slopes = points[usable], heights[usable], slopes[usable]
    # On a wall or beside a pole, a stable step would be too small to get anywhere.
    gentle = slopes <= _STEEPEST_START * np.median(slopes[slopes >= 1e-3 * np.quantile(slopes, 0.75)])
    sloping = gentle & (slopes >= 0.1 * np.quantile(slopes[gentle], 0.75))
    good = sloping & (heights >= np.quantile(heights[sloping], 0.6))
    points = np.vstack([points[good][:6], points[good][:: 1 + good.sum() // 40]])
    walks = _walks_in_sight(problem, points, box, maximize)
    return tuple(points[np.argmax(walks >= 0.7 * walks.max())].tolist())


@np.errstate(all="ignore")
def _walks_in_sight(problem: Problem, starts: Floats, box: Box, maximize: bool) -> Floats:
    """How far each start gets by short steps straight downhill. Leaving the box counts against it."""
    middle, half = np.mean(box, axis=1), np.ptp(box, axis=1) / 2
    points, inside = starts, np.ones(len(starts), dtype=bool)
    for _step in range(_STEPS_FOLLOWED):
        gradient = problem.gradient(points) * (-1 if maximize else 1)
        moved = points - 0.06 * gradient / (np.abs(gradient / half).max(axis=1, keepdims=True) + 1e-300)
        inside &= (np.abs(moved - middle) < 0.96 * half).all(axis=1)
        points = np.where(inside[:, None], moved, points)
    return np.asarray(np.linalg.norm((points - starts) / half, axis=1) * np.where(inside, 1, 0.1))


@lru_cache(maxsize=32)
@np.errstate(all="ignore")
def measure(problem: Problem, start: Point, maximize: bool) -> Scale:
    """The range that is drawn plays no part here, so it never changes a result."""
    box, valleys = _natural_box(problem, (0.0,) * problem.size, maximize)
    reach = max(high - low for low, high in box)
    if not holds(box, start):
        if any(abs(value - (low + high) / 2) > reach for (low, high), value in zip(box, start, strict=True)):
            box, valleys = _natural_box(problem, start, maximize)
        marks = np.array([start, *valleys])
        middle = np.mean(box, axis=1)
        halves = np.maximum(np.ptp(box, axis=1) / 2, 1.25 * np.abs(marks - middle).max(axis=0))
        wide = box_around(middle, np.maximum(halves, 1e-6 * np.abs(middle)))
        defined = _defined_part(problem, wide)
        box = tidy(defined if defined and holds(defined, start) else wide)
    points = np.vstack([start, _samples(box)])
    heights, slopes = _heights(problem, points, maximize), _slopes(problem, points)
    lower = slopes[np.isfinite(slopes) & (heights <= heights[0])]
    slope = max(slopes[0], np.quantile(lower, 0.75)) if len(lower) > 20 else np.nanmedian(slopes)
    finite = heights[np.isfinite(heights)]
    span = max(high - low for low, high in box)
    epsilon = 1e-6 * power_of_ten_below(min(reach, span))
    return Scale(
        box=box,
        reach=span,
        heights=(float(np.quantile(finite, 0.01)), float(np.median(finite)), float(heights[0])),
        largest_step=float(0.25 * span / slope) if 1e-200 < slope < np.inf else 1.0,
        epsilon=power_of_ten_below(epsilon),
        tolerance=100 * epsilon,
        valleys=tuple(valley for valley in valleys if holds(box, valley)),
    )
