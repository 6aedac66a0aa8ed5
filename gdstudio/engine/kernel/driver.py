"""The one loop: gradient, distance, stop test, update."""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.compiled import call_leap, entry, helper, inlined
from gdstudio.engine import wiring
from gdstudio.engine.kernel.rows import ALL_ROWS, fit
from gdstudio.engine.kernel.searches import POINT, SLOPES, step_function
from gdstudio.engine.kernel.tape import play_section
from gdstudio.engine.wiring import Data, Lanes, Program, Queue

_BURSTS = (16.0, 1.0)  # long ones while nothing happens, then up to the very step


@inlined
def _gradient_of_rows(
    data: Data, first: int, sign: float, at: Ints, into: Ints, registers: Floats, live: int, scratch: Floats
) -> None:
    point, gradient = scratch[POINT], scratch[SLOPES]
    for lane in range(live):
        for i in range(len(at)):
            point[i] = registers[np.uintp(at[i]), lane]
        fit(data, first, sign, point, gradient, False)
        for i in range(len(at)):
            registers[np.uintp(into[i]), lane] = gradient[i]


@inlined
def _is_small(vectors: Ints, registers: Floats, lane: int, epsilon: float) -> bool:
    for i in range(vectors.shape[1]):
        if not abs(registers[np.uintp(vectors[wiring.DISTANCE, i]), lane]) < epsilon:
            return False
    return True


@inlined
def _is_finite(vectors: Ints, registers: Floats, lane: int) -> bool:
    for i in range(vectors.shape[1]):
        if not math.isfinite(registers[np.uintp(vectors[wiring.LANDING, i]), lane]):
            return False
    return True


@inlined
def _all_go_on(program: Program, registers: Floats, live: int) -> bool:
    """A quick look at many lanes at once. It may doubt for nothing, but misses no ending."""
    vectors, loss, doubt = program.vectors, np.uintp(program.scalars[wiring.LOSS]), False
    first, last = np.uintp(vectors[wiring.DISTANCE, 0]), np.uintp(vectors[wiring.DISTANCE, -1])
    counter = np.uintp(program.scalars[wiring.COUNT])
    for lane in range(np.uintp(live)):
        doubt |= registers[counter, lane] >= program.steps
        small = (abs(registers[first, lane]) < program.epsilon) & (
            abs(registers[last, lane]) < program.epsilon
        )
        doubt |= small | (not abs(registers[loss, lane]) < math.inf)
    for i in range(vectors.shape[1]):
        landing = np.uintp(vectors[wiring.LANDING, i])
        for lane in range(np.uintp(live)):
            doubt |= not abs(registers[landing, lane]) < math.inf
    return not doubt


@inlined
def _move(moves: Ints, registers: Floats, live: int) -> None:
    for move in range(len(moves)):
        target, source = np.uintp(moves[move, 0]), np.uintp(moves[move, 1])
        for lane in range(np.uintp(live)):
            registers[target, lane] = registers[source, lane]


@helper
def _retire(lanes: Lanes, theta: Ints, lane: int, last: int, status: int, steps: int) -> None:
    """Note a run's outcome, and move the last live lane into its place."""
    registers, run = lanes.registers, lanes.owners[lane]
    lanes.outcomes[run, 0], lanes.outcomes[run, 1] = status, steps
    for i in range(len(theta)):
        lanes.ends[run, i] = registers[theta[i], lane]
    lanes.owners[lane] = lanes.owners[last]
    for register in range(len(registers) if lane < last else 0):
        registers[register, lane] = registers[register, last]


@inlined
def _next_batch(data: Data, first: int, turn: int) -> tuple[int, int]:
    left = len(data.rows) - turn * data.batch
    return (first + data.batch, turn + 1) if left > data.batch else (first + left, 0)


@helper
def _coast(
    program: Program, data: Data, lanes: Lanes, k: int, end: int, first: int, turn: int, record: Floats
) -> tuple[int, int, int]:
    """Take steps of d = factor·g without the registers, up to the first that might end the run.

    A step on one row is so cheap that moving its numbers through the tape would triple its cost.
    """
    registers, theta, begin = lanes.registers, program.vectors[wiring.THETA], k
    point, gradient, size = lanes.scratch[POINT], lanes.scratch[SLOPES], np.uintp(len(theta))
    for i in range(size):
        point[i] = registers[theta[i], 0]
    while k < end:
        play_section(program.code, program.sections, wiring.LOOK, registers, 1)
        factor = registers[program.scalars[wiring.FACTOR], 0]
        fit(data, first, program.sign, point, gradient, False)
        # The intercept's slope alone nearly always shows that the step is not small.
        if not program.epsilon <= abs(factor * gradient[0]) < math.inf:
            break
        for i in range(size):
            record[np.uintp(k - begin), i] = point[i]
            point[i] -= factor * gradient[i]
        first, turn = _next_batch(data, first, turn)
        k += 1
        registers[program.scalars[wiring.COUNT], 0] = k
    for i in range(size):
        registers[theta[i], 0] = point[i]
    return k, first, turn


@helper
def _descend(
    program: Program, data: Data, lanes: Lanes, begin: int, end: int, noise: Floats, record: Floats
) -> None:
    code, sections, vectors, moves = program.code, program.sections, program.vectors, program.moves
    registers, scratch, live = lanes.registers, lanes.scratch, lanes.counters[0]
    loss, unsettled = program.scalars[wiring.LOSS], program.scalars[wiring.UNSETTLED]
    next_check, counter = program.scalars[wiring.NEXT_CHECK], program.scalars[wiring.COUNT]
    rows, size = len(data.rows), vectors.shape[1]
    first, turn, turns = ALL_ROWS, 0, 1
    if len(data.order):
        turns = (rows + data.batch - 1) // data.batch
        turn = begin % turns
        first = (begin // turns * rows + turn * data.batch) % len(data.order)
    play_section(code, sections, wiring.SETUP, registers, live)

    k = begin
    while k < end:
        if program.scalars[wiring.FACTOR] and live == 1 and record.shape[1] == size:
            k, first, turn = _coast(
                program, data, lanes, k, min(end - 1, program.steps), first, turn, record[k - begin :]
            )

        # 1. Gradient. A formula's is on the tape, where it shares its work with the distance.
        for i in range(noise.shape[1]):
            for lane in range(live):
                registers[vectors[wiring.NOISE, i], lane] = noise[k - begin, i]
        if rows:
            play_section(code, sections, wiring.LOOK, registers, live)
            at, into = vectors[wiring.PROBE], vectors[wiring.ROWS_GRADIENT]
            _gradient_of_rows(data, first, program.sign, at, into, registers, live, scratch)

        # 2. Distance.
        if program.search:
            play_section(code, sections, wiring.SLOPE, registers, live)
            for lane in range(live):
                step_function(program, data, first, registers, lane, scratch)
        play_section(code, sections, wiring.RULE, registers, live)
        if program.detailed:
            play_section(code, sections, wiring.DETAIL, registers, live)
        for i in range(record.shape[1]):
            record[k - begin, i] = registers[np.uintp(program.watched[i]), 0]

        # 3. Stop? The noiseless gradient is looked at only when a step is small.
        checked, calm = False, live > 1 and _all_go_on(program, registers, live)
        for lane in range(-1 if calm else live - 1, -1, -1):
            status, end_at, steps = wiring.RUNNING, wiring.THETA, int(registers[counter, lane])
            if not math.isfinite(registers[loss, lane]):
                status = wiring.DIVERGED
                if steps and not len(record):
                    end_at, steps = wiring.PREVIOUS, steps - 1
            elif _is_small(vectors, registers, lane, program.epsilon):
                if not checked and steps >= registers[next_check, lane]:
                    if rows:
                        at, into = vectors[wiring.THETA], vectors[wiring.FULL_GRADIENT]
                        _gradient_of_rows(data, ALL_ROWS, program.sign, at, into, registers, live, scratch)
                    play_section(code, sections, wiring.CHECK, registers, live)
                    checked = True
                if steps >= registers[next_check, lane]:
                    # Where all rows cost far more than a batch, once an epoch is enough.
                    registers[next_check, lane] = steps + (turns if len(data.loss_rows) > size + 1 else 1)
                    status = wiring.CONVERGED if registers[unsettled, lane] == 0 else status
            if status == wiring.RUNNING and steps == program.steps:
                status = wiring.STEP_LIMIT
            elif status == wiring.RUNNING and not _is_finite(vectors, registers, lane):
                status = wiring.DIVERGED
            if status != wiring.RUNNING:
                live -= 1
                _retire(lanes, vectors[end_at], lane, live, status, steps)
        if live == 0:
            break

        # 4. Update, all coordinates and all state together.
        if live == 1:
            _move(moves, registers, 1)
        else:
            _move(moves, registers, live)
        if first != ALL_ROWS:
            first, turn = _next_batch(data, first, turn)
        k += 1
    lanes.counters[0] = live


@inlined
def _fill(lanes: Lanes, queue: Queue, first: int) -> int:
    """Put the next tile of runs in the lanes. Gives how many."""
    registers = lanes.registers
    count = min(registers.shape[1], queue.values.shape[1] - first)
    for register in range(len(registers)):
        for lane in range(count):
            registers[register, lane] = queue.template[register]
    for lane in range(count):
        lanes.owners[lane] = run = queue.order[first + lane]
        for row in range(len(queue.places)):
            registers[queue.places[row], lane] = queue.values[row, run]
    lanes.counters[0] = count
    return int(count)


@inlined
def _leap(program: Program, lanes: Lanes, queue: Queue) -> None:
    live = lanes.counters[0]
    for lane in range(0, live, wiring.BLOCK):
        numbers = float(live - lane), float(queue.stretch), float(program.steps), program.epsilon
        for burst in _BURSTS:
            call_leap(queue.leap, lanes.registers, lane, lanes.registers.shape[1], (burst, *numbers))


def _cached_driver() -> Callable[[Program, Data, Lanes, int, int, Floats, Floats, Queue], object]:
    # numba's cache notices changes to this file and to closure variables, but not to other files.
    folder = Path(__file__).parent
    sources = [*sorted(folder.glob("*.py")), *folder.parent.glob("wiring.py")]
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()[:6]
    stamp = int.from_bytes(version)

    @entry
    def drive(
        program: Program,
        data: Data,
        lanes: Lanes,
        begin: int,
        end: int,
        noise: Floats,
        record: Floats,
        queue: Queue,
    ) -> int:
        # One call serves both, since numba would compile the whole loop again for a second.
        tile, queued = lanes.registers.shape[1], queue.threads > 0
        stretch = 1 if queue.leap else queue.stretch if queued else end - begin
        for first in range(
            queue.thread * tile, queue.values.shape[1] if queued else 1, max(1, queue.threads) * tile
        ):
            count = _fill(lanes, queue, first) if queued else 0
            for k in range(begin, end, max(1, stretch)):
                if not lanes.counters[0] or (queued and queue.tally[-1]):
                    break
                _descend(program, data, lanes, k, min(end, k + stretch), noise[k - begin :], record)
                if queue.leap:
                    _leap(program, lanes, queue)
            if queued:
                queue.tally[queue.thread] += count
        return stamp

    return drive


drive = _cached_driver()
"""Take the live lanes, or a queue of runs, through steps `begin` to `end`. `record` gets the first lane's."""
