"""The views, laid out in the window."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gdstudio.i18n import _
from gdstudio.scene.model import ViewName
from gdstudio.study.quantities import quantities_of
from gdstudio.study.stage import Stage
from gdstudio.ui.actions import Actions
from gdstudio.ui.card import Card
from gdstudio.ui.controls import button_for
from gdstudio.ui.drawer.drawer import Drawer
from gdstudio.ui.inputs import Choice
from gdstudio.ui.layouts import row
from gdstudio.ui.studio import Studio
from gdstudio.views.board import VIEWS, arrange, make_view, naming_view, view_kind, view_title
from gdstudio.views.quantity import QuantityView
from gdstudio.views.step import strip_height
from gdstudio.views.style import LIGHT, Style
from gdstudio.views.terrain import TerrainPainter
from gdstudio.views.view import View

GAP = 8
_LEAST_AREA, _LEAST_WIDTH_FOR_TWO = 90_000, 440
_VEIL_AFTER = 250  # milliseconds: an old picture that lingers must not pass for the new one


class Board(QWidget):
    def __init__(self, studio: Studio, actions: Actions, terrain: TerrainPainter, drawer: Drawer) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._studio, self._actions, self._terrain, self._style = studio, actions, terrain, LIGHT
        self._made: dict[type[View], Card] = {}
        self.cards: dict[ViewName, Card] = {}
        self._drawer, self._strip, self._zoom, self._bare = drawer, 0, 1.0, False
        self.setAccessibleName(_("The views"))
        self._listed: Stage | None = None
        drawer.setParent(self)
        drawer.hide()
        drawer.turned.connect(self._place)
        self._veil = QTimer(self, singleShot=True, interval=_VEIL_AFTER)
        self._veil.timeout.connect(lambda: self._set_veiled(True))
        studio.framed.connect(self._show_frame)
        studio.progressed.connect(self._watch_age)

    def set_style(self, style: Style) -> None:
        self._style = style
        for card in self._made.values():
            card.colors = style
            card.update()

    def set_zoom(self, zoom: float, bare: bool) -> None:
        if (zoom, bare) != (self._zoom, self._bare):
            self._zoom, self._bare = zoom, bare
            for card in self._made.values():
                card.dress(zoom, bare)
            self._show_frame()
            self._place()

    def _corner(self, kind: type[View]) -> QWidget:
        if kind is QuantityView:
            self.quantity = Choice(_("Quantity"), lambda key: self._studio.store.look(quantity=key))
            self.quantity.setFixedWidth(170)
            self.quantity.view().setMinimumWidth(240)
            return row(self.quantity)
        names = next((each.buttons for each in VIEWS.values() if each.kind is kind), ())
        buttons = {name: button_for(self._actions[name]) for name in names}
        corner = row(*buttons.values(), spacing=0)
        for name, button in buttons.items():
            button.setVisible(self._actions[name].isEnabled())
            self._actions[name].enabledChanged.connect(button.setVisible)
        return corner

    def _card(self, kind: type[View]) -> Card:
        if kind not in self._made:
            self._made[kind] = Card(self, self._studio, make_view(kind, self._terrain), self._corner(kind))
            self._made[kind].colors = self._style
            self._made[kind].dress(self._zoom, self._bare)
            self._made[kind].lower()
        return self._made[kind]

    def _show_frame(self) -> None:
        frame = self._studio.frame
        if frame is None:
            return
        stage = frame.stage
        cards = {name: self._card(view_kind(name, stage)) for name in stage.panes(frame.look)}
        strip = (
            round(self._zoom * strip_height(stage.traces[frame.selected])) if frame.look.worked_step else 0
        )
        if (list(cards.items()), strip) != (list(self.cards.items()), self._strip):
            self.cards, self._strip = cards, strip
            self._place()
        if stage.quantity and stage is not self._listed:
            self._listed, quantities = stage, quantities_of(stage.traces)
            current = next(key for key, each in quantities.items() if each == stage.quantity)
            self._card(QuantityView)
            self.quantity.show_options([(key, each.title, "") for key, each in quantities.items()], current)
        for card in cards.values():
            card.refresh()

    def _place(self) -> None:
        room = QRectF(self.rect())
        names: list[ViewName] = [name for name in self.cards if name != "step" or len(self.cards) == 1]
        if "step" in self.cards and "step" not in names:
            self.cards["step"].setGeometry(0, self.height() - self._strip, self.width(), self._strip)
            room.adjust(0, 0, 0, -self._strip - GAP)
        if not self._drawer.isHidden():
            room.adjust(0, 0, -self._drawer.width() - GAP, 0)
            self._drawer.setGeometry(round(room.right()) + GAP, 0, self._drawer.width(), round(room.height()))
        # Beside the drawer, two plots that can be read are worth more than four that cannot.
        crowded = not self._drawer.isHidden() and room.width() * room.height() < _LEAST_AREA * len(names)
        names = names[: 1 if room.width() < _LEAST_WIDTH_FOR_TWO else 2] if crowded else names
        for card in self._made.values():
            card.setVisible(
                any(each is card and name in (*names, "step") for name, each in self.cards.items())
            )
        for name, box in zip(names, arrange(names, room, GAP) if names else (), strict=True):
            self.cards[name].view.names_runs = name == naming_view(names)
            self.cards[name].setGeometry(box.toRect())
            self.cards[name].setAccessibleName(view_title(name))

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
