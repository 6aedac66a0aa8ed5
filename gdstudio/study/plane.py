"""The plane of parameters that the surface and the map show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.problems.boxes import Box, box_around, tidy
from gdstudio.problems.regression import Regression
from gdstudio.study.planning import stated_box
from gdstudio.study.result import Result


@dataclass(frozen=True)
class Plane:
    """With one or two parameters this is all of them; with more, a slice through the optimum."""

    origin: Point
    directions: tuple[Point, ...]
    """Orthonormal."""
    box: Box
    indices: tuple[int, ...] | None
    """The parameters along the axes, or None for the plane that best holds the paths."""

    @cached_property
    def _axes(self) -> Floats:
        return np.array(self.directions)

    @property
    def is_slice(self) -> bool:
        return len(self.origin) > len(self.directions)

    def place(self, points: Floats) -> Floats:
        """Where points lie in the plane, or their shadows if they are off it."""
        if self.indices is not None:
            return points[..., self.indices]
        return (np.clip(points, -1e150, 1e150) - self.origin) @ self._axes.T

    def point(self, places: Floats) -> Floats:
        if not self.is_slice:
            return np.asarray(places, dtype=float)
        # Not `@`: the threads of BLAS would go on spinning, on the cores that a map is about to need.
        return np.asarray(self.origin + np.einsum("...i,ij->...j", places, self._axes))

    def along(self, vectors: Floats) -> Floats:
        """The part of each vector that lies in the plane."""
        return vectors[..., self.indices] if self.indices is not None else vectors @ self._axes.T

    def moved(self, point: Point, place: Floats) -> Point:
        """The point with its shadow moved to `place`, and as far off the plane as before."""
        off = np.array(point) - self.point(self.place(np.array(point))) if self.is_slice else 0
        return tuple((self.point(place) + off).tolist())

    @cached_property
    def _middle_and_half(self) -> tuple[Floats, Floats]:
        return np.mean(self.box, axis=1), np.ptp(self.box, axis=1) / 2

    @np.errstate(over="ignore")
    def to_unit(self, places: Floats) -> Floats:
        """With the box as -1 to 1 on each axis."""
        middle, half = self._middle_and_half
        return (places - middle) / half

    def from_unit(self, units: Floats) -> Floats:
        middle, half = self._middle_and_half
        return middle + units * half


def _holding(box: Box, places: Floats) -> Box:
    low, high = np.transpose(box)
    if ((low <= places) & (places <= high)).all():
        return box
    low, high = np.minimum(low, places.min(axis=0)), np.maximum(high, places.max(axis=0))
    return tidy(box_around((low + high) / 2, 0.56 * (high - low)))


def choose_plane(result: Result, choice: tuple[int, int] | str | None) -> Plane:
    problem, size = result.problem, result.problem.size
    stated = stated_box(result.scene.problem, problem)
    starts = np.array([run.trace.plan.start for run in result.runs])
    if size <= 2:
        box = stated or _holding(problem.scale(result.start, result.scene.maximize).box, starts)
        return Plane((0.0,) * size, tuple(map(tuple, np.eye(size).tolist())), box, tuple(range(size)))
    assert isinstance(problem, Regression)
    if isinstance(choice, str):
        return _plane_of_paths(result, problem, stated)
    if choice is None:
        # The two parameters that have most to gain keep the start nearest to the slice.
        gains = np.abs(problem.centre) * np.sqrt(problem.axis_curvatures)
        first, second = sorted(np.argsort(-gains, kind="stable")[:2].tolist())
        choice = (first, second)
    if choice[0] == choice[1] or not 0 <= min(choice) <= max(choice) < size:
        raise InputError(
            _("slice needs two different parameter numbers from 0 to {last}.").format(last=size - 1)
        )
    origin = problem.centre.copy()
    origin[list(choice)] = 0
    box = stated or _holding(problem.box_along(result.start, list(choice)), starts[:, choice])
    return Plane(tuple(origin.tolist()), tuple(map(tuple, np.eye(size)[list(choice)].tolist())), box, choice)


@np.errstate(over="ignore", invalid="ignore")
def _plane_of_paths(result: Result, problem: Regression, stated: Box | None) -> Plane:
    """The principal plane of the paths about the optimum, with each stretch weighted by its length."""
    reach = max(float(np.linalg.norm(run.path[0] - problem.centre)) for run in result.runs) or 1.0
    offsets, weights = [], []
    for run in result.runs:
        some = run.path[np.unique(np.geomspace(1, len(run.path), 300).astype(int)) - 1] - problem.centre
        some = some[np.linalg.norm(some, axis=1) <= 2 * reach]
        offsets.append(some)
        weights.append(np.append(np.linalg.norm(np.diff(some, axis=0), axis=1), 0) + reach * 1e-6)
        weights[-1][0] += reach / 4  # the start should lie near the plane
    points = np.vstack(offsets)
    axes = np.linalg.eigh(points.T @ (points * np.concatenate(weights)[:, None]))[1][:, :-3:-1].T
    places = points @ axes.T
    # A direction and its opposite are equally principal; fix the choice so that the picture holds still.
    signs = np.where([places[0, 0] > 0, places[:, 1].sum() < 0], -1, 1)
    axes, places = axes * signs[:, None], np.vstack([places * signs, np.zeros(2)])
    low, high = places.min(axis=0), places.max(axis=0)
    box = stated or tidy(
        box_around(0.35 * (low + high), np.full(2, max(0.85 * (high - low).max(), reach / 10)))
    )
    return Plane(tuple(problem.centre.tolist()), tuple(map(tuple, axes.tolist())), box, None)
