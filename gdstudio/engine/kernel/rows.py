"""A regression's loss, gradient and Hessian, summed over a batch of rows."""

import math

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.compiled import helper, inlined, prefetch
from gdstudio.engine.wiring import Data

_ROWS_AHEAD = 8
ALL_ROWS = -1
"""In place of the batch's first place in `Data.order`."""


@inlined
def _span(data: Data, first: int) -> tuple[Floats, int, int]:
    """The rows to read, how many of them, and how many they stand for."""
    total = data.rows.shape[0]
    if first == ALL_ROWS:
        return data.loss_rows, data.loss_rows.shape[0], total
    count = min(data.batch, total - first % total) if data.batch > 1 else 1
    return data.rows, count, count


@inlined
def _score(rows: Floats, row: int, point: Floats, size: int) -> float:
    score = 0.0
    for i in range(np.uintp(size)):
        score += rows[np.uintp(row), i] * point[i]
    return score


@inlined
def fit(data: Data, first: int, sign: float, point: Floats, gradient: Floats, with_loss: bool) -> float:
    rows, count, weight = _span(data, first)
    size, loss, factor = rows.shape[1] - 1, 0.0, sign / weight
    for place in range(count):
        row = place
        if first != ALL_ROWS:
            row = data.order[first + place]
            # Shuffled rows are far apart in memory, and waiting for one takes longer than a whole step.
            ahead = data.order[min(first + place + _ROWS_AHEAD, len(data.order) - 1)] * (size + 1)
            for offset in range(0, size + 8, 8):
                prefetch(rows, ahead + min(offset, size))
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
        residual *= factor
        if place == 0:
            for i in range(np.uintp(size)):
                gradient[i] = residual * rows[np.uintp(row), i]
        else:
            for i in range(np.uintp(size)):
                gradient[i] += residual * rows[np.uintp(row), i]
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
