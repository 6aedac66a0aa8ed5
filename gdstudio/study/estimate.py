"""A logistic loss cheap enough to draw with. Runs never use it."""

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.problems.base import Problem
from gdstudio.problems.regression import Regression

ROWS_DRAWN = 8_000


class Estimate:
    """From a sample of the rows, tilted so that the optimum and its height are the true ones.

    With few enough rows the sample is all of them, and the estimate is exact.
    """

    def __init__(self, problem: Regression) -> None:
        self.rows = min(len(problem.rows), ROWS_DRAWN)
        self.exact = self.rows == len(problem.rows)
        chosen = np.random.default_rng(0).choice(len(problem.rows), self.rows, replace=False)
        self._sample = problem if self.exact else problem.on_rows(problem.rows[chosen])
        self._centre = problem.centre
        self._lift = problem.lowest_loss - self._sample.loss(self._centre)
        self._tilt = problem.gradient(self._centre) - self._sample.gradient(self._centre)

    @np.errstate(all="ignore")
    def loss(self, points: Floats) -> Floats:
        return self._sample.loss(points) + self._lift + (points - self._centre) @ self._tilt

    def gradient(self, points: Floats) -> Floats:
        return self._sample.gradient(points) + self._tilt

    def hessian(self, points: Floats) -> Floats:
        return self._sample.hessian(points)


@remembered(2)
def quick_form(problem: Problem) -> Problem | Estimate:
    return Estimate(problem) if isinstance(problem, Regression) and problem.logistic else problem
