"""A result with all that its pictures need."""

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.engine.plan import Trace
from gdstudio.problems.regression import Regression
from gdstudio.scene.model import Look, ViewName
from gdstudio.study.clock import Clock
from gdstudio.study.curves import curve_of
from gdstudio.study.landscape import Landscape, landscape_of
from gdstudio.study.plane import choose_plane
from gdstudio.study.quantities import Quantity, quantities_of, series_of
from gdstudio.study.result import Result
from gdstudio.study.titles import run_titles
from gdstudio.study.tracks import Track, positions, track_of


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
        quantity = quantities.get(look.quantity_key, quantities["gradient"])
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
