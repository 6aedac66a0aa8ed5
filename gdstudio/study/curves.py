"""Loss curves thinned for drawing, with every peak and trough kept."""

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


@remembered(12)
def curve_of(trace: Trace) -> Ints:
    """The steps worth drawing, at any zoom that starts from step 0."""
    if trace.measured is not None:
        return trace.measured
    if trace.steps <= _WHOLE:
        return np.arange(trace.steps + 1)
    buckets = int(_WHOLE * np.log(trace.steps / _WHOLE) / 2) + 2
    edges = np.concatenate([np.arange(_WHOLE), np.geomspace(_WHOLE, trace.steps, buckets).astype(np.intp)])
    return extremes(trace.losses, np.unique(edges))
