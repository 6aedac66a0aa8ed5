"""Every number that the engine computed at a step.

A trace keeps only θ, J and a mark now and then. The rest is found by running again from the nearest mark,
which gives the same bits and takes a few milliseconds, however long the run is.
"""

from bisect import bisect_right
from collections.abc import Iterator

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.engine.pack import Pack
from gdstudio.engine.plan import Trace

Block = dict[str, Floats]
"""By name, a row for each step and a column for each coordinate. `Compiled.columns` lists the names."""


@remembered(12, holds_runs=True)
def _block(trace: Trace, index: int) -> tuple[int, Block]:
    first = trace.marks[index].step
    record = Pack.again(trace, index) if trace.details is None else trace.details[first:]
    return first, {name: record[:, columns] for name, columns in trace.columns.items()}


def values_at(trace: Trace, step: int) -> dict[str, Floats]:
    trace = trace.maker(step)
    index = (
        0 if trace.details is not None else bisect_right(trace.marks, step, key=lambda mark: mark.step) - 1
    )
    first, block = _block(trace, index)
    return {name: values[step - first] for name, values in block.items()}


def blocks(trace: Trace, last: int | None = None) -> Iterator[tuple[int, Block]]:
    """The whole run in order, each block with its first step."""
    last = trace.steps if last is None else last
    if trace.past:
        yield from blocks(trace.past, min(last, trace.first - 1))
    for index, mark in enumerate(trace.marks if trace.details is None else trace.marks[:1]):
        if mark.step <= last:
            first, block = _block(trace, index)
            yield first, {name: values[: last + 1 - first] for name, values in block.items()}
