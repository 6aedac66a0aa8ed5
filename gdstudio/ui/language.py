"""The window's language."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from gdstudio import i18n
from gdstudio.scene.course import translated
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import Scene
from gdstudio.ui.settings import settings
from gdstudio.ui.store import Store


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


def retell(store: Store, language: str) -> None:
    """Put the course's own words, which were in `language`, into the present one. That is no edit."""
    binder, (store.scene,) = store.binder, translated(Lecture((store.scene,)), language).scenes
    store.binder = binder._replace(lecture=translated(binder.lecture, language))
    if isinstance(saved := binder.document.saved, Lecture):
        binder.document.saved = translated(saved, language)
    if isinstance(scene := store.document.saved, Scene):
        (store.document.saved,) = translated(Lecture((scene,)), language).scenes
    store.note_changes()
