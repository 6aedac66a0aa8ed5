"""Numbers as people type and read them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.errors import InputError, quote
from gdstudio.i18n import _

_TYPED_MARKS = str.maketrans("−–。、;", "--.,,")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def plain_marks(text: str) -> str:
    """Text with full-width and typographic marks turned into their ASCII kin."""
    return unicodedata.normalize("NFKC", text).translate(_TYPED_MARKS)


def read_number(text: str) -> float:
    try:
        number = float(plain_marks(text))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(_("{text} is not a number. Write one like 0.05 or 1e-4.").format(text=quote(text)))
    return number


def read_whole_number(text: str) -> int:
    with suppress(InputError):
        if (number := read_number(re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", plain_marks(text)))).is_integer():
            return int(number)
    raise InputError(_("{text} is not a whole number. Write one like 200.").format(text=quote(text)))


def read_numbers(text: str) -> tuple[float, ...]:
    """A list such as `-1.5, 2` or `(1 2)`."""
    return tuple(read_number(part) for part in re.split(r"\s*,\s*|\s+", plain_marks(text).strip("()[] ")))


def read_size(size: object) -> tuple[int, int]:
    """`1920x1080`, or a pair of whole numbers."""
    found = re.fullmatch(r"[(\[\s]*(\d{1,9})\s*[x×*,\s]\s*(\d{1,9})[)\]\s]*", plain_marks(str(size)).lower())
    if not found:
        raise InputError(_("{text} is not a size. Write one like 1920x1080.").format(text=quote(size)))
    return int(found[1]), int(found[2])


def editable(number: float) -> str:
    """Text for an input box, which `read_number` takes back."""
    return re.sub(r"e([+-])0*", r"e\1", f"{number + 0.0:.12g}").replace("e+", "e")


def subscripted(name: str) -> str:
    return name.translate(_LOWERED)


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)


def plain_number(shown: str) -> str:
    """What `show` gave, as a spreadsheet reads it."""
    lowered = shown.translate(
        {ord(raised): plain for plain, raised in zip("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True)}
    )
    if lowered != shown:
        lowered = (
            re.sub(r"^(−?)10", r"\g<1>1e", lowered) if "×" not in lowered else lowered.replace("×10", "e")
        )
    return lowered.replace("−", "-")


def decimal_parts(number: float, digits: int) -> tuple[str, int | None]:
    """A number for reading, up to its power of ten, and that power if it needs one."""
    if digits < 12 and abs(number) < 1e300:
        number *= 1 + 2e-15  # a half rounds up, as it does by hand, on whichever side the float fell
    mantissa, _e, exponent = f"{number + 0.0:.{digits}g}".partition("e")
    if exponent and 0 < int(exponent) < 7:
        mantissa, exponent = f"{float(f'{mantissa}e{exponent}'):.0f}", ""
    if exponent:
        mantissa = {"1": "", "-1": "-"}.get(mantissa, mantissa + "×") + "10"
    power = int(exponent) if exponent else None
    return mantissa.replace("-", "−").replace("inf", "∞").replace("nan", "NaN"), power


def show(number: float, digits: int = 4) -> str:
    """With a true minus sign, and powers of ten written out."""
    mantissa, exponent = decimal_parts(number, digits)
    return mantissa if exponent is None else mantissa + str(exponent).translate(_RAISED)


def show_point(numbers: Iterable[float], digits: int = 7) -> str:
    parts = [show(number, digits) for number in numbers]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def power_of_ten_below(size: float) -> float:
    return float(f"1e{math.floor(math.log10(size) + 1e-9)}")


def round_numbers(top: float, marks: tuple[float, ...], decades: int) -> Floats:
    """From `top` downwards, each a mark times a power of ten."""
    first = round(math.log10(power_of_ten_below(top)))
    rungs = np.array([float(f"{mark}e{first - decade}") for decade in range(decades + 1) for mark in marks])
    return rungs[rungs <= top * (1 + 1e-9)]


def round_to_scale(number: float, scale: float) -> float:
    """`number` rounded to the decimal place of `scale`."""
    return round(float(number), -math.floor(math.log10(scale))) + 0.0


def listed(numbers: Iterable[float] | None) -> str:
    return ", ".join(editable(number) for number in numbers or ())
