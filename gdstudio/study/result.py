"""What a scene gave, in the words of the command line's JSON."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.engine.plan import Status, Trace
from gdstudio.problems.base import Problem
from gdstudio.problems.regression import Regression
from gdstudio.scene.model import Scene
from gdstudio.study.diagnosis.doctor import Diagnosis, diagnose


class Optimum(NamedTuple):
    theta: Floats
    loss: float


@dataclass(frozen=True, eq=False, repr=False)
class RunResult:
    trace: Trace
    scene: Scene
    index: int

    @cached_property
    def diagnosis(self) -> list[Diagnosis]:
        """Empty for a healthy run. It is worked out when first asked for, and may take several trial runs."""
        return diagnose(self.scene, self.index, self.trace)

    def __repr__(self) -> str:
        return f"<{self.method}: {self.status} after {self.steps} steps, loss {self.loss:.6g}>"

    @property
    def method(self) -> str:
        return self.trace.plan.method.name

    @property
    def params(self) -> dict[str, float | str]:
        """Every setting that shaped the run, chosen ones included."""
        plan = self.trace.plan
        extras: dict[str, float | str | None] = {"batch": plan.batch, "noise": plan.noise}
        extras["schedule"] = None if plan.schedule == "constant" else plan.schedule
        return {
            "lr": plan.lr,
            **dict(plan.parameters),
            **{key: value for key, value in extras.items() if value},
        }

    @property
    def status(self) -> str:
        return self.trace.status.value

    @property
    def steps(self) -> int:
        return self.trace.steps

    @property
    def path(self) -> Floats:
        """`steps + 1` points, in the coordinates that were walked."""
        return self.trace.path

    @property
    def losses(self) -> Floats:
        return self.trace.losses

    @property
    def theta(self) -> Floats:
        """The last point, in the file's own units."""
        return self.trace.plan.problem.in_own_units(self.path[-1])

    @property
    def loss(self) -> float:
        return float(self.losses[-1])

    @property
    def distance(self) -> float | None:
        return self.distance_at(self.steps)

    @np.errstate(over="ignore")
    def distance_at(self, step: int) -> float | None:
        """From a regression's optimum, as walked."""
        problem = self.trace.plan.problem
        if not isinstance(problem, Regression) or problem.optimum is None:
            return None
        return float(np.linalg.norm(self.path[step] - problem.optimum))


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    scene: Scene
    problem: Problem
    start: Point
    epsilon: float
    runs: tuple[RunResult, ...]

    def __repr__(self) -> str:
        return f"<Result {list(self.runs)}>"

    @property
    def complete(self) -> bool:
        return all(run.trace.status != Status.RUNNING for run in self.runs)

    @cached_property
    def branchings(self) -> list[int]:
        """For each run, the step up to which another run in the race has the same path."""
        return [
            min(result.trace.first, result.steps) if run.fork and isinstance(run.fork.run, int) else 0
            for run, result in zip(self.scene.runs, self.runs, strict=True)
        ]

    @property
    def parameters(self) -> list[str]:
        return list(self.problem.names)

    @property
    def rows(self) -> int | None:
        return len(self.problem.rows) if isinstance(self.problem, Regression) else None

    @cached_property
    def optimum(self) -> Optimum | None:
        """The least-squares or maximum-likelihood answer, in the file's own units."""
        problem = self.problem
        if not isinstance(problem, Regression) or problem.optimum is None:
            return None
        return Optimum(problem.in_own_units(problem.optimum), problem.lowest_loss)

    @property
    def notes(self) -> list[str]:
        """How the data was read, and what is unusual about the fit."""
        problem = self.problem
        return [*problem.sample.notes, *problem.remarks()] if isinstance(problem, Regression) else []
