"""When the runs end."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdstudio.engine.methods import METHODS
from gdstudio.i18n import _
from gdstudio.numerals import editable, read_number, read_whole_number
from gdstudio.ui.controls import Field, fill, label, switch
from gdstudio.ui.studio import Studio


class StopSection(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        tip = _("A run stops when its next step is shorter than this on every axis. 0 never stops early.")
        self.epsilon = Field(
            _("Stop distance ε"), tip, lambda text: self._set(epsilon=read_number(text) if text else None)
        )
        self.steps = Field(
            _("Most steps"),
            _("The most updates that a run may make."),
            lambda text: self._set(steps=read_whole_number(text)),
        )
        tip = _("Fixes the order of the rows and the noise, so that a replay is exact.")
        self.seed = Field(_("Seed"), tip, lambda text: self._set(seed=read_whole_number(text or "0")))
        self.shuffle = switch(
            _("Shuffle the rows each epoch"),
            _("Off takes them in file order."),
            lambda on: self._set(shuffle=on),
        )
        fill(
            QVBoxLayout(self),
            [label(_("STOP"), "heading"), self.epsilon, self.steps, self.seed, self.shuffle],
            spacing=4,
        )

    def _set(self, **changes: Any) -> None:
        self._studio.store.edit(replace(self._studio.scene, **changes))

    def refresh(self) -> None:
        scene, result = self._studio.scene, self._studio.result
        self.epsilon.entry.show_value(
            "" if scene.epsilon is None else editable(scene.epsilon),
            editable(result.epsilon) if result else None,
        )
        self.steps.entry.show_value(str(scene.steps))
        self.seed.entry.show_value(str(scene.seed))
        self.shuffle.setChecked(scene.shuffle)
        batches = any(run.batch or METHODS[run.method].batch for run in scene.runs)
        self.seed.setVisible(batches or any(run.noise for run in scene.runs))
        self.shuffle.setVisible(batches)
