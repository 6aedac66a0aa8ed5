"""Small controls. Each shows a value that it is given and reports the user's wish; none keeps state."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAction,
    QKeyEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gdstudio.ui.layouts import column, fill
from gdstudio.ui.theme import icon

_Widget = TypeVar("_Widget", bound=QWidget)
_FOLD_GREY = "#7c8899"  # reads in both themes
_MOVING_KEYS = (
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


def set_flag(widget: QWidget, name: str, value: bool) -> None:
    """A property that the style sheet looks at."""
    if bool(widget.property(name)) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and in which the user's text is never taken for markup."""
    return "<p>" + html.escape(text).replace("\n", "<br>") + "</p>" if text else ""


def described(widget: _Widget, name: str, tip: str = "") -> _Widget:
    """A click does not give it the focus, so that Space and the arrows go on steering the replay."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def finish_typing() -> None:
    """What stands in a box is taken on leaving it, and a command must not act without it."""
    if isinstance(box := QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
        box.clearFocus()
        box.setFocus()


def takes_key(widget: QWidget | None, event: QKeyEvent) -> bool:
    """A control that has been reached with Tab gets the keys that would otherwise steer the replay."""
    if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
        return False
    if isinstance(widget, QSlider | QComboBox | QAbstractItemView) and event.key() in _MOVING_KEYS:
        return True
    return (
        isinstance(widget, QAbstractButton | QComboBox | QAbstractItemView)
        and event.key() == Qt.Key.Key_Space
    )


def push(text: str, clicked: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    button = described(QPushButton(text), text, tip)
    button.setProperty("role", role)
    button.clicked.connect(lambda: clicked())
    return button


def label(text: str = "", role: str = "") -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=role in ("note", "error"))
    widget.setProperty("role", role)
    return widget


def set_note(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def tool(text: str, role: str, clicked: Callable[[], object] | None = None, tip: str = "") -> QToolButton:
    button = described(QToolButton(), text, tip)
    button.setText(text)
    button.setProperty("role", role)
    if clicked:
        button.clicked.connect(lambda: clicked())
    return button


def button_for(action: QAction, role: str = "quiet") -> QToolButton:
    """It shows the action's short name."""
    button = tool("", role)
    button.setDefaultAction(action)
    button.setAccessibleName(action.text())
    return button


def switch(text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    box = described(QCheckBox(text), text, tip)
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


class Fold(QWidget):
    """Rare controls, out of the way until they are asked for."""

    def __init__(self, title: str, *parts: QWidget) -> None:
        super().__init__()
        self._body, self.button = column(*parts), tool(title, "fold")
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setIconSize(QSize(12, 12))
        self.button.setCheckable(True)
        self.button.toggled.connect(self._show)
        fill(QVBoxLayout(self), [self.button, self._body], spacing=4)
        self._show(False)

    def _show(self, opened: bool) -> None:
        self.button.setIcon(icon("chevron" if opened else "forward", _FOLD_GREY))
        self._body.setVisible(opened)
