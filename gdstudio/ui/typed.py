"""A box of text that is applied as it is typed, and marks the spot where it is wrong."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from gdstudio.errors import FormulaError, InputError
from gdstudio.scene.checks import check
from gdstudio.scene.model import Scene
from gdstudio.ui.controls import label, set_flag, set_note
from gdstudio.ui.mishaps import describe
from gdstudio.ui.studio import Studio

_APPLY_AFTER, _COMPLAIN_AFTER = 120, 700  # milliseconds: half-typed text is not yet a mistake
_MARK = QColor("#e0451f")


class TypedBox(QPlainTextEdit):
    replays = False
    """Whether an edit starts the replay again."""

    def __init__(self, studio: Studio, name: str, example: str) -> None:
        super().__init__(placeholderText=example, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setUndoRedoEnabled(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._studio, self._shown = studio, ""
        self._drafts: dict[str, str] = {}
        self.problem = label(role="error")
        self.problem.hide()
        self._soon = QTimer(self, singleShot=True, interval=_APPLY_AFTER)
        self._later = QTimer(self, singleShot=True, interval=_COMPLAIN_AFTER)
        self._soon.timeout.connect(lambda: self.apply(complain=False))
        self._later.timeout.connect(self.apply)
        self.textChanged.connect(self._typed)

    def show_text(self, text: str, force: bool = False, keep_draft: bool = False) -> None:
        """A draft that could not be applied comes back when the text that it was typed over does."""
        if text != self._shown or force:
            if keep_draft and self.toPlainText() != self._shown:
                self._drafts[self._shown] = self.toPlainText()
            self._shown = text
            if text != self.toPlainText():
                self.setPlainText(text)
            self._soon.stop()
            self._later.stop()
            self._complain(None)
            if keep_draft and text in self._drafts:
                self.setPlainText(self._drafts.pop(text))

    def edited(self, scene: Scene, text: str) -> Scene:
        raise NotImplementedError

    def _typed(self) -> None:
        self._soon.start()
        self._later.start()

    def apply(self, complain: bool = True) -> bool:
        text, store = self.toPlainText(), self._studio.store
        try:
            if text != self._shown:
                # From the scene before the typing began, so that half-typed formulas leave no mark on it.
                scene = check(self.edited(store.before(self), text))
                self._shown = text
                (self._studio.edit_and_replay if self.replays else store.edit)(scene, self)
        except InputError as error:
            if complain:
                self._complain(error)
            return False
        self._complain(None)
        return True

    def _complain(self, error: InputError | None) -> None:
        set_note(self.problem, describe(error) if error else "")
        set_flag(self, "invalid", error is not None)
        marks = []
        if isinstance(error, FormulaError):
            text, mark, look = self.toPlainText(), QTextEdit.ExtraSelection(), QTextCharFormat()
            cursor = self.textCursor()
            # Qt counts in UTF-16 units.
            cursor.setPosition(len(text[: error.start].encode("utf-16-le")) // 2)
            cursor.setPosition(
                len(text[: error.end].encode("utf-16-le")) // 2, QTextCursor.MoveMode.KeepAnchor
            )
            look.setBackground(_MARK)
            look.setForeground(QColor("white"))
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
        self.setExtraSelections(marks)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            undo = event.matches(QKeySequence.StandardKey.Undo)
            if undo and self.toPlainText() != self._shown:
                event.accept()  # take back the faulty text first
                return True
            if undo or event.matches(QKeySequence.StandardKey.Redo):
                return False  # the window's history serves here too
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.toPlainText() == self._shown:
            self.clearFocus()
        elif event.key() == Qt.Key.Key_Escape or event.matches(QKeySequence.StandardKey.Undo):
            self.show_text(self._shown, force=True)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.apply()
        self._studio.store.end_gesture()
        super().focusOutEvent(event)
