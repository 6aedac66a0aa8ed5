"""The names that a formula may use, and what they mean."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

from gdstudio.expr.graph import Graph, Node, Op
from gdstudio.expr.tree import Call, Name, Number, Power, Product, Quotient, Sum, Tree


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


def lower(tree: Tree, graph: Graph, names: Mapping[str, Node]) -> Node:
    """Add the tree's operations to the graph, with `names` giving each variable's node."""

    def node(tree: Tree) -> Node:
        match tree:
            case Name(name):
                return names[name] if name in names else graph.constant(CONSTANTS[name])
            case Number(value):
                return graph.constant(value)
            case Product(factors):
                return reduce(graph.mul, map(node, factors))
            case Sum(terms):
                total = graph.zero
                for sign, term in terms:
                    total = (graph.add if sign > 0 else graph.sub)(total, node(term))
                return total
            case Quotient(top, bottom):
                return graph.div(node(top), node(bottom))
            case Power(Name("e"), exponent):
                return graph.apply(Op.EXP, node(exponent))
            case Power(base, exponent):
                return graph.power(node(base), node(exponent))
            case Call(function, arguments):
                return FUNCTIONS[function].build(graph, *map(node, arguments))

    return node(tree)
