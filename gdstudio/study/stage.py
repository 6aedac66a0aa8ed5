"""A result with all that its pictures need, and that at one playhead."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.engine.plan import Status, Trace
from gdstudio.problems.regression import Regression
from gdstudio.scene.model import Look, ViewName
from gdstudio.study.clock import Clock
from gdstudio.study.curves import curve_of
from gdstudio.study.guides import Guides, guides_of
from gdstudio.study.landscape import Landscape, landscape_of
from gdstudio.study.maps import Maps
from gdstudio.study.plane import choose_plane
from gdstudio.study.quantities import Quantity, quantities_of, series_of
from gdstudio.study.result import Result, run_titles
from gdstudio.study.sketch import Sketch, sketch_of
from gdstudio.study.tracks import Track, cut_to_box, in_box, positions, track_of

_RECENT_STEPS = 8


@dataclass(frozen=True, eq=False)
class Stage:
    """All the slow work is done when this is made, so the window makes it in its worker."""

    result: Result
    landscape: Landscape
    tracks: tuple[Track, ...]
    curves: tuple[Ints, ...]
    clock: Clock
    titles: tuple[str, ...]
    colors: tuple[int, ...]
    quantity: Quantity | None
    """None unless its plot is asked for, since its series may take as long as the runs did."""
    series: tuple[tuple[Ints, Floats], ...]

    @property
    def traces(self) -> tuple[Trace, ...]:
        return self.clock.traces

    @property
    def regression(self) -> Regression | None:
        return self.result.problem if isinstance(self.result.problem, Regression) else None

    @property
    def usual_views(self) -> tuple[ViewName, ...]:
        if self.regression:
            return ("surface", "fit", "contour", "loss")
        return ("surface", "loss") if self.result.problem.size == 1 else ("surface", "contour", "loss")

    @cached_property
    def possible_views(self) -> tuple[ViewName, ...]:
        is_flat = self.result.problem.size == 1
        lacking = {"fit": not self.regression, "contour": is_flat, "basins": is_flat}
        others = (name for name in get_args(ViewName) if not lacking.get(name))
        return tuple(dict.fromkeys((*self.usual_views, *others)))

    def views(self, look: Look) -> tuple[ViewName, ...]:
        ready = [name for name in self.possible_views if name != "quantity" or self.quantity]
        return tuple(name for name in look.views or () if name in ready) or self.usual_views

    def plots(self, look: Look) -> tuple[ViewName, ...]:
        """The views but for the worked step, which has a place of its own in the window."""
        plots = tuple(name for name in self.views(look) if name != "step")
        return plots if plots or look.worked_step else self.usual_views

    def panes(self, look: Look) -> tuple[ViewName, ...]:
        """All that the window shows."""
        return (*self.plots(look), "step") if look.worked_step else self.plots(look)

    @cached_property
    def starts(self) -> dict[int | None, Floats]:
        """Where each start is drawn, by the run that has it to itself; the shared one is under None."""
        scene = self.result.scene
        owners = [None if scene.root(run).start is None else index for index, run in enumerate(scene.runs)]
        return {
            owner: positions(trace, self.landscape, slice(1))[0]
            for owner, trace, run in zip(owners, self.traces, scene.runs, strict=True)
            if owner is None or not (run.fork and isinstance(run.fork.run, int))
        }

    @cached_property
    def optimum(self) -> Floats | None:
        problem, plane = self.regression, self.landscape.plane
        if problem is None or problem.optimum is None:
            return None
        return np.append(
            plane.to_unit(plane.place(problem.optimum)), self.landscape.heights.of(problem.lowest_loss)
        )


def stage_of(result: Result, look: Look) -> Stage:
    traces = tuple(run.trace for run in result.runs)
    plane = choose_plane(result, look.slice)
    # Off a slice, the start stands higher than the ground, and it must still be in the picture.
    also = (max(float(trace.losses[0]) for trace in traces),) if plane.is_slice else ()
    landscape = landscape_of(result.problem, plane, also, result.scene.maximize)
    quantity = None
    if "quantity" in (look.views or ()):
        quantities = quantities_of(traces)
        quantity = quantities.get(look.quantity.replace("theta", "θ"), quantities["gradient"])
    return Stage(
        result=result,
        landscape=landscape,
        tracks=tuple(
            track_of(trace, landscape, begin) for trace, begin in zip(traces, result.branchings, strict=True)
        ),
        curves=tuple(map(curve_of, traces)),
        clock=Clock(look.clock if result.rows else "steps", traces),
        titles=tuple(run_titles(result.scene)),
        colors=tuple(result.scene.colors),
        quantity=quantity,
        series=tuple(series_of(trace, quantity) for trace in traces) if quantity else (),
    )


class Ball(NamedTuple):
    step: int
    """The last step that is finished."""
    position: Floats | None
    """In units, with the height. Off the map it is where the path left; None if it never was on it."""
    on_map: bool
    recent: Floats
    """The last few steps as segments, exact even where the track is thinned, up to the ball."""
    theta: Floats
    """The parameters, part of the way along a step that is under way."""
    diverged: bool


@dataclass(frozen=True, eq=False)
class Frame:
    stage: Stage
    look: Look
    time: float
    horizon: float = 0.0
    """A later time that the axes must hold too, as in a build."""
    maps: Maps = Maps()  # noqa: RUF009 (it is frozen)

    @property
    def selected(self) -> int:
        return self.look.selected_of(len(self.stage.traces))

    @cached_property
    def order(self) -> list[int]:
        """The runs as they are painted: the selected one last, on top."""
        return sorted(range(len(self.stage.traces)), key=lambda run: run == self.selected)

    @cached_property
    def balls(self) -> list[Ball]:
        return [self._ball(run) for run in range(len(self.stage.traces))]

    @property
    def guides(self) -> Guides:
        return guides_of(
            self.stage.traces[self.selected], self.stage.landscape, self.balls[self.selected].step
        )

    @property
    def sketch(self) -> Sketch:
        run, look = self.selected, self.look
        return sketch_of(
            self.stage.traces[run], self.stage.landscape, self.balls[run].step, look.phase, look.curvature
        )

    @np.errstate(over="ignore", invalid="ignore")
    def _ball(self, run: int) -> Ball:
        trace, track = self.stage.traces[run], self.stage.tracks[run]
        whole, part = divmod(self.stage.clock.step(run, self.time), 1)
        step = int(whole)
        points = positions(
            trace,
            self.stage.landscape,
            slice(
                min(step, max(self.stage.result.branchings[run], step - _RECENT_STEPS)), step + 1 + (part > 0)
            ),
        )
        theta = trace.path[step]
        if part:
            points[-1] = points[-2] + part * (points[-1] - points[-2])
            theta = (1 - part) * theta + part * trace.path[step + 1]
        recent = cut_to_box(points[:-1], points[1:], trace.status != Status.DIVERGED)[0]
        on_map = bool(np.abs(in_box(points[-1])).max() <= 1 + 1e-9)
        drawn = recent if len(recent) else track.segments[: track.count_by(step)]
        position = (
            drawn[-1, 1] if len(drawn) and (len(recent) or not on_map) else points[-1] if on_map else None
        )
        diverged = trace.status == Status.DIVERGED and (step == trace.steps or not on_map)
        return Ball(step, position, on_map, recent, theta, diverged)
