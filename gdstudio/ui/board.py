"""The views, laid out in the window."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gdstudio.scene.model import ViewName
from gdstudio.ui.actions import Actions
from gdstudio.ui.card import Card
from gdstudio.ui.studio import Studio
from gdstudio.views.board import arrange, make_view, naming_view, view_kind
from gdstudio.views.contour import ContourView
from gdstudio.views.fit import FitView
from gdstudio.views.loss import LossView
from gdstudio.views.style import LIGHT, Style
from gdstudio.views.surface.view import SurfaceView
from gdstudio.views.terrain import TerrainPainter
from gdstudio.views.view import View

GAP = 8
_VEIL_AFTER = 250  # milliseconds: an old picture that lingers must not pass for the new one
_CORNER_ACTIONS = {
    SurfaceView: "reset_camera",
    ContourView: "gradient_field",
    LossView: "log_loss",
    FitView: "residuals",
}


class Board(QWidget):
    def __init__(self, studio: Studio, actions: Actions, terrain: TerrainPainter) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._studio, self._actions, self._terrain, self._style = studio, actions, terrain, LIGHT
        self._made: dict[type[View], Card] = {}
        self.cards: dict[ViewName, Card] = {}
        self._veil = QTimer(self, singleShot=True, interval=_VEIL_AFTER)
        self._veil.timeout.connect(lambda: self._set_veiled(True))
        studio.framed.connect(self._show_frame)
        studio.progressed.connect(self._watch_age)

    def set_style(self, style: Style) -> None:
        self._style = style
        for card in self._made.values():
            card.colors = style
            card.update()

    def _card(self, kind: type[View]) -> Card:
        if kind not in self._made:
            action = self._actions.get(_CORNER_ACTIONS.get(kind, ""))
            self._made[kind] = Card(self, self._studio, make_view(kind, self._terrain), action)
            self._made[kind].colors = self._style
            self._made[kind].lower()
        return self._made[kind]

    def _show_frame(self) -> None:
        frame = self._studio.frame
        if frame is None:
            return
        cards = {name: self._card(view_kind(name, frame.stage)) for name in frame.stage.views(frame.look)}
        if list(cards.items()) != list(self.cards.items()):
            self.cards = cards
            self._place()
            for card in self._made.values():
                card.setVisible(card in cards.values())
        for card in cards.values():
            card.update()

    def _place(self) -> None:
        if names := list(self.cards):
            for name, box in zip(names, arrange(names, QRectF(self.rect()), GAP), strict=True):
                self.cards[name].view.names_runs = name == naming_view(names)
                self.cards[name].setGeometry(box.toRect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _watch_age(self) -> None:
        if not self._studio.outdated:
            self._veil.stop()
            self._set_veiled(False)
        elif not self._veil.isActive():
            self._veil.start()

    def _set_veiled(self, veiled: bool) -> None:
        for card in self._made.values():
            if card.veiled != veiled:
                card.veiled = veiled
                card.update()
