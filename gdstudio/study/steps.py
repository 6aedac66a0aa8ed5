"""A run as a table, a row for each step."""

import numpy as np

from gdstudio.engine.plan import Trace
from gdstudio.engine.replay import values_at
from gdstudio.i18n import _
from gdstudio.numerals import show, subscripted


def step_headings(trace: Trace) -> list[str]:
    problem = trace.plan.problem
    return [_("step"), *map(subscripted, problem.symbols), problem.loss_symbol, "‖g‖", "‖d‖", "α"]


@np.errstate(over="ignore")
def step_cells(trace: Trace, step: int) -> list[str]:
    """θ as it is walked. The last row's d was worked out, but not taken."""
    values, loss = values_at(trace, step), trace.losses[step]
    return [
        f"{step:,}",
        *(show(number, 6) for number in trace.path[step].tolist()),
        show(loss, 6) if trace.knows_loss(step) else "≈" + show(loss, 3),
        *(show(np.hypot.reduce(values[name], initial=0), 3) for name in ("g", "d", "lr")),
    ]
