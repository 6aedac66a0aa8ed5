"""The panel's first section: what is descended."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from gdstudio.i18n import _
from gdstudio.numerals import listed, read_numbers, subscripted
from gdstudio.scene.checks import check
from gdstudio.scene.edits import with_problem
from gdstudio.scene.model import Scene
from gdstudio.scene.presets import OPENING, presets
from gdstudio.study.planning import problem_of, start_of, stated_box
from gdstudio.ui.controls import Fold, label, switch, tool
from gdstudio.ui.documents import Documents
from gdstudio.ui.inputs import Choice, Field
from gdstudio.ui.layouts import column, fill
from gdstudio.ui.panels.data import DataControls, SliceControls
from gdstudio.ui.panels.draws import DrawControls
from gdstudio.ui.panels.formula import FormulaBox
from gdstudio.ui.studio import Studio
from gdstudio.ui.unsaved import Document

_FIRST_DATASET = "line-points"


class ProblemSection(QWidget):
    def __init__(self, studio: Studio, documents: Documents) -> None:
        super().__init__()
        self._studio = studio
        self._last: dict[
            bool, tuple[Scene, Document]
        ] = {}  # so that the other tab finds its scene as it was left
        tabs = QFrame()
        tabs.setObjectName("tabs")
        self.function_tab = tool(_("Function"), "tab", lambda: self._switch(data=False))
        self.data_tab = tool(_("Data"), "tab", lambda: self._switch(data=True))
        for tab in (self.function_tab, self.data_tab):
            tab.setCheckable(True)
            tab.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        fill(QHBoxLayout(tabs), [self.function_tab, self.data_tab], spacing=0, margin=2)

        self.function = Choice(_("Built-in function"), self._choose_function)
        self.formula = FormulaBox(studio)
        self._functions = column(self.function, self.formula, self.formula.problem)
        self.data = DataControls(studio, documents)
        start_tip = _(
            "Where the runs begin. Click the surface or the map to move it; empty it to have it chosen."
        )
        self.start = Field(_("Start"), start_tip, lambda text: self._set("start", text), 150)
        range_tip = _(
            "What is drawn: low and high for the first axis, then for the second. It changes no result."
        )
        self.range = Field(_("Range"), range_tip, lambda text: self._set("range", text), 150)
        climb_tip = _("Gradient ascent: go up the slope, to a peak.")
        self.climb = switch(
            _("Climb instead"),
            climb_tip,
            lambda on: studio.edit_and_replay(replace(studio.scene, maximize=on)),
        )
        self.slice = SliceControls(studio)
        self.draws = DrawControls(studio)
        self._start_in_sight, self._start_folded = column(self.start), column()
        self.more = Fold(
            _("Range, direction, more"),
            self._start_folded,
            self.range,
            self.climb,
            self.data.recipe,
            self.draws,
        )
        parts = [
            label(_("PROBLEM"), "heading"),
            tabs,
            self._functions,
            self.data,
            self.slice,
            self._start_in_sight,
        ]
        fill(QVBoxLayout(self), [*parts, self.more], spacing=5)

    def _switch(self, data: bool) -> None:
        if data != (self._studio.scene.problem.table is not None):
            if data in self._last:
                scene, document = self._last[data]
                self._studio.edit_and_replay(scene, document=document)
            else:
                self._studio.open_built_in(*(("dataset", _FIRST_DATASET) if data else ("function", OPENING)))
        self.refresh()

    def _choose_function(self, name: str | None) -> None:
        if name:
            self._studio.open_built_in("function", name)
            self.formula.show_text(self._studio.scene.problem.formula or "", force=True)

    def _set(self, key: str, text: str) -> None:
        changes: dict[str, Any] = {key: read_numbers(text) if text else None}
        scene = check(with_problem(self._studio.scene, **changes))
        if scene.problem.table is None and text:  # quick to check, so the complaint can stand by the entry
            problem = problem_of(scene.problem)
            stated_box(scene.problem, problem) if key == "range" else start_of(scene, problem)
        self._studio.store.edit(scene)

    def refresh(self) -> None:
        scene, stage, settled = self._studio.scene, self._studio.stage, self._studio.result is not None
        spec, data = scene.problem, scene.problem.table is not None
        self._last[data] = (scene, self._studio.store.document)
        self.function_tab.setChecked(not data)
        self.data_tab.setChecked(data)
        self._functions.setVisible(not data)
        self.data.setVisible(data)
        self.data.recipe.setVisible(spec.generate is not None)
        # A fit nearly always starts from zero, and its other controls need the room.
        for holder in (self._start_in_sight, self._start_folded):
            wanted, layout = (holder is self._start_folded) == data, holder.layout()
            if wanted and layout is not None and self.start.parent() is not holder:
                layout.addWidget(self.start)
            holder.setVisible(wanted)
        self.draws.refresh()
        if data:
            self.data.refresh()
        else:
            options = [(name, _(each.title), _(each.summary)) for name, each in presets("functions").items()]
            own = [] if spec.function else [(None, _("Your formula"), "")]
            self.function.show_options([*own, *options], spec.function)
            self.formula.show_text(spec.formula or "")
        self.slice.refresh()
        known = stage if settled else None
        if known:
            names = ", ".join(map(subscripted, known.result.problem.symbols))
            title = _("Start") if data else _("Start {names}").format(names=names)
            self.start.title.setText(_("Shared start") if any(run.start for run in scene.runs) else title)
        self.start.entry.show_value(listed(spec.start), listed(known.result.start) if known else None)
        self.range.entry.show_value(
            listed(spec.range), listed(np.ravel(known.landscape.plane.box).tolist()) if known else None
        )
        self.climb.setChecked(scene.maximize)
