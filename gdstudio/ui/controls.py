"""Small controls. Each shows a value that it is given and reports the user's wish; none keeps state."""

import html
import math
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gdstudio.errors import InputError
from gdstudio.numerals import editable, read_number
from gdstudio.ui.store import Store
from gdstudio.ui.theme import icon

_Widget = TypeVar("_Widget", bound=QWidget)
_FOLD_GREY = "#7c8899"  # reads in both themes
_BAND = QColor("#f09a6c")
_MOVING_KEYS = (
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)
_NOTCHES = 1000
_HANDLE = 14  # pixels wide, as in the style sheet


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


def fill(
    layout: QBoxLayout, parts: Iterable[QWidget | None], spacing: int = 6, margin: int = 0
) -> QBoxLayout:
    """None stands for a stretch."""
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addStretch(1) if part is None else layout.addWidget(part)
    return layout


def row(*parts: QWidget | None, spacing: int = 6) -> QWidget:
    widget = QWidget()
    fill(QHBoxLayout(widget), parts, spacing)
    return widget


def column(*parts: QWidget | None, spacing: int = 6) -> QWidget:
    widget = QWidget()
    fill(QVBoxLayout(widget), parts, spacing)
    return widget


class Entry(QLineEdit):
    """Text that is taken on Enter or on leaving. A value that gdstudio chose shows as a grey placeholder."""

    refused = Signal(str)

    def __init__(self, name: str, take: Callable[[str], object], width: int | None = None) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName(name)
        if width:
            self.setFixedWidth(width)
        self._take, self._shown = take, ""
        self.editingFinished.connect(self._commit)

    def show_value(self, text: str, chosen: str | None = "") -> None:
        """A `chosen` of None leaves the placeholder, while the new choice is on its way."""
        if text != self._shown:
            self._shown = text
            self._reset()
        if chosen is not None:
            self.setPlaceholderText(chosen)

    def _reset(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        self._refuse("")

    def _refuse(self, reason: str) -> None:
        set_flag(self, "invalid", bool(reason))
        self.refused.emit(reason)

    def _commit(self) -> None:
        try:
            if self.text() != self._shown:
                self._take(self.text().strip())
        except InputError as error:
            self._refuse(str(error))
        else:
            self._reset()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            history = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
            if self.text() == self._shown and any(map(event.matches, history)):
                return False  # there is no typing to take back, so these are for the scene
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._reset()
        super().keyPressEvent(event)
        # Let go, so that Space and the arrows steer the replay again.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape) and not self.property(
            "invalid"
        ):
            self.clearFocus()


class Field(QWidget):
    """A title, an entry, and the reason if what was typed is refused."""

    def __init__(self, title: str, tip: str, take: Callable[[str], object], width: int = 84) -> None:
        super().__init__(toolTip=plain_tip(tip))
        self.entry, self.title, self.problem = Entry(title, take, width), label(title), label(role="error")
        self.problem.hide()
        self.entry.refused.connect(lambda reason: set_note(self.problem, reason))
        self.aside = label(role="aside")
        self.line = fill(QHBoxLayout(top := QWidget()), [self.title, None, self.aside, self.entry], spacing=4)
        self.box = fill(QVBoxLayout(self), [top, self.problem], spacing=1)
        self.entry.setAccessibleDescription(tip)


class Slider(QSlider):
    def __init__(self, name: str, notches: int = _NOTCHES) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        described(self, name)
        self.setRange(0, notches)
        self.setSingleStep(notches // 100)
        self.setPageStep(notches // 10)
        self.handle = _HANDLE
        self.band: tuple[float, QColor] | None = None
        """The share from which the groove is marked, and its colour."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.band:
            length, y = self.width() - self.handle, self.height() / 2
            left, handle = (
                self.handle / 2 + length * share for share in (self.band[0], self.value() / self.maximum())
            )
            with QPainter(self) as painter:
                for start, end in (
                    (left, handle - self.handle / 2),
                    (max(left, handle + self.handle / 2), self.width()),
                ):
                    painter.fillRect(QRectF(start, y - 2, max(0, end - start), 4), self.band[1])

    def show_share(self, share: float) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(round(min(max(share, 0), 1) * self.maximum()))
            self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere takes the handle there, as on a video's scrubber."""
        self.setSliderDown(True)
        handle = self.handle / 2 + (self.width() - self.handle) * self.value() / self.maximum()
        if abs(event.position().x() - handle) > self.handle / 2:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(
                round(
                    (event.position().x() - self.handle / 2) / (self.width() - self.handle) * self.maximum()
                )
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel, and must not change what passes under it


class Dial(Field):
    """A number with a slider. `take` gets None for an emptied entry, and the gesture of a drag."""

    def __init__(
        self,
        store: Store,
        title: str,
        tip: str,
        take: Callable[[float | None, object], object],
        in_line: bool = False,
    ) -> None:
        super().__init__(title, tip, lambda text: take(read_number(text) if text else None, None))
        self._take, self._ends, self._logarithmic = take, (0.0, 1.0), False
        self.slider = Slider(title)
        self.slider.setToolTip(plain_tip(tip))
        (self.line if in_line else self.box).insertWidget(1, self.slider, 99 * in_line)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(store.end_gesture)

    def span(self, low: float, high: float, logarithmic: bool = False) -> None:
        if not self.slider.isSliderDown():
            self._ends, self._logarithmic = (low, high), logarithmic

    def show_value(self, given: float | None, chosen: float | None = None) -> None:
        self.entry.show_value(
            "" if given is None else editable(given), None if chosen is None else editable(chosen)
        )
        if (value := chosen if given is None else given) is not None:
            self.slider.show_share(self._share(value))

    def _share(self, value: float) -> float:
        low, high = self._ends
        return (
            math.log(max(value, low) / low) / math.log(high / low)
            if self._logarithmic
            else (value - low) / (high - low)
        )

    def mark_from(self, value: float | None, words: str = "", tip: str = "") -> None:
        band = (max(0.0, self._share(value)), _BAND) if value else None
        if band != self.slider.band:
            self.slider.band = band
            self.slider.update()
        self.aside.setText(words)
        self.aside.setToolTip(plain_tip(tip))

    def _slide(self, notch: int) -> None:
        share, (low, high) = notch / _NOTCHES, self._ends
        value = low * (high / low) ** share if self._logarithmic else low + share * (high - low)
        self.entry.show_value(editable(value := float(f"{value:.3g}")))
        self._take(value, self if self.slider.isSliderDown() else None)


class Choice(QComboBox):
    def __init__(self, name: str, take: Callable[[Any], object]) -> None:
        super().__init__(maxVisibleItems=20)
        described(self, name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: list[tuple[Any, str, str]] = []
        self.activated.connect(lambda index: take(self._options[index][0]))

    def show_options(self, options: Iterable[tuple[Any, str, str]], current: object) -> None:
        """Each option is a value, its text and its tooltip."""
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            for index, (_value, text, tip) in enumerate(options):
                self.addItem(text)
                self.setItemData(index, plain_tip(tip), Qt.ItemDataRole.ToolTipRole)
        index = next((index for index, option in enumerate(options) if option[0] == current), -1)
        self.setCurrentIndex(index)
        self.setToolTip(plain_tip(options[index][2]) if index >= 0 else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt does, but a long name ends in an ellipsis."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, self.width() - 34
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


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
