"""What a scene gave, in the words of the command line's JSON."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdstudio.arrays import Floats, Point
from gdstudio.engine.methods import METHODS
from gdstudio.engine.plan import Status, Trace
from gdstudio.engine.schedules import SCHEDULES
from gdstudio.errors import printable
from gdstudio.i18n import _, ngettext
from gdstudio.numerals import show
from gdstudio.problems.base import Problem
from gdstudio.problems.regression import Regression
from gdstudio.scene.model import Run, Scene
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


def _method_title(run: Run) -> str:
    """Plain descent on batches goes by the name of the entry for that batch size."""
    method = run.definition
    kin = [
        each
        for each in METHODS.values()
        if each.batch and each.equations == method.equations and not run.rule
    ]
    if run.batch and kin:
        method = next((each for each in kin if each.batch == run.batch), kin[-1])
    return _(method.title)


def _settings(run: Run) -> dict[str, str]:
    """What was given for the run, in a few characters each."""
    symbols = {parameter.key: parameter.symbol for parameter in run.definition.parameters}
    numbers = {
        "α": run.lr,
        **{symbols[key]: value for key, value in run.parameters},
        _("batch"): run.batch,
        _("noise"): run.noise or None,
    }
    texts = {name: f"{name} = {show(value, 6)}" for name, value in numbers.items() if value is not None}
    return texts if run.schedule == "constant" else texts | {"schedule": _(SCHEDULES[run.schedule].title)}


def run_titles(scene: Scene) -> list[str]:
    """Each run's label or its method's name. Runs of one name add the settings in which they differ."""
    names = [printable(run.label).strip() or _method_title(run) for run in scene.runs]
    settings, titles = list(map(_settings, scene.runs)), []

    def shares_method(run: Run) -> bool:
        return (parent := scene.parent(run)) is not None and _method_title(parent) == _method_title(run)

    for run, name, own in zip(scene.runs, names, settings, strict=True):
        namesakes = [other for other, other_name in zip(settings, names, strict=True) if other_name == name]
        differing = [text for key, text in own.items() if any(other.get(key) != text for other in namesakes)]
        goes_without_saying = differing and len(set(names)) == 1
        title = ", ".join(differing if goes_without_saying else [name, *differing])
        if run.fork:
            change = ", ".join(differing) or _("Fork") if shares_method(run) else title
            title = _("{run} from step {step:,}").format(run=change, step=run.fork.step)
        titles.append(name if run.label else title)
    totals, seen = Counter(titles), Counter[str]()
    for index, title in enumerate(titles):
        seen[title] += 1
        titles[index] = title if totals[title] == 1 else f"{title} ({seen[title]})"
    return titles


def outcome_text(trace: Trace) -> str:
    message = ngettext("{status} after {steps:,} step", "{status} after {steps:,} steps", trace.steps)
    return message.format(status=status_text(trace.status), steps=trace.steps)


def status_text(status: Status) -> str:
    return {
        Status.CONVERGED: _("converged"),
        Status.STEP_LIMIT: _("step limit"),
        Status.DIVERGED: _("diverged"),
        Status.RUNNING: _("running"),
    }[status]
