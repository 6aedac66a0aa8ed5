"""A formula as it was read, before any simplifying."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Name:
    """A variable, or one of the constants e and π."""

    name: str


@dataclass(frozen=True, slots=True)
class Sum:
    """Terms with their signs, 1 or -1. A negation is a sum of one term."""

    terms: tuple[tuple[int, "Tree"], ...]


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple["Tree", ...]


@dataclass(frozen=True, slots=True)
class Quotient:
    top: "Tree"
    bottom: "Tree"


@dataclass(frozen=True, slots=True)
class Power:
    base: "Tree"
    exponent: "Tree"


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple["Tree", ...]


Tree = Number | Name | Sum | Product | Quotient | Power | Call


def rebuilt(tree: Tree, change: Callable[[Tree], Tree | None]) -> Tree:
    """The tree with each part swapped for what `change` gives, from the left. None looks further in."""
    if (new := change(tree)) is not None:
        return new
    match tree:
        case Sum(terms):
            return Sum(tuple((sign, rebuilt(term, change)) for sign, term in terms))
        case Product(factors):
            return Product(tuple(rebuilt(factor, change) for factor in factors))
        case Quotient(one, other) | Power(one, other):
            return type(tree)(rebuilt(one, change), rebuilt(other, change))
        case Call(function, arguments):
            return Call(function, tuple(rebuilt(argument, change) for argument in arguments))
    return tree


def names_in(tree: Tree) -> list[str]:
    names: list[str] = []
    rebuilt(tree, lambda part: names.append(part.name) if isinstance(part, Name) else None)
    return names
