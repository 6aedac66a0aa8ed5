"""What the playhead counts: steps, or the rows that a run has read, so that a race of batches is fair."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.engine.batches import Batches
from gdstudio.engine.plan import Trace
from gdstudio.scene.model import ClockName


@dataclass(frozen=True, eq=False)
class Clock:
    name: ClockName
    traces: tuple[Trace, ...]

    @cached_property
    def _batches(self) -> list[Batches | None]:
        return [None if self.name == "steps" else Batches.of(trace.plan) for trace in self.traces]

    def time(self, run: int, steps: Ints | int) -> Floats:
        batches = self._batches[run]
        if batches is None:
            return np.asarray(steps, dtype=float)
        return np.asarray(
            batches.samples_seen(np.asarray(steps)) / (batches.rows if self.name == "epochs" else 1)
        )

    def step(self, run: int, time: float) -> float:
        """Fractional while a step is under way, and never past the run's end."""
        batches = self._batches[run]
        if batches is not None:
            epochs, seen = divmod(time * (batches.rows if self.name == "epochs" else 1), batches.rows)
            turn, part = divmod(seen, batches.size)
            time = (
                epochs * batches.steps_per_epoch
                + turn
                + part / min(batches.size, batches.rows - turn * batches.size)
            )
            time = round(time) if abs(time - round(time)) < 1e-6 else time
        return min(time, self.traces[run].steps)

    @cached_property
    def end(self) -> float:
        return max(float(self.time(run, trace.steps)) for run, trace in enumerate(self.traces))

    @cached_property
    def tick(self) -> float:
        """The time that the quickest step takes."""
        return min(float(self.time(run, 1)) for run in range(len(self.traces)))

    def neighbour(self, time: float, run: int, direction: int) -> float:
        """When `run` next, or last, finished a step. Once it has ended, the longest run leads."""
        if self.name == "steps":
            return float(np.clip(np.floor(time) + 1 if direction > 0 else np.ceil(time) - 1, 0, self.end))
        if time + direction * self.tick / 2 > self.time(run, self.traces[run].steps):
            run = max(
                range(len(self.traces)), key=lambda each: float(self.time(each, self.traces[each].steps))
            )
        step = self.step(run, time)
        target = np.floor(step) + 1 if direction > 0 else np.ceil(step) - 1
        return float(self.time(run, int(np.clip(target, 0, self.traces[run].steps))))
