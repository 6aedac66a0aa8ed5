"""Caches whose entries keep a problem alive with all its rows, or a run with all its steps."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_clearers: list[tuple[Callable[[], None], bool]] = []


def remembered(count: int, holds_runs: bool = False) -> Callable[[_Function], _Function]:
    """Keep the last `count` results, until `forget` is called."""

    def decorate(function: _Function) -> _Function:
        cached = lru_cache(maxsize=count)(function)
        _clearers.append((cached.cache_clear, holds_runs))
        return cast(_Function, cached)

    return decorate


def forget(only_runs: bool = False) -> None:
    for clear, holds_runs in _clearers:
        if holds_runs or not only_runs:
            clear()
