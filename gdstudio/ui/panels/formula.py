"""The box in which a formula is typed."""

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from gdstudio.errors import FormulaError, InputError
from gdstudio.i18n import _
from gdstudio.scene.edits import with_formula
from gdstudio.ui.controls import label, plain_tip, set_flag, set_note
from gdstudio.ui.studio import Studio, describe

_APPLY_AFTER, _COMPLAIN_AFTER = 120, 700  # milliseconds: half-typed text is not yet a mistake
_MOST_LINES = 4
_MARK = QColor("#e0451f")


class FormulaBox(QPlainTextEdit):
    def __init__(self, studio: Studio) -> None:
        super().__init__(placeholderText="x^2 + 25y^2", tabChangesFocus=True)
        self.setAccessibleName(_("Formula"))
        self.setToolTip(
            plain_tip(_("Type a function of one or two variables, such as sin x cos y or |x| + y²."))
        )
        self.setUndoRedoEnabled(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._studio, self._shown = studio, ""
        self.problem = label(role="error")
        self.problem.hide()
        self._soon = QTimer(self, singleShot=True, interval=_APPLY_AFTER)
        self._later = QTimer(self, singleShot=True, interval=_COMPLAIN_AFTER)
        self._soon.timeout.connect(lambda: self._apply(complain=False))
        self._later.timeout.connect(self._apply)
        self.textChanged.connect(self._typed)

    def show_formula(self, text: str, force: bool = False) -> None:
        if text != self._shown or force:
            self._shown = text
            if text != self.toPlainText():
                self.setPlainText(text)
            self._soon.stop()
            self._later.stop()
            self._complain(None)

    def _fit(self) -> None:
        block = self.document().firstBlock()
        self.blockBoundingRect(block)  # lays the text out
        self.setFixedHeight(
            min(max(1, block.lineCount()), _MOST_LINES) * self.fontMetrics().lineSpacing() + 13
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _typed(self) -> None:
        self._fit()
        self._soon.start()
        self._later.start()

    def _apply(self, complain: bool = True) -> bool:
        text, store = self.toPlainText(), self._studio.store
        try:
            if text != self._shown:
                # From the scene before the typing began, so that half-typed formulas leave no mark on it.
                scene = with_formula(store.before(self), text)
                self._shown = text
                self._studio.edit_and_replay(scene, self)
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

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().split()))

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
        if event.key() == Qt.Key.Key_Escape or event.matches(QKeySequence.StandardKey.Undo):
            self.show_formula(self._shown, force=True)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._apply():
            self.clearFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._apply()
        self._studio.store.end_gesture()
        super().focusOutEvent(event)
