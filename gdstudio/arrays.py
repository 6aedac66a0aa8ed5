"""Names for the array types in use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

Point = tuple[float, ...]


def frozen(array: Floats) -> Floats:
    """The array, made read-only so that threads and caches can share it."""
    array.flags.writeable = False
    return array
