"""exp, sin and cos without branches or calls, so that a loop over lanes works on several at once.

They are within an ulp or two of the C library's, and ten times as quick. One run uses them too, so that it
agrees with a map to the bit.
"""

import math

from gdstudio.compiled import bits_of, float_of, inlined, multiply_add

FAR = 1e5
"""Beyond this angle the reduction below loses digits."""
_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number, which is left in the low bits
_LN2_HIGH = math.ldexp(math.floor(math.ldexp(math.log(2), 32)), -32)
_LN2_LOW = 1.9082149292705877e-10  # ln 2 less the above
# π/2 in three parts. The first two end in zeros, so that whole multiples of them are exact.
_QUARTER = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21)
# Taylor's series, highest power first.
_EXP = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_SIN = tuple((-1) ** (power // 2) / math.factorial(power) for power in range(17, 2, -2))
_COS = tuple((-1) ** (power // 2) / math.factorial(power) for power in range(16, 1, -2))


@inlined
def _polynomial(x: float, factors: tuple[float, ...]) -> float:
    total = factors[0]
    for power in range(1, len(factors)):
        total = multiply_add(total, x, factors[power])
    return total


@inlined
def exp(x: float) -> float:
    x = 710.0 if x > 710.0 else -746.0 if x < -746.0 else x
    shifted = x * (1 / math.log(2)) + _ROUNDER
    whole = shifted - _ROUNDER
    rest = multiply_add(whole, -_LN2_LOW, multiply_add(whole, -_LN2_HIGH, x))
    # The power of two goes on in halves, so that the result can overflow and underflow as it should.
    power = bits_of(shifted) - bits_of(_ROUNDER) + 2 * 1023
    half = (power & 0xFFF) >> 1
    return _polynomial(rest, _EXP) * float_of(half << 52) * float_of((power - half) << 52)


@inlined
def sine(x: float, quarters: int) -> float:
    """Of x plus some quarter turns, for x within FAR."""
    shifted = x * (2 / math.pi) + _ROUNDER
    whole, quadrant = shifted - _ROUNDER, bits_of(shifted) + quarters
    rest = multiply_add(
        whole, -_QUARTER[2], multiply_add(whole, -_QUARTER[1], multiply_add(whole, -_QUARTER[0], x))
    )
    square = rest * rest
    odd = multiply_add(rest * square, _polynomial(square, _SIN), rest)
    even = multiply_add(square, _polynomial(square, _COS), 1.0)
    value = even if quadrant & 1 else odd
    return -value if quadrant & 2 else value
