"""When the runs end."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdstudio.i18n import _
from gdstudio.numerals import editable, read_number, read_whole_number
from gdstudio.ui.controls import label
from gdstudio.ui.inputs import Field
from gdstudio.ui.layouts import fill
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
        fill(QVBoxLayout(self), [label(_("STOP"), "heading"), self.epsilon, self.steps], spacing=4)

    def _set(self, **changes: Any) -> None:
        self._studio.store.edit(replace(self._studio.scene, **changes))

    def refresh(self) -> None:
        scene, result = self._studio.scene, self._studio.result
        self.epsilon.entry.show_value(
            "" if scene.epsilon is None else editable(scene.epsilon),
            editable(result.epsilon) if result else None,
        )
        self.steps.entry.show_value(str(scene.steps))
