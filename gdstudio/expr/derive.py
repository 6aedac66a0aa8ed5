"""Exact derivatives, as further nodes of the same graph."""

from collections.abc import Callable, Sequence

from gdstudio.expr.graph import Graph, Node, Op


def _over_root_of_one_less_square(g: Graph, top: float, a: Node) -> Node:
    return g.div(g.constant(top), g.apply(Op.SQRT, g.sub(g.one, g.mul(a, a))))


# The slope of y = op(a).
_SLOPES: dict[int, Callable[[Graph, Node, Node], Node]] = {
    Op.SQRT: lambda g, a, y: g.div(g.constant(0.5), y),
    Op.CBRT: lambda g, a, y: g.div(g.constant(1 / 3), g.mul(y, y)),
    Op.ABS: lambda g, a, y: g.apply(Op.SIGN, a),
    Op.EXP: lambda g, a, y: y,
    Op.LN: lambda g, a, y: g.div(g.one, a),
    Op.SIGMOID: lambda g, a, y: g.mul(y, g.apply(Op.SIGMOID, g.neg(a))),
    Op.SIN: lambda g, a, y: g.apply(Op.COS, a),
    Op.COS: lambda g, a, y: g.neg(g.apply(Op.SIN, a)),
    Op.TAN: lambda g, a, y: g.add(g.one, g.mul(y, y)),
    Op.ASIN: lambda g, a, y: _over_root_of_one_less_square(g, 1.0, a),
    Op.ACOS: lambda g, a, y: _over_root_of_one_less_square(g, -1.0, a),
    Op.ATAN: lambda g, a, y: g.div(g.one, g.add(g.one, g.mul(a, a))),
    Op.SINH: lambda g, a, y: g.apply(Op.COSH, a),
    Op.COSH: lambda g, a, y: g.apply(Op.SINH, a),
    Op.TANH: lambda g, a, y: g.power(g.apply(Op.COSH, a), g.constant(-2.0)),
}
_FLAT = (Op.SIGN, Op.FLOOR, Op.LESS)
_STEEP_SOMEWHERE = (Op.SQRT, Op.CBRT, Op.ASIN, Op.ACOS)


def derive(graph: Graph, output: Node, variables: Sequence[Node]) -> list[Node]:
    """The partial derivatives of `output`. At a kink, as of |x| at 0, the slope is taken as 0."""
    tape = graph.tape([output])
    partials = []
    for variable in variables:
        slopes = {variable: graph.one}
        for op, node, a, b in tape:
            da, db = slopes.get(a, graph.zero), slopes.get(b, graph.zero)
            if node > variable and op not in _FLAT and (da != graph.zero or db != graph.zero):
                slopes[node] = _slope(graph, op, node, a, b, da, db)
        partials.append(slopes.get(output, graph.zero))
    return partials


def _slope(g: Graph, op: int, y: Node, a: Node, b: Node, da: Node, db: Node) -> Node:
    def times(factor: Node, slope: Node) -> Node:
        return g.zero if slope == g.zero else g.mul(factor, slope)

    def chain(factor: Node, slope: Node) -> Node:
        return times(factor, slope) if slope in g.constants else g.apply(Op.CHAIN, factor, slope)

    match op:
        case Op.ADD:
            return g.add(da, db)
        case Op.SUB:
            return g.sub(da, db)
        case Op.MUL if a == b:
            return g.mul(g.add(a, a), da)
        case Op.MUL:
            return g.add(times(b, da), times(a, db))
        case Op.CHAIN:
            return g.add(times(b, da), chain(a, db))
        case Op.DIV:
            return g.div(g.sub(da, times(y, db)), b)
        case Op.POW:
            through_base = chain(g.mul(b, g.power(a, g.sub(b, g.one))), da)
            return g.add(through_base, times(chain(g.apply(Op.LN, a), y), db))
        case Op.MAX | Op.MIN:
            b_wins = g.apply(Op.LESS, a, b) if op == Op.MAX else g.apply(Op.LESS, b, a)
            return g.add(chain(da, g.sub(g.one, b_wins)), chain(db, b_wins))
        case _:
            return (chain if op in _STEEP_SOMEWHERE else times)(_SLOPES[op](g, a, y), da)
