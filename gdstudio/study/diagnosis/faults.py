"""Tell from a run's signs what went wrong, if anything, and say it with the run's own numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gdstudio.engine.anatomy import anatomy_of
from gdstudio.engine.crowd import run_crowd
from gdstudio.engine.plan import Status, Trace
from gdstudio.engine.replay import values_at
from gdstudio.i18n import _
from gdstudio.numerals import round_numbers, show, show_point
from gdstudio.problems.boxes import Box
from gdstudio.problems.regression import Regression
from gdstudio.progress import Progress
from gdstudio.study.bottoms import Bottom, valleys_in
from gdstudio.study.diagnosis.signs import Signs
from gdstudio.study.stability import Limit, stability_limit

Code = Literal[
    "step-too-large", "step-too-small", "stopped-early", "unscaled-features", "ill-conditioned",
    "step-decayed", "noise-floor", "local-minimum", "saddle", "plateau", "unbounded", "left-domain",
    "weight-decay", "collinear", "uphill",
]  # fmt: skip
_NARROW = 20  # as a condition number
_FAR_BELOW = 10  # times under the limit
_DECAYED = 0.25
# A few steps by hand are not a crawl.
_FEWEST_STEPS, _FEWEST_STEPS_IN_A_VALLEY = 5, 20
# The excess that noise may leave, as a share of a fit's lowest J, or else of the fall.
_FLOOR_ON_DATA, _FLOOR, _FLOOR_UNDER_A_SCHEDULE = 5e-4, 1e-6, 30
_LOWER = 1e-3  # of the relief


class Fault(NamedTuple):
    code: Code
    message: str


class Examination(Signs):
    def __init__(self, trace: Trace, view: Box | None, check: Callable[[], None] = lambda: None) -> None:
        super().__init__(trace)
        self._progress: Progress = lambda share: check()
        self.view = view or self.scale.box
        plan = self.plan
        self._words = {
            "lr": show(plan.lr),
            "steps": f"{self.trace.steps:,}",
            "f": self.problem.loss_symbol,
            "loss": show(self.trace.losses[-1]),
            "epsilon": show(plan.stop.epsilon),
        }

    def _fault(self, code: Code, message: str, **numbers: float | str) -> Fault:
        shown = {key: value if isinstance(value, str) else show(value, 3) for key, value in numbers.items()}
        return Fault(code, message.format(**self._words | shown))

    def _loss_at(self, height: float) -> float:
        """A bottom at zero is found only to within rounding."""
        return (
            0.0
            if abs(height) < 1e-12 * min(self.scale.relief, abs(self.last))
            or abs(height) < 1e-20 * self.scale.relief
            else self.sign * height
        )

    def _ends(self, other: float) -> dict[str, str]:
        """The last J and another, with the digits that it takes to tell them apart."""
        pair = (self.trace.losses[-1], self._loss_at(other))
        digits = next((n for n in range(3, 12) if show(pair[0], n - 1) != show(pair[1], n - 1)), 4)
        return {"loss": show(pair[0], digits), "best": show(pair[1], digits)}

    @property
    def limit(self) -> Limit | None:
        return stability_limit(self.plan)

    @property
    def valley(self) -> Bottom | None:
        """The lowest in view."""
        return (
            None
            if self.regression
            else next(iter(valleys_in(self.problem, self.view, self.plan.maximize)), None)
        )

    @cached_property
    @np.errstate(all="ignore")
    def larger_step_sizes(self) -> list[float]:
        """Those that get it to the bottom, most promising first."""
        plan, limit = self.plan, self.limit
        if not plan.method.has_step_size:
            return []
        top = 0.9 * limit.lr if limit else max(1e3 * plan.lr, 10 * self.scale.reach)
        ladder = round_numbers(top, (5, 2, 1), 5)
        ladder = ladder[ladder > 1.9 * plan.lr]
        if not len(ladder) or (
            self.regression and self.regression.logistic and len(self.regression.rows) > 5_000
        ):
            return [float(lr) for lr in ladder[1:3]]
        ends = run_crowd(plan, None, ladder, self._progress).ends
        heights = self.heights(ends)
        lower = heights < self.bottom.height - _LOWER * self.scale.relief
        good = ladder[(self.are_near(ends, heights) | lower) & np.isfinite(heights)]
        return (
            [float(good[index]) for index in dict.fromkeys((len(good) // 3, len(good) - 1, 0))]
            if len(good)
            else []
        )

    @cached_property
    def fault(self) -> Fault | None:
        status = self.trace.status
        if status == Status.RUNNING or not self.plan.steps:
            return None
        if self.regression and self.plan.maximize:
            return self._fault(
                "unbounded", _("A fit's {f} has no peak, so the climb goes on for ever; it got to {loss}.")
            )
        if (
            self.last > self.first
            and not self.plan.method.search
            and anatomy_of(self.plan.method.rule, self.plan.parameters).goes_uphill
        ):
            message = _("This rule steps the wrong way, so {f} goes from {first} to {loss}. Check its signs.")
            return self._fault("uphill", message, first=self.trace.losses[0])
        if status == Status.DIVERGED:
            return self._blown_up()
        if self.bottom.kind == "none":
            return self._no_bottom()
        if self.bottom.kind == "flat":
            return self._level()
        if self.noisy and status != Status.CONVERGED and self.circles and self.centred:
            return self._jostled() or self._misplaced()
        if self.arrived:
            return self._misplaced()
        if self.on_flat_ground and not (self.circles and self.stride > 1e-3 * self.scale.reach):
            return self._stalled()
        if status == Status.CONVERGED:
            message = _(
                "It stopped after {steps} steps at {f} = {loss}, far from the best, {best}, because ε = "
                "{epsilon} is longer than its step."
            )
            return self._fault("stopped-early", message, **self._ends(self.bottom.height))
        return self._held() or self._bouncing() or self._crawling()

    def _too_large(self, otherwise: str) -> Fault:
        limit = self.limit
        if not self.plan.method.rule.reads("lr"):
            otherwise = _("Its steps are too long, and overshoot: {f} goes from {first} to {loss}.")
        if limit and limit.exact and self.plan.lr > limit.lr * (1 + 1e-7):
            digits = next(n for n in range(3, 10) if show(limit.lr, n) != show(self.plan.lr, n))
            message = _(
                "α = {lr} is above the limit {limit} for this function, so each step overshoots further."
            )
            if self.regression:
                message = _(
                    "α = {lr} is above the limit {limit} for this data, so each step overshoots further."
                )
            return self._fault(
                "step-too-large", message, lr=show(self.plan.lr, digits + 1), limit=show(limit.lr, digits)
            )
        if limit and not limit.exact and self.plan.lr >= limit.lr and self.trace.status == Status.DIVERGED:
            message = _(
                "α = {lr} is above the limit, about {limit} from this start, so the steps overshoot and {f}"
                " runs away."
            )
            return self._fault("step-too-large", message, limit=limit.lr)
        return self._fault("step-too-large", otherwise, first=self.trace.losses[0], stride=self.stride)

    def _blown_up(self) -> Fault:
        if self.trace.left_domain:
            landing = values_at(self.trace, self.trace.steps)["landing"]
            if np.isfinite(landing).all():
                message = _("With α = {lr}, step {step} lands on {point}, where the function is undefined.")
                return self._fault(
                    "left-domain", message, step=f"{self.trace.steps + 1:,}", point=show_point(landing, 3)
                )
        if (
            not np.isfinite(distance := values_at(self.trace, self.trace.steps)["d"]).all()
            and abs(self.last) < 1e100
        ):
            message = _("At {point} its equations give d = {distance}, so it cannot go on.")
            return self._fault(
                "left-domain",
                message,
                point=show_point(self.end[:4], 3),
                distance=show_point(distance[:4], 3),
            )
        if self.last < self.first and not self._was_thrown():
            return self._falls_for_ever()
        return self._too_large(_("With α = {lr} the steps overshoot, and {f} goes from {first} to {loss}."))

    def _was_thrown(self) -> bool:
        """Whether it only fell off the map by jumping a ridge that a small step would have stayed behind."""
        start = Signs(replace(self.trace, path=self.trace.path[:1], losses=self.trace.losses[:1]))
        return start.bottom.kind == "valley"

    def _falls_for_ever(self) -> Fault:
        message = _(
            "This way the function falls for ever, so there is nowhere to stop: {f} = {loss} after {steps} "
            "steps."
        )
        if self.plan.maximize:
            message = _(
                "This way the function rises for ever, so there is nowhere to stop: {f} = {loss} after "
                "{steps} steps."
            )
        return self._fault("unbounded", message)

    def _no_bottom(self) -> Fault:
        if self.regression:
            message = _(
                "The classes are separable, wholly or in part, so θ grows for ever: {f} is {loss} after "
                "{steps} steps."
            )
            return self._fault("unbounded", message)
        if self.last < self.first and self._was_thrown():
            return self._too_large(
                _("With α = {lr} it jumps out of the valley, and {f} goes from {first} to {loss}.")
            )
        missed = self.valley and self.valley.height < self.bottom.height - _LOWER * self.scale.relief
        if self.last > self.first:
            return self._fault(
                "unbounded",
                _("The function has a bottomless pit, which flings the ball out to {f} = {loss}."),
            )
        if missed and self.slope * self.scale.reach < 0.1 * self.scale.relief:
            return self._stalled()
        return self._falls_for_ever()

    def _level(self) -> Fault | None:
        """The way down ends on ground with no slope at all."""
        lowest = min(self.bottom.height, self.valley.height if self.valley else np.inf)
        if self.valley and lowest < self.bottom.height - _LOWER * self.scale.relief:
            return self._stalled()
        if np.abs(self.bottom.point - self.end).max() > 0.01 * self.scale.reach and self.slope:
            return self._falls_for_ever()
        corners = self.heights(
            np.stack(np.meshgrid(*(np.linspace(*ends, 25) for ends in self.view)), axis=-1)
        )
        return self._stalled() if (corners < self.last - _LOWER * self.scale.relief).any() else None

    def _stalled(self) -> Fault:
        message = _("It stalled on flat ground at {f} = {loss}, where the slope is only {slope}.")
        return self._fault("plateau", message, slope=self.slope)

    def _misplaced(self) -> Fault | None:
        """It has got to a level point, but perhaps to the wrong one."""
        place = show_point(self.bottom.point.round(6 - int(np.log10(self.scale.reach))), 3)
        if self.bottom.kind == "peak" and not self.plan.maximize:
            return self._fault(
                "saddle", _("The gradient is zero at {point}, but this is a peak, not a valley."), point=place
            )
        if self.bottom.kind == "peak":
            return self._fault(
                "saddle", _("The gradient is zero at {point}, but this is a valley, not a peak."), point=place
            )
        if self.bottom.kind == "saddle":
            message = _(
                "The gradient is zero at {point}, but this is a saddle: the ground goes up one way and down"
                " another."
            )
            return self._fault("saddle", message, point=place)
        if self.valley and self.valley.height < self.bottom.height - _LOWER * self.scale.relief:
            message = _(
                "It ended in a local minimum, {f} = {loss}, while the lowest valley in view reaches {best}."
            )
            if self.plan.maximize:
                message = _(
                    "It ended on a local peak, {f} = {loss}, while the highest in view reaches {best}."
                )
            return self._fault("local-minimum", message, **self._ends(self.valley.height))
        return None

    def _jostled(self) -> Fault | None:
        allowed = _FLOOR * self.fall
        if self.regression:
            allowed = _FLOOR_ON_DATA * float(np.clip(self.bottom.height, allowed, self.fall))
        if self.plan.schedule not in ("constant", "warmup"):
            allowed = max(_FLOOR_UNDER_A_SCHEDULE * allowed, _LOWER * self.fall * (self.regression is None))
        if self.excess <= allowed:
            return None
        if (limit := self.limit) and self.plan.lr >= limit.lr and self.excess > self.fall / 2:
            return self._too_large(
                _("With α = {lr} it is still bouncing, {stride} at a step, after {steps} steps.")
            )
        message = _(
            "Noise on the gradient keeps it circling the minimum, with {f} about {excess} from the best, "
            "{best}."
        )
        if self.plan.batch:
            message = _(
                "Noisy batches of {batch} keep it circling, with {f} {excess} above the best, {best}."
            )
        return self._fault(
            "noise-floor",
            message,
            batch=f"{self.plan.batch or 0:,}",
            excess=self.excess,
            best=show(self._loss_at(self.bottom.height)),
        )

    def _held(self) -> Fault | None:
        """By weight decay, if it would do far better without."""
        plan, given = self.plan, dict(self.plan.parameters)
        key = next((key for key in self.plan.method.keys_for("decay") if given.get(key)), None)
        if key is None:
            return None
        free = replace(plan, parameters=tuple((given | {key: 0.0}).items()))
        left = (
            float(self.heights(run_crowd(free, None, np.array([plan.lr]), self._progress).ends[0]))
            - self.bottom.height
        )
        if not left < (self.last - self.bottom.height) / 2:
            return None
        message = _(
            "Weight decay λ = {decay} pulls θ towards zero, and holds {f} at {loss} when the best is {best}."
        )
        return self._fault("weight-decay", message, decay=given[key], **self._ends(self.bottom.height))

    @property
    def keeps_swinging(self) -> bool:
        """Whether its momentum dies away too slowly for any α to settle it in time."""
        kept = max(
            (value for key, value in self.plan.parameters if key in self.plan.method.keys_for("momentum")),
            default=0,
        )
        return 0.9 < kept < 1 and kept**self.plan.steps > 1e-3

    def _bouncing(self) -> Fault | None:
        limit = self.limit
        unstable = limit is not None and self.plan.lr >= limit.lr * (1 - 1e-7)
        swings = self.circles and self.centred and self.trace.steps >= _FEWEST_STEPS_IN_A_VALLEY
        zig_zags = not unstable and self.plan.method.lr_unit == "slope" and self.condition_number > _NARROW
        if limit and limit.exact and unstable:
            return self._too_large(
                _("α = {lr} is just at the limit, so it bounces for ever, {stride} at a step.")
            )
        if not ((self.circles and unstable) or (swings and not zig_zags)):
            return None
        if self.keeps_swinging:
            message = _(
                "With α = {lr} and so much momentum it swings to and fro, {stride} at a step, and has not "
                "settled after {steps} steps."
            )
            return self._too_large(message)
        return self._too_large(
            _("With α = {lr} it is still bouncing, {stride} at a step, after {steps} steps.")
        )

    @cached_property
    def _normalised_condition(self) -> float:
        assert self.regression is not None
        return type(self.regression)(self.regression.sample, True).condition_number

    def _crawling(self) -> Fault | None:
        plan, steps, ends = self.plan, self.trace.steps - self.trace.first, self._ends(self.bottom.height)
        if steps < _FEWEST_STEPS or self.has_swung_through:
            return None
        limit, narrow = self.limit, self.condition_number > _NARROW
        timid = plan.lr * _FAR_BELOW <= limit.lr if limit else bool(self.larger_step_sizes)
        shrinkage = self.rate_at(self.trace.steps - 1) / (self.rate_at(self.trace.first) or np.nan)
        if shrinkage < _DECAYED and (self.larger_step_sizes or not narrow) and not plan.method.search:
            message = _(
                "Its step, for the same slope, shrank to {share} of the first, and left {f} at {loss} when "
                "the best is {best}."
            )
            return self._fault("step-decayed", message, share=show(100 * shrinkage, 2) + "%", **ends)
        if timid and (self.larger_step_sizes or not narrow or steps < _FEWEST_STEPS_IN_A_VALLEY):
            return self._too_small(ends)
        if steps < _FEWEST_STEPS_IN_A_VALLEY:
            return None
        if (
            narrow
            and self.regression
            and not self.regression.normalize
            and 5 * self._normalised_condition < self.condition_number
        ):
            message = _(
                "The features' scales make the valley narrow (condition number {number}, against {better} "
                "when normalised), so {steps} steps leave θ {share} short."
            )
            share = f"{min(1, float(self.way_left(self.end))):.0%}"
            return self._fault(
                "unscaled-features",
                message,
                number=self.condition_number,
                better=self._normalised_condition,
                share=share,
            )
        if narrow and not (plan.method.lr_unit != "slope" and self.larger_step_sizes):
            message = _(
                "The valley is narrow, with a condition number of {number}, so it crawls along it: {f} is "
                "{loss} after {steps} steps, and the best is {best}."
            )
            if self.circles:
                message = _(
                    "The valley is narrow, with a condition number of {number}, so it zig-zags across it: "
                    "{f} is {loss} after {steps} steps, and the best is {best}."
                )
            return self._fault("ill-conditioned", message, number=self.condition_number, **ends)
        return self._too_small(ends) if self.larger_step_sizes else None

    def _too_small(self, ends: dict[str, str]) -> Fault:
        message = _(
            "α = {lr} is too small, so {steps} steps only bring {f} to {loss} when the best is {best}."
        )
        if limit := self.limit:
            message = _(
                "α = {lr} is far below the limit {limit}, so {steps} steps only bring {f} to {loss} when "
                "the best is {best}."
            )
        return self._fault("step-too-small", message, limit=limit.lr if limit else 0, **ends)


def collinearity(problem: object) -> Fault | None:
    """A fault of the data, whatever the run did."""
    if not isinstance(problem, Regression) or problem.rank == problem.size:
        return None
    message = _(
        "The features fix only {rank} of the {size} parameters, so many θ fit equally well and the start "
        "decides which is found."
    )
    return Fault("collinear", message.format(rank=problem.rank, size=problem.size))
