"""Anything that a run has at each step, as a curve over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.caches import remembered
from gdstudio.engine.plan import Trace
from gdstudio.engine.replay import Block, blocks
from gdstudio.expr.notation import symbol
from gdstudio.expr.transcribe import as_text
from gdstudio.i18n import _
from gdstudio.numerals import subscripted
from gdstudio.study.curves import steps_worth_drawing


@dataclass(frozen=True)
class Quantity:
    symbol: str
    words: str
    name: str
    """Among the engine's values."""
    coordinate: int | None
    """None is the vector's length."""

    @property
    def title(self) -> str:
        return f"{subscripted(self.symbol)}  {self.words}".strip()

    @np.errstate(over="ignore")
    def of(self, block: Block) -> Floats:
        """NaN where the method has no such thing."""
        if self.name not in block:
            return np.full(block["theta"].shape[:-1], np.nan)
        values = block[self.name]
        return np.asarray(
            np.hypot.reduce(values, axis=-1, initial=0)
            if self.coordinate is None
            else values[..., self.coordinate]
        )


def _state_names(trace: Trace) -> list[str]:
    rule = trace.plan.method.rule
    own = [stem for name, _first in rule.first if (stem := name.partition("@")[0]) in dict(rule.lines)]
    return own + (_state_names(trace.past) if trace.past else [])


def quantities_of(traces: Sequence[Trace]) -> dict[str, Quantity]:
    """By their keys in a scene file."""
    problem = traces[0].plan.problem
    axes = list(enumerate(zip(problem.symbols, problem.titles, strict=True)))
    quantities = {
        "gradient": Quantity("‖g‖", _("gradient"), "g", None),
        "step": Quantity("‖d‖", _("step length"), "d", None),
        "lr": Quantity("α", _("step size"), "lr", 0),
        **{mark: Quantity(mark, title * (title != mark), "theta", index) for index, (mark, title) in axes},
    }
    for name in dict.fromkeys(name for trace in traces for name in _state_names(trace)):
        for index, (mark, _title) in axes:
            along = _("state, along {axis}").format(axis=subscripted(mark))
            quantities[f"{name}.{mark}"] = Quantity(as_text(symbol(name)), along, name, index)
    return quantities


@remembered(12, holds_runs=True)
def series_of(trace: Trace, quantity: Quantity) -> tuple[Ints, Floats]:
    """The steps worth drawing, and the values there."""
    if quantity.name == "theta":
        values = quantity.of({"theta": trace.path})
    else:
        values = np.concatenate([quantity.of(block) for _first, block in blocks(trace)])
    steps = steps_worth_drawing(np.nan_to_num(values))
    steps = steps[np.isfinite(values[steps])]
    return steps, values[steps]
