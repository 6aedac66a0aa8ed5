"""A typed function of one or two variables."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.expr.derive import derive
from gdstudio.expr.functions import lower
from gdstudio.expr.graph import Graph, Node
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

    def emit(self, graph: Graph, point: Sequence[Node]) -> Node:
        """Add this function's value at `point` to a graph."""
        return lower(self.definition.body, graph, dict(zip(self.names, point, strict=True)))

    @cached_property
    def _slopes(self) -> tuple[Graph, list[Node], list[Node]]:
        """A graph, its inputs, and the nodes of the value followed by the gradient."""
        graph = Graph()
        point = [graph.input() for _name in self.names]
        value = self.emit(graph, point)
        return graph, point, [value, *derive(graph, value, point)]

    @cached_property
    def _curvatures(self) -> list[Node]:
        graph, point, nodes = self._slopes
        return [second for first in nodes[1:] for second in derive(graph, first, point)]

    def _evaluate(self, nodes: Sequence[Node], points: Floats) -> Floats:
        graph, point, _nodes = self._slopes
        return graph.evaluate(nodes, {node: points[..., index] for index, node in enumerate(point)})

    def loss(self, points: Floats) -> Floats:
        return self._evaluate(self._slopes[2][:1], points)[..., 0]

    def gradient(self, points: Floats) -> Floats:
        return self._evaluate(self._slopes[2][1:], points)

    def hessian(self, points: Floats) -> Floats:
        return np.reshape(self._evaluate(self._curvatures, points), (*points.shape, self.size))

    def written(self) -> tuple[Math, ...]:
        return written_definition(self.definition)

    def default_start(self, maximize: bool, box: Box | None) -> Point:
        return survey.choose_start(self, maximize, box)

    def scale(self, start: Point, maximize: bool) -> Scale:
        return survey.measure(self, start, maximize)
