"""What the losses of all models on a sample have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from gdstudio.arrays import Floats, Ints, Point, frozen
from gdstudio.i18n import _
from gdstudio.numerals import power_of_ten_below
from gdstudio.problems.base import Problem, Scale
from gdstudio.problems.boxes import Box, valley_box
from gdstudio.problems.sample import Sample

_BLOCK = 1 << 16  # numbers worked on at once: stays in the cache, and bounds memory
_NEARLY_COLLINEAR = 1e7  # as a condition number
_RANK_CUTOFF = 1e-11
_PRECISION = 1e-8  # of a finished fit's predictions, as a share of the target's spread


def _blocks(array: Floats, width: int) -> Iterator[Floats]:
    count = max(1, _BLOCK // width)
    return (array[first : first + count] for first in range(0, len(array), count))


class Regression(Problem):
    """J is the mean of a cost over `rows`, each [1, features as walked..., target]."""

    logistic: bool
    optimum: Floats | None
    """As walked; None where there is none."""

    def __init__(self, sample: Sample, normalize: bool) -> None:
        self.sample, self.normalize = sample, normalize
        self.names = ("intercept", *sample.features)
        self.symbols = tuple(f"θ{index}" for index in range(self.size))
        self.loss_symbol = "J"
        count = len(sample.features)
        self.constant = np.ptp(sample.x, axis=0) == 0
        self.shift, self.spread = np.zeros(count), np.ones(count)
        if normalize:
            self.shift = np.where(self.constant, sample.x[0], sample.x.mean(axis=0))
            self.spread = np.where(self.constant, 1, [column.std() for column in sample.x.T])
        rows = np.empty((len(sample.y), count + 2))
        for part, x, y in zip(
            *(_blocks(each, 4 * self.size) for each in (rows, sample.x, sample.y)), strict=True
        ):
            part[:, 0], part[:, 1:-1], part[:, -1] = 1, (x - self.shift) / self.spread if normalize else x, y
        self.rows = frozen(rows)

    @property
    def titles(self) -> tuple[str, ...]:
        return (_("intercept"), *self.sample.features)

    def in_own_units(self, point: Floats) -> Floats:
        with np.errstate(all="ignore"):
            slopes = point[..., 1:] / self.spread
            return np.concatenate([point[..., :1] - (slopes @ self.shift)[..., None], slopes], axis=-1)

    def default_start(self, maximize: bool, box: Box | None) -> Point:
        return (0.0,) * self.size

    @cached_property
    def _triangle(self) -> Floats:
        """The R of QR of the rows. It holds all that least squares needs, without XᵀX's cancellation."""
        parts = [np.linalg.qr(block, mode="r") for block in _blocks(self.rows, self.size + 1)]
        return np.ascontiguousarray(np.linalg.qr(np.vstack(parts), mode="r"))

    @cached_property
    def _whitening(self) -> Floats:
        """Columns that span the directions which change the fit, each by one unit of prediction."""
        design = self._triangle[:, :-1] / np.sqrt(len(self.rows))
        lengths = np.linalg.norm(design, axis=0)
        lengths[lengths == 0] = 1
        _left, sizes, axes = np.linalg.svd(design / lengths, full_matrices=False)
        kept = sizes > _RANK_CUTOFF * sizes[0]
        whitening: Floats = axes[kept].T / sizes[kept] / lengths[:, None]
        if kept.sum() < self.size:
            # Descent never moves along the directions that change nothing, so neither does the optimum.
            moved = np.linalg.qr((axes[kept] * lengths).T)[0]
            whitening = moved @ (moved.T @ whitening)
        return whitening

    @property
    def rank(self) -> int:
        return int(self._whitening.shape[1])

    @property
    def loss_rows(self) -> Floats:
        """Rows whose costs add up to those of all rows, and are fewer if the model allows."""
        return self.rows

    @abstractmethod
    def predict(self, scores: Floats) -> Floats:
        """The hypothesis h, from θ·x."""

    @abstractmethod
    def _costs(self, scores: Floats, targets: Floats) -> Floats:
        """Summed over the rows, for each column of `scores`, which is overwritten."""

    @abstractmethod
    def _bend(self, scores: Floats) -> Floats:
        """The cost's second derivative."""

    @np.errstate(all="ignore")
    def loss(self, points: Floats) -> Floats:
        rows, totals = self.loss_rows, []
        for some in _blocks(points.reshape(-1, self.size), min(len(rows), 2048)):
            parts = _blocks(rows, len(some))
            totals.append(sum(self._costs(part[:, :-1] @ some.T, part[:, -1:]) for part in parts))
        return np.reshape(np.hstack(totals) / len(self.rows), points.shape[:-1])

    @np.errstate(all="ignore")
    def gradient(self, points: Floats, batch: Ints | None = None) -> Floats:
        rows = self.loss_rows if batch is None else self.rows[batch]
        total = np.zeros(points.shape)
        for part in _blocks(rows, points.size // self.size):
            total += (self.predict(points @ part[:, :-1].T) - part[:, -1]) @ part[:, :-1]
        return total / len(self.rows if batch is None else batch)

    def hessian(self, points: Floats) -> Floats:
        curvatures = [self._curvature(point, np.eye(self.size)) for point in points.reshape(-1, self.size)]
        return np.reshape(curvatures, (*points.shape, self.size))

    def _curvature(self, point: Floats, axes: Floats) -> Floats:
        """The Hessian in the coordinates that `axes` spans."""
        total = np.zeros((axes.shape[1],) * 2)
        for part in _blocks(self.loss_rows, self.size):
            design = axes.T @ part[:, :-1].T
            total += (design * self._bend(part[:, :-1] @ point)) @ design.T
        return total / len(self.rows)

    @property
    def centre(self) -> Floats:
        """The optimum, or where there is none, a good fit."""
        assert self.optimum is not None
        return self.optimum

    @cached_property
    def lowest_loss(self) -> float:
        return float(self.loss(self.centre))

    @cached_property
    def loss_at_zero(self) -> float:
        return float(self.loss(np.zeros(self.size)))

    @cached_property
    def axis_curvatures(self) -> Floats:
        """Along each parameter, at θ = 0."""
        squares: Floats = (self._triangle[:, :-1] ** 2).sum(axis=0)
        return squares * self._bend(np.zeros(1)) / len(self.rows)

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        """The Hessian's least and greatest eigenvalue at the centre, leaving out the flat directions."""
        # Each is found as a largest singular value, since small ones are lost to rounding.
        bends, axes = np.linalg.eigh(self._curvature(self.centre, self._whitening))
        least = np.linalg.norm(self._whitening @ axes / np.sqrt(np.maximum(bends, 1e-30)), 2) ** -2
        return float(least), float(np.linalg.norm(self.hessian(self.centre), 2))

    @property
    def condition_number(self) -> float:
        return max(1.0, self.curvatures[1] / self.curvatures[0])

    @cached_property
    def _steepest_bends(self) -> tuple[float, float]:
        """The greatest curvature anywhere: of all rows together, and of the longest row alone."""
        design, bend = self.rows[:, :-1], float(self._bend(np.zeros(1))[0])
        together = np.linalg.norm(self._triangle[:, :-1], 2) ** 2 / len(design)
        return bend * float(together), bend * float(np.einsum("ij,ij->i", design, design).max())

    def safe_step(self, batch: int | None = None) -> float:
        """An α that is stable from any start, and takes even a round bowl in steps that can be followed."""
        bend, longest = self._steepest_bends
        count = len(self.rows)
        if batch and batch < count:
            alone = (count - batch) / (batch * (count - 1))
            # An epoch's last batch may be a single row.
            bend = max((1 - alone) * bend + alone * longest, longest / (count % batch or batch) / 2)
        return min(1 / bend, 0.3 / self.curvatures[0])

    @property
    @abstractmethod
    def _target_spread(self) -> float: ...

    @property
    def widths(self) -> Floats:
        """Half the valley's width along each parameter, at a third of the height of θ = 0."""
        bends = self.axis_curvatures
        return np.sqrt(0.7 * (self.loss_at_zero or 1.0) / np.where(bends > 0, bends, bends.max()))

    def box_along(self, start: Point, axes: list[int]) -> Box:
        """A range for these parameters that holds the start and the bottom of the valley."""
        begin, centre, widths = np.array(start)[axes], self.centre[axes], self.widths[axes]
        return valley_box(0.7 * centre + 0.3 * begin, np.maximum(0.95 * np.abs(centre - begin), widths))

    def scale(self, start: Point, maximize: bool) -> Scale:
        begin = np.array(start)
        box = self.box_along(start, list(range(self.size)))
        height = float(self.loss(begin)) if begin.any() else 0.0
        precision = _PRECISION * self._target_spread
        tolerance = precision * np.sqrt(self.curvatures[0] / self.size)
        return Scale(
            box=box,
            reach=max(high - low for low, high in box),
            heights=(0.0, self.loss_at_zero or (0.0 if height else 1.0), height),
            largest_step=self.safe_step(),
            epsilon=power_of_ten_below(precision),
            # With no optimum, no gradient is small enough.
            tolerance=-1.0 if self.optimum is None else float(tolerance),
            valleys=() if self.optimum is None or maximize else (tuple(self.optimum.tolist()),),
        )

    @cached_property
    def stand_in(self) -> "Regression":
        """The same landscape from fewer rows, for trial runs."""
        limit = max(200, 6 * self.size)
        if len(self.loss_rows) <= max(limit, self.size + 1):
            return self
        rows = self.rows[np.random.default_rng(0).choice(len(self.rows), limit, replace=False)]
        return self.on_rows(rows)

    def on_rows(self, rows: Floats) -> "Regression":
        """The same model, in the same coordinates, on some of `self.rows`."""
        return type(self)(replace(self.sample, x=rows[:, 1:-1], y=rows[:, -1]), normalize=False)

    def remarks(self) -> list[str]:
        """What is unusual about this fit, in plain sentences."""
        remarks = []
        constant = [name for name, flat in zip(self.sample.features, self.constant, strict=True) if flat]
        if constant:
            message = _("Constant, and so no different from the intercept: {names}.")
            remarks.append(message.format(names=", ".join(constant)))
        if len(self.rows) < self.size:
            message = _("{rows} rows cannot fix {count} parameters: many θ fit equally well.")
            remarks.append(message.format(rows=len(self.rows), count=self.size))
        elif self.rank < self.size - len(constant):
            remarks.append(_("Some features are collinear: many θ fit equally well."))
        elif self.normalize and self.optimum is not None and self.condition_number > _NEARLY_COLLINEAR:
            remarks.append(_("Some features are nearly collinear, so θ is poorly determined."))
        if self.optimum is None:
            remarks.append(_("The classes are separable, wholly or in part: there is no optimum."))
        elif self.rank < self.size:
            remarks.append(_("The optimum shown is the one nearest to θ = 0."))
        return remarks
