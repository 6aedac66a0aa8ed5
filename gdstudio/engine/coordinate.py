"""A rule for one coordinate, as nodes of a graph."""

from gdstudio.expr.graph import Graph, Node
from gdstudio.expr.lower import lower
from gdstudio.expr.rule import Rule


class Coordinate:
    """Call `probe`, and then `distance` with the gradient at that point."""

    def __init__(self, graph: Graph, rule: Rule, known: dict[str, Node]) -> None:
        self._graph, self._rule = graph, rule
        self.state = {name: graph.input() for name, _first in rule.first}
        self.first = {name: lower(first, graph, known) for name, first in rule.first}
        self.names = known | self.state
        self.results: list[Node] = []
        """One for each line."""

    def _play(self, count: int) -> None:
        for name, tree in self._rule.lines[len(self.results) : count]:
            self.names[name] = lower(tree, self._graph, self.names)
            self.results.append(self.names[name])

    def probe(self) -> Node:
        targets = [name for name, _tree in self._rule.lines]
        self._play(targets.index("at") + 1 if "at" in targets else 0)
        return self.names.get("at", self.names["theta"])

    def distance(self, gradient: Node) -> Node:
        self.names["g"] = gradient
        self._play(len(self._rule.lines))
        return self.names["d"]

    def next_value(self, state: str) -> Node:
        stem, _at, lag = state.partition("@")
        return self.names[stem if lag in ("", "1") else f"{stem}@{int(lag) - 1}"]
