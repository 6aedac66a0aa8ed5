import pytest
from PySide6.QtCore import QPoint, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox
from support import pixels

from gdstudio.api import scene_from
from gdstudio.scene.lecture import Lecture
from gdstudio.ui.language import speak
from gdstudio.ui.window import Window


class User:
    """Drives a real window with the mouse and the keys."""

    def __init__(self, qtbot, window):
        self.bot, self.window, self.studio, self.panel = qtbot, window, window.studio, window.panel

    @property
    def scene(self):
        return self.studio.scene

    @property
    def runs(self):
        self.settle()
        return self.studio.frame.stage.result.runs

    def settle(self):
        self._wait_for_workers()
        self._wait_for_workers()  # what one has posted may set another to work

    def _wait_for_workers(self):
        self.bot.waitUntil(
            lambda: (
                self.studio.progress is None
                and not self.window.documents.reading.doing
                and not self.studio.mapper.busy
                and not self.window.tuner.doing
                and not self.window.advisor.busy
            ),
            timeout=90_000,
        )
        QApplication.processEvents()

    def press(self, keys):
        self.bot.keySequence(QApplication.focusWidget() or self.window, keys)

    def click(self, widget, at=None, button=Qt.MouseButton.LeftButton):
        self.bot.mouseClick(widget, button, pos=at or QPoint(8, widget.height() // 2))
        self.settle()

    def type(self, box, text):
        box.setFocus()
        box.selectAll()
        self.bot.keyClick(box, Qt.Key.Key_Backspace)
        self.bot.keyClicks(box, text)
        self.bot.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def choose(self, box, text):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        self.bot.keyClick(box.view(), Qt.Key.Key_Return)
        self.window.activateWindow()
        self.settle()

    def drag(self, widget, start, end, moves=6, each=lambda: None):
        self.bot.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
        for move in range(1, moves + 1):
            self.bot.mouseMove(widget, start + (end - start) * (move / moves))
            self.bot.wait(5)
            each()
        self.bot.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)
        self.settle()

    def card(self, name):
        self.settle()
        self.window.board.cards[name].repaint()
        return self.window.board.cards[name]

    def sees(self, name):
        self.bot.waitUntil(
            lambda: not any(timer.isActive() for timer in self.card(name).findChildren(QTimer))
        )
        return pixels(self.card(name).grab().toImage())

    def through_dialog(self, command, path):
        def answer():
            dialog = QApplication.activeModalWidget()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        QTimer.singleShot(50, answer)
        self.window.commands[command].trigger()
        self.settle()

    def after_the_switch(self):
        """At the window that has taken over in another language."""
        user = User(self.bot, self.window.successor)
        user.settle()
        return user

    def readout(self):
        return " ".join(" ".join(line) for line in self.window.transport.readout.lines(self.studio.frame))


@pytest.fixture
def launch(qtbot, monkeypatch):
    QSettings("gdstudio", "gdstudio").clear()
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Discard)
    windows = []

    def open_window(source=None, wait=True, **options):
        opened = source if isinstance(source, Lecture) else scene_from(source, options)
        windows.append(window := Window(opened))
        window.resize(1280, 690)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        user = User(qtbot, window)
        if wait:
            user.settle()
        return user

    yield open_window
    for window in windows:
        windows += [window.successor] * bool(window.successor)
        window.exporter.writing.cancel()
        window.documents.may_close = lambda: True
        window.close()
        window.deleteLater()
    speak("en")
