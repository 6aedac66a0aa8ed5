"""A basin map and the sweeps as numbers."""

from typing import Any, BinaryIO

import numpy as np

from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.output.numbers import csv_cells, csv_header
from gdstudio.study.basins import Basins
from gdstudio.study.report import strict
from gdstudio.study.result import Result
from gdstudio.study.sweep import Sweep
from gdstudio.study.titles import run_titles

Sweeps = tuple[Sweep | None, ...]


def write_basins(basins: Basins, file: BinaryIO) -> None:
    names = ("theta", "steps", "status", "valley", "minima", "x", "y")
    np.savez_compressed(file, **{name: getattr(basins, name) for name in names})


def sweeps_as_json(result: Result, sweeps: Sweeps) -> dict[str, Any]:
    runs = []
    for run, title, sweep in zip(result.runs, run_titles(result.scene), sweeps, strict=True):
        entry: dict[str, Any] = {"method": run.method, "label": title, "limit": None, "best": None}
        entry |= {key: [] for key in ("lr", "status", "steps", "loss")}
        if sweep:
            entry |= {
                "limit": sweep.limit,
                "best": sweep.best,
                "lr": sweep.lr.tolist(),
                "status": sweep.status.tolist(),
            }
            entry |= {"steps": sweep.steps.tolist(), "loss": strict(sweep.loss)}
        runs.append(entry)
    return {"epsilon": result.epsilon, "runs": runs}


def sweeps_as_csv(result: Result, sweeps: Sweeps) -> str:
    lines = [csv_header(["run", "lr", "status", "steps", "loss"], run_titles(result.scene))]
    for run in sweeps_as_json(result, sweeps)["runs"]:
        for lr, status, steps, loss in zip(run["lr"], run["status"], run["steps"], run["loss"], strict=True):
            last = "" if loss is None else repr(loss)
            lines.append(f"{csv_cells([run['label']])},{lr!r},{status},{steps},{last}\r\n")
    return "".join(lines)


def sweeps_as_text(result: Result, sweeps: Sweeps) -> str:
    lines = []
    for title, sweep in zip(run_titles(result.scene), sweeps, strict=True):
        if sweep is None:
            lines += [_("{run} has no step size.").format(run=title), ""]
            continue
        best, limit = (_("none") if each is None else show(each, 6) for each in (sweep.best, sweep.limit))
        lines.append(_("{run}: best α {best}, limit {limit}").format(run=title, best=best, limit=limit))
        lines.append(f"  {'lr':>10}  {'status':<10}  {'steps':>7}  loss")
        for index in sorted({*range(0, len(sweep.lr), 4), *(sweep.best_place or ())}):
            loss = "" if np.isnan(sweep.loss[index]) else f"{sweep.loss[index]:.7g}"
            lines.append(
                f"  {sweep.lr[index]:>10g}  {sweep.status[index]:<10}  {sweep.steps[index]:>7}  {loss}"
            )
        lines.append("")
    return "\n".join(lines).rstrip()
