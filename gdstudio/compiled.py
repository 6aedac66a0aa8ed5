"""How hot loops are compiled. Import this lazily: it loads numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

# The loops allocate nothing, so they go without reference counts, which would cost more than a step does.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def entry(function: _Function) -> _Function:
    """A loop that Python calls. It is compiled once and kept on disk."""
    return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))


def helper(function: _Function) -> _Function:
    """A function that only compiled code calls."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """A helper that is copied into its callers, so that constant arguments fold away."""
    return cast(_Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
