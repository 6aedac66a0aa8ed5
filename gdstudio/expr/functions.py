"""The names that a formula may use, and what they mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from gdstudio.expr.graph import Graph, Node, Op


@dataclass(frozen=True)
class Function:
    build: Callable[..., Node]
    arguments: range = range(1, 2)


def _elementary(op: Op) -> Function:
    return Function(lambda graph, a: graph.apply(op, a))


def _reciprocal(op: Op) -> Function:
    return Function(lambda graph, a: graph.div(graph.one, graph.apply(op, a)))


def _extreme(op: Op) -> Function:
    return Function(lambda graph, *nodes: reduce(lambda a, b: graph.apply(op, a, b), nodes), range(2, 100))


def _logarithm(graph: Graph, a: Node, base: Node | None = None) -> Node:
    natural = graph.apply(Op.LN, a)
    return natural if base is None else graph.div(natural, graph.apply(Op.LN, base))


FUNCTIONS: dict[str, Function] = {
    **{op.name.lower(): _elementary(op) for op in Op if op >= Op.SQRT},
    "log": Function(_logarithm, range(1, 3)),
    "lg": Function(lambda graph, a: _logarithm(graph, a, graph.constant(10.0))),
    "sec": _reciprocal(Op.COS),
    "csc": _reciprocal(Op.SIN),
    "cot": _reciprocal(Op.TAN),
    "relu": Function(lambda graph, a: graph.apply(Op.MAX, graph.zero, a)),
    "pow": Function(Graph.power, range(2, 3)),
    "max": _extreme(Op.MAX),
    "min": _extreme(Op.MIN),
}
SYNONYMS = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "sgn": "sign", "√": "sqrt", "∛": "cbrt"}
INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan"}
CONSTANTS = {"e": math.e, "π": math.pi}
