"""Runs as CSV, for a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from gdstudio.engine.replay import blocks
from gdstudio.errors import printable
from gdstudio.output.options import Options
from gdstudio.problems.regression import Regression
from gdstudio.study.result import Result
from gdstudio.study.titles import run_titles

_ROWS_AT_ONCE = 5_000
_EXCERPT = 60  # lines


def csv_cells(texts: Sequence[str], separator: str = ",") -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    plain = (printable(text).strip() for text in texts)
    csv.writer(line := io.StringIO(), delimiter=separator, lineterminator="").writerow(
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


def csv_excerpt(result: Result, _options: Options) -> str:
    lines = "".join(text for _share, text in islice(csv_lines(result), 3)).lstrip("\ufeff").splitlines()
    return "\n".join(lines[:_EXCERPT]) + "\n…" * (sum(run.steps + 1 for run in result.runs) >= _EXCERPT)
