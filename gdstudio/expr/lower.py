"""A formula's tree as nodes of a graph."""

from collections.abc import Mapping
from functools import reduce

from gdstudio.expr.functions import CONSTANTS, FUNCTIONS
from gdstudio.expr.graph import Graph, Node, Op
from gdstudio.expr.tree import Call, Name, Number, Power, Product, Quotient, Sum, Tree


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
