"""Machine code that takes a block of lanes through the steps at which nothing happens.

The tape stores the result of every line, which for a polynomial is most of the time. Here the same lines are
joined into one loop, which takes a burst of steps at a time. A lane keeps a burst only if none of its steps
might end the run, so the driver decides every ending.
"""

import math
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba.core.codegen import get_host_cpu_features, initialize_llvm

from gdstudio.engine import wiring
from gdstudio.expr.graph import Instruction, Node, Op

_MOST_LINES = 400  # more take longer to compile than they save
_DOUBLE, _WORD = ir.DoubleType(), ir.IntType(64)
_WIDTH = 4  # of a vector. With a wider one, LLVM spends longer on its flags than on the arithmetic
_VECTOR = ir.VectorType(_DOUBLE, _WIDTH)
_Values = dict[Node, Any]


class Leap(NamedTuple):
    address: int
    engine: object
    """The code is there for as long as this is kept."""


class _Step(NamedTuple):
    """Registers only, so that a change of a number finds the code compiled."""

    lines: tuple[Instruction, ...]
    moves: tuple[tuple[Node, Node], ...]
    distance: tuple[Node, ...]
    finite: tuple[Node, ...]
    counter: Node


class _Signs(NamedTuple):
    """What the steps of a burst have shown so far."""

    shortest: Any
    total: Any
    """Of all that must be finite. Once it is not, it stays so."""


class _Writer(ir.IRBuilder):  # type: ignore[misc]
    def builtin(self, name: str, value: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        return self.call(self.module.declare_intrinsic(f"llvm.{name}.v{_WIDTH}f64", (), kind), [value])

    def spread(self, number: Any) -> Any:
        one = self.insert_element(_VECTOR(None), number, _WORD(0))
        return self.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), _WIDTH)(None))

    def place(self, corner: Any, stride: Any, register: Node, lane: int) -> Any:
        offset = self.add(self.mul(stride, _WORD(register)), _WORD(lane))
        return self.bitcast(self.gep(corner, [offset]), _VECTOR.as_pointer())

    def less(self, a: Any, b: Any) -> Any:
        return self.fcmp_ordered("<", a, b)

    def least(self, a: Any, b: Any) -> Any:
        return self.select(self.less(a, b), a, b)

    def greatest(self, a: Any, b: Any) -> Any:
        return self.select(self.less(b, a), a, b)

    def carried(self, first: Any, entry: "_Writer") -> Any:
        """A variable of this block's loop, which is `first` on coming from `entry`."""
        self.position_at_start(self.block)
        (variable := self.phi(first.type)).add_incoming(first, entry.block)
        self.position_at_end(self.block)
        return variable

    def any(self, flags: Any) -> Any:
        bits = ir.IntType(_WIDTH)
        return self.icmp_unsigned("!=", self.bitcast(flags, bits), bits(0))


# Those that are one exactly rounded instruction, so that the result is the tape's to the bit.
_INSTRUCTIONS: dict[int, Callable[[_Writer, Any, Any], Any]] = {
    Op.ADD: _Writer.fadd,
    Op.SUB: _Writer.fsub,
    Op.MUL: _Writer.fmul,
    Op.DIV: _Writer.fdiv,
    Op.SQRT: lambda writer, a, _b: writer.builtin("sqrt", a),
    Op.ABS: lambda writer, a, _b: writer.builtin("fabs", a),
}


def _limit(writer: _Writer, counter: Any, lane: int, live: Any, most: Any, steps: Any) -> Any:
    """The step at which each lane must halt. Those that are not live halt at once."""
    limit = writer.fadd(counter, most)
    limit = writer.select(writer.less(limit, steps), limit, steps)
    return writer.select(writer.less(_VECTOR(list(range(lane, lane + _WIDTH))), live), limit, _VECTOR(None))


def _take(writer: _Writer, step: _Step, values: _Values, before: _Signs) -> _Signs:
    for op, out, a, b in step.lines:
        values[out] = _INSTRUCTIONS[op](writer, values[a], values[b])
    length = reduce(writer.greatest, (writer.builtin("fabs", values[each]) for each in step.distance))
    total = reduce(writer.fadd, (values[each] for each in step.finite))
    return _Signs(writer.least(length, before.shortest), writer.fadd(total, before.total))


def _is_calm(writer: _Writer, signs: _Signs, counter: Any, limit: Any, epsilon: Any) -> Any:
    finite = writer.less(writer.builtin("fabs", signs.total), _VECTOR(math.inf))
    sound = writer.and_(finite, writer.less(counter, limit))
    return writer.and_(sound, writer.fcmp_ordered(">=", signs.shortest, epsilon))


def _module(step: _Step) -> Any:
    """Its one function is called by `compiled.call_leap`."""
    module, kind = ir.Module(), ir.FunctionType(ir.VoidType(), [_DOUBLE.as_pointer(), _WORD, *[_DOUBLE] * 5])
    function = ir.Function(module, kind, "leap")
    corner, stride, burst, *numbers = function.args
    before, load, loop, keep, after = (_Writer(function.append_basic_block()) for _part in range(5))
    *bounds, epsilon = map(before.spread, numbers)
    used = {*step.distance, *step.finite, *(each for line in step.lines for each in line[2:])}
    calms = []
    for lane in range(0, wiring.BLOCK, _WIDTH):
        places = {each: before.place(corner, stride, each, lane) for each in sorted(used.union(*step.moves))}
        values = {each: before.load(place, align=8) for each, place in places.items()}
        limit = _limit(before, values[step.counter], lane, *bounds)
        kept = {to: load.load(places[to], align=8) for to, _source in step.moves}
        olds = {to: loop.carried(first, load) for to, first in kept.items()}
        earlier = _Signs(*(loop.carried(_VECTOR(first), load) for first in (math.inf, 0.0)))
        signs = _take(loop, step, values := values | olds, earlier)
        calms.append(_is_calm(keep, signs, values[step.counter], limit, epsilon))
        for old, new in zip(earlier, signs, strict=True):
            old.add_incoming(new, loop.block)
        for to, source in step.moves:
            olds[to].add_incoming(values[source], loop.block)
            keep.store(keep.select(calms[-1], values[source], kept[to]), places[to], align=8)
    left = loop.carried(before.fptosi(burst, _WORD), load)
    left.add_incoming(loop.sub(left, _WORD(1)), loop.block)
    before.branch(load.block)
    load.branch(loop.block)
    loop.cbranch(loop.icmp_signed(">", left, _WORD(1)), loop.block, keep.block)
    keep.cbranch(keep.any(reduce(keep.or_, calms)), load.block, after.block)
    after.ret_void()
    return module


@lru_cache(maxsize=32)
def _compiled(step: _Step) -> Leap:
    initialize_llvm()  # type: ignore[no-untyped-call]
    features = get_host_cpu_features()  # type: ignore[no-untyped-call]
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        binding.get_host_cpu_name(), features, jit=True
    )
    engine = binding.create_mcjit_compiler(
        binding.parse_assembly(str(_module(step)), binding.create_context()), machine
    )
    engine.finalize_object()
    return Leap(engine.get_function_address("leap"), engine)


def leap_for(program: wiring.Program) -> Leap | None:
    """For a formula without noise. None if its step needs more than arithmetic."""
    first, last = program.sections[wiring.RULE : wiring.RULE + 2]
    lines = tuple(map(tuple, program.code[first:last].tolist()))
    if program.search or len(lines) > _MOST_LINES or any(line[0] not in _INSTRUCTIONS for line in lines):
        return None
    vectors, scalars = program.vectors.tolist(), program.scalars.tolist()
    moves = tuple(map(tuple, program.moves.tolist()))
    finite = (scalars[wiring.LOSS], *vectors[wiring.LANDING])
    return _compiled(_Step(lines, moves, tuple(vectors[wiring.DISTANCE]), finite, scalars[wiring.COUNT]))
