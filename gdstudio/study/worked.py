"""One step of a run written out: its method's own equations, with the numbers that the engine computed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.engine.batches import Batches
from gdstudio.engine.plan import Status, Trace
from gdstudio.engine.replay import values_at
from gdstudio.expr import notation
from gdstudio.expr.notation import EQUALS, Fenced, Glyphs, Math, Script, Writer, relation, separated, words
from gdstudio.expr.parse import parse_expression
from gdstudio.expr.tree import Tree, names_in
from gdstudio.i18n import _, ngettext
from gdstudio.problems.regression import Regression
from gdstudio.scene.model import Phase

_SHOWN = 3  # of a vector's numbers, where room is short
_TYPICAL = (Glyphs("−0.0000"),)

Use = Literal["picture", "text", "latex"]
"""Text and LaTeX have room for every number, with more digits."""
Form = tuple[Math, ...]
"""A line in parts, between which it may break."""
Line = tuple[Form, ...]
"""The ways to write it, from the fullest to the shortest."""


class Passage(NamedTuple):
    """One phase."""

    title: str
    remark: str
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Worked:
    heading: str
    givens: tuple[Math, ...]
    """θ, the settings and the state, as the step finds them."""
    passages: tuple[Passage, ...]


def phase_title(phase: Phase) -> str:
    return {"gradient": _("Gradient"), "distance": _("Distance"), "stop": _("Stop?"), "update": _("Update")}[
        phase
    ]


def _size_of(body: Math) -> Math:
    return (Fenced((*body, Script(notation.symbol("i"), False)), "||"),)


class _Scribe:
    def __init__(self, trace: Trace, step: int, use: Use, numeral: Callable[[float, int], Math]) -> None:
        self.trace, self.step, self.numeral = trace, step, numeral
        self.in_full, self.stacked = use != "picture", use == "latex"
        self.plan, self.values = trace.maker(step).plan, values_at(trace, step)
        method, values = self.plan.method, self.values
        self.symbols = {each.key: each.symbol for each in method.parameters if each.role != "guard"}
        self.symbols |= {"lr": "α", "at": "θ′"}
        # A search has no α, only its schedule's factor.
        self.p_is_d = method.lr_unit == "trial" and self.plan.schedule == "constant"
        self.symbols |= {"p": "d"} if self.p_is_d else {"lr": "c"} if method.lr_unit == "trial" else {}
        self.scalars = {key: np.array([value]) for key, value in self.plan.parameters}
        self.scalars |= {name: values[name] for name in ("lr", "t")}
        self.known = self.scalars | {name: values[name] for name in ("theta", "g")}
        self.known |= {name: values[f"old {name}"] for name, _first in method.rule.first}
        self.ended = step == trace.steps and trace.status != Status.RUNNING
        with np.errstate(all="ignore"):
            ratio = np.abs(values["theta"]).max() / np.abs(values["d"]).max()
        self.theta_digits = int(np.clip(3 + math.log10(ratio), 4, 8)) if 0 < ratio < math.inf else 4

    def symbol(self, name: str) -> Math:
        written = self.symbols.get(name, name).translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))
        return notation.symbol(written)

    def value(self, numbers: Floats, digits: int = 4) -> Math:
        digits = max(digits, 6 if self.in_full else 0)
        if len(numbers) == 1:
            return self.numeral(numbers[0], digits)
        shown = len(numbers) if self.in_full or len(numbers) <= _SHOWN else _SHOWN - 1
        parts = [self.numeral(number, digits) for number in numbers[:shown].tolist()]
        return (Fenced(separated([*parts, *[(Glyphs("…"),)] * (shown < len(numbers))])),)

    def named_value(self, name: str) -> Math:
        numbers, size = self.known[name], self.plan.problem.size
        if name in ("H", "B") and size > 1:
            return (Fenced(separated(map(self.value, numbers.reshape(size, size))), "[]"),)
        if name in dict(self.plan.parameters) or name in ("t", "lr"):
            return notation.numeral(numbers[0], 7 if name != "lr" else 5)
        return self.value(numbers, self.theta_digits if name.startswith("theta") else 4)

    def equation(self, name: str, tree: Tree, result: Floats, mark: Glyphs = EQUALS) -> Line:
        """With all its values put in, with just the single numbers, and with none."""
        head = (*self.symbol(name), mark, *Writer(self.symbol, self.stacked).write(tree))
        answer = (EQUALS, *self.value(result, self.theta_digits if name in ("theta", "at") else 4))
        forms: list[Form] = []
        for names in (self.known, self.scalars):
            if any(each in names for each in names_in(tree)):

                def spell(each: str, names: dict[str, Floats] = names) -> Math:
                    return self.named_value(each) if each in names else self.symbol(each)

                working = (EQUALS, *Writer(spell, self.stacked).write(tree))
                forms += [(head, working, answer)] * (working != answer)
        return (*forms, (head, answer))

    def rule_lines(self, first: int, last: int) -> list[Line]:
        lines = []
        for index, (name, tree) in list(enumerate(self.plan.method.rule.lines))[first:last]:
            is_single = all(each in self.scalars for each in names_in(tree))
            result = self.values[str(index)][: 1 if is_single else None]
            lines.append(self.equation(name, tree, result))
            self.known[name] = result
            self.scalars |= {name: result} if is_single else {}
        return lines

    def search_lines(self) -> list[Line]:
        values, lines = self.values, list[Line]()
        if not self.plan.method.search:
            return lines
        self.scalars |= {name: values[name] for name in ("s", "gamma") if name in values}
        self.known |= self.scalars | {name: values[name] for name in ("H", "B") if name in values}
        problem = self.plan.problem
        if (
            isinstance(problem, Regression)
            and problem.size == 2
            and not (problem.logistic or self.plan.batch)
        ):
            self.known["H"] = problem.hessian(values["theta"]).ravel() * self.plan.sign
        if "B" in values and not values["B"].any():
            self.known["B"] = np.eye(problem.size).ravel()
        if "u" in values:
            before = values_at(self.trace, self.step - 1) if self.step else {}
            self.known["u"] = before.get("u", np.zeros(problem.size))
        for line in self.plan.method.found.splitlines():
            name, _equals, text = (part.strip() for part in line.partition("="))
            lines.append(self.equation(name, parse_expression(text), values[name]))
            self.known[name] = values[name]
        return lines

    def gradient(self, looking: list[Line]) -> Passage:
        plan, problem, remark = self.plan, self.plan.problem, ""
        at = Fenced(self.symbol("at" if looking else "theta"))
        body: Math = (Glyphs("∇"), *notation.symbol(problem.loss_symbol), at)
        if batches := Batches.of(plan):
            count = len(batches.at(self.step)) if plan.batch else batches.rows
            remark = ngettext("{count:,} row", "{count:,} rows", count).format(count=count)
            mean = Writer().write(parse_expression("(h - y)*x"))
            body = (notation.SUM, *mean, Glyphs("/", "operator"), Glyphs(str(count)))
        body = (Glyphs("−"), *body) if plan.maximize else body
        body += (Glyphs("+", "operator"), words(_("noise"))) if plan.noise else ()
        line = (((*self.symbol("g"), EQUALS, *body), (EQUALS, *self.named_value("g"))),)
        return Passage(phase_title("gradient"), remark, (*looking, line))

    def _why_on(self) -> Math:
        """The step is small, and yet the run goes on."""
        plan = self.plan
        if plan.batch:
            return (words(_(", but not on all rows: go on")),)
        slope = (
            plan.problem.gradient(self.values["theta"])
            if plan.noise or "at" in self.values
            else self.values["g"]
        )
        plain = (plan.lr if plan.stop.plain_lr is None else plan.stop.plain_lr) * float(np.abs(slope).max())
        if plain < plan.stop.epsilon:
            return (words(_(", but not yet level: go on")),)
        size = _size_of((*self.symbol("lr"), *self.symbol("g")))
        return (words(_(", but ")), *size, EQUALS, *self.numeral(plain, 3), words(_(": go on")))

    def stop(self) -> Passage:
        epsilon, longest = self.plan.stop.epsilon, float(np.abs(self.values["d"]).max())
        limit = notation.symbol("ε")
        question = (words(_("every ")), *_size_of(self.symbol("d")), relation("<"), *limit, Glyphs("\u2009?"))
        digits = next((n for n in range(4, 17) if f"{longest:.{n}g}" != f"{epsilon:.{n}g}"), 4)
        comparison = (
            *self.numeral(longest, digits),
            relation("<" if longest < epsilon else "≥"),
            *notation.numeral(epsilon),
        )
        onward = (words(_(", so not yet") if self.ended else _(", so go on")),)
        if not epsilon:
            verdict: Form = ((*limit, EQUALS, Glyphs("0"), *onward),)
        elif self.ended and self.trace.status == Status.CONVERGED:
            verdict = ((*comparison, words(_(", so stop"))),)
        else:
            verdict = ((*comparison, *(self._why_on() if longest < epsilon else onward)),)
        return Passage(phase_title("stop"), "", (((question,),), (verdict,)))

    def update(self) -> Passage:
        trace, title = self.trace, phase_title("update")
        if self.ended and (trace.status == Status.CONVERGED or self.step == self.plan.steps):
            reason = _("None: θ is final.") if trace.status == Status.CONVERGED else _("None: out of steps.")
            final = (*self.symbol("theta"), EQUALS, *self.named_value("theta"))
            return Passage(title, "", ((((words(reason),),),), ((final,),)))
        line = self.equation("theta", parse_expression("theta - d"), self.values["landing"], relation("←"))
        remark = "" if not self.ended else _("leaves the domain") if trace.left_domain else _("overflows")
        return Passage(title, remark, (line,))

    def worked(self) -> Worked:
        method = self.plan.method
        used = {name for _name, tree in method.rule.lines for name in names_in(tree) if not self.p_is_d}
        # The state comes first, since nothing else in the window shows it.
        order = [
            "theta",
            *(
                name
                for name in (*dict(method.rule.first), "t", "lr", *dict(self.plan.parameters))
                if name in used
            ),
        ]
        givens = tuple((*self.symbol(name), EQUALS, *self.named_value(name)) for name in order)
        if isinstance(self.plan.problem, Regression) and self.plan.problem.normalize:
            givens = ((*givens[0], words(" " + _("normalised"))), *givens[1:])
        targets = [name for name, _tree in method.rule.lines]
        ahead = targets.index("at") + 1 if "at" in targets else 0
        gradient = self.gradient(self.rule_lines(0, ahead))
        lines = self.search_lines() + ([] if self.p_is_d else self.rule_lines(ahead, len(targets)))
        distance = Passage(
            phase_title("distance"), _(method.found_how) if method.found_how else "", tuple(lines)
        )
        self.known["d"] = self.values["d"]
        heading = _("Step {step:,}") if self.ended else _("Step {step:,} → {next:,}")
        return Worked(
            heading.format(step=self.step, next=self.step + 1),
            givens,
            (gradient, distance, self.stop(), self.update()),
        )


@remembered(8, holds_runs=True)
def worked_step(trace: Trace, step: int, use: Use = "picture") -> Worked:
    return _Scribe(trace, step, use, notation.numeral).worked()


def typical_step(trace: Trace, step: int) -> Worked:
    """With numbers of a usual length, so that a layout made for it need not change from step to step."""
    scribe = _Scribe(trace, step, "picture", lambda number, digits: _TYPICAL)
    scribe.ended = False
    return scribe.worked()
