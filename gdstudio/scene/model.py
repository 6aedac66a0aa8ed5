"""The scene and its parts. None means "choose it for me"."""

from itertools import count
from pathlib import Path
from typing import ClassVar, Literal, get_args

from msgspec import Struct

from gdstudio.arrays import Point
from gdstudio.engine.methods import METHODS, Method
from gdstudio.engine.own_rule import OWN, own_method
from gdstudio.problems.points import Recipe
from gdstudio.problems.table.model import Table

ViewName = Literal["surface", "contour", "loss", "fit", "basins", "sweep", "sweep-map", "quantity", "step"]
Phase = Literal["gradient", "distance", "stop", "update"]
PHASES: tuple[Phase, ...] = get_args(Phase)
ClockName = Literal["steps", "epochs", "samples"]


class ProblemSpec(Struct, frozen=True, omit_defaults=True):
    """A function if it has a `formula`, and data if it has a `table`."""

    formula: str | None = None
    function: str | None = None
    """The built-in function that the formula came from."""
    table: Table | None = None
    dataset: str | None = None
    """The built-in data set that the table came from."""
    generate: Recipe | None = None
    """Or the recipe that made it."""
    file: Path | None = None
    """Or the file."""
    features: tuple[str | int, ...] | None = None
    target: str | int | None = None
    model: Literal["linear", "logistic"] | None = None
    normalize: bool = True
    start: Point | None = None
    range: tuple[float, ...] | None = None


class Run(Struct, frozen=True, omit_defaults=True):
    method: str
    lr: float | None = None
    parameters: tuple[tuple[str, float], ...] = ()
    """Those of the method's own keys that were given."""
    batch: int | None = None
    schedule: str = "constant"
    noise: float = 0.0
    label: str = ""
    color: int | None = None
    start: Point | None = None
    rule: str = ""
    """The equations, where the method is the user's own."""
    fork: "Fork | None" = None

    @property
    def definition(self) -> Method:
        return own_method(self.rule) if self.method == OWN else METHODS[self.method]


class Fork(Struct, frozen=True):
    run: int | Run
    """An earlier run's number from 1, or a run that has since been taken out of the race."""
    step: int


class Camera(Struct, frozen=True):
    azimuth: float = 24.0
    """In degrees. At 0 the camera looks along the y axis, and more turns it anticlockwise from above."""
    elevation: float = 40.0
    zoom: float = 1.0
    pan: tuple[float, float] = (0.0, 0.0)


class Look(Struct, frozen=True, omit_defaults=True):
    """How the results are shown. It never changes a number."""

    views: tuple[ViewName, ...] | None = None
    camera: Camera | None = None
    playhead: float | None = None
    clock: ClockName = "steps"
    selected: int = 1
    log_loss: bool = False
    gradient_field: bool = False
    residuals: bool = True
    slice: tuple[int, int] | Literal["paths"] | None = None
    worked_step: bool = True
    phase: Phase | None = None
    """The one that is drawn on the ground."""
    curvature: bool = False
    future: bool = True
    """Whether the steps still to come are shown, and the maps."""
    quantity: str = "gradient"

    @property
    def quantity_key(self) -> str:
        return self.quantity.replace("theta", "θ")

    def selected_of(self, runs: int) -> int:
        """The selected run's index, where there are this many."""
        return min(self.selected, runs) - 1


class Scene(Struct, frozen=True, omit_defaults=True):
    problem: ProblemSpec
    runs: tuple[Run, ...] = (Run("gd"),)
    title: str = ""
    steps: int = 10_000
    epsilon: float | None = None
    maximize: bool = False
    seed: int = 0
    shuffle: bool = True
    view: Look = Look()
    name: str = ""
    """By which a lesson of the course is asked for."""
    question: str = ""
    caption: str = ""
    notes: str = ""
    controls: tuple[str, ...] = ()
    """The sliders that the audience sees."""
    stops: tuple[int | str, ...] = ()
    """Where each click rests."""

    SPOKEN: ClassVar = ("title", "name", "question", "caption", "notes", "controls", "stops")
    """What a lecture adds. None of it changes a number."""

    @property
    def possible_controls(self) -> tuple[str, ...]:
        """For the selected run."""
        method, data = self.runs[self.selected].definition, self.problem.table is not None
        own = (*["lr"] * method.has_step_size, *(each.key for each in method.parameters))
        return (*own, "noise", "epsilon", *(("batch", "normalize") if data else ("start",)))

    @property
    def usable_controls(self) -> tuple[str, ...]:
        return tuple(key for key in self.controls if key in self.possible_controls)

    @property
    def colors(self) -> list[int]:
        """Each run's colour, from 1: its own, or the first that is free."""
        taken = {run.color for run in self.runs}
        free = (color for color in count(1) if color not in taken)
        return [run.color or next(free) for run in self.runs]

    def parent(self, run: Run) -> Run | None:
        """The run that this one forks from."""
        origin = run.fork.run if run.fork else None
        return self.runs[origin - 1] if isinstance(origin, int) else origin

    def founder(self, index: int) -> int:
        """The index of the first run in the race that walks this one's first step."""
        fork = self.runs[index].fork
        return self.founder(fork.run - 1) if fork and isinstance(fork.run, int) else index

    def root(self, run: Run) -> Run:
        """The run whose start it has."""
        return self.root(parent) if (parent := self.parent(run)) else run

    @property
    def selected(self) -> int:
        """The selected run's index."""
        return self.view.selected_of(len(self.runs))
