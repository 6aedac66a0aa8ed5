"""Caches whose entries keep a problem alive, and with it all its rows."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_clearers: list[Callable[[], None]] = []


def remembered(count: int) -> Callable[[_Function], _Function]:
    """Keep the last `count` results, until `forget` is called."""

    def decorate(function: _Function) -> _Function:
        cached = lru_cache(maxsize=count)(function)
        _clearers.append(cached.cache_clear)
        return cast(_Function, cached)

    return decorate


def forget() -> None:
    for clear in _clearers:
        clear()
