"""What a rule is made of, found by trying its equations on one coordinate. No method is known by name."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.engine.coordinate import Coordinate
from gdstudio.expr.graph import Graph
from gdstudio.expr.rule import GIVEN, Rule

Values = Mapping[str, Floats | float]
_SLOPES = np.array([[0.7, -0.4], [1.1, 0.9], [0.5, 0.3], [0.8, -1.3], [0.6, 0.2], [0.9, 0.4]])


class Parts(NamedTuple):
    """A distance as a sum of three."""

    gradient: Floats
    momentum: Floats
    pull: Floats
    """What is left with no slope and no speed, as from weight decay."""


class Anatomy:
    def __init__(self, rule: Rule, parameters: tuple[tuple[str, float], ...]) -> None:
        self._rule, self._graph = rule, Graph()
        given = {name: self._graph.input() for name in GIVEN}
        known = {key: self._graph.constant(value) for key, value in parameters}
        self._coordinate = coordinate = Coordinate(self._graph, rule, given | known)
        self._inputs = given | coordinate.state
        self._probe, self._distance = coordinate.probe(), coordinate.distance(given["g"])

    def _evaluate(self, nodes: Mapping[str, int], values: Values) -> dict[str, Floats]:
        arrays = np.broadcast_arrays(*(values.get(name, 0.0) for name in self._inputs))
        results = self._graph.evaluate(
            list(nodes.values()), dict(zip(self._inputs.values(), arrays, strict=True))
        )
        return dict(zip(nodes, np.moveaxis(results, -1, 0), strict=True))

    def first_state(self, theta: Floats) -> dict[str, Floats]:
        return self._evaluate(self._coordinate.first, {"theta": theta})

    def _step(self, values: Values) -> dict[str, Floats]:
        """The distance, and the next θ and state."""
        following = {name: self._coordinate.next_value(name) for name in self._coordinate.state}
        new = self._evaluate(following | {"d": self._distance}, values)
        return new | {"theta": values["theta"] - new["d"]}

    @np.errstate(all="ignore")
    def _after(self, slopes: Floats) -> dict[str, Floats]:
        """Some steps from rest at zero, on slopes that are given."""
        values = {"theta": np.zeros(slopes.shape[1])}
        values |= self.first_state(values["theta"])
        for step, slope in enumerate(slopes, 1):
            values = self._step({**values, "g": slope, "t": step, "lr": 0.01})
        return values

    @cached_property
    def is_linear(self) -> bool:
        """As plain descent and momentum are, and the adaptive methods are not."""
        one, other, mixed = self._after(np.column_stack([_SLOPES, _SLOPES @ [1e3, -50]]))["d"]
        return bool(np.isclose(mixed, 1e3 * one - 50 * other, rtol=1e-9, atol=0))

    @cached_property
    def follows_the_slope(self) -> bool:
        """Whether steeper ground gives longer steps, so that α is a factor on the slope and not a length."""
        gentle, steep = np.abs(self._after(_SLOPES[:, :1] * [1, 1e3])["d"])
        return bool(steep > 100 * gentle)

    @cached_property
    def goes_uphill(self) -> bool:
        return bool(self._after(_SLOPES[:, :1])["theta"][0] > 0)

    @cached_property
    def velocities(self) -> tuple[str, ...]:
        """The state that remembers a direction: it turns round when the slopes do."""
        mirrored = self._after(_SLOPES[:, :1] * [1, -1])
        return tuple(name for name in self._coordinate.state if mirrored[name][0] * mirrored[name][1] < 0)

    @np.errstate(all="ignore")
    def parts(self, values: Values) -> Parts:
        """`values` holds θ, g, t, α and the state, as they were before the step."""
        first = self.first_state(np.asarray(values["theta"]))
        at_rest = {**values, **{name: first[name] for name in self.velocities}}
        unhurried, pull = (np.nan_to_num(self._step(each)["d"]) for each in (at_rest, {**at_rest, "g": 0.0}))
        return Parts(unhurried - pull, self._step(values)["d"] - unhurried, pull)

    @np.errstate(all="ignore")
    def stable_below(self, curvature: float) -> float | None:
        """The α at which a valley of this curvature first throws the ball out, if the rule has just one."""
        if not self.is_linear or self._rule.reads("t") or not self._rule.reads("lr"):
            return None
        names = ["theta", *self._coordinate.state]
        low, high = 1e-6 / curvature, 1e6 / curvature
        for _refinement in range(7):
            rates = np.geomspace(low, high, 40)
            values: dict[str, Floats] = dict(zip(names, np.eye(len(names)), strict=True)) | {
                "lr": rates[:, None]
            }
            slopes = curvature * self._evaluate({"at": self._probe}, values)["at"]
            following = self._step({**values, "g": slopes})
            matrices = np.nan_to_num(np.stack([following[name] for name in names], axis=1))
            unstable = np.abs(np.linalg.eigvals(matrices)).max(axis=1) > 1 + 1e-12
            if unstable[0] or not unstable.any():
                return None
            low, high = rates[unstable.argmax() - 1], rates[unstable.argmax()]
        return float(f"{high:.8g}")


anatomy_of = lru_cache(maxsize=32)(Anatomy)
