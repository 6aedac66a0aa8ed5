"""A formula as it is written down, bracketed so that the way it was read is plain.

The painter, plain text and LaTeX all work from these pieces, so they cannot disagree.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from gdstudio.expr.parse import Definition
from gdstudio.expr.tokens import GREEK
from gdstudio.expr.tree import Call, Name, Number, Power, Product, Quotient, Sum, Tree
from gdstudio.numerals import decimal_parts


@dataclass(frozen=True, slots=True)
class Glyphs:
    text: str
    kind: Literal["variable", "upright", "operator", "relation", "words"] = "upright"


@dataclass(frozen=True, slots=True)
class Script:
    """Raised or lowered, after what it belongs to."""

    body: "Math"
    raised: bool


@dataclass(frozen=True, slots=True)
class Fraction:
    top: "Math"
    bottom: "Math"


@dataclass(frozen=True, slots=True)
class Fenced:
    body: "Math"
    marks: str = "()"


@dataclass(frozen=True, slots=True)
class Root:
    body: "Math"
    cube: bool = False


@dataclass(frozen=True, slots=True)
class Hat:
    body: "Math"


Piece = Glyphs | Script | Fraction | Fenced | Root | Hat
Math = tuple[Piece, ...]
Speller = Callable[[str], Math]

EQUALS, COMMA, SUM = Glyphs("=", "relation"), Glyphs(", "), Glyphs("∑", "operator")
_SIGNS = {1: Glyphs("+", "operator"), -1: Glyphs("−", "operator")}
_DOT, _GAP = Glyphs("·", "operator"), Glyphs("\u2009")
_FENCES = {"abs": "||", "floor": "⌊⌋"}
_SPELLINGS = {"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_NAME = re.compile(r"(Δ?[^\W\d_]+)(\d*)(′*)(?:_(.+?))??(_hat)?(?:@(\d+))?")


def words(text: str) -> Glyphs:
    return Glyphs(text, "words")


def relation(mark: str) -> Glyphs:
    return Glyphs(mark, "relation")


def separated(parts: Iterable[Math], separator: Piece = COMMA) -> Math:
    return tuple(piece for part in parts for piece in (separator, *part))[1:]


def numeral(value: float, digits: int = 15) -> Math:
    mantissa, exponent = decimal_parts(value, digits)
    return (Glyphs(mantissa),) if exponent is None else (Glyphs(mantissa), Script(numeral(exponent), True))


def symbol(name: str) -> Math:
    """`beta1` is β₁, `m_hat` is m̂, and `m@1` is m one step ago."""
    found = _NAME.fullmatch(name)
    if not found:
        return (words(name),)
    stem, number, primes, rest, hat, lag = found.groups()
    stem = GREEK.get(stem, stem)
    body: Math = (Glyphs(stem, "variable" if len(stem.lstrip("Δ")) <= 1 else "upright"),)
    lowered: list[Math] = [(Glyphs(text),) for text in (number, rest) if text]
    lowered += [(Glyphs("t", "variable"), Glyphs(f"−{lag}"))] if lag else []
    return (
        *((Hat(body),) if hat else body),
        *([Glyphs(primes)] if primes else []),
        *([Script(separated(lowered, Glyphs(",")), False)] if lowered else []),
    )


def _first_letter(math: Math) -> str:
    return math[0].text[0] if isinstance(math[0], Glyphs) else ""


def _is_word(math: Math) -> bool:
    return isinstance(math[0], Glyphs) and math[0].kind == "upright" and math[0].text[0].isalpha()


@dataclass(frozen=True)
class Writer:
    spell: Speller = symbol
    """What stands for each name: its symbol, or its value."""
    stacked: bool = True
    """Whether fractions are built up, or kept to one line."""

    def terms(self, tree: Tree) -> list[Math]:
        """Term by term, so that a long formula can be broken into lines."""
        if not isinstance(tree, Sum):
            return [self.write(tree)]
        (sign, first), *others = tree.terms
        opening = self.write(first) if sign > 0 and not isinstance(first, Sum) else self._tight(first)
        return [
            (Glyphs("−"), *opening) if sign < 0 else opening,
            *((_SIGNS[sign], *self._tight(term)) for sign, term in others),
        ]

    def write(self, tree: Tree) -> Math:
        match tree:
            case Number(value):
                return numeral(value)
            case Name(name):
                return self.spell(name)
            case Sum():
                return tuple(piece for term in self.terms(tree) for piece in term)
            case Product(factors):
                return self._product(factors)
            case Quotient(top, bottom) if self.stacked:
                return (Fraction(self.write(top), self.write(bottom)),)
            case Quotient(top, bottom):
                return (*self._tight(top), Glyphs("/", "operator"), *self._tight(bottom, Product, Quotient))
            case Power(base, exponent) | Call("pow", (base, exponent)):
                return (*self._base(base), Script(Writer(self.spell, False).write(exponent), True))
            case Call("log", (argument, base)):
                return (Glyphs("log"), Script(self.write(base), False), Fenced(self.write(argument)))
            case Call("lg", (argument,)):
                return self.write(Call("log", (argument, Number(10.0))))
            case Call("sqrt" | "cbrt" as function, (argument,)):
                return (Root(self.write(argument), function == "cbrt"),)
            case Call(function, arguments):
                inside = separated(map(self.write, arguments))
                if function in _FENCES:
                    return (Fenced(inside, _FENCES[function]),)
                return (Glyphs(_SPELLINGS.get(function, function)), Fenced(inside))

    def _tight(self, tree: Tree, *loose: type) -> Math:
        math = self.write(tree)
        return (Fenced(math),) if isinstance(tree, (Sum, *loose)) or _first_letter(math) == "−" else math

    def _base(self, tree: Tree) -> Math:
        math = self._tight(tree, Product, Quotient, Power)
        raised = isinstance(math[-1], Script) and math[-1].raised
        return (Fenced(math),) if raised or (isinstance(tree, Call) and tree.function != "abs") else math

    def _product(self, factors: tuple[Tree, ...]) -> Math:
        parts = [self._tight(factor, *(() if self.stacked else (Quotient,))) for factor in factors]
        math = parts[0]
        for before, factor, part in zip(parts, factors[1:], parts[1:], strict=False):
            # A dot goes wherever plain adjacency would read as one number, or as a function's argument.
            is_value = (
                isinstance(factor, Name | Power) and isinstance(part[0], Fenced) and COMMA in part[0].body
            )
            if _first_letter(part).isdigit() or isinstance(part[0], Fraction) or is_value:
                math += (_DOT,)
            elif _is_word(part) or _is_word(before):
                math += (_GAP,)
            math += part
        return math


def written_definition(definition: Definition) -> tuple[Math, ...]:
    head = (*symbol(definition.name), Fenced(separated(map(symbol, definition.variables))), EQUALS)
    first, *others = Writer().terms(definition.body)
    return (head + first, *others)
