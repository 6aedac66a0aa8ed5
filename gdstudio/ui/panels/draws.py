"""How the random draws are made: the order of the rows, and gradient noise."""

from msgspec.structs import replace
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdstudio.i18n import _
from gdstudio.numerals import read_whole_number
from gdstudio.ui.controls import switch
from gdstudio.ui.inputs import Field
from gdstudio.ui.layouts import fill
from gdstudio.ui.studio import Studio


class DrawControls(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._store = store = studio.store
        self.seed = Field(
            _("Seed of the runs"),
            _("Fixes the order of the rows and the gradient noise, so that a replay is exact."),
            lambda text: store.edit(replace(store.scene, seed=read_whole_number(text or "0"))),
        )
        self.shuffle = switch(
            _("Shuffle the rows each epoch"),
            _("Off takes them in file order."),
            lambda on: store.edit(replace(store.scene, shuffle=on)),
        )
        fill(QVBoxLayout(self), [self.seed, self.shuffle])

    def refresh(self) -> None:
        scene = self._store.scene
        self.seed.entry.show_value(str(scene.seed))
        self.shuffle.setChecked(scene.shuffle)
        self.shuffle.setVisible(scene.problem.table is not None)
