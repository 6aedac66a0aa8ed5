"""The layout that the program builder and the kernel agree on. It holds no numba, so it loads at once."""

from typing import NamedTuple

import numpy as np

from gdstudio.arrays import Floats, Ints

# Sections of the tape, in the order in which they play.
SETUP = 0  # before the steps: all that depends on the parameters alone
LOOK = 1  # the point at which the rows' gradient is taken
SLOPE = 2  # what a step function needs to know
RULE = 3  # the distance, and the next value of all that moves
CHECK = 4  # the costly half of the stop test, played only when a step is small
TRIAL = 5  # a line search's trial point
DETAIL = 6  # what only the worked step needs

# Rows of `Program.vectors`, which holds one register for each coordinate.
THETA = 0
PROBE = 1
ROWS_GRADIENT = 2  # the kernel writes the batch's gradient here
FULL_GRADIENT = 3  # and that of all rows here
NOISE = 4
GRADIENT = 5
DIRECTION = 6  # a step function writes here
DISTANCE = 7
LANDING = 8
TRIAL_POINT = 9
TRIAL_GRADIENT = 10
PREVIOUS = 11  # θ a step ago, which is a run's end if J is not finite here
VECTORS = 12

# Places in `Program.scalars`.
LOSS = 0  # a formula's J; zero for a regression, whose J is found from the path
UNSETTLED = 1
TRIAL_LOSS = 2
FIRST_TRIAL = 3
MEMORY = 4  # the first of a step function's own registers
COUNT = 5
FACTOR = 6  # where the distance is just this times the rows' gradient; else register 0
NEXT_CHECK = 7  # the first step at which CHECK may play again
SCALARS = 8

# A step function's own registers, from MEMORY on.
TRIALS_KEPT = 6
LAST_LENGTH = TRIALS_KEPT
LAST_SHARE = LAST_LENGTH + 1  # of the last direction, in a conjugate one
VECTOR_MEMORY = LAST_SHARE + 1

RUNNING, CONVERGED, STEP_LIMIT, DIVERGED = range(4)
BLOCK = 8  # lanes that leap together
_LINE = 64  # bytes


class Program(NamedTuple):
    code: Ints
    sections: Ints
    """Section i is `code[sections[i]:sections[i + 1]]`."""
    vectors: Ints
    scalars: Ints
    hessian: Ints
    moves: Ints
    """Pairs of registers, to and from: the update."""
    watched: Ints
    """The registers that are recorded at each step."""
    search: int
    sign: float
    epsilon: float
    steps: int
    detailed: bool


class Data(NamedTuple):
    """A regression's rows. All are empty for a formula."""

    rows: Floats
    loss_rows: Floats
    order: Ints
    """The shuffled rows of the current block of epochs; empty when every step sees all rows."""
    batch: int
    logistic: bool


class Lanes(NamedTuple):
    """Runs that go in step, a column of registers each. The live ones are kept at the left."""

    registers: Floats
    owners: Ints
    """Which run is in each column."""
    outcomes: Ints
    """By run: the status, and the number of updates."""
    ends: Floats
    counters: Ints
    """Just the number of live lanes."""
    scratch: Floats


def lanes_for(registers: Floats, count: int, size: int) -> Lanes:
    """Each begins with these registers."""
    room = np.empty(len(registers) * count + _LINE // 8)
    first = -room.ctypes.data % _LINE // 8  # rows that straddle the cache's lines take a quarter longer
    columns = room[first : first + len(registers) * count].reshape(-1, count)
    columns[:] = registers[:, None]
    return Lanes(
        columns,
        np.arange(count),
        np.zeros((count, 2), dtype=np.intp),
        np.zeros((count, size)),
        np.array([count]),
        np.zeros((size + 8, size)),
    )


class Queue(NamedTuple):
    """More runs than there are lanes. A thread takes every so-manyth tile of them."""

    template: Floats
    places: Ints
    """The registers in which the runs differ."""
    values: Floats
    """A row for each of those, and a column for each run."""
    order: Ints
    """The runs, as they are to be taken."""
    tally: Ints
    """The runs that each thread has finished; and last, whether all are to give up."""
    thread: int
    threads: int
    stretch: int
    leap: int
    """The address of the program's `kernel.leap`, or 0. With one, each lane is at a step of its own."""


NO_RECORD = np.empty((0, 0))
_NONE = np.empty(0, dtype=np.intp)
NO_QUEUE = Queue(np.empty(0), _NONE, NO_RECORD, _NONE, _NONE, 0, 0, 0, 0)
