"""Telling how far some work has got."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import TypeVar

Progress = Callable[[float], None]
"""Told the share of some work that is done. It may raise, to cancel."""
_Item = TypeVar("_Item")


def unheard(_share: float) -> None:
    pass


def in_turn(
    items: Sequence[_Item], progress: Progress, weights: Sequence[float] = ()
) -> Iterator[tuple[_Item, Progress]]:
    """Each item, with a way to tell of the work on it alone."""
    weights = weights or [1] * len(items)
    total = sum(weights)

    def tell(before: float, weight: float, share: float) -> None:
        progress((before + share * weight) / total)

    for item, weight, before in zip(items, weights, accumulate(weights, initial=0), strict=False):
        tell(before, weight, 0)
        yield item, partial(tell, before, weight)
