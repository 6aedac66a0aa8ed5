"""Runs as tables: CSV for a spreadsheet, and LaTeX for homework."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from gdstudio.engine.plan import Trace
from gdstudio.engine.replay import blocks, values_at
from gdstudio.errors import printable
from gdstudio.expr.notation import numeral, symbol
from gdstudio.expr.transcribe import as_latex, escape_latex
from gdstudio.i18n import _
from gdstudio.problems.regression import Regression
from gdstudio.study.result import Result, run_titles

_ROWS_AT_ONCE = 5_000
_SHORT_TITLE = 50


def csv_cells(texts: Sequence[str]) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    plain = (printable(text).strip() for text in texts)
    csv.writer(line := io.StringIO(), lineterminator="").writerow(
        "'" + text if text.startswith(tuple("=+-@＝＋－＠")) else text for text in plain
    )
    return line.getvalue()


def csv_header(headings: Sequence[str], titles: Sequence[str]) -> str:
    """Without the mark, Excel takes UTF-8 for the system's own encoding."""
    return "\ufeff" * (not "".join([*headings, *titles]).isascii()) + csv_cells(headings) + "\r\n"


def _headings(result: Result, normalised: bool) -> list[str]:
    names = result.parameters
    groups = [*(["walked"] if normalised else []), "gradient", "distance"]
    headings = [
        "run",
        "step",
        *names,
        "loss",
        "lr",
        *(f"{group}_{name}" for group in groups for name in names),
    ]
    own, seen = {"run", "step", "loss", "lr"}, Counter[str]()
    for index, name in enumerate(headings):
        seen[name] += 1
        if name in own and 2 <= index < 2 + len(names):
            headings[index] = f"theta_{name}"
        elif name not in own and seen[name] > 1:
            headings[index] = f"{name}_{seen[name]}"
    return headings


def csv_lines(result: Result) -> Iterator[tuple[float, str]]:
    """Stretches of the file, each with the share that is done by then."""
    problem, titles = result.problem, run_titles(result.scene)
    normalised = isinstance(problem, Regression) and problem.normalize
    yield 0, csv_header(_headings(result, normalised), titles)
    total, done = sum(run.steps + 1 for run in result.runs), 0
    for run, title in zip(result.runs, titles, strict=True):
        trace, label = run.trace, csv_cells([title])
        known = np.isin(np.arange(trace.steps + 1), trace.measured) if trace.measured is not None else True
        losses = np.where(known, trace.losses, np.nan)
        for first, block in blocks(trace):
            theta = block["theta"]
            parts = [problem.in_own_units(theta), losses[first : first + len(theta), None], block["lr"]]
            numbers = np.hstack([*parts, *[theta] * normalised, block["g"], block["d"]]) + 0.0
            numbers[~np.isfinite(numbers)] = np.nan
            for offset in range(0, len(numbers), _ROWS_AT_ONCE):
                rows = numbers[offset : offset + _ROWS_AT_ONCE].tolist()
                cells = (",".join(map(repr, row)).replace("nan", "") for row in rows)
                done += len(rows)
                yield (
                    done / total,
                    "".join(f"{label},{step},{text}\r\n" for step, text in enumerate(cells, first + offset)),
                )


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


def latex_tables(result: Result, steps: Sequence[int]) -> str:
    """One for each run, to `\\input` into a document. They need no package."""
    tables = (
        _latex_table(run.trace, title, [step for step in steps if step <= run.steps])
        for run, title in zip(result.runs, run_titles(result.scene), strict=True)
    )
    text = "\n\n\\bigskip\n".join(tables) + "\n"
    advice = "% " + _("The labels need XeLaTeX or LuaLaTeX, with a font for their script.") + "\n"
    return advice * (max(text) > "ſ") + text
