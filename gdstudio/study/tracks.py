"""Paths made ready to draw: cut to the box, and thinned so that no run is slow to paint.

Thinning only leaves out steps too short to see, and steps that retrace drawn ones. Nothing is smoothed.
"""

from dataclasses import dataclass

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.caches import remembered
from gdstudio.engine.plan import Status, Trace
from gdstudio.study.landscape import Landscape

_CELLS = 110  # across half the box
_MOST_SEGMENTS = 700
_MOST_INK = 70.0  # in half-widths of the box
_BLOCK = 1 << 15
LOWEST, HIGHEST = -0.12, 1.15
CURVE_HEIGHTS = (-0.1, 1.04)


@dataclass(frozen=True, eq=False)
class Track:
    segments: Floats
    """Indexed [segment, end, axis]: the place in units, then the height."""
    steps: Ints
    """The step at which each segment ends, in order."""

    def count_by(self, step: float) -> int:
        return int(self.steps.searchsorted(step, side="right"))


def positions(trace: Trace, landscape: Landscape, steps: slice | Ints) -> Floats:
    plane = landscape.plane
    units = plane.to_unit(plane.place(trace.path[steps]))
    both: Floats = np.concatenate([units, landscape.heights.of(trace.losses[steps])[:, None]], axis=1)
    # Very far points are drawn in along their own direction, so that cutting to the box stays accurate.
    both = np.maximum(np.minimum(both, 1e300), -1e300)
    both[:, :-1] /= np.maximum(1, np.abs(both[:, :-1]).max(axis=1, keepdims=True) / 1e9)
    both[:, -1] = np.maximum(np.minimum(both[:, -1], 1e6), -1e6)
    return both


def in_box(points: Floats) -> Floats:
    """The two coordinates that must lie from -1 to 1: the place on a map, or a curve's place and height."""
    if points.shape[-1] == 3:
        return points[..., :2]
    low, high = CURVE_HEIGHTS
    return np.asarray((points - (0, (low + high) / 2)) / (1, (high - low) / 2))


@np.errstate(all="ignore")
def cut_to_box(starts: Floats, ends: Floats, flyovers: bool = True) -> tuple[Floats, Ints]:
    """The part of each segment that lies over the box, and the indices of those that have one.

    A flyover has both its ends outside. Those of a diverging run would paint the whole map over.
    """
    first, last = in_box(starts), in_box(ends)
    if max(np.abs(first).max(initial=0), np.abs(last).max(initial=0)) <= 1:
        segments, inside = np.stack([starts, ends], axis=1), np.arange(len(starts))
    else:
        change = ends - starts
        to_low, to_high = ((side - first) / (last - first) for side in (-1 - 1e-12, 1 + 1e-12))
        enter = np.minimum(to_low, to_high).max(axis=1, initial=0)
        leave = np.maximum(to_low, to_high).min(axis=1, initial=1)
        inside = np.flatnonzero((enter <= leave) & (flyovers | (enter == 0) | (leave == 1)))
        shares = np.stack([enter, leave], axis=1)[inside, :, None]
        segments = np.where(
            shares == 1, ends[inside, None], starts[inside, None] + shares * change[inside, None]
        )
    if starts.shape[1] == 3:
        segments[..., -1] = np.maximum(np.minimum(segments[..., -1], HIGHEST), LOWEST)
    return segments, inside


def _visible_steps(points: Floats) -> Ints:
    """The points that are in another cell than the one before, and those from which a long step starts."""
    cells = np.floor(np.clip(points, -1e3, 1e3) * _CELLS)
    jumps = np.abs(np.diff(cells, axis=0)).max(axis=1)
    keep = np.ones(len(points), dtype=bool)
    keep[1:-1] = (jumps[:-1] > 0) | (jumps[1:] > 1)
    return np.flatnonzero(keep)


def _fresh(segments: Floats, cells: float) -> Ints:
    """The first segment to join each pair of cells, whichever way it goes."""
    corners = np.floor((segments[..., :2].clip(-2, 2) + 2) * cells).astype(np.int64)
    ends = corners[..., 0] * 1024 + corners[..., 1]
    pairs = np.minimum(ends[:, 0], ends[:, 1]) << 20 | np.maximum(ends[:, 0], ends[:, 1])
    return np.sort(np.unique(pairs, return_index=True)[1])


def _within_budget(segments: Floats, steps: Ints) -> tuple[Floats, Ints]:
    # The walk into a noisy cloud is drawn whole, and only the cloud is thinned.
    lengths = np.abs(segments[:, 1, :2].clip(-2, 2) - segments[:, 0, :2].clip(-2, 2)).max(axis=1)
    costs = 1 / _MOST_SEGMENTS + lengths / _MOST_INK
    if costs.sum() <= 1.5:
        return segments, steps
    whole = int(np.searchsorted(np.cumsum(costs), 0.6))
    rest, cells = np.arange(whole, len(segments)), float(_CELLS)
    while costs[rest].sum() > 0.9 and cells > 1:
        rest, cells = rest[_fresh(segments[rest], cells)], cells / 1.4
    kept = np.concatenate([np.arange(whole), rest])
    return segments[kept], steps[kept]


@remembered(12, holds_runs=True)
def track_of(trace: Trace, landscape: Landscape, begin: int = 0) -> Track:
    parts, steps = [], []
    for first in range(begin, max(trace.steps, begin + 1), _BLOCK):
        points = positions(trace, landscape, slice(first, first + _BLOCK + 1))
        kept = _visible_steps(points)
        segments, inside = cut_to_box(points[kept[:-1]], points[kept[1:]], trace.status != Status.DIVERGED)
        segments, ends = _within_budget(segments, first + kept[1:][inside])
        parts.append(segments)
        steps.append(ends)
    return Track(*_within_budget(np.concatenate(parts), np.concatenate(steps)))
