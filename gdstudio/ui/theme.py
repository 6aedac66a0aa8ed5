"""The widgets' look, from the same style as the pictures."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from gdstudio.assets_folder import ASSETS
from gdstudio.ui.settings import settings
from gdstudio.views.style import DARK, LIGHT, STYLES, Style

_ICON_PIXELS = 64


def preferred_style() -> Style:
    """The one last chosen, or else the system's."""
    system = DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    return STYLES.get(str(settings().value("theme")), system)


def remember(style: Style) -> None:
    settings().setValue("theme", style.name)


def dress(window: QWidget, style: Style) -> None:
    palette = QPalette(QColor(style.desk), QColor(style.paper))
    for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText, QPalette.ColorRole.ButtonText):
        palette.setColor(role, QColor(style.ink))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(style.muted))
    palette.setColor(QPalette.ColorRole.Base, QColor(style.paper))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(style.accent))
    QGuiApplication.setPalette(palette)
    sheet = Template((ASSETS / "window.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(sheet.safe_substitute(asdict(style), icons=(ASSETS / "icons").as_posix()))


def icon(name: str, color: str = "") -> QIcon:
    drawing = (ASSETS / "icons" / f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", color)
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return QIcon(pixmap)
