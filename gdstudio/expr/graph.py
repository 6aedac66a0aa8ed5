"""Expressions as a shared graph of elementary operations, which flattens into a tape."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from gdstudio.arrays import Floats

Node = int
"""A place in a graph, and the register that holds its value when the tape plays."""

Instruction = tuple[int, Node, Node, Node]
"""Operation, result, first operand, second operand."""


class Op(IntEnum):
    """Only append: the cached kernel has these numbers built in."""

    INPUT = 0
    ADD = 1
    SUB = 2
    MUL = 3
    DIV = 4
    POW = 5
    MAX = 6
    MIN = 7
    LESS = 8
    CHAIN = 9  # a·b, but 0 wherever b is 0: the chain rule through an infinite slope
    SQRT = 10
    CBRT = 11
    ABS = 12
    SIGN = 13
    FLOOR = 14
    EXP = 15
    LN = 16
    SIGMOID = 17
    SIN = 18
    COS = 19
    TAN = 20
    ASIN = 21
    ACOS = 22
    ATAN = 23
    SINH = 24
    COSH = 25
    TANH = 26


_BINARY: dict[int, Callable[[Any, Any], Any]] = {
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.MUL: np.multiply,
    Op.DIV: np.divide,
    Op.POW: np.power,
    Op.MAX: np.maximum,
    Op.MIN: np.minimum,
    Op.LESS: lambda a, b: np.less(a, b) * 1.0,
    Op.CHAIN: lambda a, b: np.where(b == 0, 0.0, a * b),
}
_UNARY: dict[int, Callable[[Any], Any]] = {
    Op.SQRT: np.sqrt,
    Op.CBRT: np.cbrt,
    Op.ABS: np.abs,
    Op.SIGN: np.sign,
    Op.FLOOR: np.floor,
    Op.EXP: np.exp,
    Op.LN: np.log,
    Op.SIGMOID: lambda a: 1 / (1 + np.exp(-a)),
    Op.SIN: np.sin,
    Op.COS: np.cos,
    Op.TAN: np.tan,
    Op.ASIN: np.arcsin,
    Op.ACOS: np.arccos,
    Op.ATAN: np.arctan,
    Op.SINH: np.sinh,
    Op.COSH: np.cosh,
    Op.TANH: np.tanh,
}
_LARGEST_MULTIPLIED_POWER = 16


def _apply(op: int, a: Any, b: Any) -> Any:
    return _BINARY[op](a, b) if op in _BINARY else _UNARY[op](a)


class Graph:
    """Nodes in the order of their making, so that operands always come first. Equal nodes are shared."""

    def __init__(self) -> None:
        self.nodes: list[tuple[int, Node, Node]] = []
        self.constants: dict[Node, float] = {}
        self._known: dict[object, Node] = {}
        self.zero, self.one = self.constant(0.0), self.constant(1.0)

    def input(self) -> Node:
        node = len(self.nodes)
        self.nodes.append((Op.INPUT, node, node))
        return node

    def constant(self, value: float) -> Node:
        if value not in self._known:
            self._known[value] = node = self.input()
            self.constants[node] = float(value)
        return self._known[value]

    def apply(self, op: int, a: Node, b: Node | None = None) -> Node:
        key = (op, a, a if b is None else b)
        node = self._known.get(key)
        if node is None:
            if a in self.constants and key[2] in self.constants:
                with np.errstate(all="ignore"):
                    return self.constant(float(_apply(op, self.constants[a], self.constants[key[2]])))
            self._known[key] = node = len(self.nodes)
            self.nodes.append(key)
        return node

    def add(self, a: Node, b: Node) -> Node:
        return b if a == self.zero else a if b == self.zero else self.apply(Op.ADD, a, b)

    def sub(self, a: Node, b: Node) -> Node:
        return a if b == self.zero else self.apply(Op.SUB, a, b)

    def neg(self, a: Node) -> Node:
        return self.sub(self.zero, a)

    def mul(self, a: Node, b: Node) -> Node:
        return b if a == self.one else a if b == self.one else self.apply(Op.MUL, min(a, b), max(a, b))

    def scale(self, factor: float, a: Node) -> Node:
        return self.mul(self.constant(factor), a)

    def div(self, a: Node, b: Node) -> Node:
        return a if b == self.one else self.apply(Op.DIV, a, b)

    def power(self, base: Node, exponent: Node) -> Node:
        count = self.constants.get(exponent)
        if count == 0.5:
            return self.apply(Op.SQRT, base)
        if count is None or not count.is_integer() or abs(count) > _LARGEST_MULTIPLIED_POWER:
            return self.apply(Op.POW, base, exponent)
        result = self.one
        for bit in f"{abs(int(count)):b}":
            result = self.mul(result, result)
            if bit == "1":
                result = self.mul(result, base)
        return result if count >= 0 else self.div(self.one, result)

    def largest_size(self, nodes: Iterable[Node]) -> Node:
        largest, *others = (self.apply(Op.ABS, node) for node in nodes)
        for size in others:
            largest = self.apply(Op.MAX, largest, size)
        return largest

    def tape(self, outputs: Iterable[Node], done: Iterable[Instruction] = ()) -> list[Instruction]:
        """The instructions that compute `outputs`, less those that are `done` already."""
        needed, skipped = set(outputs), {instruction[1] for instruction in done}
        tape = []
        for node in range(max(needed, default=0), -1, -1):
            if node in needed and node not in skipped:
                op, a, b = self.nodes[node]
                if op:
                    needed.add(a)
                    needed.add(b)
                    tape.append((op, node, a, b))
        return tape[::-1]

    def evaluate(self, outputs: Sequence[Node], inputs: Mapping[Node, Floats]) -> Floats:
        """The `outputs` at many points at once, stacked along a new last axis."""
        tape = self.tape(outputs)
        last_use = {operand: node for _op, node, *operands in tape for operand in operands}
        values: dict[Node, Any] = {**self.constants, **inputs}
        with np.errstate(all="ignore"):
            for op, node, a, b in tape:
                values[node] = _apply(op, values[a], values[b])
                for operand in {a, b}.difference(outputs):
                    if last_use[operand] == node:
                        del values[operand]
        result = np.empty((*next(iter(inputs.values())).shape, len(outputs)))
        for index, node in enumerate(outputs):
            result[..., index] = values[node]
        return result
