"""Start Qt and show the window."""

import os
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from gdstudio import i18n
from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.output.shoot import HEADLESS_NAME
from gdstudio.scene.course import translated
from gdstudio.ui.language import preferred_language, speak
from gdstudio.ui.mishaps import report
from gdstudio.ui.store import Store
from gdstudio.ui.unsaved import Content
from gdstudio.ui.window import Window
from gdstudio.views.text import font, load_fonts

_SWITCH_INTERVAL = 5e-5  # seconds: Python in the worker then cannot hold up a frame


def _no_display() -> str:
    message = _(
        "There is no display for the window. A picture needs none:\n  {command} export -o descent.png"
    )
    return message.format(command=os.environ.get("GDSTUDIO_COMMAND", "gdstudio"))


def _connect_to_display() -> QApplication:
    """Where it cannot, Qt aborts the process: leave before that, with advice."""
    complaints: list[str] = []

    def listen(kind: QtMsgType, _context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print("gdstudio: " + _no_display(), *complaints[:2], sep="\n", file=sys.stderr, flush=True)
            os._exit(2)
        complaints.append("Qt: " + message)

    previous = qInstallMessageHandler(listen)
    application = QApplication(["gdstudio"])
    qInstallMessageHandler(previous)
    return application


def prepare_application() -> QApplication:
    application = QApplication.instance()
    # One that an export made cannot show windows.
    if not isinstance(application, QApplication) or application.applicationName() == HEADLESS_NAME:
        if sys.platform == "linux" and not any(
            map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
        ):
            raise InputError(_no_display())
        if application:
            application.shutdown()
        application = _connect_to_display()
    load_fonts()
    application.setStyle("Fusion")
    application.setFont(font())
    application.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)  # macOS too
    sys.setswitchinterval(_SWITCH_INTERVAL)
    return application


def open_window(
    opened: Content,
    path: Path | None = None,
    language: str | None = None,
    present: bool = False,
    complaint: str = "",
) -> None:
    application, before = prepare_application(), i18n.language
    speak(language or preferred_language())
    store = Store(opened, path)
    store.reword(partial(translated, language=before))
    window = Window(store)
    window.show()
    window.activateWindow()
    if complaint:
        window.documents.told.emit(complaint, True)
    elif present:
        window.presenter.start()
    hook, sys.excepthook = sys.excepthook, report
    try:
        application.exec()
    finally:
        sys.excepthook = hook
        i18n.set_language(before)
