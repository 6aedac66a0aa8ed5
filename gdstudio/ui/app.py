"""Start Qt and show the window."""

import os
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.output.still import HEADLESS_NAME
from gdstudio.scene.model import Scene
from gdstudio.ui.window import Window
from gdstudio.views.text import font, load_fonts

_SWITCH_INTERVAL = 5e-5  # seconds: Python in the worker then cannot hold up a frame


def _require_display() -> None:
    """Qt would abort the process."""
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform == "linux" and not named:
        message = _(
            "There is no display for the window. A picture needs none:\n  {command} export -o descent.png"
        )
        raise InputError(message.format(command=os.environ.get("GDSTUDIO_COMMAND", "gdstudio")))


def prepare_application() -> QApplication:
    application = QApplication.instance()
    if application and application.applicationName() == HEADLESS_NAME:
        _require_display()
        application.shutdown()  # an export made it, and it cannot show windows
        application = None
    if not isinstance(application, QApplication):
        _require_display()
        application = QApplication(["gdstudio"])
    load_fonts()
    application.setStyle("Fusion")
    application.setFont(font())
    sys.setswitchinterval(_SWITCH_INTERVAL)
    return application


def open_window(scene: Scene, path: Path | None = None) -> None:
    application = prepare_application()
    window = Window(scene, path)
    window.show()
    application.exec()
