"""A stage at one playhead."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.engine.plan import Status
from gdstudio.scene.model import Look
from gdstudio.study.guides import Guides, guides_of
from gdstudio.study.maps import Maps
from gdstudio.study.sketch import Sketch, sketch_of
from gdstudio.study.stage import Stage
from gdstudio.study.tracks import cut_to_box, in_box, positions

_RECENT_STEPS = 8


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
