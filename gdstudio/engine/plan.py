"""A run with nothing left to choose, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from gdstudio.arrays import Floats, Ints, Point
from gdstudio.engine.methods import Method
from gdstudio.problems.base import Problem


@dataclass(frozen=True)
class StopRule:
    """A run stops where all of these hold. An ε of 0 never stops."""

    epsilon: float = 0.0
    """Every |d| is below this."""
    plain_lr: float | None = 0.0
    """Plain descent with this α would stop too, on the true gradient. None is the run's own α."""
    tolerance: float | None = None
    """The gradient is negligible, by `Scale.tolerance`. None leaves this test out."""


@dataclass(frozen=True)
class Plan:
    problem: Problem
    method: Method
    lr: float
    parameters: tuple[tuple[str, float], ...]
    start: Point
    steps: int
    stop: StopRule
    maximize: bool = False
    schedule: str = "constant"
    noise: float = 0.0
    batch: int | None = None
    """None unless it is fewer than all rows."""
    seed: int = 0
    shuffle: bool = True
    origin: "Origin | None" = None

    @property
    def sign(self) -> int:
        """J times this is what is descended."""
        return -1 if self.maximize else 1


class Origin(NamedTuple):
    """A fork walks as `plan` does up to `step`."""

    plan: Plan
    step: int


@dataclass(frozen=True, eq=False)
class Mark:
    """All that a run carries into a step."""

    step: int
    carried: dict[str, Floats]
    """θ, the step count at the method's first step, and the method's state."""
    next_check: int
    random: Mapping[str, Any] | None


class Status(StrEnum):
    CONVERGED = "converged"
    STEP_LIMIT = "step-limit"
    DIVERGED = "diverged"
    RUNNING = "running"


@dataclass(frozen=True, eq=False)
class Trace:
    """One run's read-only record. Replay only indexes it."""

    plan: Plan
    status: Status
    path: Floats
    """`steps + 1` points, as walked."""
    losses: Floats
    """J over all rows at each point of the path."""
    measured: Ints | None = None
    """Where J is costly, the steps at which it was computed; `losses` is interpolated between them."""
    trials: Floats | None = None
    """For each step of a line search, its first rejected trials as multiples of the step; else NaN."""
    left_domain: bool = False
    """It diverged by stepping where J is undefined, and not by growing."""
    past: "Trace | None" = None
    """For a fork, the run that made the steps before its first mark."""
    marks: tuple[Mark, ...] = ()
    columns: Mapping[str, slice] = field(default_factory=dict)
    details: Floats | None = None
    """Every named value at every step, where steps are too costly to take twice."""

    @property
    def first(self) -> int:
        """The first step that its own plan made."""
        return self.marks[0].step if self.marks else len(self.path)

    def maker(self, step: int) -> "Trace":
        """The run whose plan took this step: itself, or one that it forked from."""
        return self.past.maker(step) if self.past and step < self.first else self

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    def knows_loss(self, step: int) -> bool:
        return self.measured is None or bool(np.isin(step, self.measured))
