"""How hot loops are compiled. Import this lazily: it loads numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir

from gdstudio.arrays import Floats

_Function = TypeVar("_Function", bound=Callable[..., Any])

# The loops allocate nothing, so they go without reference counts, which would cost more than a step does.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}


def entry(function: _Function) -> _Function:
    """A loop that Python calls. It is compiled once and kept on disk."""
    return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))


def helper(function: _Function) -> _Function:
    """A function that only compiled code calls."""
    return cast(_Function, numba.njit(**_INNER_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """A helper that is copied into its callers, so that constant arguments fold away."""
    return cast(_Function, numba.njit(forceinline=True, **_INNER_OPTIONS)(function))


@numba.extending.intrinsic
def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        function = builder.module.declare_intrinsic(
            "llvm.prefetch", [byte], ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        )
        address = builder.bitcast(builder.gep(start, [arguments[1]]), byte)
        builder.call(function, [address, word(0), word(3), word(1)])  # to read, soon, as data
        return context.get_dummy_value()

    return numba.void(array, numba.intp), emit


prefetch = cast(Callable[[Floats, int], None], _prefetch)
"""Start fetching an array's element, by its flat index, into the processor's cache."""
