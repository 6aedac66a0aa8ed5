"""The selected run's method and hyperparameters. The controls come from the method's own record."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdstudio.engine.methods import METHODS, NOISE, Parameter
from gdstudio.engine.schedules import SCHEDULES
from gdstudio.i18n import _
from gdstudio.numerals import listed, power_of_ten_below, read_numbers, read_whole_number, show
from gdstudio.scene.edits import (
    same_ground,
    with_method,
    with_own_start,
    with_parameter,
    with_pinned_lr,
    with_run,
)
from gdstudio.scene.model import Scene
from gdstudio.ui.actions import Actions
from gdstudio.ui.advisor import Advisor
from gdstudio.ui.controls import Fold, button_for, label
from gdstudio.ui.inputs import Choice, Dial, Field
from gdstudio.ui.knobs import noise_span
from gdstudio.ui.layouts import column, fill, row
from gdstudio.ui.studio import Studio


class MethodSection(QWidget):
    def __init__(self, studio: Studio, advisor: Advisor, actions: Actions) -> None:
        super().__init__()
        self._studio, self._advisor, store = studio, advisor, studio.store
        self._spans: dict[str, tuple[float, float]] = {}
        self._spans_of: Scene | None = None
        self.method = Choice(_("Method"), self._choose_method)
        lr_tip = _(
            "The learning rate. Empty the box to have a stable one chosen; a chosen one shows in grey."
        )
        self.lr = Dial(store, _("Step size α"), lr_tip, lambda value, gesture: self._set(gesture, lr=value))
        self.dials: dict[Parameter, Dial] = {}
        batch_tip = _(
            "How many rows each step looks at: 1 is stochastic descent, and all of them is batch descent."
        )
        self.batch = Field(
            _("Batch size"),
            batch_tip,
            lambda text: self._set(batch=read_whole_number(text) if text else None),
        )
        self.schedule = Choice(_("Schedule"), lambda name: self._set(schedule=name))
        self.schedule.setFixedWidth(150)
        self.noise = Dial(
            store,
            _(NOISE.title),
            _(NOISE.hint),
            lambda value, gesture: self._set(gesture, noise=value or 0.0),
        )
        self.name = Field(
            _("Label"), _("The run's name in the pictures."), lambda text: self._set(label=text), 150
        )
        start_tip = _("A start for this run alone. Empty it to share the others'.")
        self.start = Field(_("Own start"), start_tip, self._set_start, 150)
        fork_tip = _("Up to this step it is the run that it was forked from, whatever you change here.")
        self.fork = Field(_("Forks at step"), fork_tip, self._move_fork)
        self.own_rule = button_for(actions["own_rule"])
        self._common, self._rare = column(spacing=4), column(spacing=4)
        schedule = row(label(_("Schedule")), None, self.schedule)
        self.more = Fold(_("Schedule, noise, more"), schedule, self.noise, self._rare, self.name, self.start)
        parts = [
            row(label(_("SELECTED RUN"), "heading"), None, self.own_rule),
            self.method,
            self.fork,
            self.lr,
            self._common,
            self.batch,
            self.more,
        ]
        fill(QVBoxLayout(self), parts, spacing=4)
        self.own_rule.setFixedHeight(17)
        advisor.changed.connect(self._show_lr)

    def _set_start(self, text: str) -> None:
        scene = self._studio.scene
        self._studio.store.edit(with_own_start(scene, scene.selected, read_numbers(text) if text else None))

    def _move_fork(self, text: str) -> None:
        scene = self._studio.scene
        if fork := scene.runs[scene.selected].fork:
            self._set(fork=replace(fork, step=read_whole_number(text)))

    def _show_lr(self) -> None:
        scene, result = self._studio.scene, self._studio.result
        run, fits = scene.runs[scene.selected], result and len(result.runs) == len(scene.runs)
        chosen = (
            result.runs[scene.selected].trace.plan.lr
            if result and fits and same_ground(result.scene, scene)
            else None
        )
        if lr := run.lr or chosen:
            self.lr.span(*self._lr_span(run.definition.lr_unit, lr), logarithmic=True)
        self.lr.show_value(run.lr, chosen)
        self.lr.setVisible(run.definition.has_step_size)
        self._show_limit()

    def _show_limit(self) -> None:
        limit = self._advisor.limits.get(self._studio.scene.selected)
        if limit is None:
            self.lr.mark_from(None)
            return
        tip = _("From α = {limit} on, the run is unstable. This follows from the curvature.")
        if not limit.exact:
            tip = _("From about α = {limit} on, trial runs from this start do not settle.")
        text = show(limit.lr, 3)
        self.lr.mark_from(
            limit.lr, _("limit {limit}").format(limit="≈" * (not limit.exact) + text), tip.format(limit=text)
        )

    def _set(self, gesture: object = None, **changes: Any) -> None:
        scene = self._studio.scene
        self._studio.store.edit(with_run(scene, scene.selected, **changes), gesture)

    def _choose_method(self, name: str) -> None:
        scene = self._studio.scene
        if name != scene.runs[scene.selected].method:
            self._studio.store.edit(with_method(scene, scene.selected, name))

    def _set_parameter(self, key: str, value: float | None, gesture: object) -> None:
        scene, result = self._studio.scene, self._studio.result
        if result and gesture:
            scene = with_pinned_lr(scene, scene.selected, result.runs[scene.selected].trace.plan.lr)
        self._studio.store.edit(with_parameter(scene, scene.selected, key, value), gesture)

    def _dial(self, parameter: Parameter) -> Dial:
        if parameter not in self.dials:
            take = partial(self._set_parameter, parameter.key)
            self.dials[parameter] = dial = Dial(
                self._studio.store, _(parameter.title), _(parameter.hint), take
            )
            dial.span(*parameter.slider, parameter.logarithmic)
            layout = (self._rare if parameter.role == "guard" else self._common).layout()
            assert layout is not None
            layout.addWidget(dial)
            dial.show()
        return self.dials[parameter]

    def _lr_span(self, unit: str, lr: float) -> tuple[float, float]:
        """About four decades. On one landscape they stay put, so that a place keeps its meaning."""
        if self._spans_of is None or not same_ground(self._spans_of, self._studio.scene):
            self._spans, self._spans_of = {}, self._studio.scene
        if unit not in self._spans or not self._spans[unit][0] <= lr <= self._spans[unit][1]:
            decade = power_of_ten_below(2 * min(max(lr, 1e-300), 1e300))
            self._spans[unit] = (decade / 100, decade * 100)
        limit = self._advisor.limits.get(self._studio.scene.selected) if self._advisor.is_current else None
        if limit and 0.7 < limit.lr / self._spans[unit][1] < 100:  # so that the orange is in sight
            self._spans[unit] = (self._spans[unit][0], 10 * power_of_ten_below(2 * limit.lr))
        return self._spans[unit]

    def refresh(self) -> None:
        scene, stage = self._studio.scene, self._studio.stage
        run, data = scene.runs[scene.selected], scene.problem.table is not None
        method = run.definition
        usable = [each for each in METHODS.values() if data or not each.batch or each is method]
        usable += [method] if run.rule else []
        on_all_rows = data and run.batch is None
        self.method.show_options(
            [
                (each.name, _(each.title_on_all_rows * on_all_rows or each.title), _(each.summary))
                for each in usable
            ],
            run.method,
        )

        self._show_lr()
        self.fork.setVisible(run.fork is not None)
        self.fork.entry.show_value(str(run.fork.step) if run.fork else "")

        for parameter in method.parameters:
            self._dial(parameter).show_value(dict(run.parameters).get(parameter.key, parameter.default))
        for parameter in self.dials.keys() - method.parameters:
            dial = self.dials.pop(parameter)
            dial.hide()
            dial.deleteLater()
        for group in (self._common, self._rare):
            group.setVisible(any(not dial.isHidden() for dial in group.findChildren(Dial)))

        self.batch.setVisible(data or run.batch is not None)
        self.batch.entry.show_value(str(run.batch or ""), str(method.batch or _("all rows")))
        self.schedule.show_options(
            [(name, _(each.title), each.equation) for name, each in SCHEDULES.items()], run.schedule
        )
        if stage:
            self.noise.span(*noise_span(stage, run.noise))
        self.noise.show_value(run.noise)
        self.name.entry.show_value(run.label, _(method.title))
        self.start.entry.show_value(listed(scene.root(run).start), _("shared"))
