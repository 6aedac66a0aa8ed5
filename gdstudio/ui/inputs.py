"""Boxes, sliders and lists that take a value."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from gdstudio.errors import InputError
from gdstudio.numerals import editable, read_number
from gdstudio.ui.controls import described, label, plain_tip, set_flag, set_note
from gdstudio.ui.layouts import fill
from gdstudio.ui.store import Store

_BAND = QColor("#f09a6c")
_NOTCHES = 1000
_HANDLE = 14  # pixels wide, as in the style sheet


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
        # Refused text that has been left behind would pass for the value of whatever is shown next.
        if text != self._shown or (self.property("invalid") and not self.hasFocus()):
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
            if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
                event.accept()  # or the window would take the focus, and with that the text
                return True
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
