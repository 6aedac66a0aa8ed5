"""A result as JSON and as text."""

import math
import shlex
from typing import Any

import numpy as np

from gdstudio.arrays import Floats
from gdstudio.engine.plan import Status
from gdstudio.i18n import _
from gdstudio.problems.regression import Regression
from gdstudio.study.result import Result, RunResult
from gdstudio.study.titles import outcome_text, run_titles


def strict(values: Floats | float | None) -> Any:
    """JSON has no infinity, and a diverged θ can overflow on its way back to the file's units."""
    if isinstance(values, np.ndarray):
        return [strict(value) for value in values.tolist()]
    return values if values is not None and math.isfinite(values) else None


def as_json(result: Result, with_paths: bool) -> dict[str, Any]:
    report: dict[str, Any] = {
        "parameters": result.parameters,
        "epsilon": result.epsilon,
        "start": result.start,
    }
    problem = result.problem
    if isinstance(problem, Regression):
        optimum = result.optimum
        report |= {
            "rows": result.rows,
            "target": problem.sample.target,
            "model": problem.sample.model,
            **({"classes": problem.sample.classes} if problem.logistic else {}),
            "normalized": problem.normalize,
            "condition_number": strict(problem.condition_number),
            "optimum": optimum and {"theta": strict(optimum.theta), "loss": strict(optimum.loss)},
            "notes": result.notes,
        }
    report["runs"] = [
        {
            "method": run.method,
            "label": title,
            "params": run.params,
            "status": run.status,
            "steps": run.steps,
            "theta": strict(run.theta),
            "loss": strict(run.loss),
            **({"walked": strict(run.path[-1]), "distance": strict(run.distance)} if result.rows else {}),
            **({"path": run.path.tolist()} if with_paths else {}),
            "diagnosis": [
                {"code": each.code, "message": each.message, **({"fix": each.fix} if each.fix else {})}
                for each in run.diagnosis
            ],
        }
        for run, title in zip(result.runs, run_titles(result.scene), strict=True)
    ]
    return report


def _point(values: Floats) -> str:
    return "(" + ", ".join(f"{value:.7g}" for value in values) + ")"


def shortfall(result: Result, run: RunResult) -> str:
    """For a fit that has not got to the optimum, how far short it is. Else nothing."""
    optimum = result.optimum
    if optimum is None or result.scene.maximize or run.trace.status in (Status.DIVERGED, Status.RUNNING):
        return ""
    excess = run.loss - optimum.loss
    if excess <= max(1e-6 * optimum.loss, 1e-12 * (run.losses[0] - optimum.loss)):
        return ""
    message = _("Not at the optimum: J is {excess:.3g} above the lowest, {lowest:.7g}.")
    return message.format(excess=excess, lowest=optimum.loss)


def settings_text(run: RunResult) -> str:
    return f"{run.method}:" + ",".join(f"{key}={value}" for key, value in run.params.items())


def as_text(result: Result, with_paths: bool) -> str:
    problem, symbol = result.problem, result.problem.loss_symbol
    lines = [_("Parameters: {names}").format(names=", ".join(result.parameters))]
    if isinstance(problem, Regression):
        message = _(
            "Model: {model} regression of {target} on {rows:,} rows; condition number {condition:.3g}"
        )
        sample = problem.sample
        lines.append(
            message.format(
                model=_("logistic") if problem.logistic else _("linear"),
                target=sample.target,
                rows=result.rows,
                condition=problem.condition_number,
            )
        )
        lines += result.notes
        if result.optimum:
            message = _("Optimum: {theta}, {symbol} = {loss:.7g}")
            lines.append(
                message.format(theta=_point(result.optimum.theta), symbol=symbol, loss=result.optimum.loss)
            )
    message = _("Start: {start}; stop distance: {epsilon:g}")
    lines.append(message.format(start=_point(np.array(result.start)), epsilon=result.epsilon))
    for run, title in zip(result.runs, run_titles(result.scene), strict=True):
        lines += ["", f"{title} ({settings_text(run)}): {outcome_text(run.trace)}"]
        lines.append(f"  theta = {_point(run.theta)}, {symbol} = {run.loss:.7g}")
        if isinstance(problem, Regression) and problem.normalize:
            lines.append("  " + _("as walked, normalised: {theta}").format(theta=_point(run.path[-1])))
        if not run.diagnosis and (remark := shortfall(result, run)):
            lines.append("  " + remark)
        for diagnosis in run.diagnosis:
            lines.append(f"  {diagnosis.code}: {diagnosis.message}")
            if diagnosis.fix:
                lines.append("  " + _("fix: {options}").format(options=shlex.join(diagnosis.fix)))
        if with_paths:
            lines += (f"  {step:>6}  {_point(point)}" for step, point in enumerate(run.path))
    return "\n".join(lines)
