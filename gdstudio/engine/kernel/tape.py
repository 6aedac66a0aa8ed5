"""Play a section of the tape over lanes."""

import math
from typing import Any

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.compiled import bits_of, helper, inlined, pasted
from gdstudio.engine.kernel.elementary import FAR, exp, sine
from gdstudio.expr.graph import Op


@helper
def _costly(op: int, a: float, b: float) -> float:
    if op == Op.POW.value:
        return float(np.power(a, b))
    if op == Op.LN.value:
        return math.log(a)
    if op == Op.SIGMOID.value:
        return 1 / (1 + math.exp(-a))
    if op == Op.TAN.value:
        return math.tan(a)
    if op == Op.ASIN.value:
        return math.asin(a)
    if op == Op.ACOS.value:
        return math.acos(a)
    if op == Op.ATAN.value:
        return math.atan(a)
    if op == Op.SINH.value:
        return math.sinh(a)
    if op == Op.COSH.value:
        return math.cosh(a)
    if op == Op.TANH.value:
        return math.tanh(a)
    if op == Op.CBRT.value:
        return float(np.cbrt(a))
    if op == Op.SIGN.value:
        return float(np.sign(a))
    return float(np.floor(a))


@inlined
def _choice(op: int, a: float, b: float) -> float:
    """All four are worked out, which is quicker than a branch. A NaN wins a comparison, as in numpy."""
    extreme = a if (a != a) | (a > b if op == Op.MAX.value else a < b) else b
    other = (1.0 if a < b else 0.0) if op == Op.LESS.value else (0.0 if b == 0 else a * b)
    return extreme if op <= Op.MIN.value else other


@inlined
def _sines(registers: Floats, out: Any, a: Any, left: Any, lanes: Any, quarters: int) -> None:
    far = False
    for i in range(lanes):
        angle = registers[a, left + i]
        registers[out, left + i] = sine(angle, quarters)
        far |= abs(angle) > FAR
    if far:
        for i in range(lanes):
            angle = registers[a, left + i]
            if abs(angle) > FAR:
                registers[out, left + i] = math.cos(angle) if quarters else math.sin(angle)


@inlined
def _each_costly(op: int, registers: Floats, out: Any, a: Any, b: Any, left: Any, lanes: Any) -> None:
    """What is the same in the next lane, as Adam's β^t is in all, is not worked out again."""
    x = y = value = 0.0
    for i in range(lanes):
        if i == 0 or (bits_of(registers[a, left + i]), bits_of(registers[b, left + i])) != (
            bits_of(x),
            bits_of(y),
        ):
            x, y = registers[a, left + i], registers[b, left + i]
            value = _costly(op, x, y)
        registers[out, left + i] = value


@inlined
def play(code: Ints, first: int, last: int, registers: Floats, lane: int, count: int) -> None:
    """Unsigned indices spare the check for negative ones. With a `count` of 1 the inner loops fold away."""
    left, lanes = np.uintp(lane), np.uintp(count)
    for line in range(np.uintp(first), np.uintp(last)):
        op, out, a, b = (
            code[line, 0],
            np.uintp(code[line, 1]),
            np.uintp(code[line, 2]),
            np.uintp(code[line, 3]),
        )
        if op == Op.MUL.value:
            for i in range(lanes):
                registers[out, left + i] = registers[a, left + i] * registers[b, left + i]
        elif op == Op.ADD.value:
            for i in range(lanes):
                registers[out, left + i] = registers[a, left + i] + registers[b, left + i]
        elif op == Op.SUB.value:
            for i in range(lanes):
                registers[out, left + i] = registers[a, left + i] - registers[b, left + i]
        elif op == Op.DIV.value:
            for i in range(lanes):
                registers[out, left + i] = registers[a, left + i] / registers[b, left + i]
        elif op == Op.SQRT.value:
            for i in range(lanes):
                registers[out, left + i] = math.sqrt(registers[a, left + i])
        elif op == Op.EXP.value:
            for i in range(lanes):
                registers[out, left + i] = exp(registers[a, left + i])
        elif op == Op.SIN.value or op == Op.COS.value:
            _sines(registers, out, a, left, lanes, int(op == Op.COS.value))
        elif op == Op.ABS.value:
            for i in range(lanes):
                registers[out, left + i] = abs(registers[a, left + i])
        elif op <= Op.CHAIN.value and op != Op.POW.value:
            for i in range(lanes):
                registers[out, left + i] = _choice(op, registers[a, left + i], registers[b, left + i])
        else:
            _each_costly(op, registers, out, a, b, left, lanes)


@helper
def play_one(code: Ints, first: int, last: int, registers: Floats, lane: int) -> None:
    play(code, first, last, registers, lane, 1)


@helper
def play_many(code: Ints, first: int, last: int, registers: Floats, count: int) -> None:
    play(code, first, last, registers, 0, count)


@pasted
def play_section(code: Ints, sections: Ints, section: int, registers: Floats, live: int) -> None:
    first, last = sections[section], sections[section + 1]
    if first < last:
        if live == 1:
            play_one(code, first, last, registers, 0)
        else:
            play_many(code, first, last, registers, live)
