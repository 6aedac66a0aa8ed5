"""A typed function of one or two variables."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.expr.derive import derive
from gdstudio.expr.graph import Graph, Node
from gdstudio.expr.lower import lower
from gdstudio.expr.notation import Math, written_definition
from gdstudio.expr.parse import parse_formula
from gdstudio.problems import survey
from gdstudio.problems.base import Problem, Scale
from gdstudio.problems.boxes import Box


class Formula(Problem):
    def __init__(self, text: str) -> None:
        self.definition = parse_formula(text)
        self.names = self.symbols = self.definition.variables
        self.loss_symbol = self.definition.name
        self._of_order = cache(self._derivatives)

    def emit(self, graph: Graph, point: Sequence[Node]) -> Node:
        """Add this function's value at `point` to a graph."""
        return lower(self.definition.body, graph, dict(zip(self.names, point, strict=True)))

    def _derivatives(self, order: int) -> Callable[[Floats], Floats]:
        """Each order has a graph of its own, so that no thread adds to one that another is reading."""
        graph = Graph()
        point = [graph.input() for _name in self.names]
        nodes = [self.emit(graph, point)]
        for _order in range(order):
            nodes = [slope for node in nodes for slope in derive(graph, node, point)]
        return lambda points: graph.evaluate(
            nodes, {node: points[..., index] for index, node in enumerate(point)}
        )

    def loss(self, points: Floats) -> Floats:
        return self._of_order(0)(points)[..., 0]

    def gradient(self, points: Floats) -> Floats:
        return self._of_order(1)(points)

    def hessian(self, points: Floats) -> Floats:
        return np.reshape(self._of_order(2)(points), (*points.shape, self.size))

    def written(self) -> tuple[Math, ...]:
        return written_definition(self.definition)

    def default_start(self, maximize: bool, box: Box | None) -> Point:
        return survey.choose_start(self, maximize, box)

    def scale(self, start: Point, maximize: bool) -> Scale:
        return survey.measure(self, start, maximize)
