"""What is remembered from one start to the next."""

from PySide6.QtCore import QSettings


def settings() -> QSettings:
    return QSettings("gdstudio", "gdstudio")
