"""Each phase of a step as a drawing at the ball. Places are in units, with the height last."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from contourpy import contour_generator

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.engine.anatomy import anatomy_of
from gdstudio.engine.plan import Status, Trace
from gdstudio.engine.replay import values_at
from gdstudio.i18n import _
from gdstudio.numerals import power_of_ten_below, show, subscripted
from gdstudio.scene.model import Phase
from gdstudio.study.estimate import quick_form
from gdstudio.study.guides import positions_of, quadratic_model
from gdstudio.study.landscape import Landscape

_REACH = 0.55  # of the longest arrow, in half-widths of the floor
_SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
_CIRCLE = np.column_stack([np.cos(_turns := np.linspace(0, 2 * np.pi, 49)), np.sin(_turns)])
_APART = 0.07
_UNSEEN = 0.02  # of the longest arrow


class Stroke(NamedTuple):
    points: Floats
    kind: Literal["arrow", "line", "thin", "dashed", "patch", "ring"]
    label: str = ""
    """It stands at the last point."""
    own: bool = False
    """In the run's colour, and not in ink."""
    flat: bool = True
    """Whether it still means something when seen from above."""


@dataclass
class Sketch:
    strokes: list[Stroke] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class _Easel:
    """Small things lie in the tangent plane at a point, where vectors still add as they should."""

    def __init__(self, landscape: Landscape, theta: Floats, loss: float | None = None) -> None:
        self.landscape, self.plane, self.theta = landscape, landscape.plane, theta
        self.quick = quick_form(landscape.problem)
        self.loss = float(self.quick.loss(theta)) if loss is None else loss
        self.slopes = self.plane.along(self.quick.gradient(theta))
        self.origin = positions_of(landscape, theta, np.asarray(self.loss))
        self.halves = np.ptp(self.plane.box, axis=1) / 2
        self.curved = len(self.halves) == 1
        self._weights = (1.3, 1.3) if self.curved else (1, 1, 0.7)
        indices = self.plane.indices
        self.axes = (
            ["u", "v"] if indices is None else [subscripted(landscape.problem.symbols[i]) for i in indices]
        )

    def lifted(self, offsets: Floats, level: bool = False) -> Floats:
        """Offsets are along the plane's axes, in their own units."""
        rises = offsets @ self.slopes * self.landscape.heights.steepness(self.loss) * (not level)
        return np.asarray(self.origin + np.concatenate([offsets / self.halves, rises[..., None]], axis=-1))

    def fitting(self, offsets: Floats, level: bool = False) -> float:
        """The factor that brings the longest of these to a good length."""
        extents = np.linalg.norm((self.lifted(offsets, level) - self.origin) * self._weights, axis=-1)
        return float(_REACH / extents.max())

    def magnified(self, offsets: Floats, sketch: Sketch) -> float:
        factor = self.fitting(offsets, self.curved)
        if not 0 < factor < math.inf or 0.3 < factor < 2:
            return 1.0
        unit = power_of_ten_below(factor)
        factor = unit * max(mark for mark in (1, 2, 3, 5) if mark * unit <= factor * 1.001)
        sketch.remarks.append(_("The step is magnified {times} times.").format(times=show(factor)))
        return factor

    def arrow(self, start: Floats, end: Floats, label: str, own: bool = False, tier: int = 0) -> Stroke:
        """On a curve all arrows lie along one axis, so each has a tier of its own."""
        points = self.lifted(np.array([start, end]), self.curved)
        points[:, -1] += 0.07 * tier * self.curved * (1 if self.origin[-1] < 0.6 else -1)
        return Stroke(points, "arrow", label, own)


def _slices(easel: _Easel, sketch: Sketch, own: bool) -> None:
    plane, name = easel.plane, easel.landscape.problem.loss_symbol
    for axis, direction in enumerate(np.array(plane.directions)):
        points = (
            easel.theta
            + (np.linspace(*plane.box[axis], 81) - plane.place(easel.theta)[axis])[:, None] * direction
        )
        section = positions_of(easel.landscape, points, easel.quick.loss(points))
        sketch.strokes.append(Stroke(np.where(np.abs(section[:, 2:] - 0.5) < 0.6, section, np.nan), "thin"))
        way = np.eye(2)[axis] * (-1 if easel.slopes[axis] > 0 else 1)
        ends = np.array([-0.6 * way, way]) * 0.85 * easel.fitting(way)
        label = f"∂{name}/∂{easel.axes[axis]} = {show(easel.slopes[axis], 3)}"
        sketch.strokes.append(Stroke(easel.lifted(ends), "line", label, own))
    corners = _SQUARE * [easel.fitting(way) for way in np.eye(2)] * 0.55
    corners = np.roll(corners[:4], -1 - int((corners[:4] @ easel.slopes).argmax()), axis=0)
    sketch.strokes.insert(0, Stroke(easel.lifted(corners), "patch", _("tangent plane"), flat=False))


def _contour(easel: _Easel, sketch: Sketch) -> None:
    """The level line through the ball, and the right angle that the gradient makes with it."""
    landscape = easel.landscape
    if not landscape.plane.is_slice or abs(landscape.ground_at(easel.origin[:2]) - easel.origin[2]) < 0.03:
        lines = contour_generator(landscape.units[..., 0], landscape.units[..., 1], landscape.losses).lines(
            easel.loss
        )
        nearest = min(
            map(np.asarray, lines),
            key=lambda line: np.abs(line - easel.origin[:2]).sum(axis=1).min(),
            default=None,
        )
        if nearest is not None and np.abs(nearest - easel.origin[:2]).sum(axis=1).min() < 0.05:
            sketch.strokes.append(Stroke(np.insert(nearest, 2, easel.origin[2], axis=1), "dashed"))
    up = easel.slopes / np.abs(easel.slopes).max()
    along = up[::-1] * [1, -1]
    side = 0.2 * min(easel.fitting(up), easel.fitting(along))
    sketch.strokes.append(Stroke(easel.lifted(side * np.array([up, up + along, along])), "thin"))


def _gradient(easel: _Easel, trace: Trace, step: int, sketch: Sketch) -> None:
    plan, values = trace.maker(step).plan, values_at(trace, step)
    if "at" in values and (values["at"] != values["theta"]).any():
        ball, easel = easel.origin, _Easel(easel.landscape, values["at"])
        sketch.strokes += [
            Stroke(np.array([ball, easel.origin]), "dashed"),
            Stroke(easel.origin[None], "ring", _("look-ahead point")),
        ]
    if easel.curved:
        ends = np.array([[1.0], [-1.0]]) * np.copysign(0.8 * easel.fitting(np.ones(1)), easel.slopes)
        label = _("slope {value}").format(value=show(easel.slopes[0], 3))
        sketch.strokes.append(Stroke(easel.lifted(ends), "line", label, own=True))
        return
    _slices(easel, sketch, own=not (plan.batch or plan.noise))
    if not easel.slopes.any():
        return
    _contour(easel, sketch)
    arrows = {_("gradient"): easel.slopes}
    if plan.batch or plan.noise:
        given = easel.plane.along(values["g"]) * plan.sign
        arrows = {_("true gradient"): easel.slopes, _("this batch") if plan.batch else _("with noise"): given}
    factor = easel.fitting(np.array(list(arrows.values())))
    for index, (label, vector) in enumerate(arrows.items()):
        sketch.strokes.append(easel.arrow(0 * vector, factor * vector, label, own=index > 0))


def _axis_scales(easel: _Easel, scales: Floats, sketch: Sketch) -> None:
    """What each axis's slope is multiplied by: a box, where plain descent's would be a square."""
    if easel.plane.indices is None or not (np.isfinite(scales).all() and (scales > 0).all()):
        return
    sides = (f"{axis}: {show(scale, 3)}" for axis, scale in zip(easel.axes, scales, strict=True))
    sketch.remarks.append(_("Each axis has its own step size. {sizes}").format(sizes=", ".join(sides)))
    if not easel.curved:
        corners = _SQUARE * scales
        sketch.strokes.insert(
            0, Stroke(easel.lifted(corners * 0.7 * easel.fitting(corners)), "patch", _("each axis's scale"))
        )


def _beside(easel: _Easel, corners: Floats) -> Floats:
    """Parts that are in line with their sum are moved a little to one side of it, or it would hide them."""
    if easel.curved:
        return np.zeros(1)
    units = corners / easel.halves
    across = np.nan_to_num(units[-1, ::-1] * [1, -1] / np.linalg.norm(units[-1]))
    offsets = units @ across
    widest = offsets[np.abs(offsets).argmax()]
    return np.asarray(across * easel.halves * np.copysign(_APART, widest) * (abs(widest) < _APART))


def _distance(easel: _Easel, trace: Trace, step: int, sketch: Sketch) -> None:
    plan, values = trace.maker(step).plan, values_at(trace, step)
    along, parts = easel.plane.along, {}
    if not plan.method.search:
        anatomy = anatomy_of(plan.method.rule, plan.parameters)
        before = {
            name.removeprefix("old "): value for name, value in values.items() if name.startswith("old ")
        }
        split = anatomy.parts(before | {name: values[name] for name in ("theta", "g", "t", "lr")})
        parts = {_("momentum"): split.momentum, _("gradient's part"): split.gradient, _("decay"): split.pull}
        if not anatomy.is_linear:
            _axis_scales(easel, along(split.gradient) / along(values["g"]), sketch)
    corners = -np.cumsum([0 * along(values["d"]), *map(along, parts.values())], axis=0)
    factor = easel.magnified(np.vstack([corners, -along(values["d"])]), sketch)
    sketch.strokes.append(easel.arrow(corners[0], -factor * along(values["d"]), _("step −d"), own=True))
    lengths = np.abs(np.diff(corners, axis=0)).max(axis=1, initial=0)
    seen = np.flatnonzero(lengths > 1e-3 * lengths.max(initial=0))
    aside = _beside(easel, factor * corners) if len(seen) > 1 else 0
    for tier, index in enumerate(seen if len(seen) > 1 else (), 1):
        start, end = factor * corners[index : index + 2] + aside
        arrow = easel.arrow(start, end, "", tier=tier)
        sketch.strokes += [arrow, Stroke(arrow.points.mean(axis=0)[None], "thin", list(parts)[index])]
    if "at" in values and len(seen) > 1:
        ahead = easel.lifted(factor * along(values["at"] - values["theta"]), easel.curved)
        sketch.strokes.append(Stroke(ahead[None], "ring", _("look-ahead point")))


def _stop(easel: _Easel, trace: Trace, step: int, sketch: Sketch) -> None:
    epsilon, distance = trace.plan.stop.epsilon, easel.plane.along(values_at(trace, step)["d"])
    box = epsilon * _SQUARE[:, : len(distance)]
    factor = easel.magnified(np.vstack([box, distance]), sketch)
    outline = easel.lifted(factor * box, easel.curved)
    if easel.curved:
        outline[:, 1] += 0.04 * _SQUARE[:, 1]
    ratio = float(np.abs(distance).max()) / (epsilon or 1)
    if not epsilon:
        sketch.remarks.append(_("With ε = 0 there is no box to fall into."))
    elif ratio > 1 / _UNSEEN:
        message = _("The ε box is hidden under the ball: the step is {times} times as long.")
        sketch.remarks.append(message.format(times=show(ratio, 2)))
    else:
        sketch.strokes.append(Stroke(outline, "patch", _("ε box")))
    sketch.strokes.append(easel.arrow(0 * distance, -factor * distance, _("step −d"), own=True))


def _update(easel: _Easel, trace: Trace, step: int, sketch: Sketch) -> None:
    if step < trace.steps:
        landing = positions_of(easel.landscape, trace.path[step + 1], trace.losses[step + 1])
        sketch.strokes.append(Stroke(np.array([easel.origin, landing]), "arrow", own=True))
        sketch.strokes.append(Stroke(landing[None], "ring", _("next θ"), own=True))
    elif trace.status == Status.CONVERGED:
        sketch.remarks.append(_("The stop test passed, so θ stays where it is."))


def _curvature(easel: _Easel, sketch: Sketch) -> None:
    hessian = easel.quick.hessian(easel.theta)
    if not np.isfinite(hessian).all():
        sketch.remarks.append(_("The curvature is not defined here."))
        return
    if easel.curved:
        sketch.remarks.append(_("Curvature {value}").format(value=show(hessian[0, 0], 3)))
        segments = quadratic_model(easel.landscape, easel.theta, easel.loss)
        if segments is not None and len(segments):
            gaps = np.full((len(segments), 1, 2), np.nan)
            sketch.strokes.append(
                Stroke(np.concatenate([segments, gaps], axis=1)[::2].reshape(-1, 2), "line")
            )
        return
    every = np.linalg.eigvalsh(hessian)
    sizes = np.abs(every)
    remark = _("Curvature from {least} to {most}, condition number {number}")
    if every[0] < -1e-12 * sizes.max() and every[-1] > 1e-12 * sizes.max():
        remark = _("Curvature from {least} to {most}: saddle-shaped, condition number {number}")
    number = sizes.max() / sizes.min() if sizes.min() > 1e-15 * sizes.max() else math.inf
    sketch.remarks.append(
        remark.format(least=show(every[0], 3), most=show(every[-1], 3), number=show(number, 3))
    )
    bends, axes = np.linalg.eigh(easel.plane.along(easel.plane.along(hessian).T))
    spokes = (axes / np.sqrt(np.maximum(np.abs(bends), 1e-4 * np.abs(bends).max()))).T
    spokes *= 0.8 * easel.fitting(spokes, level=True)
    if bends[0] * bends[1] > 0:
        sketch.strokes.append(Stroke(easel.lifted(_CIRCLE @ spokes, level=True), "patch"))
    for bend, spoke in zip(bends, spokes, strict=True):
        sketch.strokes.append(
            Stroke(easel.lifted(np.array([-spoke, spoke]), level=True), "line", f"λ = {show(bend, 3)}")
        )


_PHASES = {"gradient": _gradient, "distance": _distance, "stop": _stop, "update": _update}


@remembered(4, holds_runs=True)
@np.errstate(all="ignore")
def sketch_of(trace: Trace, landscape: Landscape, step: int, phase: Phase | None, curvature: bool) -> Sketch:
    """A curve shows its tangent even when no phase is chosen."""
    sketch, phase = Sketch(), phase or ("gradient" if landscape.problem.size == 1 else None)
    if not (phase or curvature):
        return sketch
    easel = _Easel(landscape, trace.path[step], float(trace.losses[step]))
    if (
        np.abs(easel.origin[:-1]).max() > 1 + 1e-9
        or not np.isfinite(easel.slopes).all()
        or abs(easel.origin[-1]) > 2
    ):
        return sketch
    if curvature:
        _curvature(easel, sketch)
    if phase:
        _PHASES[phase](easel, trace, step, sketch)
    return sketch
