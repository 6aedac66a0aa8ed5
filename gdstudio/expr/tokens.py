"""Cut typed text into tokens, each knowing where in the text it came from."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from gdstudio.errors import FormulaError, quote
from gdstudio.expr.functions import CONSTANTS, FUNCTIONS, SYNONYMS
from gdstudio.i18n import _


class Token(NamedTuple):
    kind: str
    """`number`, `name`, `function`, `end`, or the mark itself."""
    text: str
    start: int
    end: int


_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "theta": "θ", "lambda": "λ",
    "sigma": "σ", "omega": "ω", "phi": "φ", "pi": "π",
}  # fmt: skip
_MARKS = str.maketrans("【】〔〕×·⋅∗•÷∕⁄−–—。、丨∣ˆ", "[][]*****///---.,||^")
# Spellings from Python, LaTeX and the Chinese keyboard, blanked or swapped at the same length.
_RESPELT = {
    "**": "^", "……": "^", "…": "^", "——": "-", r"\cdot": "*", r"\times": "*",
    r"\left": "", r"\right": "", r"\,": "", "$": "", "numpy.": "", "np.": "", "math.": "", "torch.": "",
}  # fmt: skip
_RESPELLING = re.compile("|".join(map(re.escape, _RESPELT)))
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸ"
_FUNCTION_NAMES = "|".join(sorted([*FUNCTIONS, *SYNONYMS, "frac"], key=len, reverse=True))
_NUMBER = r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
_MARK = r"(?P<mark>[-+*/^()\[\]{}|,=])"
_FORMULA_TOKEN = re.compile(
    rf"{_NUMBER}|{_MARK}|\\?(?P<base>(?i:log)(?:_\{{?[0-9]+\}}?|(?:10|2)(?=\s*\()))"
    rf"|\\?(?P<function>(?i:{_FUNCTION_NAMES}))"
    rf"|\\?(?P<name>(?i:pi)|[eπ](?![0-9_])"
    rf"|(?:{'|'.join(_GREEK)}|[A-Za-zΑ-Ωα-ω])(?:_?[0-9]+|_\{{[0-9]+\}})?)"
)
_RULE_TOKEN = re.compile(rf"{_NUMBER}|{_MARK}|(?P<function>(?:{_FUNCTION_NAMES})\b)|(?P<name>[^\W\d]\w*)")


def _plain_letters(text: str) -> tuple[str, list[int]]:
    """The text in ASCII marks, and each new character's place in the old text."""
    text = _RESPELLING.sub(lambda found: _RESPELT[found[0]].ljust(len(found[0])), text)
    if text.isascii():
        return text, list(range(len(text)))
    pieces = []
    for place, letter in enumerate(text):
        piece = unicodedata.normalize("NFKC", letter).translate(_MARKS)
        # NFKC alone would turn x² into the variable x2, and ½ into a loose 1/2.
        if letter in _RAISED:
            piece = ("" if place and text[place - 1] in _RAISED else "^(") + piece
            piece += "" if place + 1 < len(text) and text[place + 1] in _RAISED else ")"
        elif len(piece) > 1 and "/" in piece:
            piece = f"({piece})"
        elif letter in "₀₁₂₃₄₅₆₇₈₉" and text[place - 1 : place].isalpha():
            piece = "_" + piece
        elif unicodedata.category(letter) == "Cf":
            piece = " "
        pieces.append(piece)
    return "".join(pieces), [place for place, piece in enumerate(pieces) for _letter in piece]


def tokenize(text: str, *, whole_words: bool = False) -> Iterator[Token]:
    """In a formula `xy` is two variables; with `whole_words`, as in an update rule, it is one."""
    plain, places = _plain_letters(text)
    plain = plain.replace("**", "^ ")
    pattern = _RULE_TOKEN if whole_words else _FORMULA_TOKEN
    index = 0
    while index < len(plain):
        if plain[index].isspace():
            index += 1
            continue
        start, found = places[index], pattern.match(plain, index)
        if not found:
            reason = _("{mark} has no meaning in a formula. Remove it.").format(mark=quote(text[start]))
            raise FormulaError(reason, text, start, start + 1)
        index, kind = found.end(), str(found.lastgroup)
        word, end = found[kind], places[index - 1] + 1
        if kind == "mark":
            kind = word
        elif kind == "base":
            kind, word = "function", "log" + re.sub(r"\D", "", word)
        elif kind == "function":
            word = SYNONYMS.get(word.lower(), word.lower())
        elif kind == "name" and not whole_words:
            word = _variable(word)
        elif kind == "number" and math.isinf(float(word)):
            raise FormulaError(_("This number is too large. Keep it below 1e308."), text, start, end)
        yield Token(kind, word, start, end)
    yield Token("end", "", len(text.rstrip()), len(text.rstrip()) + 1)


def _variable(word: str) -> str:
    """One spelling for each variable: `theta_1`, `θ₁` and `θ1` are the same."""
    if word in CONSTANTS or len(word) == 1:
        return word
    letters, number = re.sub(r"[\d_{}]", "", word), re.sub(r"\D", "", word)
    return _GREEK.get(letters.lower(), letters) + number
