"""Compile a plan, its formula and its method's equations to one tape."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.engine import wiring
from gdstudio.engine.coordinate import Coordinate
from gdstudio.engine.methods import Search
from gdstudio.engine.plan import Plan
from gdstudio.engine.schedules import SCHEDULES
from gdstudio.expr.derive import derive
from gdstudio.expr.graph import Graph, Instruction, Node, Op
from gdstudio.expr.lower import lower
from gdstudio.problems.formula import Formula


@dataclass(frozen=True)
class Compiled:
    program: wiring.Program
    registers: Floats
    """One lane's registers before the first step."""
    lr: Node
    carried: dict[str, list[Node]]
    """The registers that outlast a step, the step count aside."""
    detailed: wiring.Program
    """The same, but recording every named value, after the few that `program` records."""
    columns: dict[str, slice]
    """Where those are in the record: `theta`, `loss`, `trials`, `t`, `lr`, `g`, `d`, `landing`, each line's
    result by its number, each name's last value, the state before the step as `old v`, and a search's
    `p`, length `s`, direction `u`, share `gamma` and matrix `B` or `H`."""


class _Builder:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.graph = plan, Graph()
        self.formula = plan.problem if isinstance(plan.problem, Formula) else None
        self.first_values: dict[Node, float] = {}
        self.vectors = [[self.graph.zero] * plan.problem.size for _row in range(wiring.VECTORS)]
        self.scalars = [self.graph.zero] * wiring.SCALARS
        self.hessian: list[list[Node]] = []
        self.carried: dict[str, list[Node]] = {}
        self.named: dict[str, list[Node]] = {}

    def input(self, first_value: float) -> Node:
        node = self.graph.input()
        self.first_values[node] = first_value
        return node

    def inputs(self, row: int) -> list[Node]:
        self.vectors[row] = [self.graph.input() for _name in self.plan.problem.names]
        return self.vectors[row]

    def kept(self, node: Node) -> Node:
        """A copy, if an earlier move of the same update might overwrite the register."""
        return node if self.graph.nodes[node][0] else self.graph.apply(Op.MUL, self.graph.one, node)

    def height(self, formula: Formula, point: Sequence[Node]) -> Node:
        value = formula.emit(self.graph, point)
        return self.graph.neg(value) if self.plan.maximize else value

    def curvature(self, gradient: Sequence[Node]) -> list[list[Node]]:
        return [derive(self.graph, partial, self.vectors[wiring.THETA]) for partial in gradient]

    def gradients(self, probe: list[Node]) -> tuple[list[Node], list[Node]]:
        """The gradient that the method is given, and the true one at θ."""
        graph, theta = self.graph, self.vectors[wiring.THETA]
        if self.formula:
            self.scalars[wiring.LOSS] = value = self.formula.emit(graph, theta)
            given = true = derive(graph, graph.neg(value) if self.plan.maximize else value, theta)
            if probe != theta:
                given = derive(graph, self.height(self.formula, probe), probe)
        else:
            given, true = self.inputs(wiring.ROWS_GRADIENT), self.inputs(wiring.FULL_GRADIENT)
        if self.plan.noise:
            noise = [graph.scale(self.plan.noise, draw) for draw in self.inputs(wiring.NOISE)]
            given = list(map(graph.add, given, noise))
        return given, true

    def unsettled(self, gradient: list[Node], lr: Node) -> Node:
        """Zero only where plain descent would stop too, and the gradient is negligible."""
        graph, stop = self.graph, self.plan.stop
        slope = graph.largest_size(gradient)
        stops = graph.apply(
            Op.LESS,
            graph.mul(lr if stop.plain_lr is None else graph.constant(stop.plain_lr), slope),
            graph.constant(stop.epsilon),
        )
        doubts = [graph.sub(graph.one, stops)]
        if stop.tolerance is not None and not self.formula:
            doubts.append(graph.apply(Op.LESS, graph.constant(stop.tolerance), slope))
        elif stop.tolerance is not None:
            # Negligible means that Newton's step to the level point is short. That holds at any scale,
            # and never on a plateau. It is written without division, for valleys with a level floor.
            hessian = self.curvature(gradient)
            bend = graph.largest_size(entry for row in hessian for entry in row)
            doubts.append(graph.apply(Op.LESS, graph.scale(stop.tolerance, bend), slope))
            if len(gradient) == 2:
                (a, b), (_b, c), (x, y) = *hessian, gradient

                def cross(p: Node, q: Node, r: Node, s: Node) -> Node:
                    return graph.sub(graph.mul(p, q), graph.mul(r, s))

                allowed = graph.scale(stop.tolerance, graph.apply(Op.ABS, cross(a, c, b, b)))
                allowed = graph.add(allowed, graph.scale(1e-13, graph.mul(bend, slope)))
                doubts.append(
                    graph.apply(Op.LESS, allowed, graph.largest_size([cross(c, x, b, y), cross(a, y, b, x)]))
                )
        return graph.largest_size(doubts)

    def search_needs(self, true_gradient: list[Node]) -> tuple[list[Node], list[Node]]:
        """What a step function reads before it starts, and at each trial."""
        self.inputs(wiring.DIRECTION)
        trial_point = self.inputs(wiring.TRIAL_POINT)
        if self.formula:
            self.scalars[wiring.TRIAL_LOSS] = self.height(self.formula, trial_point)
            self.vectors[wiring.TRIAL_GRADIENT] = derive(
                self.graph, self.scalars[wiring.TRIAL_LOSS], trial_point
            )
            if self.plan.method.search == Search.NEWTON:
                self.hessian = self.curvature(true_gradient)
        before = [*self.vectors[wiring.GRADIENT], *(entry for row in self.hessian for entry in row)]
        return before, [self.scalars[wiring.TRIAL_LOSS], *self.vectors[wiring.TRIAL_GRADIENT]]

    def common_factor(self, probe: list[Node], distance: list[Node]) -> Node:
        """The one number that the rows' gradient is multiplied by, if the rule does nothing more."""
        op, *operands = self.graph.nodes[distance[0]]
        gradient = self.vectors[wiring.ROWS_GRADIENT]
        if (
            self.plan.batch
            and op == Op.MUL
            and gradient[0] in operands
            and probe == self.vectors[wiring.THETA]
        ):
            factor = sum(operands) - gradient[0]
            if all(
                self.graph.nodes[d] == (op, *sorted((factor, g)))
                for d, g in zip(distance, gradient, strict=True)
            ):
                return factor
        return self.graph.zero

    def build(self) -> Compiled:
        plan, graph, vectors, method = self.plan, self.graph, self.vectors, self.plan.method
        lr, k, born = self.input(plan.lr), self.input(0), self.input(0)
        theta = vectors[wiring.THETA] = [self.input(value) for value in plan.start]
        rate = lower(
            SCHEDULES[plan.schedule].factor, graph, {"k": k, "T": graph.constant(max(plan.steps, 1))}
        )
        known = {key: graph.constant(value) for key, value in plan.parameters}
        count = graph.add(k, graph.one)
        known |= {
            "t": graph.sub(count, born),
            "lr": rate if method.lr_unit == "trial" else graph.mul(lr, rate),
        }
        rules = [Coordinate(graph, method.rule, known | {"theta": node}) for node in theta]
        probe = vectors[wiring.PROBE] = [rule.probe() for rule in rules]
        vectors[wiring.GRADIENT], true_gradient = self.gradients(probe)
        before_search, at_trial = self.search_needs(true_gradient) if method.search else ([], [])
        if method.search:
            for rule, direction in zip(rules, vectors[wiring.DIRECTION], strict=True):
                rule.names["p"] = direction
        distance = list(map(Coordinate.distance, rules, vectors[wiring.GRADIENT]))
        vectors[wiring.DISTANCE], vectors[wiring.LANDING] = distance, list(map(graph.sub, theta, distance))
        if plan.stop.epsilon:
            self.scalars[wiring.UNSETTLED] = self.unsettled(true_gradient, lr)

        self.carried = {"theta": theta, "born": [born]}
        self.carried |= {f"old {name}": [rule.state[name] for rule in rules] for name in rules[0].state}
        moves = [(k, count), *zip(theta, vectors[wiring.LANDING], strict=True)]
        moves += [
            (rule.state[name], self.kept(rule.next_value(name))) for rule in rules for name in rule.state
        ]
        self.named = {"t": [known["t"]], "lr": [known["lr"]], "landing": vectors[wiring.LANDING]}
        self.named |= {name: [rule.names[name] for rule in rules] for name in ("g", *dict(method.rule.lines))}
        self.named |= {
            str(line): list(nodes) for line, nodes in enumerate(zip(*(r.results for r in rules), strict=True))
        }
        factor = self.common_factor(probe, distance) if len(moves) == 1 + len(theta) else graph.zero
        self.scalars[wiring.COUNT], self.scalars[wiring.FACTOR] = k, factor
        each_step = [self.scalars[wiring.LOSS], *distance, *(source for _target, source in moves)]
        if self.formula:
            moves[:0] = zip(self.inputs(wiring.PREVIOUS), theta, strict=True)
        self.scalars[wiring.NEXT_CHECK] = self.input(0)
        before_gradient = [] if self.formula else [*probe, factor]
        return self._assemble(
            self._sections(lr, before_gradient, before_search, each_step, at_trial), moves, lr
        )

    def _sections(
        self,
        lr: Node,
        before_gradient: list[Node],
        before_search: list[Node],
        each_step: list[Node],
        at_trial: list[Node],
    ) -> list[list[Instruction]]:
        """In the order of their numbers in `wiring`. Each leaves out what those before it have computed."""
        graph = self.graph
        fixed = {lr, *graph.constants}
        for _op, node, a, b in graph.tape(each_step):
            if a in fixed and b in fixed:
                fixed.add(node)
        needs = [
            fixed,
            before_gradient,
            before_search,
            each_step,
            [self.scalars[wiring.UNSETTLED]],
        ]
        sections: list[list[Instruction]] = []
        for outputs in needs:
            sections.append(graph.tape(outputs, [line for section in sections for line in section]))
        sections.append(graph.tape(at_trial, sections[wiring.SETUP]))
        named = (node for nodes in self.named.values() for node in nodes)
        sections.append(graph.tape(named, [line for section in sections[: wiring.CHECK] for line in section]))
        return sections

    def _assemble(
        self, sections: list[list[Instruction]], moves: list[tuple[Node, Node]], lr: Node
    ) -> Compiled:
        plan, size, memory = self.plan, self.plan.problem.size, len(self.graph.nodes)
        self.scalars[wiring.FIRST_TRIAL], self.scalars[wiring.MEMORY] = lr, memory
        registers = np.zeros(memory + (wiring.VECTOR_MEMORY + size * (size + 3) if plan.method.search else 0))
        first_values = self.graph.constants | self.first_values
        registers[list(first_values)] = list(first_values.values())
        named = {"theta": self.vectors[wiring.THETA]}
        named |= {"loss": [self.scalars[wiring.LOSS]]} if self.formula else {}
        if plan.method.lr_unit == "trial":
            named["trials"] = list(range(memory, memory + wiring.TRIALS_KEPT))
        watched = [node for nodes in named.values() for node in nodes]
        named |= self.named | {name: nodes for name, nodes in self.carried.items() if name != "born"}
        if plan.method.search:
            named |= self._search_values(memory)
            self.carried["memory"] = list(range(memory, len(registers)))
        program = wiring.Program(
            code=np.array([line for section in sections for line in section], dtype=np.intp),
            sections=np.array([0, *accumulate(map(len, sections))]),
            vectors=np.array(self.vectors),
            scalars=np.array(self.scalars),
            hessian=np.array(self.hessian, dtype=np.intp).reshape(-1, size),
            moves=np.array(moves),
            watched=np.array(watched),
            search=int(plan.method.search),
            sign=float(plan.sign),
            epsilon=float(plan.stop.epsilon),
            steps=plan.steps,
            detailed=False,
        )
        return Compiled(program, registers, lr, self.carried, *_with_details(program, named))

    def _search_values(self, memory: int) -> dict[str, list[Node]]:
        size, own = self.plan.problem.size, memory + wiring.VECTOR_MEMORY
        values = {"p": self.vectors[wiring.DIRECTION], "H": [entry for row in self.hessian for entry in row]}
        if self.plan.method.lr_unit == "trial":
            values |= {"s": [memory + wiring.LAST_LENGTH], "gamma": [memory + wiring.LAST_SHARE]}
            values["u"] = list(range(own + 2 * size, own + 3 * size))
            values["B"] = list(range(own + 3 * size, own + (3 + size) * size)) if size <= 2 else []
        return {name: nodes for name, nodes in values.items() if nodes}


def _with_details(
    program: wiring.Program, named: dict[str, list[Node]]
) -> tuple[wiring.Program, dict[str, slice]]:
    """Names for the same registers share their columns."""
    watched: list[Node] = []
    places: dict[tuple[Node, ...], slice] = {}
    for nodes in map(tuple, named.values()):
        if nodes not in places or len(watched) < len(program.watched):
            places.setdefault(nodes, slice(len(watched), len(watched) + len(nodes)))
            watched += nodes
    columns = {name: places[tuple(nodes)] for name, nodes in named.items()}
    return program._replace(watched=np.array(watched), detailed=True), columns


@remembered(16)
def compile_plan(plan: Plan) -> Compiled:
    return _Builder(plan).build()
