"""What one cell says."""

import math
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from gdstudio.numerals import plain_marks
from gdstudio.problems.table.model import Cell

Style = Literal["point", "comma"]
"""The decimal mark."""

BLANKS = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "null", "<na>", "?", ".", "..", "...", "missing", "\\n", "缺失"]
)
# These are missing among numbers, but may be a class among words.
_DASHES = frozenset(
    ["-", "--", "---", "—", "——", "/", "*", "none", "nil", "nd", "n.d.", "unknown", "无", "空"]
)

_CURRENCY = r"(?:US\$|R\$|[ACH]K?\$|[$€£¥₹₩₽元]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|Rs\.?|kr\.?)"
_WORD = r"[^\W\d_][^\d\s()]{0,7}[23]?"
_AMOUNT = re.compile(
    rf"(?P<open>\()?\s*(?P<sign>[-+])?\s*(?P<money>{_CURRENCY})?\s*(?P<late_open>\()?(?P<late_sign>[-+])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ’]*[0-9])?\.?)(?:[eEdD](?P<exponent>[-+]?[0-9]{1,3}))?"
    rf"(?P<last_sign>-)?(?!st$|nd$|rd$|th$)\s*(?P<late_money>{_CURRENCY})?\s*"
    rf"(?P<unit>%|(?:sq\.? |cu\.? )?{_WORD}|°[CF]?)?(?P<close>\))?"
)


def _style(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}' ’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?P<whole>{grouped}|\d*)(?:[{point}](?P<fraction>\d*))?")


_POINT_STYLE, _COMMA_STYLE = _style(".", ","), _style(",", ".")


class Amount(NamedTuple):
    """A number read both ways; NaN under a style that it does not follow."""

    point: float
    """As in 1,234.5."""
    comma: float
    """As in 1.234,5."""
    unit: str = ""
    custom: Style | None = None
    """The style that goes with its currency: $1,250 has thousands, and so has 1.250 €."""

    @property
    def ambiguous(self) -> bool:
        return self.point != self.comma and not math.isnan(self.point + self.comma)


def is_blank(cell: Cell) -> bool:
    return cell.strip().lower() in BLANKS if isinstance(cell, str) else math.isnan(cell)


def is_missing(cell: Cell) -> bool:
    if is_blank(cell):
        return True
    word = plain_marks(str(cell)).strip().lower()
    return word in _DASHES or bool(re.fullmatch(r"#(n/a|[a-z/0]+[!?]|#+)", word))


@lru_cache(maxsize=1 << 14)
def read_amount(cell: Cell) -> Amount | None:
    if not isinstance(cell, str):
        return Amount(cell, cell) if math.isfinite(cell) else None
    found = _AMOUNT.fullmatch(plain_marks(cell).strip().lstrip("'=").strip('"')) if len(cell) < 400 else None
    if not found or bool(found["open"] or found["late_open"]) != bool(found["close"]):
        return None
    sign = "-" if found["close"] or "-" in found.group("sign", "late_sign", "last_sign") else ""
    exponent = int(found["exponent"] or 0) - 2 * (found["unit"] == "%")

    def value(style: re.Pattern[str]) -> float:
        parts = style.fullmatch(found["digits"])
        if not parts:
            return math.nan
        whole = re.sub(r"\D", "", parts["whole"])
        number = float(f"{sign}0{whole}.{parts['fraction'] or 0}e{exponent}")
        return number if math.isfinite(number) else math.nan

    custom: Style | None = "point" if found["money"] in ("$", "US$", "£", "¥") else None
    custom = "comma" if found["late_money"] == "€" else custom
    amount = Amount(value(_POINT_STYLE), value(_COMMA_STYLE), found["unit"] or "", custom)
    return None if math.isnan(amount.point) and math.isnan(amount.comma) else amount


def is_number(cell: Cell) -> bool:
    return read_amount(cell) is not None


def is_word(cell: Cell) -> bool:
    """Text that could be a column's name, as a mistyped number could not."""
    return not is_number(cell) and not is_missing(cell) and any(map(str.isalpha, str(cell)))


def text_of(cell: Cell) -> str:
    return " ".join(cell.split()) if isinstance(cell, str) else f"{cell:.15g}"
