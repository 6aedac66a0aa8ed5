"""The two models: their hypotheses, their costs, and how each finds its optimum."""

from functools import cached_property

import numpy as np

from gdstudio.arrays import Floats, frozen
from gdstudio.expr.notation import EQUALS, SUM, Fenced, Math, Writer, symbol
from gdstudio.expr.parse import parse_expression
from gdstudio.expr.tree import Sum
from gdstudio.problems.regression import Regression
from gdstudio.problems.sample import Sample

_ROWS_FOR_A_GUESS = 20_000


def sigmoid(z: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-z)))


def _mean_over_rows(factor: str, cost: str) -> tuple[Math, ...]:
    head, write = (*symbol("J"), Fenced(symbol("θ")), EQUALS), Writer().write
    term = write(tree := parse_expression(cost))
    return (
        (
            *head,
            *write(parse_expression(factor)),
            SUM,
            *((Fenced(term, "[]"),) if isinstance(tree, Sum) else term),
        ),
    )


class Linear(Regression):
    logistic = False

    def __init__(self, sample: Sample, normalize: bool) -> None:
        super().__init__(sample, normalize)
        design = self._triangle[:, :-1] @ self._whitening
        self.optimum = self._whitening @ np.linalg.lstsq(design, self._triangle[:, -1])[0]

    @property
    def loss_rows(self) -> Floats:
        return self.rows if len(self.rows) <= self.size + 1 else frozen(self._triangle)

    def predict(self, scores: Floats) -> Floats:
        return scores

    def _costs(self, scores: Floats, targets: Floats) -> Floats:
        scores -= targets
        return np.asarray(np.einsum("ij,ij->j", scores, scores) / 2)

    def _bend(self, scores: Floats) -> Floats:
        return np.ones_like(scores)

    @cached_property
    def _target_spread(self) -> float:
        # A target far from zero cannot be fitted closer than its rounding allows.
        return float(max(self.sample.y.std(), 1e-5 * np.abs(self.sample.y).max())) or 1.0

    def written(self) -> tuple[Math, ...]:
        return _mean_over_rows("1/(2 m)", "(h - y)^2")


class Logistic(Regression):
    logistic = True

    def __init__(self, sample: Sample, normalize: bool) -> None:
        super().__init__(sample, normalize)
        self.optimum, self._good_fit = self._maximum_likelihood()

    def _maximum_likelihood(self) -> tuple[Floats | None, Floats]:
        """Damped Newton. Where the classes separate, even in part, the curvature dies and θ runs on."""
        theta, axes = np.zeros(self.size), self._whitening
        if len(self.rows) > 4 * _ROWS_FOR_A_GUESS:
            guess = self.on_rows(np.array(self.rows[:: len(self.rows) // _ROWS_FOR_A_GUESS]))
            if guess.optimum is not None and guess.rank == self.rank and self.loss(guess.optimum) < np.log(2):
                theta = guess.optimum
        loss, early = self.loss(theta), theta
        for iteration in range(100):
            curvature = self._curvature(theta, axes)
            if np.linalg.eigvalsh(curvature)[0] < 1e-14:
                break
            step = np.linalg.solve(curvature, self.gradient(theta) @ axes)
            if np.abs(step).max() < 1e-7:
                return theta - axes @ step, theta
            while (lower := self.loss(theta - axes @ step)) > loss * (1 + 1e-12):
                step = step / 2
            theta, loss = theta - axes @ step, lower
            early = theta if iteration < 5 else early
            if loss * len(self.rows) < np.log(2) and iteration >= 4:
                break  # no row can be on the wrong side
        return None, early

    @property
    def centre(self) -> Floats:
        return self._good_fit if self.optimum is None else self.optimum

    def predict(self, scores: Floats) -> Floats:
        return sigmoid(scores)

    def _costs(self, scores: Floats, targets: Floats) -> Floats:
        wrongness = scores * (1 - 2 * targets)
        return np.asarray((np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(wrongness)))).sum(axis=0))

    def _bend(self, scores: Floats) -> Floats:
        tail = np.exp(-np.abs(scores))
        bend: Floats = tail / (1 + tail) ** 2
        return bend

    @property
    def _target_spread(self) -> float:
        return 1.0

    def written(self) -> tuple[Math, ...]:
        return _mean_over_rows("-1/m", "y ln(h) + (1 - y) ln(1 - h)")


MODELS: dict[str, type[Regression]] = {"linear": Linear, "logistic": Logistic}
