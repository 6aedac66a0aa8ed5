"""The measurements of a finished run that a diagnosis rests on."""

from functools import cached_property

import numpy as np

from gdstudio.arrays import Flags, Floats
from gdstudio.engine.plan import Status, Trace
from gdstudio.engine.replay import values_at
from gdstudio.problems.regression import Regression
from gdstudio.study.bottoms import Bottom, bottom_below, heights_of

# A run has arrived when no more than these shares of the fall and of the way are left.
_FALL_LEFT = 1e-3
_WAY_LEFT = 0.03
_WAY_LEFT_ON_DATA = 0.1
_FLAT = 0.02  # of what a bowl's slope would promise
_VERY_NARROW = 1_000
_MOST_TAIL = 2_000


class Signs:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.plan, self.problem = trace, trace.plan, trace.plan.problem
        self.regression = self.problem if isinstance(self.problem, Regression) else None
        self.scale = self.problem.scale(self.plan.start, self.plan.maximize)
        self.sign = self.plan.sign
        self.end: Floats = trace.path[-1]
        self.first, self.last = self.sign * float(trace.losses[0]), self.sign * float(trace.losses[-1])
        self.noisy = bool(self.plan.batch or self.plan.noise)
        count = min(max(trace.steps // 20 * 2, 4), _MOST_TAIL, len(trace.path))
        self.tail, self.tail_heights = trace.path[-count:], self.sign * trace.losses[-count:]

    def heights(self, points: Floats) -> Floats:
        return heights_of(self.problem, points, self.plan.maximize)

    @cached_property
    def bottom(self) -> Bottom:
        """What it was heading for."""
        if self.regression is None:
            point = (
                self.tail.mean(axis=0) if self.circles and self.trace.status != Status.CONVERGED else self.end
            )
            point = point if self.heights(point) < self.last else self.end
            return bottom_below(self.problem, tuple(point.tolist()), self.plan.maximize, self.scale.reach)
        exists = self.regression.optimum is not None and not self.plan.maximize
        return Bottom("valley" if exists else "none", self.regression.centre, self.regression.lowest_loss)

    @cached_property
    def fall(self) -> float:
        """From the start to the bottom. A start near the bottom is not asked to do the impossible."""
        return max(self.first - self.bottom.height, 1e-4 * self.scale.relief)

    def way_left(self, points: Floats) -> Floats:
        """As a share of the whole way. Where many θ fit equally well, none of them is far."""
        if self.regression and self.regression.rank < self.regression.size:
            return np.zeros(points.shape[:-1])
        whole = max(float(np.linalg.norm(self.bottom.point - self.plan.start)), 0.01 * self.scale.reach)
        return np.asarray(np.linalg.norm(points - self.bottom.point, axis=-1) / whole)

    @np.errstate(all="ignore")
    def are_near(self, points: Floats, heights: Floats) -> Flags:
        way, left = self.way_left(points), (heights - self.bottom.height) / self.fall
        if self.regression:
            allowed = _FALL_LEFT
            if self.regression.condition_number > _VERY_NARROW and self.trace.status != Status.CONVERGED:
                # The steep part of such a fall, and a large intercept, would hide a fit that is still poor.
                allowed = min(allowed, max(0.02 * self.bottom.height / self.fall, _FALL_LEFT**2))
            return np.asarray((left <= allowed) & (way <= _WAY_LEFT_ON_DATA))
        # A floor as flat as that of x⁴, or a kink, makes one of the two measures lag far behind.
        close = (way <= _WAY_LEFT) & (left <= _FALL_LEFT)
        return np.asarray(
            close | (way <= _WAY_LEFT / 10) & (left <= 10 * _FALL_LEFT) | (left <= _FALL_LEFT**3)
        )

    @cached_property
    def arrived(self) -> bool:
        """A ball that only swings through the bottom at its last step has not."""
        settled = self.trace.status == Status.CONVERGED or not self.circles
        height = self.last if settled else float(self.tail_heights.mean())
        return self.bottom.kind != "none" and bool(self.are_near(self.end, np.asarray(height)))

    @cached_property
    @np.errstate(all="ignore")
    def circles(self) -> bool:
        """Whether its last steps go round and round one place."""
        walked = np.linalg.norm(np.diff(self.tail, axis=0), axis=1).sum()
        return bool(walked > 2 * np.linalg.norm(self.tail[-1] - self.tail[0]) and len(self.tail) > 3)

    @cached_property
    @np.errstate(all="ignore")
    def centred(self) -> bool:
        """Whether the bottom is within its swings, so that only the swings keep it away."""
        middle = self.tail.mean(axis=0)
        swing = float(np.linalg.norm(self.tail - middle, axis=1).max())
        near = self.are_near(middle, self.heights(middle))
        return bool(near or np.linalg.norm(middle - self.bottom.point) < 2 * swing)

    @property
    def has_swung_through(self) -> bool:
        """Whether it has been far lower than it is now, so that it is not for want of speed."""
        lowest = float((self.sign * self.trace.losses).min())
        return not self.noisy and lowest - self.bottom.height < 0.25 * (self.last - self.bottom.height)

    @property
    def excess(self) -> float:
        """How far above the bottom its last steps were, on average."""
        return float(self.tail_heights.mean()) - self.bottom.height

    @cached_property
    def slope(self) -> float:
        return float(np.hypot.reduce(self.problem.gradient(self.end), initial=0))

    @property
    def on_flat_ground(self) -> bool:
        """In a bowl the slope times the way left is at least the fall that is left."""
        way = float(np.linalg.norm(self.end - self.bottom.point))
        return self.regression is None and self.slope * way < _FLAT * (self.last - self.bottom.height)

    @cached_property
    def condition_number(self) -> float:
        if self.regression:
            return self.regression.condition_number
        hessians = np.nan_to_num(self.problem.hessian(np.array([self.end, self.bottom.point])))
        bends = np.sort(np.abs(np.linalg.eigvalsh(hessians)))
        level = bends[:, 0] <= 1e-13 * bends[:, -1]
        return float((bends[~level, -1] / bends[~level, 0]).max(initial=1))

    @np.errstate(all="ignore")
    def rate_at(self, step: int) -> float:
        """The step's length for each unit of slope."""
        values = values_at(self.trace, step)
        return float(np.linalg.norm(values["d"]) / np.linalg.norm(values["g"]))

    @property
    def stride(self) -> float:
        return float(np.abs(np.diff(self.tail[-2:], axis=0)).max(initial=0))
