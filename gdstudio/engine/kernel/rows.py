"""A regression's loss, gradient and Hessian, summed over a batch of rows."""

import math

from gdstudio.arrays import Floats
from gdstudio.compiled import helper, inlined
from gdstudio.engine.wiring import Data

ALL_ROWS = -1
"""In place of the batch's first place in `Data.order`."""


@inlined
def _span(data: Data, first: int) -> tuple[Floats, int, int]:
    """The rows to read, how many of them, and how many they stand for."""
    total = data.rows.shape[0]
    if first == ALL_ROWS:
        return data.loss_rows, data.loss_rows.shape[0], total
    count = min(data.batch, total - first % total)
    return data.rows, count, count


@inlined
def _score(rows: Floats, row: int, point: Floats, size: int) -> float:
    score = 0.0
    for i in range(size):
        score += rows[row, i] * point[i]
    return score


@inlined
def fit(data: Data, first: int, sign: float, point: Floats, gradient: Floats, with_loss: bool) -> float:
    rows, count, weight = _span(data, first)
    size, loss = rows.shape[1] - 1, 0.0
    for i in range(size):
        gradient[i] = 0.0
    for place in range(count):
        row = place if first == ALL_ROWS else data.order[first + place]
        score, target = _score(rows, row, point, size), rows[row, size]
        if data.logistic:
            side = 1 - 2 * target
            wrongness = side * score
            tail = math.exp(-abs(score))
            residual = side * (1.0 if wrongness > 0 else tail) / (1 + tail)
            if with_loss:
                loss += max(wrongness, 0.0) + math.log1p(tail)
        else:
            residual = score - target
            loss += residual * residual / 2
        for i in range(size):
            gradient[i] += residual * rows[row, i]
    factor = sign / weight
    for i in range(size):
        gradient[i] *= factor
    return loss * factor


@helper
def fit_with_loss(data: Data, first: int, sign: float, point: Floats, gradient: Floats) -> float:
    return fit(data, first, sign, point, gradient, True)


@helper
def bend(data: Data, first: int, sign: float, point: Floats, hessian: Floats) -> None:
    rows, count, weight = _span(data, first)
    size = rows.shape[1] - 1
    for i in range(size):
        for j in range(size):
            hessian[i, j] = 0.0
    for place in range(count):
        row = place if first == ALL_ROWS else data.order[first + place]
        factor = sign / weight
        if data.logistic:
            tail = math.exp(-abs(_score(rows, row, point, size)))
            factor *= tail / ((1 + tail) * (1 + tail))
        for i in range(size):
            for j in range(size):
                hessian[i, j] += factor * rows[row, i] * rows[row, j]
