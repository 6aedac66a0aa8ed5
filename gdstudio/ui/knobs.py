"""The controls that a lecture can put before its audience."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from gdstudio.engine.methods import NOISE, Method
from gdstudio.i18n import _
from gdstudio.numerals import subscripted
from gdstudio.scene.edits import with_own_start, with_parameter, with_pinned_lr, with_problem, with_run
from gdstudio.scene.model import Scene
from gdstudio.study.stage import Stage


class Knob(NamedTuple):
    title: str
    span: tuple[float, float]
    logarithmic: bool
    read: Callable[[Stage], float]
    turn: Callable[[Scene, float], Scene]


def control_title(method: Method, key: str) -> str:
    own = {each.key: each.title for each in (*method.parameters, NOISE)}
    common = {
        "lr": _("Step size α"),
        "epsilon": _("Stop distance ε"),
        "batch": _("Batch size"),
        "start": _("Start"),
        "normalize": _("Normalise"),
    }
    return common.get(key) or _(own[key])


def noise_span(stage: Stage, noise: float) -> tuple[float, float]:
    slopes = stage.landscape.field[:, len(stage.landscape.plane.box) :]
    return 0, max(float(f"{3 * np.median(np.abs(slopes)):.1g}") if len(slopes) else 0, noise) or 1.0


def _start_knob(stage: Stage, run: int, axis: int) -> Knob:
    box, name = stage.landscape.plane.box, subscripted(stage.result.problem.symbols[axis])

    def turn(scene: Scene, value: float) -> Scene:
        own = scene.root(scene.runs[run]).start
        start = list(own or scene.problem.start or stage.result.start)
        start[axis] = value
        scene = with_problem(
            with_pinned_lr(scene, run, stage.traces[run].plan.lr),
            range=tuple(np.ravel(box).tolist()),
        )
        return with_own_start(scene, run, tuple(start)) if own else with_problem(scene, start=tuple(start))

    return Knob(
        _("Start {names}").format(names=name),
        box[axis],
        False,
        lambda now: now.traces[run].plan.start[axis],
        turn,
    )


def knobs_for(key: str, stage: Stage, run: int) -> list[Knob]:
    """Their spans are set by the scene as it begins, and then hold still."""
    plan = stage.traces[run].plan
    title = control_title(plan.method, key)
    if key == "start":
        return [_start_knob(stage, run, axis) for axis in range(plan.problem.size)]
    if key == "lr":
        span = (plan.lr / 30, plan.lr * 30)
        return [
            Knob(
                title,
                span,
                True,
                lambda now: now.traces[run].plan.lr,
                lambda scene, lr: with_run(scene, run, lr=lr),
            )
        ]
    if key == "epsilon":
        usual = plan.problem.scale(plan.start, plan.maximize)
        span = (usual.epsilon, max(usual.reach / 5, 2 * plan.stop.epsilon))
        return [
            Knob(
                title,
                span,
                True,
                lambda now: now.result.epsilon,
                lambda scene, value: replace(scene, epsilon=value),
            )
        ]
    if key == "batch":
        rows = stage.result.rows or 2
        return [
            Knob(
                title,
                (1, rows),
                True,
                lambda now: now.traces[run].plan.batch or rows,
                lambda scene, size: with_run(scene, run, batch=math.ceil(size - 0.5)),
            )
        ]
    if key == "noise":
        span = noise_span(stage, plan.noise)
        return [
            Knob(
                title,
                span,
                False,
                lambda now: now.traces[run].plan.noise,
                lambda scene, noise: with_run(scene, run, noise=noise),
            )
        ]
    parameter = next(each for each in plan.method.parameters if each.key == key)

    def turn(scene: Scene, value: float) -> Scene:
        return with_parameter(with_pinned_lr(scene, run, plan.lr), run, key, value)

    return [
        Knob(
            title,
            parameter.slider,
            parameter.logarithmic,
            lambda now: dict(now.traces[run].plan.parameters)[key],
            turn,
        )
    ]
