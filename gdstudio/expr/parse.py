"""Read formulas as people write them. Nothing that is typed is ever run as code.

sum      = product {("+" | "-") product}
product  = signed {"*" signed | "/" signed | power}      `1/2x` is half of x
signed   = {"+" | "-"} power
power    = atom ["^" signed]                             binds to the right
atom     = number | name | bracket | "|" sum "|" | function ["^" signed] (bracket | bare)
bare     = signed {power that starts with a name}        `sin 2x cos y` is sin(2x)·cos(y)
"""

import re
from dataclasses import dataclass

from gdstudio import limits
from gdstudio.errors import FormulaError, InputError, quote, suggest
from gdstudio.expr.functions import CONSTANTS, FUNCTIONS, INVERSES
from gdstudio.expr.tokens import GRADIENT_CALL, Token, tokenize
from gdstudio.expr.tree import Call, Name, Number, Power, Product, Quotient, Sum, Tree
from gdstudio.i18n import _

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MINUS_ONE = Sum(((-1, Number(1.0)),))


@dataclass(frozen=True)
class Definition:
    """A function of one or two variables."""

    name: str
    variables: tuple[str, ...]
    """In alphabetical order."""
    body: Tree


def parse_formula(text: str) -> Definition:
    """Read `x^2 + y^2`, with or without a head such as `f(x, y) =` or `z =`."""
    if len(text) > limits.FORMULA_LENGTH:
        message = _("The formula is longer than the limit of {count:,} characters. Shorten it.")
        raise InputError(message.format(count=limits.FORMULA_LENGTH))
    parser = _Parser(text, list(tokenize(text)))
    head, declared = parser.head()
    variables = _variables(parser, head, declared)
    body = parser.whole()
    if not variables:
        reason = _("The formula has no variable. Use one or two, such as x and y.")
        raise FormulaError(reason, text, 0, len(text))
    ordered = sorted(variables, key=lambda name: (name[0].lower(), name[0], int(name[1:] or -1)))
    return Definition(head.text if head else "f", tuple(ordered), body)


def parse_expression(text: str) -> Tree:
    """Read one side of an update rule, where names are whole words such as `beta1`."""
    return parse_tokens(text, list(tokenize(text, rule=True)))


def parse_tokens(text: str, tokens: list[Token]) -> Tree:
    return _Parser(text, tokens).whole()


def _variables(parser: "_Parser", head: Token | None, declared: list[Token]) -> list[str]:
    names: list[str] = []
    for token in [*declared, *parser.tokens[parser.index :]]:
        if token.kind != "name" or token.text in CONSTANTS or token.text in names:
            continue
        if head and token.text == head.text:
            reason = _("{name} is on both sides of “=”. Give only the function, such as x^2 + y^2.")
        elif declared and token not in declared:
            reason = _("{name} is not among the variables before “=”. Add it there, or give it a value.")
        elif len(names) == 2:
            reason = _("{name} would be a third variable. Use one or two, and numbers for the rest.")
        else:
            names.append(token.text)
            continue
        _refuse_unknown_word(parser)
        raise parser.fault(reason.format(name=quote(token.text, 10)), token)
    return names


def _refuse_unknown_word(parser: "_Parser") -> None:
    """Too many variables most often come from a misspelt function, so point at that."""
    letters = {token.start for token in parser.tokens if token.kind == "name" and len(token.text) == 1}
    for word in re.finditer(r"[A-Za-z]{3,}|[A-Za-z]{2}(?=\()", parser.text):
        is_called = parser.text[word.end() :].lstrip().startswith("(")
        if len(letters.intersection(range(*word.span()))) >= 2 - is_called:
            reason = _("There is no function called {name}.") + " " + suggest(word[0], FUNCTIONS)
            if not is_called:
                reason = _("{name} is no function, and a variable is one letter, such as x or w.")
            raise FormulaError(reason.replace("{name}", quote(word[0], 16)), parser.text, *word.span())


class _Parser:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens, self.index = text, tokens, 0
        self._depth = 0
        self._inside_bars = False

    @property
    def _next(self) -> Token:
        return self.tokens[self.index]

    def _take(self, *kinds: str) -> Token | None:
        token = self.tokens[self.index]
        if token.kind not in kinds:
            return None
        self.index += 1
        return token

    def fault(self, reason: str, token: Token) -> FormulaError:
        return FormulaError(reason, self.text, token.start, token.end)

    def head(self) -> tuple[Token | None, list[Token]]:
        """Pass over `f(x, y) =`, giving the function's name and its variables."""
        kinds = [token.kind for token in self.tokens]
        if "=" not in kinds:
            return None, []
        equals = kinds.index("=")
        if not re.fullmatch(
            r"(name|function(?=name))(name|function)*(\(name(,name)*\))?", "".join(kinds[:equals])
        ):
            return None, []
        self.index = equals + 1
        opening = kinds.index("(") if "(" in kinds[:equals] else equals
        word = "".join(token.text for token in self.tokens[:opening])
        return self.tokens[0]._replace(text=word), self.tokens[opening + 1 : equals : 2]

    def whole(self) -> Tree:
        tree = self._sum()
        if self._next.kind != "end":
            raise self._misplaced()
        return tree

    def _misplaced(self) -> FormulaError:
        token = self._next
        if token.kind in _CLOSERS.values():
            reason = _("This bracket closes nothing. Remove it, or open it earlier.")
        elif token.kind == "=":
            reason = _("This is an equation. Give only the function, such as x^2 + y^2.")
        elif token.kind == ",":
            reason = _("A comma does not belong here. Write decimals with a point, as in 0.5.")
        else:
            reason = _("An operator is missing before this number. Write * to multiply or ^ for a power.")
        return self.fault(reason, token)

    def _sum(self) -> Tree:
        terms = []
        while True:
            sign = self._signs()
            terms.append((sign, self._product()))
            if self._next.kind not in ("+", "-"):
                return terms[0][1] if len(terms) == 1 and sign > 0 else Sum(tuple(terms))

    def _signs(self) -> int:
        sign = 1
        while token := self._take("+", "-"):
            sign = -sign if token.kind == "-" else sign
        return sign

    def _product(self) -> Tree:
        factors, depth = [self._power()], self._depth
        while True:
            if self._take("*"):
                factors.append(self._signed())
            elif self._take("/"):
                self._go_deeper()
                factors = [Quotient(_product_of(factors), self._signed())]
            elif self._factor_follows():
                factors.append(self._power())
            else:
                self._depth = depth
                return _product_of(factors)

    def _factor_follows(self) -> bool:
        kind = self._next.kind
        if kind == "number":
            return self.tokens[self.index - 1].kind in _CLOSERS.values()
        return kind in ("name", "function", *_CLOSERS) or (kind == "|" and not self._inside_bars)

    def _signed(self) -> Tree:
        return self._power() if self._signs() > 0 else Sum(((-1, self._power()),))

    def _go_deeper(self) -> None:
        self._depth += 1
        if self._depth > limits.FORMULA_DEPTH:
            reason = _("The formula is nested deeper than the limit of {count} levels. Simplify it.")
            raise self.fault(reason.format(count=limits.FORMULA_DEPTH), self._next)

    def _power(self) -> Tree:
        self._go_deeper()
        tree = self._atom()
        if self._take("^"):
            tree = Power(tree, self._signed())
        self._depth -= 1
        return tree

    def _atom(self) -> Tree:
        if token := self._take("number"):
            return Number(float(token.text))
        if token := self._take("name"):
            return Name(token.text)
        if token := self._take("function"):
            return self._call(token)
        if token := self._take("|"):
            return Call("abs", self._enclosed(token, "|"))
        if token := self._take(*_CLOSERS):
            return self._enclosed(token, _CLOSERS[token.kind])[0]
        if len(self.tokens) == 1:
            raise self.fault(_("The formula is empty. Type one such as x^2 + y^2."), self._next)
        if self._next.kind == "end":
            reason = _("The formula ends too soon. Add a number or a variable after this.")
            raise self.fault(reason, self.tokens[self.index - 1])
        raise self.fault(_("A number or a variable is missing before this."), self._next)

    def _enclosed(self, opening: Token, closer: str, *, commas: bool = False) -> tuple[Tree, ...]:
        outside, self._inside_bars = self._inside_bars, closer == "|"
        parts = [self._sum()]
        while commas and self._take(","):
            parts.append(self._sum())
        self._inside_bars = outside
        if self._take(closer):
            return tuple(parts)
        if self._next.kind in ("end", *_CLOSERS.values()):
            raise self.fault(_("This is never closed. Add {mark}.").format(mark=quote(closer)), opening)
        raise self._misplaced()

    def _call(self, token: Token) -> Tree:
        name, exponent = token.text, None
        if name == "frac":
            return Quotient(self._braced(), self._braced())
        if self._take("^"):
            exponent = self._braced() if self._signs() > 0 else Sum(((-1, self._braced()),))
        if exponent == _MINUS_ONE and name in INVERSES:
            name, exponent = INVERSES[name], None
        if opening := self._take(*_CLOSERS):
            arguments = self._enclosed(opening, _CLOSERS[opening.kind], commas=True)
        else:
            arguments = (self._braced() if self.text[token.start] in "√∛" else self._bare_argument(),)
        if name not in (*FUNCTIONS, GRADIENT_CALL):
            name, arguments = "log", (*arguments, Number(float(name.removeprefix("log"))))
        if name in FUNCTIONS and len(arguments) not in FUNCTIONS[name].arguments:
            example = "x" if 1 in FUNCTIONS[name].arguments else "x, y"
            reason = _("{name} has the wrong number of arguments. Write it as {name}({example}).")
            raise self.fault(reason.format(name=name, example=example), token)
        return Call(name, arguments) if exponent is None else Power(Call(name, arguments), exponent)

    def _braced(self) -> Tree:
        self._go_deeper()
        tree = self._atom()
        self._depth -= 1
        return tree

    def _bare_argument(self) -> Tree:
        factors = [self._signed()]
        while self._next.kind == "name" or (self._next.kind == "(" and isinstance(factors[-1], Number)):
            factors.append(self._power())
        return _product_of(factors)


def _product_of(factors: list[Tree]) -> Tree:
    return factors[0] if len(factors) == 1 else Product(tuple(factors))
