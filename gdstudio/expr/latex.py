"""A formula in LaTeX, bracketed so that the way it was read is plain."""

from gdstudio.expr.parse import Definition
from gdstudio.expr.tree import Call, Name, Number, Power, Product, Quotient, Sum, Tree

_ENCLOSING = {
    "sqrt": r"\sqrt{%s}",
    "cbrt": r"\sqrt[3]{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor ",
}
_SPELLINGS = {"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}


def definition_latex(definition: Definition) -> tuple[str, ...]:
    """Term by term, so that a long formula can be broken into lines."""
    head = f"{_name(definition.name)}({', '.join(map(_name, definition.variables))}) = "
    first, *others = _terms(definition.body) if isinstance(definition.body, Sum) else [latex(definition.body)]
    return (head + first, *others)


def _terms(total: Sum) -> list[str]:
    (sign, first), *others = total.terms
    later = (("{+}" if sign > 0 else "{-}") + r"\:" + _operand(term) for sign, term in others)
    return [("" if sign > 0 else "{-}") + _operand(first), *later]


def latex(tree: Tree) -> str:
    match tree:
        case Number(value):
            mantissa, _e, exponent = f"{value:.15g}".partition("e")
            return rf"{mantissa}\times 10^{{{int(exponent)}}}" if exponent else mantissa
        case Name(name):
            return _name(name)
        case Sum():
            return r"\:".join(_terms(tree))
        case Product(factors):
            first, *others = map(_operand, factors)
            return first + "".join(_joint(text) + text for text in others)
        case Quotient(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Power(base, exponent) | Call("pow", (base, exponent)):
            text = latex(base)
            simple = isinstance(base, Name | Number) and "^" not in text
            barred = isinstance(base, Call) and base.function == "abs"
            return f"{{{text if simple or barred else _bracket(text)}}}^{{{latex(exponent)}}}"
        case Call("log", (argument, base)):
            return rf"\mathrm{{log}}_{{{latex(base)}}}{_bracket(latex(argument))}"
        case Call("lg", (argument,)):
            return latex(Call("log", (argument, Number(10.0))))
        case Call(function, arguments):
            inside = ", ".join(map(latex, arguments))
            if function in _ENCLOSING:
                return _ENCLOSING[function] % inside
            return rf"\mathrm{{{_SPELLINGS.get(function, function)}}}{_bracket(inside)}"


def _name(name: str) -> str:
    letters = name.rstrip("0123456789")
    return name if letters == name else f"{letters}_{{{name[len(letters) :]}}}"


def _bracket(text: str) -> str:
    return rf"\left({text}\right)" if r"\frac" in text or r"\sqrt" in text else f"({text})"


def _operand(tree: Tree) -> str:
    return _bracket(latex(tree)) if isinstance(tree, Sum) else latex(tree)


def _joint(factor: str) -> str:
    """What stands before a factor: a dot where plain adjacency would read as one number."""
    if factor.lstrip("{")[0].isdigit() or factor.startswith(r"\frac"):
        return r"\cdot "
    return r"\," if factor.startswith(r"\mathrm") else " "
