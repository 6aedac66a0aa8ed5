"""The step functions: Newton's method, and three methods that search along a line.

Each works on one lane and leaves p in the scratch row STEP; the run then moves to θ − α·p.
"""

import math

from gdstudio.arrays import Floats
from gdstudio.compiled import helper
from gdstudio.engine import wiring
from gdstudio.engine.kernel.rows import bend, fit_with_loss
from gdstudio.engine.kernel.tape import play_one
from gdstudio.engine.methods import Search
from gdstudio.engine.wiring import Data, Program

# Rows of the scratch array; a square matrix follows them.
POINT, SLOPES, HERE, GIVEN, STEP, SPARE, MATRIX = range(7)

_MOST_TRIALS = 60
_SUFFICIENT_FALL = 1e-4
# How level the line must be, as a share of its first slope. Conjugacy needs a near-exact search.
_NEARLY_LEVEL, _WOLFE_LEVEL = 1e-6, 0.9


@helper
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@helper
def _newton(scratch: Floats, size: int) -> None:
    """Solve H·p = g by elimination with full pivoting. A direction with no curvature gets no step."""
    matrix, right, step, units, pivots = (
        scratch[MATRIX:],
        scratch[GIVEN],
        scratch[STEP],
        scratch[SPARE],
        scratch[POINT],
    )
    for i in range(size):
        # Rescaling makes "no curvature" mean the same for a feature of any size.
        units[i] = 1 / math.sqrt(abs(matrix[i, i])) if matrix[i, i] != 0 else 1.0
        right[i] *= units[i]
        pivots[i], step[i] = -1.0, 0.0
    largest = 0.0
    for _turn in range(size + 1):
        best, row, column = 0.0, 0, 0
        for i in range(size):
            for j in range(size):
                if _turn == 0:
                    matrix[i, j] *= units[i] * units[j]
                if pivots[i] < 0 and abs(matrix[i, j]) > best:
                    best, row, column = abs(matrix[i, j]), i, j
        largest = max(largest, best)
        if best <= 1e-14 * largest:
            break
        pivots[row] = column
        for i in range(size):
            if i != row:
                factor = matrix[i, column] / matrix[row, column]
                for j in range(size):
                    matrix[i, j] -= factor * matrix[row, j]
                matrix[i, column] = 0.0
                right[i] -= factor * right[row]
    for i in range(size):
        if pivots[i] >= 0:
            column = int(pivots[i])
            step[column] = right[i] / matrix[i, column] * units[column]


@helper
def _try(
    program: Program, data: Data, first: int, registers: Floats, lane: int, scratch: Floats, length: float
) -> tuple[float, float]:
    """The height at θ − length·p, and its slope along the line."""
    size = scratch.shape[1]
    for i in range(size):
        scratch[POINT, i] = scratch[HERE, i] - length * scratch[STEP, i]
        registers[program.vectors[wiring.TRIAL_POINT, i], lane] = scratch[POINT, i]
    if len(data.rows):
        height = fit_with_loss(data, first, program.sign, scratch[POINT], scratch[SLOPES])
    else:
        play_one(
            program.code, program.sections[wiring.TRIAL], program.sections[wiring.TRIAL + 1], registers, lane
        )
        height = registers[program.scalars[wiring.TRIAL_LOSS], lane]
        for i in range(size):
            scratch[SLOPES, i] = registers[program.vectors[wiring.TRIAL_GRADIENT, i], lane]
    return height, -_dot(scratch[SLOPES], scratch[STEP])


@helper
def _search_line(
    program: Program, data: Data, first: int, registers: Floats, lane: int, scratch: Floats, length: float
) -> float:
    """A length that meets the strong Wolfe conditions, found by bracketing and secants on the slope.

    Slopes stay exact where heights are lost in rounding, and a secant solves a quadratic at once.
    """
    memory = program.scalars[wiring.MEMORY]
    level = _WOLFE_LEVEL if program.search == Search.BFGS.value else _NEARLY_LEVEL
    height0, slope0 = _try(program, data, first, registers, lane, scratch, 0.0)
    near, near_height, near_slope = 0.0, height0, slope0
    far, far_slope, width = math.inf, math.nan, math.inf
    rounding = 1e-13 * abs(height0)
    for trial in range(_MOST_TRIALS if slope0 < 0 else 0):
        height, slope = _try(program, data, first, registers, lane, scratch, length)
        fell = height <= min(height0 + _SUFFICIENT_FALL * length * slope0, near_height) + rounding
        if fell and abs(slope) <= -level * slope0:
            return length
        if trial < wiring.TRIALS_KEPT:
            registers[memory + trial, lane] = length
        if fell and slope < 0:
            ahead = length - slope * (length - near) / (slope - near_slope)
            near, near_height, near_slope = length, height, slope
            if far == math.inf:
                length = ahead if near < ahead < 10 * near else 4 * near
                continue
        else:
            far, far_slope = length, slope
        secant = near - near_slope * (far - near) / (far_slope - near_slope)
        shrinking = far - near < 0.66 * width or trial % 3 != 2
        length, width = secant if near < secant < far and shrinking else (near + far) / 2, far - near
        if far - near <= 1e-12 * far:
            break
    return near


@helper
def _conjugate(own: Floats, scratch: Floats, size: int) -> float:
    """Polak and Ribière's direction, started afresh whenever it would not go downhill."""
    last_gradient, last_step = own[size : 2 * size], own[2 * size : 3 * size]
    gradient, step = scratch[GIVEN], scratch[STEP]
    share = (_dot(gradient, gradient) - _dot(gradient, last_gradient)) / _dot(last_gradient, last_gradient)
    for i in range(size):
        scratch[SPARE, i] = gradient[i] + share * last_step[i]
    if share > 0 and _dot(scratch[SPARE], gradient) > 0:
        for i in range(size):
            step[i] = scratch[SPARE, i]
        return share
    return 0.0


@helper
def _bfgs(own: Floats, scratch: Floats, size: int, fresh: bool) -> bool:
    """Update the inverse Hessian from the last step, and give p = B·g. False while B knows nothing."""
    inverse, moved, change, product = own[3 * size :], scratch[POINT], scratch[SLOPES], scratch[SPARE]
    for i in range(size):
        moved[i], change[i] = scratch[HERE, i] - own[i], scratch[GIVEN, i] - own[size + i]
    curvature = _dot(moved, change)
    if fresh:
        for i in range(size * size):
            inverse[i] = 0.0
    elif curvature > 0:
        if inverse[0] == 0:
            for i in range(size):
                inverse[i * size + i] = curvature / _dot(change, change)
        for i in range(size):
            product[i] = _dot(inverse[i * size : (i + 1) * size], change)
        gain = 1 + _dot(change, product) / curvature
        for i in range(size):
            for j in range(size):
                term = gain * moved[i] * moved[j] - product[i] * moved[j] - moved[i] * product[j]
                inverse[i * size + j] += term / curvature
    if not inverse[0] > 0:
        return False
    for i in range(size):
        scratch[STEP, i] = _dot(inverse[i * size : (i + 1) * size], scratch[GIVEN])
    return True


@helper
def step_function(
    program: Program, data: Data, first: int, registers: Floats, lane: int, scratch: Floats
) -> None:
    size, memory = scratch.shape[1], program.scalars[wiring.MEMORY]
    for i in range(size):
        scratch[HERE, i] = registers[program.vectors[wiring.THETA, i], lane]
        scratch[STEP, i] = scratch[GIVEN, i] = registers[program.vectors[wiring.GRADIENT, i], lane]
    length = 1.0
    if program.search == Search.NEWTON.value:
        if len(data.rows):
            bend(data, first, program.sign, scratch[HERE], scratch[MATRIX:])
        for i in range(len(program.hessian)):
            for j in range(size):
                scratch[MATRIX + i, j] = registers[program.hessian[i, j], lane]
        _newton(scratch, size)
    else:
        # The last θ, gradient and direction, then BFGS's matrix.
        own = registers[memory + wiring.VECTOR_MEMORY :, lane]
        last_length = registers[memory + wiring.LAST_LENGTH, lane]
        guess = last_length if last_length > 0 else registers[program.scalars[wiring.FIRST_TRIAL], lane]
        if program.search == Search.CONJUGATE.value:
            share = _conjugate(own, scratch, size) if last_length > 0 else 0.0
            registers[memory + wiring.LAST_SHARE, lane] = share
        elif program.search == Search.BFGS.value and _bfgs(own, scratch, size, last_length == 0):
            guess = 1.0
        for trial in range(wiring.TRIALS_KEPT):
            registers[memory + trial, lane] = math.nan
        length = _search_line(program, data, first, registers, lane, scratch, guess)
        for trial in range(wiring.TRIALS_KEPT):
            registers[memory + trial, lane] /= length
        registers[memory + wiring.LAST_LENGTH, lane] = length
        for i in range(size):
            own[i], own[size + i], own[2 * size + i] = scratch[HERE, i], scratch[GIVEN, i], scratch[STEP, i]
    for i in range(size):
        registers[program.vectors[wiring.DIRECTION, i], lane] = length * scratch[STEP, i] if length else 0.0
