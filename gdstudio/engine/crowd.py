"""Many runs of one plan, each with its own start or α, on every core. Only their outcomes are kept."""

import os
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.engine import wiring
from gdstudio.engine.descent import is_far_above, last_tenth
from gdstudio.engine.pack import STATUS_OF_CODE, Pack
from gdstudio.engine.plan import Plan
from gdstudio.progress import Progress, in_turn, unheard

TILE = 17 * wiring.BLOCK
"""Runs that go in step. With a power of two, their registers would share lines of the cache."""
STATUSES = np.array([status.value for _code, status in sorted(STATUS_OF_CODE.items())])
_MOST_DRAWS = 20_000_000  # of rows and of noise, that are held at once
_WORTH_A_LEAP = 20_000_000  # steps that all the runs may take together: compiling costs a few million
_PATIENCE = 0.01  # seconds between looks at the progress


class Outcomes(NamedTuple):
    codes: Ints
    """Of `wiring`, and the places in STATUSES."""
    steps: Ints
    ends: Floats


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _with_shared_registers(program: wiring.Program) -> wiring.Program:
    """A value that only the rule's own section needs gives up its register once it has been read."""
    code, (first, last) = program.code.copy(), program.sections[wiring.RULE : wiring.RULE + 2]
    kept = {*code[last:, 2:].flat, *program.vectors.flat, *program.scalars, *program.moves.flat}
    lines = code[first:last].tolist()
    last_read = {operand: index for index, (_op, _out, *operands) in enumerate(lines) for operand in operands}
    homes: dict[int, int] = {}
    free: list[int] = []
    for index, (op, out, a, b) in enumerate(lines):
        if out not in kept:
            homes[out] = free.pop() if free else out
        code[first + index] = op, *(homes.get(each, each) for each in (out, a, b))
        free += (homes[each] for each in {a, b} if each in homes and last_read[each] == index)
    return program._replace(code=code)


def _drive_all(pack: Pack, own: dict[int, Floats], order: Ints, progress: Progress) -> Outcomes:
    from gdstudio.engine.kernel.driver import drive  # loads numba, which takes a while
    from gdstudio.engine.kernel.leap import leap_for

    plan, count = pack.plan, len(order)
    threads = min(_cores(), -(-count // 16))
    tile = min(TILE, -(-count // threads))
    outcomes, ends = np.zeros((count, 2), dtype=np.intp), np.zeros((count, plan.problem.size))
    tally = np.zeros(threads + 1, dtype=np.intp)
    program, data, template, noise, stretch = pack.remainder(tile)
    leaps = count * plan.steps > _WORTH_A_LEAP and not len(data.rows) and not plan.noise
    if leap := leap_for(program) if leaps else None:
        tile += -tile % wiring.BLOCK
    program = _with_shared_registers(program)
    places, values = np.array(list(own), dtype=np.intp), np.array(list(own.values()))

    def work(thread: int) -> None:
        lanes = wiring.lanes_for(template, tile, plan.problem.size)._replace(outcomes=outcomes, ends=ends)
        queue = wiring.Queue(
            template, places, values, order, tally, thread, threads, stretch, leap.address if leap else 0
        )
        drive(program, data, lanes, pack.done, plan.steps + 1, noise, wiring.NO_RECORD, queue)

    with ThreadPoolExecutor(threads) as pool:
        tasks = [pool.submit(work, thread) for thread in range(threads)]
        try:
            while wait(tasks, _PATIENCE).not_done:
                progress(float(tally[:-1].sum()) / count)
        finally:
            tally[-1] = 1
    for task in tasks:
        task.result()
    return Outcomes(outcomes[:, 0], outcomes[:, 1], ends)


def _drive_by_tiles(plan: Plan, starts: Floats, step_sizes: Floats, progress: Progress) -> Outcomes:
    """On one core, with the batches and the noise drawn as they are needed."""
    packs = []
    for first, part in in_turn(range(0, len(starts), TILE), progress):
        tile = slice(first, first + TILE)
        pack = Pack(plan, step_sizes[tile], None if plan.origin else starts[tile])
        while not pack.finished:
            part(pack.done / (plan.steps + 1))
            pack.advance()
        packs.append((pack.codes, pack.steps, pack.ends))
    return Outcomes(*map(np.concatenate, zip(*packs, strict=True)))


@np.errstate(all="ignore")
def _mark_exploded(
    plan: Plan, outcomes: Outcomes, starts: Floats, step_sizes: Floats, progress: Progress
) -> None:
    """As for a recorded run. Few end far above their start, so those few are run again and watched."""
    problem, sign = plan.problem, plan.sign
    runs = np.flatnonzero(outcomes.codes == wiring.STEP_LIMIT)
    if not len(runs):
        return
    firsts, lowest = sign * problem.loss(starts[runs]), sign * problem.loss(outcomes.ends[runs])
    outcomes.codes[runs[~np.isfinite(lowest)]] = wiring.DIVERGED
    suspect = is_far_above(plan, firsts, lowest) & np.isfinite(lowest)
    for some in np.array_split(np.flatnonzero(suspect), 1 + suspect.sum() // 4_096) if suspect.any() else ():
        pack = Pack(plan, step_sizes[runs[some]], None if plan.origin else starts[runs[some]])
        for step in range(plan.steps + 1 - last_tenth(plan.steps), plan.steps):
            pack.run_to(step, partial(progress, 1.0))
            lowest[some] = np.fmin(lowest[some], sign * problem.loss(pack.ends))
    outcomes.codes[runs[suspect & is_far_above(plan, firsts, lowest)]] = wiring.DIVERGED


def run_crowd(
    plan: Plan,
    starts: Floats | None,
    step_sizes: Floats | None,
    progress: Progress = unheard,
    order: Ints | None = None,
) -> Outcomes:
    """Neighbours in `order` should take about as long. From starts of their own, forks have no past."""
    plan = plan if starts is None else replace(plan, origin=None)
    pack = Pack(plan)
    while pack.forking:
        progress(0.0)
        pack.advance()
    own = pack.own_values(starts, step_sizes)
    count = len(next(iter(own.values())))
    starts = np.broadcast_to(plan.start if starts is None else starts, (count, plan.problem.size))
    step_sizes = np.broadcast_to(plan.lr if step_sizes is None else step_sizes, count)
    if plan.steps * ((plan.batch or 0) + bool(plan.noise) * plan.problem.size) > _MOST_DRAWS:
        outcomes = _drive_by_tiles(plan, starts, step_sizes, progress)
    else:
        outcomes = _drive_all(pack, own, np.arange(count) if order is None else order, progress)
    _mark_exploded(plan, outcomes, starts, step_sizes, progress)
    return outcomes
