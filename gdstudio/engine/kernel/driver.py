"""The one loop: gradient, distance, stop test, update."""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.compiled import entry, helper, inlined
from gdstudio.engine import wiring
from gdstudio.engine.kernel.rows import ALL_ROWS, fit
from gdstudio.engine.kernel.searches import POINT, SLOPES, step_function
from gdstudio.engine.kernel.tape import play_section
from gdstudio.engine.wiring import Data, Lanes, Program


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
    for register in range(len(registers)):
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
        for i in range(record.shape[1]):
            record[k - begin, i] = registers[np.uintp(program.watched[i]), 0]

        # 3. Stop? The noiseless gradient is looked at only when a step is small.
        checked = False
        for lane in range(live - 1, -1, -1):
            status = wiring.RUNNING
            if not math.isfinite(registers[loss, lane]):
                status = wiring.DIVERGED
            elif _is_small(vectors, registers, lane, program.epsilon):
                if not checked and k >= lanes.counters[1]:
                    if rows:
                        at, into = vectors[wiring.THETA], vectors[wiring.FULL_GRADIENT]
                        _gradient_of_rows(data, ALL_ROWS, program.sign, at, into, registers, live, scratch)
                    play_section(code, sections, wiring.CHECK, registers, live)
                    # Where all rows cost far more than a batch, once an epoch is enough.
                    checked, lanes.counters[1] = True, k + (turns if len(data.loss_rows) > size + 1 else 1)
                if checked and registers[unsettled, lane] == 0:
                    status = wiring.CONVERGED
            if status == wiring.RUNNING and k == program.steps:
                status = wiring.STEP_LIMIT
            elif status == wiring.RUNNING and not _is_finite(vectors, registers, lane):
                status = wiring.DIVERGED
            if status != wiring.RUNNING:
                live -= 1
                _retire(lanes, vectors[wiring.THETA], lane, live, status, k)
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


def _cached_driver() -> Callable[[Program, Data, Lanes, int, int, Floats, Floats], object]:
    # numba's cache notices changes to this file and to closure variables, but not to other files.
    folder = Path(__file__).parent
    sources = [*sorted(folder.glob("*.py")), *folder.parent.glob("wiring.py")]
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()[:6]
    stamp = int.from_bytes(version)

    @entry
    def drive(
        program: Program, data: Data, lanes: Lanes, begin: int, end: int, noise: Floats, record: Floats
    ) -> int:
        _descend(program, data, lanes, begin, end, noise, record)
        return stamp

    return drive


drive = _cached_driver()
"""Take the live lanes through steps `begin` to `end`, recording the first lane if `record` has columns."""
