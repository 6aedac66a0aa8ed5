"""A formula as it was read, before any simplifying."""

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
