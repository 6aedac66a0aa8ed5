"""The problem section's controls for data."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gdstudio.i18n import _, ngettext
from gdstudio.numerals import read_whole_number, subscripted
from gdstudio.problems.points import Recipe
from gdstudio.scene.checks import check_recipe
from gdstudio.scene.edits import with_columns, with_problem, with_recipe
from gdstudio.scene.presets import presets
from gdstudio.ui.controls import label, plain_tip, push, set_note, switch
from gdstudio.ui.documents import Documents
from gdstudio.ui.inputs import Choice, Dial, Field
from gdstudio.ui.layouts import column, fill, row
from gdstudio.ui.studio import Studio
from gdstudio.views.text import SMALL, elided

_SUMMARY_WIDTH = 236


class DataControls(QWidget):
    def __init__(self, studio: Studio, documents: Documents) -> None:
        super().__init__()
        self._studio = studio
        self.dataset = Choice(_("Data set"), self._choose_dataset)
        buttons = [
            push(_("Open…"), documents.ask_to_open, _("Open a CSV, text or spreadsheet file.")),
            push(_("Paste"), documents.paste, _("Use the cells that you have copied from a spreadsheet.")),
            push(_("Columns…"), documents.show_table, _("See what was read; choose features and target.")),
        ]
        self.summary = label(role="note")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.noise = Dial(
            studio.store, _("Scatter"), _("The standard deviation of the noise on the points."), self._scatter
        )
        self.noise.span(0, 4)
        self.rows = Field(
            _("Points"),
            _("How many points to make."),
            lambda text: self._remake(rows=read_whole_number(text)),
        )
        self.seed = Field(
            _("Seed of the points"),
            _("Another seed gives other points."),
            lambda text: self._remake(seed=read_whole_number(text)),
        )
        self.recipe = column(self.rows, self.seed)
        """For the section's fold."""
        tip = _(
            "Give each feature a mean of 0 and a standard deviation of 1, which makes the valley rounder."
        )
        self.normalize = switch(
            _("Normalise the features"),
            tip,
            lambda on: studio.store.edit(with_columns(studio.scene, normalize=on)),
        )
        fill(
            QVBoxLayout(self),
            [self.dataset, row(*buttons, spacing=4), self.summary, self.noise, self.normalize],
        )

    def _choose_dataset(self, name: str | None) -> None:
        if name:
            self._studio.open_built_in("dataset", name)

    def _scatter(self, value: float | None, gesture: object) -> None:
        self._remake(gesture, noise=Recipe().noise if value is None else value)

    def _remake(self, gesture: object = None, **changes: Any) -> None:
        scene = self._studio.scene
        recipe = replace(scene.problem.generate or Recipe(), **changes)
        check_recipe(recipe)
        self._studio.store.edit(with_recipe(scene, recipe), gesture)

    def refresh(self) -> None:
        spec, result = self._studio.scene.problem, self._studio.result
        assert spec.table is not None
        options = [
            (name, _(each.title), f"{_(each.summary)}\n{each.credit}".strip())
            for name, each in presets("datasets").items()
        ]
        self.dataset.show_options(
            [*([] if spec.dataset else [(None, spec.table.name, "")]), *options], spec.dataset
        )
        self.normalize.setChecked(spec.normalize)
        self.noise.setVisible(spec.generate is not None)
        if spec.generate:
            self.noise.show_value(spec.generate.noise)
            self.rows.entry.show_value(str(spec.generate.rows))
            self.seed.entry.show_value(str(spec.generate.seed))
        if result and self._studio.stage and (problem := self._studio.stage.regression):
            sample = problem.sample
            count = ngettext("{count:,} row", "{count:,} rows", len(sample.y)).format(count=len(sample.y))
            if left_out := spec.table.rows - len(sample.y) + spec.table.skipped:
                count = _("{rows}, {count:,} left out").format(rows=count, count=left_out)
            chosen = _("{target} from {features}").format(
                target=sample.target, features=", ".join(sample.features)
            )
            line = elided(f"{count} · {chosen}", _SUMMARY_WIDTH, SMALL)
            set_note(self.summary, "" if spec.generate else line)
            self.summary.setToolTip(plain_tip("\n".join([count, chosen, *result.notes])))
        elif self._studio.error:
            self.summary.hide()


class SliceControls(QWidget):
    """Which plane the surface shows, when there are more than two parameters."""

    def __init__(self, studio: Studio) -> None:
        super().__init__(toolTip=plain_tip(_("The surface is a slice through the optimum, along these two.")))
        self._studio = studio
        self.across = Choice(_("First axis of the slice"), lambda value: self._choose(0, value))
        self.up = Choice(_("Second axis of the slice"), lambda value: self._choose(1, value))
        title = label(_("Slice"))
        title.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        fill(QVBoxLayout(self), [row(title, self.across, self.up, spacing=5)])
        for choice in (self.across, self.up):
            choice.view().setMinimumWidth(220)

    def _choose(self, axis: int, value: int | str) -> None:
        store, stage = self._studio.store, self._studio.stage
        choice: object = value
        if isinstance(value, int) and stage:
            pair = list(stage.landscape.plane.indices or (0, 1))
            pair[1 - axis] = pair[axis] if pair[1 - axis] == value else pair[1 - axis]
            pair[axis] = value
            choice = tuple(pair)
        store.edit(with_problem(store.scene, range=None))
        store.look(slice=choice, camera=None)

    def refresh(self) -> None:
        stage = self._studio.stage
        self.setVisible(bool(stage and stage.landscape.plane.is_slice and self._studio.scene.problem.table))
        if stage and stage.landscape.plane.is_slice:
            problem, indices = stage.result.problem, stage.landscape.plane.indices
            names = problem.titles
            options: list[tuple[Any, str, str]] = [
                (index, f"{subscripted(symbol)} {names[index]}", names[index])
                for index, symbol in enumerate(problem.symbols)
            ]
            self.across.show_options(
                [("paths", _("Plane of the paths"), ""), *options], indices[0] if indices else "paths"
            )
            self.up.show_options(options, indices[1] if indices else None)
            self.up.setVisible(indices is not None)
