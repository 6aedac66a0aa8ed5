"""The worked step as text and as LaTeX, to paste into notes and homework."""

from gdstudio.engine.plan import Trace
from gdstudio.expr.transcribe import as_latex, as_text, escape_latex
from gdstudio.problems.regression import Regression
from gdstudio.study.rows import RowTable
from gdstudio.study.worked import worked_step

_MOST_ROWS = 20


def latex_table(rows: list[list[str]], rule_before_last: bool = False) -> str:
    """The first row is the headings."""
    lines = [" & ".join(map(escape_latex, row)) + r" \\" for row in rows]
    lines.insert(1, r"\hline")
    if rule_before_last:
        lines.insert(-1, r"\hline")
    return "\n".join([rf"\begin{{tabular}}{{{'r' * len(rows[0])}}}", *lines, r"\end{tabular}"])


def _rows(trace: Trace, step: int) -> list[list[str]]:
    return RowTable(trace, step).excerpt(_MOST_ROWS, 6) if isinstance(trace.plan.problem, Regression) else []


def step_as_text(trace: Trace, step: int, title: str, with_rows: bool = True) -> str:
    worked = worked_step(trace, step, "text")
    lines = [f"{title}: {worked.heading}", ", ".join(map(as_text, worked.givens))]
    for number, passage in enumerate(worked.passages, 1):
        lines += ["", f"{number}. {passage.title}" + f" ({passage.remark})" * bool(passage.remark)]
        if number == 1 and with_rows and (rows := _rows(trace, step)):
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines += ["   " + "  ".join(map(str.rjust, row, widths)) for row in rows]
        lines += ["   " + "".join(map(as_text, line[0])) for line in passage.lines]
    return "\n".join(lines) + "\n"


def step_as_latex(trace: Trace, step: int, title: str) -> str:
    """It needs amsmath, and is set small enough for a plain article's narrow page."""
    worked = worked_step(trace, step, "latex")
    givens = ", ".join(f"${as_latex(given)}$" for given in worked.givens)
    lines = [rf"\textbf{{{escape_latex(f'{title}: {worked.heading}')}}}\quad {givens}", ""]
    if rows := _rows(trace, step):
        lines += [latex_table(rows, rule_before_last=True), ""]
    aligned = []
    for number, passage in enumerate(worked.passages, 1):
        lead = rf"\text{{{number}. {escape_latex(passage.title)}}}"
        for first, *others in (line[0] for line in passage.lines):
            aligned.append(f"&{lead} && {as_latex(first)}")
            aligned += [rf"& && \quad {{}}{as_latex(part)}" for part in others]
            lead = ""
    lines += [r"\begin{align*}", " \\\\\n".join(aligned), r"\end{align*}"]
    return "\n".join([r"\begingroup\footnotesize\raggedright", *lines, r"\par\endgroup"]) + "\n"
