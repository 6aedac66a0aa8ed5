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


_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
)
GREEK = dict(zip([*_GREEK_NAMES.split(), "Delta"], "αβγδεζηθκλμνξπρστφχψωΔ", strict=True))
GRADIENT_CALL = "∇"
# In a formula the others would swallow products, such as xi or mu.
_FORMULA_GREEK = ("alpha", "beta", "gamma", "delta", "theta", "lambda", "sigma", "omega", "phi", "pi")
_RULE_SPELLINGS = {letter: name for name, letter in GREEK.items() if letter != "Δ"} | {
    **dict.fromkeys(("ε", "epsilon", "varepsilon"), "eps"),
    **dict.fromkeys(("π", "pi"), "π"),
}
_MARKS = str.maketrans("【】〔〕×·⋅∗•⊙÷∕⁄−–—。、丨∣ˆ′", "[][]******///---.,||^'")
# Spellings from Python, LaTeX and the Chinese keyboard, blanked or swapped at the same length.
_RESPELT = {
    "**": "^", "……": "^", "…": "^", "——": "-", r"\cdot": "*", r"\times": "*",
    r"\left": "", r"\right": "", r"\,": "", "$": "", "numpy.": "", "np.": "", "math.": "", "torch.": "",
    r"\odot": "*", r"\mathrm": "", r"\operatorname": "", r"\text": "", "&": "",
}  # fmt: skip
_RESPELLING = re.compile("|".join(map(re.escape, _RESPELT)))
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_FUNCTION_NAMES = "|".join(sorted([*FUNCTIONS, *SYNONYMS, "frac"], key=len, reverse=True))
_NUMBER = r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
_MARK = r"(?P<mark>[-+*/^()\[\]{}|,=])"
_FORMULA_TOKEN = re.compile(
    rf"{_NUMBER}|{_MARK}|\\?(?P<base>(?i:log)(?:_\{{?[0-9]+\}}?|(?:10|2)(?=\s*\()))"
    rf"|\\?(?P<function>(?i:{_FUNCTION_NAMES}))"
    rf"|\\?(?P<name>(?i:pi)|[eπ](?![0-9_])"
    rf"|(?:{'|'.join(_FORMULA_GREEK)}|[A-Za-zΑ-Ωα-ω])(?:_?[0-9]+|_\{{[0-9]+\}})?)"
)
_HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"
_LETTER = r"(?:\\[A-Za-z]+|[^\W\d_])"
_TIME = (
    r"_?(?:\{|\[|(?<=_)\()\s*[tkn]\s*(?P<shift>[-+]\s*\d)?\s*[)}\]]"
    r"|_[tkn](?P<tight>[-+]\d(?![\w.]))?(?![A-Za-z0-9])"
)
_RULE_TOKEN = re.compile(
    rf"{_NUMBER}|(\{{)?\\?(?P<function>{_FUNCTION_NAMES})(?(2)\}}|(?![A-Za-z0-9_]))|(?P<root>[√∛])"
    rf"|(?P<gradient>(?:∇|\\nabla|grad(?=\s*(?:[A-Za-z]\s*)?\())\s*(?:_\{{?{_LETTER}\}}?)?\s*"
    rf"(?:[A-Za-z](?:_\{{?[a-z]\}}?)?(?![A-Za-z]))?|[A-Za-z]'(?=\s*\())|{_MARK}"
    rf"|(?P<partial>∂\s*(?:[A-Za-z](?:\([^()]*\))?)?\s*/\s*∂\s*{_LETTER}(?:_[ij])?(?:(?<!\))\s*[JLf]\([^()]*\))?)"
    rf"|(?P<word>(?P<hat>\\hat\s*(?P<brace>\{{)?)?(?P<change>(?:Δ|\\Delta)\s*(?=[\w\\]))?"
    rf"\\?(?P<stem>E\[[^\[\]]{{1,16}}\]|[A-Za-z]+|[Α-Ωα-ω])(?(brace)\}})(?P<accent>{_HAT})?(?:_?(?P<digits>\d+)|_\{{(?P<braced>\d+)\}})?"
    rf"(?P<rest>(?:_(?![tkn](?![A-Za-z0-9]))[A-Za-z][A-Za-z0-9]*)*)(?P<time>{_TIME})?)"
)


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
        elif letter in "ₜₖₙ" or (letter in _LOWERED and text[place - 1 : place].isalpha()):
            piece = "_" + piece
        elif letter == "ᵗ":
            piece = "^t "
        elif len(parts := unicodedata.normalize("NFD", letter)) == 2 and parts[1] == _HAT:
            piece = parts
        elif unicodedata.category(letter) == "Cf":
            piece = " "
        pieces.append(piece)
    return "".join(pieces), [place for place, piece in enumerate(pieces) for _letter in piece]


def tokenize(text: str, *, rule: bool = False, span: tuple[int, int] | None = None) -> Iterator[Token]:
    """In a formula `xy` is two variables. In a `rule` it is one name, which may carry a time: `m@-1`."""
    first, last = span or (0, len(text))
    plain, places = _plain_letters(text[first:last])
    plain = plain.replace("**", "^ ")
    pattern = _RULE_TOKEN if rule else _FORMULA_TOKEN
    index = 0
    while index < len(plain):
        if plain[index].isspace():
            index += 1
            continue
        start, found = first + places[index], pattern.match(plain, index)
        if not found:
            reason = _("{mark} has no meaning in a formula. Remove it.").format(mark=quote(text[start]))
            raise FormulaError(reason, text, start, start + 1)
        index, kind = found.end(), str(found.lastgroup)
        word, end = found[kind], first + places[index - 1] + 1
        if kind == "mark":
            kind = word
        elif kind == "base":
            kind, word = "function", "log" + re.sub(r"\D", "", word)
        elif kind in ("function", "root"):
            kind, word = "function", SYNONYMS.get(word.lower(), word.lower())
        elif kind == "gradient":
            kind, word = ("function", GRADIENT_CALL) if plain[index:].lstrip()[:1] == "(" else ("name", "g")
        elif kind == "partial":
            kind, word = "name", "g"
        elif kind == "word":
            kind, word = "name", _rule_name(found)
        elif kind == "name":
            word = _variable(word)
        elif kind == "number" and math.isinf(float(word)):
            raise FormulaError(_("This number is too large. Keep it below 1e308."), text, start, end)
        yield Token(kind, word, start, end)
    end = len(text[:last].rstrip())
    yield Token("end", "", end, end + 1)


def _rule_name(found: re.Match[str]) -> str:
    """One spelling for each name: `β₁`, `\\beta_1` and `beta1` are the same."""
    stem = re.sub(r"[\W\d]", "", found["stem"].replace("\\Delta", "Δ"))  # a running mean is written E[g²]
    name = "Δ" + GREEK.get(stem, stem) if found["change"] else _RULE_SPELLINGS.get(stem, stem)
    name += (found["digits"] or found["braced"] or "") + re.sub("_[ij]$", "", found["rest"])
    name += "_hat" if found["hat"] or found["accent"] else ""
    shift = (found["shift"] or found["tight"] or "0").replace(" ", "")
    return f"{name}@{int(shift)}" if found["time"] else name


def _variable(word: str) -> str:
    """One spelling for each variable: `theta_1`, `θ₁` and `θ1` are the same."""
    if word in CONSTANTS or len(word) == 1:
        return word
    letters, number = re.sub(r"[\d_{}]", "", word), re.sub(r"\D", "", word)
    return GREEK.get(letters.lower(), letters) + number
