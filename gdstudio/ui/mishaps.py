"""Errors in words. One that nothing expected gets a short dialog, and the app goes on."""

import logging
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMessageBox

from gdstudio.errors import InputError, out_of_memory
from gdstudio.i18n import _

_told: set[tuple[type, str]] = set()


def _show(text: str, details: str) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "gdstudio", text, parent=QApplication.activeWindow())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    QShortcut(QKeySequence("PgDown"), box, box.accept)  # a presenter may hold nothing but a clicker
    box.finished.connect(box.deleteLater)
    box.exec()


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """One that comes again, as in painting it would at every frame, is told only once."""
    if isinstance(error, InputError):
        QTimer.singleShot(0, lambda: _show(str(error), ""))
        return
    place = (kind, str(traceback.extract_tb(trace)[-1:]))
    if place not in _told:
        _told.add(place)
        details = "".join(traceback.format_exception(error))
        print(details, file=sys.stderr)
        text = _("Something unexpected went wrong. Your work is still here, and Undo may get you past it.")
        QTimer.singleShot(0, lambda: _show(out_of_memory() if kind is MemoryError else text, details))


def describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return getattr(error, "reason", str(error))
    if isinstance(error, MemoryError):
        return out_of_memory()
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return _("Something unexpected went wrong: {error}").format(error=repr(error)[:200])
