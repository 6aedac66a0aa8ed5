"""Where a run ends from every start on the map."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from gdstudio import limits
from gdstudio.arrays import Floats, Ints
from gdstudio.engine import wiring
from gdstudio.engine.crowd import STATUSES, run_crowd
from gdstudio.engine.plan import Plan
from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.problems.boxes import grid_over
from gdstudio.problems.regression import Regression
from gdstudio.progress import Progress, unheard
from gdstudio.scene.checks import check_within
from gdstudio.study.level_points import LevelPoints, level_points
from gdstudio.study.plane import Plane

ELSEWHERE, UNFINISHED, DIVERGED, UNDEFINED = -1, -2, -3, -4
"""The fates of starts that end at no level point in view."""
_VISIBLE = 0.002  # of the starts
_PATCH = 16  # starts that are neighbours take about as long, so they go together
_NEAR, _NEAR_WITHOUT_STOPPING = 0.25, 0.02  # in half-widths of the box


@dataclass(frozen=True, eq=False, repr=False)
class Basins:
    """Arrays are indexed [y, x], over the range with its ends included."""

    plan: Plan
    plane: Plane
    theta: Floats
    """The end points, as walked."""
    steps: Ints
    codes: Ints

    def __repr__(self) -> str:
        return f"<Basins of {self.plan.method.name} from {len(self.steps)}x{len(self.steps)} starts>"

    @property
    def status(self) -> "np.typing.NDArray[np.str_]":
        return STATUSES[self.codes]

    @property
    def x(self) -> Floats:
        return np.linspace(*self.plane.box[0], len(self.steps))

    @property
    def y(self) -> Floats:
        return np.linspace(*self.plane.box[1], len(self.steps))

    @property
    def starts(self) -> Floats:
        return self.plane.point(grid_over(self.plane.box, len(self.steps)))

    @cached_property
    def points(self) -> LevelPoints:
        problem = self.plan.problem
        if not isinstance(problem, Regression):
            return level_points(problem, self.plane.box, self.plan.maximize)
        count = int(problem.optimum is not None and not self.plan.maximize)
        units = self.plane.to_unit(self.plane.place(problem.centre))
        return LevelPoints(units[None][:count], np.array([problem.lowest_loss])[:count], count)

    @property
    def minima(self) -> Floats:
        """From the lowest, on the map's two axes."""
        return self.plane.from_unit(self.points.units[: self.points.valleys])

    @cached_property
    def reached(self) -> list[int]:
        """The level points at which enough starts end to be seen."""
        counts = np.bincount(self.valley[self.valley >= 0], minlength=len(self.points.units))
        return list(map(int, np.flatnonzero(counts > _VISIBLE * self.valley.size)))

    @cached_property
    def valley(self) -> Ints:
        """The number of the level point where each start ends, or its other fate."""
        converged, problem = self.codes == wiring.CONVERGED, self.plan.problem
        units = self.plane.to_unit(self.plane.place(self.theta))
        fates = self.points.beside(units, np.where(converged, _NEAR, _NEAR_WITHOUT_STOPPING))
        if isinstance(problem, Regression) and problem.rank < problem.size:
            fates[converged] = self.points.valleys - 1
        fates[(fates < 0) & ~converged] = UNFINISHED
        fates[self.codes == wiring.DIVERGED] = DIVERGED
        stuck = (self.codes == wiring.DIVERGED) & (self.steps == 0)
        if stuck.any() and not isinstance(problem, Regression):
            fates[stuck] = np.where(np.isfinite(problem.loss(self.theta[stuck])), DIVERGED, UNDEFINED)
        return fates


@lru_cache(maxsize=1)
def _by_patches(size: int) -> Ints:
    """The order in which the starts are run."""
    padded = -(-size // _PATCH) * _PATCH
    places = np.pad(np.arange(size * size).reshape(size, size), (0, padded - size), constant_values=-1)
    order = places.reshape(padded // _PATCH, _PATCH, -1, _PATCH).swapaxes(1, 2).ravel()
    return order[order >= 0]


def map_plan(plan: Plan, plane: Plane) -> Plan:
    """Without what a map has no use for, so that moving the start does not make it another."""
    return replace(plan, origin=None, start=tuple(plane.point(np.mean(plane.box, axis=1)).tolist()))


def basins_of(plan: Plan, plane: Plane, size: int, progress: Progress = unheard) -> Basins:
    if len(plane.box) < 2:
        raise InputError(_("A basin map needs a function of two variables, and this has one."))
    check_within("size", size, *limits.MAP_SIDE)
    if size * size * plan.problem.size > limits.MAP_NUMBERS:
        most = int((limits.MAP_NUMBERS / plan.problem.size) ** 0.5)
        raise InputError(
            _("With {count} parameters a map may be {most} starts a side.").format(
                count=plan.problem.size, most=most
            )
        )
    plan, starts = map_plan(plan, plane), plane.point(grid_over(plane.box, size).reshape(-1, 2))
    codes, steps, ends = run_crowd(plan, starts, None, progress, _by_patches(size))
    return Basins(
        plan, plane, ends.reshape(size, size, -1), *(each.reshape(size, size) for each in (steps, codes))
    )
