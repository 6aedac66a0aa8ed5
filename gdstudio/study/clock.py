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

    def _batches(self, trace: Trace) -> Batches | None:
        return None if self.name == "steps" else Batches.of(trace.plan)

    def _head_start(self, trace: Trace, batches: Batches) -> int:
        """How many more rows a fork's past read than its own batches would have."""
        first = np.asarray(trace.first)
        return int(self._samples(trace.past, first) - batches.samples_seen(first)) if trace.past else 0

    def _samples(self, trace: Trace, steps: Ints) -> Ints:
        batches = self._batches(trace)
        assert batches is not None
        own = batches.samples_seen(steps) + self._head_start(trace, batches)
        return np.where(steps < trace.first, self._samples(trace.past, steps), own) if trace.past else own

    def time(self, run: int, steps: Ints | int) -> Floats:
        batches = self._batches(self.traces[run])
        if batches is None:
            return np.asarray(steps, dtype=float)
        seen = self._samples(self.traces[run], np.asarray(steps))
        return np.asarray(seen / (batches.rows if self.name == "epochs" else 1))

    def _step(self, trace: Trace, samples: float) -> float:
        if trace.past and samples < self._samples(trace.past, np.asarray(trace.first)):
            return self._step(trace.past, samples)
        batches = self._batches(trace)
        assert batches is not None
        epochs, seen = divmod(samples - self._head_start(trace, batches), batches.rows)
        turn, part = divmod(seen, batches.size)
        return (
            epochs * batches.steps_per_epoch
            + turn
            + part / min(batches.size, batches.rows - turn * batches.size)
        )

    def step(self, run: int, time: float) -> float:
        """Fractional while a step is under way, and never past the run's end."""
        if batches := self._batches(self.traces[run]):
            time = self._step(self.traces[run], time * (batches.rows if self.name == "epochs" else 1))
            time = round(time) if abs(time - round(time)) < 1e-6 else time
        return min(time, self.traces[run].steps)

    @cached_property
    def end(self) -> float:
        return max(float(self.time(run, trace.steps)) for run, trace in enumerate(self.traces))

    @cached_property
    def tick(self) -> float:
        """The time that the quickest step takes."""
        firsts = [(run, step) for run, trace in enumerate(self.traces) for step in (0, trace.first)]
        return min(float(self.time(run, step + 1) - self.time(run, step)) for run, step in firsts)

    def whole(self, time: float, run: int) -> float:
        """The last whole step by `time`."""
        return self.neighbour(time + self.tick / 2, run, -1) if time < self.end else self.end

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
