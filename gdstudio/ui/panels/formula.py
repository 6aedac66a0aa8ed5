"""The box in which a formula is typed."""

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent

from gdstudio.i18n import _
from gdstudio.scene.edits import with_formula
from gdstudio.scene.model import Scene
from gdstudio.ui.controls import plain_tip
from gdstudio.ui.studio import Studio
from gdstudio.ui.typed import TypedBox

_MOST_LINES = 4


class FormulaBox(TypedBox):
    replays = True

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, _("Formula"), "x^2 + 25y^2")
        self.setToolTip(
            plain_tip(_("Type a function of one or two variables, such as sin x cos y or |x| + y²."))
        )
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self._fit)

    def edited(self, scene: Scene, text: str) -> Scene:
        return with_formula(scene, text)

    def _fit(self) -> None:
        block = self.document().firstBlock()
        self.blockBoundingRect(block)  # lays the text out
        self.setFixedHeight(
            min(max(1, block.lineCount()), _MOST_LINES) * self.fontMetrics().lineSpacing() + 13
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().split()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.apply():
            self.clearFocus()
