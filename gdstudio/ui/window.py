"""The window: a control panel, the views, and the replay controls. Presenting only rearranges it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFrame,
    QLineEdit,
    QMainWindow,
    QMessageBox,
    QPlainTextEdit,
)

from gdstudio import i18n
from gdstudio.errors import printable
from gdstudio.i18n import _
from gdstudio.scene.course import translated
from gdstudio.scene.edits import with_look
from gdstudio.ui import theme
from gdstudio.ui.actions import install
from gdstudio.ui.advisor import Advisor
from gdstudio.ui.banner import Banner
from gdstudio.ui.board import GAP, Board
from gdstudio.ui.controls import button_for, finish_typing, set_flag, takes_key
from gdstudio.ui.documents import Documents
from gdstudio.ui.drawer.drawer import Drawer
from gdstudio.ui.exporting import Exporter
from gdstudio.ui.language import speak
from gdstudio.ui.layouts import column, row
from gdstudio.ui.lectern import Lectern
from gdstudio.ui.menus import menus_of
from gdstudio.ui.notice import Notice
from gdstudio.ui.panels.panel import Panel
from gdstudio.ui.presenter import Presenter
from gdstudio.ui.store import Store
from gdstudio.ui.studio import Studio
from gdstudio.ui.transport import Transport
from gdstudio.ui.tuning import Tuner
from gdstudio.ui.unsaved import Content
from gdstudio.views.style import DARK, LIGHT, Style
from gdstudio.views.surface.choice import best_painter
from gdstudio.views.surface.raster import RasterPainter

_USUAL_SIZE = QSize(1440, 900)
_ROOM_FOR_THE_STEP = 640  # on a lower screen the mountain comes first
_FRAME = QSize(4, 32)  # what the window manager adds
_SLIDE = QSize(860, 600)  # in logical pixels, however many the projector has
_LARGE = QSize(1920, 1100)  # past which the views' type grows with the window
_CORNER = (("course", "framed"), ("copy", "framed"), ("export", "framed"), ("present", "strong"))


class Window(QMainWindow):
    successor: "Window | None" = None
    """The one that took over in another language."""

    def __init__(self, opened: Content | Store) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.menuBar().setNativeMenuBar(False)  # that of macOS has no corner for the buttons
        self.terrain, self.colors = best_painter(), theme.preferred_style()
        store = opened if isinstance(opened, Store) else Store(opened)
        self.studio = studio = Studio(store, needs_raster=isinstance(self.terrain, RasterPainter))
        self.documents, self.presenter = Documents(self, studio), Presenter(studio)
        self.advisor, self.drawer, self.tuner = Advisor(studio), Drawer(studio), Tuner(studio)
        self.banner, self.lectern = (
            Banner(studio, self.advisor),
            Lectern(studio, self.presenter, self.advisor),
        )
        self.exporter = Exporter(self, studio, self.documents)
        tasks = (self.documents.reading, self.exporter.writing, self.tuner)
        signals = (
            studio.staged,
            store.looked,
            self.drawer.turned,
            self.presenter.changed,
            self.documents.changed,
        )
        self.commands = install(
            self, menus_of(self), lambda: self.presenter.active, *signals, *(task.changed for task in tasks)
        )
        self.drawer.lecture.add_buttons(self.commands)
        self.panel = Panel(studio, self.documents, self.advisor, self.commands)
        self.board = Board(studio, self.commands, self.terrain, self.drawer)
        self.notice = Notice(self.board, studio, self.documents, tasks)
        self.transport = Transport(studio, self.commands)
        self._lay_out()
        self._set_style(self.colors)
        self.setWindowIcon(theme.icon("gdstudio"))
        self.setMinimumSize(960, 560)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        if self.height() < _ROOM_FOR_THE_STEP and not store.slide:
            store.scene = with_look(store.scene, worked_step=False)
        for failing in (self.tuner, studio.mapper):
            failing.failed.connect(self.documents.tell_of)
        for signal in (studio.staged, store.looked, self.documents.changed):
            signal.connect(self._show_title)
        self.documents.lecture_opened.connect(lambda: self.drawer.show_page("lecture"))
        self.presenter.changed.connect(self._rearrange)
        studio.staged.emit()
        self.drawer.show_page("lecture" if store.slide else None)
        self.board.setFocus()
        self._begun = False

    def _lay_out(self) -> None:
        parts = (self.lectern.heading, self.board, self.lectern, self.banner, self.transport)
        self._desk = column(*parts, spacing=GAP)
        self._desk.setObjectName("desk")
        self._desk.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setCentralWidget(row(self.panel, self._desk, spacing=0))
        self._corner = row(*(button_for(self.commands[name], role) for name, role in _CORNER))
        self._corner.setContentsMargins(0, 0, 2, 0)
        self.menuBar().setCornerWidget(self._corner)
        self.curtain = QFrame(self)
        self.curtain.setObjectName("curtain")
        self.curtain.setCursor(Qt.CursorShape.BlankCursor)
        for hidden in (self.lectern, self.lectern.heading, self.curtain):
            hidden.hide()
        for box in (*self.findChildren(QLineEdit), *self.findChildren(QPlainTextEdit)):
            box.setAcceptDrops(False)  # or a dropped file would be typed into it

    def paintEvent(self, event: QPaintEvent) -> None:
        # The engine loads numba, so it waits until the window is on the screen.
        if not self._begun:
            self._begun = True
            QTimer.singleShot(0, self, self.studio.start)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focused = QApplication.focusWidget()
            if (
                event.key() == Qt.Key.Key_Escape
                and focused not in (None, self.board)
                and not self.presenter.active
            ):
                self.board.setFocus()
            elif takes_key(focused, event):
                event.accept()
                return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.curtain.setGeometry(self.rect())
        self._zoom()

    def _zoom(self) -> None:
        page = _SLIDE if self.presenter.active else _LARGE
        zoom = max(1.0, min(self.width() / page.width(), self.height() / page.height()))
        self.board.set_zoom(zoom, bare=self.presenter.active)
        if self.presenter.active:
            self.lectern.dress(zoom, self.colors)

    def _rearrange(self) -> None:
        presenting = self.presenter.active
        self.curtain.setVisible(self.presenter.blank)
        self.curtain.raise_()
        if presenting == self.lectern.isHidden():
            for widget in (self.menuBar(), self.panel, self.transport):
                widget.setVisible(not presenting)
            for part in (self.lectern, self.lectern.heading):
                part.setVisible(presenting)
            self.banner.set_muted(presenting)
            self.drawer.show_page("lecture" if self.studio.store.slide and not presenting else None)
            set_flag(self._desk, "bare", presenting)
            state = self.windowState()
            full = Qt.WindowState.WindowFullScreen
            self.setWindowState(state | full if presenting else state & ~full)
            self.board.setFocus()
            self._zoom()

    def _set_style(self, style: Style) -> None:
        self.colors = self.exporter.style = self.panel.runs.rows.style = style
        theme.dress(self, style)
        for part in (self.board, self.transport, self.banner):
            part.set_style(style)

    def toggle_theme(self) -> None:
        self._set_style(LIGHT if self.colors is DARK else DARK)
        theme.remember(self.colors)
        self._zoom()

    def switch_language(self, name: str) -> None:
        """Widgets take their words when they are made, so a new window takes over the work."""
        if name == i18n.language or not self._may_drop_export():
            return
        store, old, page = self.studio.store, i18n.language, self.drawer.page
        store.scene = self.studio.scene_to_save()
        self._stop_working()
        store.release()
        speak(name, remember=True)
        store.reword(partial(translated, language=old))
        self.successor = successor = Window(store)
        successor.restoreGeometry(self.saveGeometry())
        successor.drawer.show_page(page)
        successor.show()
        self.hide()

    def _show_title(self) -> None:
        scene, path = self.studio.scene, self.documents.path
        name = scene.title or (path.name if path else scene.problem.table.name if scene.problem.table else "")
        name = f"{name or _('Untitled')} •" if self.documents.modified else name
        title = f"{printable(name)} — gdstudio" if name else "gdstudio"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()) and not self.presenter.active:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(
            Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile())
        )

    def _may_drop_export(self) -> bool:
        question = _("An export is still being written. Cancel it?")
        return (
            not self.exporter.writing.doing
            or QMessageBox.question(self, "gdstudio", question) == QMessageBox.StandardButton.Yes
        )

    def _stop_working(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        for worker in (self.documents, self.exporter.writing, self.tuner, self.advisor, self.studio):
            worker.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        if self.successor is None and not (self._may_drop_export() and self.documents.may_close()):
            event.ignore()
            return
        self.hide()
        self._stop_working()
