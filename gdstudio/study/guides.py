"""What the selected run looks at before its next step: a batch, a quadratic model, or trial points."""

from dataclasses import dataclass

import numpy as np

from gdstudio.arrays import Floats, Ints
from gdstudio.caches import remembered
from gdstudio.engine.batches import Batches
from gdstudio.engine.methods import Search
from gdstudio.engine.plan import Trace
from gdstudio.problems.regression import Regression
from gdstudio.study.estimate import quick_form
from gdstudio.study.landscape import Landscape
from gdstudio.study.tracks import cut_to_box

_MODEL_RINGS = np.array([1.0, 0.72, 0.4])
_LARGEST_BATCH_DRAWN = 20_000


@dataclass(frozen=True, eq=False)
class Guides:
    """Places are in units, with the height last."""

    model: Floats | None = None
    """Segments that outline Newton's quadratic."""
    trials: Floats | None = None
    batch: Ints | None = None
    """The rows in use."""
    slopes: Floats | None = None
    """The way down by the batch and by all rows, in units, scaled alike."""


def positions_of(landscape: Landscape, points: Floats, losses: Floats) -> Floats:
    units = landscape.plane.to_unit(landscape.plane.place(points))
    return np.concatenate([units, landscape.heights.of(losses)[..., None]], axis=-1)


def quadratic_model(landscape: Landscape, theta: Floats, loss: float) -> Floats | None:
    quick, plane = quick_form(landscape.problem), landscape.plane
    gradient, hessian = quick.gradient(theta), quick.hessian(theta)
    if not (np.isfinite(gradient).all() and np.isfinite(hessian).all()):
        return None
    if len(theta) == 1:
        points = plane.from_unit(np.linspace(-1, 1, 121)[None, :, None])
    else:
        # Contours of the model, from the ball's own inwards: ellipses in a valley, hyperbolas at a saddle.
        step = np.linalg.lstsq(hessian, gradient)[0]
        turns = np.linspace(0, 2 * np.pi, 121)
        bends, axes = np.linalg.eigh(plane.along(plane.along(hessian).T))
        rays = np.stack([np.cos(turns), np.sin(turns)], axis=-1) / np.sqrt(np.abs(bends)) @ axes.T
        rays = rays @ np.array(plane.directions)
        radii = np.sqrt(gradient @ step / np.einsum("ki,ij,kj->k", rays, hessian, rays))
        points = theta - step + _MODEL_RINGS[:, None, None] * radii[:, None] * rays
    offsets = points - theta
    losses = loss + offsets @ gradient + np.einsum("...i,ij,...j->...", offsets, hessian, offsets) / 2
    lines = positions_of(landscape, points, losses)
    starts, ends = (part.reshape(-1, lines.shape[-1]) for part in (lines[:, :-1], lines[:, 1:]))
    drawn = (np.abs(np.hstack([starts, ends])) < 1e3).all(axis=1)
    return cut_to_box(starts[drawn], ends[drawn])[0]


@remembered(4, holds_runs=True)
@np.errstate(all="ignore")
def guides_of(trace: Trace, landscape: Landscape, step: int) -> Guides:
    maker, theta = trace.maker(step), trace.path[step]
    plan = maker.plan
    if step == trace.steps:
        return Guides()
    quick = quick_form(plan.problem)
    model = trials = batch = slopes = None
    if plan.method.search == Search.NEWTON:
        model = quadratic_model(landscape, theta, trace.losses[step])
    if maker.trials is not None:
        points = theta + maker.trials[step, :, None] * (trace.path[step + 1] - theta)
        trials = positions_of(landscape, points, quick.loss(points))
        trials = trials[(np.abs(trials[:, :-1]) <= 1).all(axis=1) & (np.abs(trials[:, -1] - 0.5) < 0.7)]
    if plan.batch and isinstance(plan.problem, Regression) and (batches := Batches.of(plan)):
        batch = batches.at(step)
        both = np.array([plan.problem.gradient(theta, batch[:_LARGEST_BATCH_DRAWN]), quick.gradient(theta)])
        slopes = landscape.plane.along(-plan.sign * both) / np.ptp(landscape.plane.box, axis=1)
        slopes = np.nan_to_num(slopes / np.linalg.norm(slopes, axis=1).max())
    return Guides(model, trials, batch, slopes)
