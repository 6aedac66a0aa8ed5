"""Fisher and Yates's shuffle."""

import numpy as np
from numpy.typing import NDArray

from gdstudio.arrays import Ints
from gdstudio.compiled import entry


@entry
def shuffle(orders: Ints, draws: NDArray[np.uint32]) -> None:
    """Each row of `orders` in place, with one draw for each entry."""
    epochs, rows = orders.shape
    for epoch in range(epochs):
        for place in range(1, rows):
            other = (np.uint64(draws[epoch * rows + place]) * np.uint64(place + 1)) >> np.uint64(32)
            orders[epoch, place], orders[epoch, other] = orders[epoch, other], orders[epoch, place]
