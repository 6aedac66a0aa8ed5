"""How hot loops are compiled. Import this lazily: it loads numba."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core.caching import FunctionCache

from gdstudio.arrays import Floats

_Function = TypeVar("_Function", bound=Callable[..., Any])

# The loops allocate nothing, so they go without reference counts, which would cost more than a step does.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}


if os.name == "nt" and not numba.config.CACHE_DIR:  # type: ignore[attr-defined]
    # There, numba's test of a read-only install folder never ends.
    numba.config.CACHE_DIR = str(Path.home() / "AppData" / "Local" / "gdstudio")  # type: ignore[attr-defined]


class _Cache(FunctionCache):
    """numba's, but it does not load the whole compiler just to read code that is compiled already."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)  # type: ignore[no-untyped-call]


def entry(function: _Function) -> _Function:
    """A loop that Python calls. It is compiled once and kept on disk."""
    loop: Any = numba.njit(**_OPTIONS)(function)
    loop._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(_Function, loop)


def helper(function: _Function) -> _Function:
    """A function that only compiled code calls."""
    return cast(_Function, numba.njit(**_INNER_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """A helper that is copied into its callers, so that constant arguments fold away."""
    return cast(_Function, numba.njit(forceinline=True, **_INNER_OPTIONS)(function))


def pasted(function: _Function) -> _Function:
    """A short helper that is copied in before typing. Else its callees are optimised at each use."""
    return cast(_Function, numba.njit(inline="always", **_INNER_OPTIONS)(function))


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


def _reinterpretation(source: Any, target: Any) -> Any:
    def define(_context: Any, _value: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.bitcast(arguments[0], context.get_value_type(target))

        return target(source), emit

    return numba.extending.intrinsic(define)


@numba.extending.intrinsic
def _multiply_add(_context: Any, _a: Any, _b: Any, _c: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        function = builder.module.declare_intrinsic(
            "llvm.fmuladd", [double], ir.FunctionType(double, [double] * 3)
        )
        return builder.call(function, arguments)

    return numba.float64(numba.float64, numba.float64, numba.float64), emit


bits_of = cast(Callable[[float], int], _reinterpretation(numba.float64, numba.int64))
float_of = cast(Callable[[int], float], _reinterpretation(numba.int64, numba.float64))
multiply_add = cast(Callable[[float, float, float], float], _multiply_add)
"""a·b + c, in one instruction where the processor has it."""


@numba.extending.intrinsic
def _call_leap(_context: Any, _address: Any, array: Any, _lane: Any, _stride: Any, numbers: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, registers, lane, stride, rest = arguments
        start = context.make_array(signature.args[1])(context, builder, registers).data
        values = [
            builder.gep(start, [lane]),
            stride,
            *(builder.extract_value(rest, i) for i in range(len(numbers))),
        ]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(builder.inttoptr(address, kind.as_pointer()), values)
        return context.get_dummy_value()

    return numba.void(numba.intp, array, numba.intp, numba.intp, numbers), emit


call_leap = cast(Callable[[int, Floats, int, int, tuple[float, ...]], None], _call_leap)
"""Call the machine code at an address with an element's place, the length of a row, and some numbers."""
