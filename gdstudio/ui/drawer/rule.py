"""Where a user's own rule is edited."""

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdstudio.i18n import _
from gdstudio.scene.edits import with_rule
from gdstudio.scene.model import Scene
from gdstudio.ui.controls import label
from gdstudio.ui.layouts import fill
from gdstudio.ui.studio import Studio
from gdstudio.ui.typed import TypedBox


class RuleBox(TypedBox):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, _("Your rule"), "d = lr*g")
        self.setObjectName("rule")

    def edited(self, scene: Scene, text: str) -> Scene:
        return replace(with_rule(scene, scene.selected, text), view=self._studio.scene.view)


class RulePage(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio, self.box, self._run = studio, RuleBox(studio), -1
        help_lines = (
            _(
                "One equation a line. Use θ, the gradient g, the step count t and the step size α, and give"
                " the distance d or the next θ."
            ),
            _("A name that you set keeps its value from step to step. Any other name becomes a slider."),
            _("A paper's notation works too:") + "\nx_{k+1} = x_k − α∇f(x_k) + β(x_k − x_{k−1})",
        )
        fill(
            QVBoxLayout(self), [self.box, self.box.problem, label("\n\n".join(help_lines), "note")], margin=2
        )
        studio.staged.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        scene = self._studio.scene
        other, self._run = scene.selected != self._run, scene.selected
        if other:
            self._studio.store.end_gesture()
        self.box.show_text(scene.runs[scene.selected].rule, force=other, keep_draft=True)
