"""The first steps as LaTeX tables, for homework."""

from collections.abc import Sequence

from gdstudio import limits
from gdstudio.engine.plan import Trace
from gdstudio.engine.replay import values_at
from gdstudio.expr.notation import numeral, symbol
from gdstudio.expr.transcribe import as_latex, escape_latex
from gdstudio.i18n import _
from gdstudio.output.options import Options
from gdstudio.problems.regression import Regression
from gdstudio.study.result import Result
from gdstudio.study.titles import run_titles

HOMEWORK_STEPS = 5
_SHORT_TITLE = 50


def _latex_table(trace: Trace, title: str, steps: Sequence[int]) -> str:
    """A line for each parameter, so that any number of them fits the page."""
    problem, lines = trace.plan.problem, []

    def cell(number: float) -> str:
        return as_latex(numeral(number, 6))

    for step in steps:
        values = values_at(trace, step)
        loss = trace.losses[step] if trace.knows_loss(step) else float(problem.loss(trace.path[step]))
        for axis, name in enumerate(problem.symbols):
            theta, slope, distance = (cell(values[key][axis]) for key in ("theta", "g", "d"))
            cells = [
                *([str(step), cell(loss)] if axis == 0 else ["", ""]),
                as_latex(symbol(name)),
                theta,
                slope,
                distance,
            ]
            lines.append(" & ".join(f"${each}$" if each else "" for each in cells) + r" \\")
        lines += [r"\hline"] * (problem.size > 1 or step == steps[-1])
    if isinstance(problem, Regression) and problem.normalize:
        title = _("{run}, on normalised features").format(run=title)
    heading = rf"$k$ & ${as_latex(symbol(problem.loss_symbol))}$ & & $\theta$ & $g$ & $d$ \\ \hline"
    column = r"p{0.8\linewidth}" if len(title) > _SHORT_TITLE else "l"
    caption = rf"\multicolumn{{6}}{{{column}}}{{{escape_latex(title)}}} \\ \hline"
    return "\n".join([r"\begin{tabular}{rrlrrr}", caption, heading, *lines, r"\end{tabular}"])


def latex_tables(result: Result, options: Options) -> str:
    """One for each run, to `\\input` into a document. They need no package."""
    last = HOMEWORK_STEPS if options.step is None else min(int(options.step), limits.BUILD_PAGES)
    steps = options.build or range(last + 1)
    tables = (
        _latex_table(run.trace, title, [step for step in steps if step <= run.steps])
        for run, title in zip(result.runs, run_titles(result.scene), strict=True)
    )
    text = "\n\n\\bigskip\n".join(tables) + "\n"
    advice = "% " + _("The labels need XeLaTeX or LuaLaTeX, with a font for their script.") + "\n"
    return advice * (max(text) > "ſ") + text
