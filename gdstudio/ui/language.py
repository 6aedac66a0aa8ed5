"""The window's language."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from gdstudio import i18n
from gdstudio.ui.settings import settings


def preferred_language() -> str:
    """The one last chosen, or else the system's."""
    chosen = str(settings().value("language"))
    return chosen if chosen in i18n.LANGUAGES else i18n.language_of(QLocale.system().uiLanguages()[0])


def speak(name: str, remember: bool = False) -> None:
    """Qt's own buttons and file dialogs too."""
    i18n.set_language(name)
    application = QApplication.instance()
    assert application is not None
    qt_words = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(qt_words)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if name == "zh" and qt_words.load("qtbase_zh_CN", folder):
        application.installTranslator(qt_words)
    if remember:
        settings().setValue("language", name)
