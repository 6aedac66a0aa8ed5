"""Curves thinned for drawing, with every peak and trough kept."""

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.caches import remembered
from gdstudio.engine.plan import Trace

_WHOLE = 600  # steps that are all kept; later ones share buckets that grow with the step


def extremes(values: Floats, edges: Ints) -> Ints:
    """The indices of the first, the last, and each bucket's least and greatest value, in order."""
    sizes = np.diff(edges, append=len(values))
    kept = [np.array([0, len(values) - 1])]
    for reduce in (np.minimum, np.maximum):
        hits = np.flatnonzero(values == np.repeat(reduce.reduceat(values, edges), sizes))
        kept.append(hits[hits.searchsorted(edges)])
    return np.unique(np.concatenate(kept))


def steps_worth_drawing(values: Floats) -> Ints:
    """At any zoom that starts from step 0."""
    last = len(values) - 1
    if last <= _WHOLE:
        return np.arange(last + 1)
    buckets = int(_WHOLE * np.log(last / _WHOLE) / 2) + 2
    edges = np.concatenate([np.arange(_WHOLE), np.geomspace(_WHOLE, last, buckets).astype(np.intp)])
    return extremes(values, np.unique(edges))


@remembered(12, holds_runs=True)
def curve_of(trace: Trace) -> Ints:
    return steps_worth_drawing(trace.losses) if trace.measured is None else trace.measured
