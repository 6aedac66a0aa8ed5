"""Runs of one plan, carried out a stretch at a time so that they can be watched and cancelled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gdstudio.arrays import Floats, Ints, frozen
from gdstudio.engine import wiring
from gdstudio.engine.anatomy import anatomy_of
from gdstudio.engine.batches import Batches
from gdstudio.engine.methods import Search
from gdstudio.engine.plan import Mark, Plan, Status, Trace
from gdstudio.engine.program import compile_plan
from gdstudio.expr.graph import Node
from gdstudio.expr.tree import Number
from gdstudio.problems.regression import Regression

STATUS_OF_CODE = {
    wiring.RUNNING: Status.RUNNING,
    wiring.CONVERGED: Status.CONVERGED,
    wiring.STEP_LIMIT: Status.STEP_LIMIT,
    wiring.DIVERGED: Status.DIVERGED,
}
_WORK_PER_STRETCH = 8_000_000  # in arithmetic operations, roughly: a few milliseconds
_NUMBERS_PER_STRETCH = 400_000  # named values, which a replay holds in memory
_NO_ROWS = frozen(np.empty((0, 0)))
_NO_ORDER = np.empty(0, dtype=np.intp)


class Pack:
    """Runs of one plan that go in step, each with its own α."""

    def __init__(self, plan: Plan, step_sizes: Floats | None = None, starts: Floats | None = None) -> None:
        self.plan, self.done = plan, 0
        self._compiled = compiled = compile_plan(plan)
        self._program = compiled.program
        count, size = 1 if step_sizes is None else len(step_sizes), plan.problem.size
        self._lanes = wiring.lanes_for(compiled.registers, count, size)
        self._batches = Batches.of(plan) if plan.batch else None
        self._random = np.random.default_rng(plan.seed) if plan.noise else None
        self._past = self._parent(plan.origin.plan) if plan.origin else None
        problem, work = plan.problem, len(self._program.code) + 10
        self._data = wiring.Data(_NO_ROWS, _NO_ROWS, _NO_ORDER, 0, False)
        if isinstance(problem, Regression):
            self._data = wiring.Data(
                problem.rows, problem.loss_rows, _NO_ORDER, plan.batch or 0, problem.logistic
            )
            work += (plan.batch or len(problem.loss_rows)) * (size + 5) // 3
        work *= 1 if plan.method.search == Search.NONE else 4 + size
        self._work, self._details = work, len(compiled.detailed.watched)
        self._stretch = max(
            1, min(_WORK_PER_STRETCH // (work * count), _NUMBERS_PER_STRETCH // self._details)
        )
        self._begin_at(0, np.array(plan.start))
        for register, values in self.own_values(starts, step_sizes).items():
            self._lanes.registers[register] = values
        self.forking = self._past is not None
        """True while it still walks the past that it shares."""

    def _parent(self, plan: Plan) -> "Pack":
        return Pack(plan)

    def _first_values(self, theta: Floats) -> dict[str, Floats]:
        """θ, and whatever state does not start at zero."""
        rule, first = self.plan.method.rule, {}
        if any(tree != Number(0.0) for _name, tree in rule.first):
            first = anatomy_of(rule, self.plan.parameters).first_state(theta)
        return {"theta": theta} | {f"old {name}": value for name, value in first.items()}

    def _begin_at(self, step: int, theta: Floats) -> None:
        self._load(Mark(step, self._first_values(theta) | {"born": np.array([float(step)])}, 0, None))

    def own_values(self, starts: Floats | None, step_sizes: Floats | None) -> dict[Node, Floats]:
        """By register, for runs that differ in these."""
        own = {} if step_sizes is None else {self._compiled.lr: step_sizes}
        for name, values in ({} if starts is None else self._first_values(starts)).items():
            own |= dict(zip(self._compiled.carried[name], values.T, strict=True))
        return own

    def remainder(self, lanes: int) -> tuple[wiring.Program, wiring.Data, Floats, Floats, int]:
        """For a driver that takes all the steps that are left: the registers, the noise, and a stretch."""
        data, last = self._data, self.plan.steps
        if self._batches:
            blocks = range(last // self._batches.steps_per_block + 1)
            data = data._replace(order=np.concatenate(list(map(self._batches.order, blocks))))
        registers = self._lanes.registers[:, 0].copy()
        return (
            self._program,
            data,
            registers,
            self._noise(last + 1 - self.done),
            max(1, _WORK_PER_STRETCH // (self._work * lanes)),
        )

    def _noise(self, steps: int) -> Floats:
        return (
            self._random.standard_normal((steps, self.plan.problem.size))
            if self._random
            else wiring.NO_RECORD
        )

    def _load(self, mark: Mark) -> None:
        registers = self._lanes.registers
        self.done = registers[self._program.scalars[wiring.COUNT]] = mark.step
        for name, values in mark.carried.items():
            registers[self._compiled.carried[name]] = values[:, None]
        registers[self._program.scalars[wiring.NEXT_CHECK]] = mark.next_check
        if self._random and mark.random:
            self._random.bit_generator.state = mark.random

    def _mark(self) -> Mark:
        """Of the first lane."""
        registers = self._lanes.registers[:, 0]
        return Mark(
            int(self.steps[0]) if self.finished else self.done,
            {name: registers[nodes] for name, nodes in self._compiled.carried.items()},
            0 if self.finished else int(registers[self._program.scalars[wiring.NEXT_CHECK]]),
            self._random.bit_generator.state if self._random else None,
        )

    def _walk_past(self, until: int | None) -> None:
        assert self._past is not None
        assert self.plan.origin is not None
        past, step = self._past, min(self.plan.origin.step, self.plan.steps)
        if until is not None and until < step:
            past.advance(until)
        elif past.done < step and not past.finished:
            past.advance(step)
        self.done = past.done
        if past.finished or past.done >= step:
            while past.forking and past._past:
                past = past._past
            mark, self.forking = past._mark(), False
            if self.plan.method.works_like(past.plan.method):
                self._load(mark)
            else:
                self._begin_at(mark.step, mark.carried["theta"])
                self._load(replace(mark, carried={}, next_check=0))

    @property
    def finished(self) -> bool:
        return not self._lanes.counters[0]

    @property
    def codes(self) -> Ints:
        return self._lanes.outcomes[:, 0]

    @property
    def statuses(self) -> list[Status]:
        return [STATUS_OF_CODE[code] for code in self.codes]

    @property
    def steps(self) -> Ints:
        return self._lanes.outcomes[:, 1]

    @property
    def ends(self) -> Floats:
        """Where each run ended, or has got to."""
        lanes, ends = self._lanes, self._lanes.ends.copy()
        live = lanes.counters[0]
        ends[lanes.owners[:live]] = lanes.registers[self._compiled.carried["theta"], :live].T
        return ends

    def advance(self, until: int | None = None) -> None:
        """Take a stretch of steps, but not the step `until`."""
        if self.forking:
            self._walk_past(until)
        else:
            self._drive(self._program, wiring.NO_RECORD, until)

    def run_to(self, step: int | None = None, check: Callable[[], None] = lambda: None) -> None:
        """Up to a step, or to the end. `check` is called between stretches, and may raise."""
        while not self.finished and (step is None or self.done < step):
            check()
            self.advance(step)

    @staticmethod
    def again(trace: Trace, index: int) -> Floats:
        """Every named value from one of a trace's marks up to the next."""
        pack, mark = Pack(replace(trace.plan, origin=None)), trace.marks[index]
        end = trace.marks[index + 1].step if index + 1 < len(trace.marks) else trace.steps + 1
        record = np.empty((end - mark.step, pack._details))
        pack._load(mark)
        pack._drive(pack._compiled.detailed, record, end)
        return record

    def _drive(self, program: wiring.Program, record: Floats, until: int | None) -> None:
        from gdstudio.engine.kernel.driver import drive  # loads numba, which takes a while

        begin, data = self.done, self._data
        end = min(begin + self._stretch, self.plan.steps + 1 if until is None else until)
        if self._batches:
            block = begin // self._batches.steps_per_block
            end = min(end, (block + 1) * self._batches.steps_per_block)
            data = data._replace(order=self._batches.order(block))
        drive(program, data, self._lanes, begin, end, self._noise(end - begin), record, wiring.NO_QUEUE)
        self.done = end
