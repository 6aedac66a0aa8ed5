"""Factors on α at step k, from 0, of at most T."""

from dataclasses import dataclass
from functools import cached_property

from gdstudio.expr.parse import parse_expression
from gdstudio.expr.tree import Tree
from gdstudio.i18n import N_


@dataclass(frozen=True)
class Schedule:
    title: str
    equation: str

    @cached_property
    def factor(self) -> Tree:
        return parse_expression(self.equation)


SCHEDULES = {
    "constant": Schedule(N_("Constant"), "1"),
    "step": Schedule(N_("Halve by stages"), "0.5^floor(4*k/T)"),
    "exponential": Schedule(N_("Exponential"), "0.01^(k/T)"),
    "inverse": Schedule(N_("Inverse"), "1/(1 + 10*k/T)"),
    "cosine": Schedule(N_("Cosine"), "(1 + cos(π*k/T))/2"),
    "warmup": Schedule(N_("Warm-up"), "min(1, 10*(k + 1)/T)"),
}
