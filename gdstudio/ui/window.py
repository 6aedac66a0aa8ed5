"""The window: a control panel, the views, and the replay controls."""

from pathlib import Path

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QMainWindow, QMessageBox, QPlainTextEdit

from gdstudio.errors import printable
from gdstudio.i18n import _
from gdstudio.scene.edits import with_look
from gdstudio.scene.model import Scene
from gdstudio.ui import theme
from gdstudio.ui.actions import install
from gdstudio.ui.advisor import Advisor
from gdstudio.ui.banner import Banner
from gdstudio.ui.board import GAP, Board
from gdstudio.ui.controls import button_for, column, row
from gdstudio.ui.documents import Documents
from gdstudio.ui.drawer.drawer import Drawer
from gdstudio.ui.export_dialog import ExportDialog
from gdstudio.ui.exporting import Exporter
from gdstudio.ui.menus import menus_of
from gdstudio.ui.notice import Notice
from gdstudio.ui.panels.panel import Panel
from gdstudio.ui.studio import Studio
from gdstudio.ui.transport import Transport
from gdstudio.ui.unsaved import is_new_draft
from gdstudio.views.style import DARK, LIGHT, Style
from gdstudio.views.surface.choice import best_painter
from gdstudio.views.surface.raster import RasterPainter

_USUAL_SIZE = QSize(1440, 900)
_ROOM_FOR_THE_STEP = 640  # on a lower screen the mountain comes first
_FRAME = QSize(4, 32)  # what the window manager adds


class Window(QMainWindow):
    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.terrain, self.colors = best_painter(), theme.preferred_style()
        self.studio = studio = Studio(scene, path, needs_raster=isinstance(self.terrain, RasterPainter))
        self.documents = Documents(self, studio)
        self.advisor, self.drawer = Advisor(studio), Drawer(studio)
        self.banner = Banner(studio, self.advisor)
        self.exporter = Exporter(studio, self.documents)
        self.commands = install(
            self, menus_of(self), studio.staged, self.drawer.turned, self.exporter.changed
        )
        self.panel = Panel(studio, self.documents, self.advisor, self.commands)
        self.board = Board(studio, self.commands, self.terrain, self.drawer)
        self.notice = Notice(self.board, studio, self.documents, self.exporter)
        self.transport = Transport(studio, self.commands)
        desk = column(self.board, self.banner, self.transport, spacing=GAP)
        desk.setObjectName("desk")
        desk.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setCentralWidget(row(self.panel, desk, spacing=0))
        self._corner = row(
            *(
                button_for(self.commands[name], role)
                for name, role in (("open", "framed"), ("copy", "framed"), ("export", "strong"))
            )
        )
        self._corner.setContentsMargins(0, 0, 2, 0)
        self.menuBar().setCornerWidget(self._corner)
        for box in (*self.findChildren(QLineEdit), *self.findChildren(QPlainTextEdit)):
            box.setAcceptDrops(False)  # or a dropped file would be typed into it
        self._set_style(self.colors)
        self.setWindowIcon(theme.icon("gdstudio"))
        self.setMinimumSize(960, 560)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        if self.height() < _ROOM_FOR_THE_STEP:
            studio.store.scene = with_look(scene, worked_step=False)
        studio.staged.connect(self._show_title)
        self.documents.changed.connect(self._show_title)
        studio.staged.emit()
        if is_new_draft():
            self.documents.told.emit(_("Your last scene was kept. Find it under File."), False)
        self.board.setFocus()
        self._begun = False

    def paintEvent(self, event: QPaintEvent) -> None:
        # The engine loads numba, so it waits until the window is on the screen.
        if not self._begun:
            self._begun = True
            QTimer.singleShot(0, self, self.studio.start)

    def _set_style(self, style: Style) -> None:
        self.colors = self.documents.style = self.panel.runs.rows.style = style
        theme.dress(self, style)
        self.board.set_style(style)
        self.transport.set_style(style)
        self.banner.set_style(style)

    def toggle_theme(self) -> None:
        self._set_style(LIGHT if self.colors is DARK else DARK)
        theme.remember(self.colors)

    def ask_to_export(self) -> None:
        """The frame that is showing when the user asks, however long they take over it."""
        if (shown := self.exporter.shown) and self.studio.stage:
            self.studio.playback.go_to(self.studio.playback.time, self.studio.selected)
            ExportDialog(self, self.exporter, self.documents, self.studio.stage, shown).open()

    def _show_title(self) -> None:
        scene, path = self.studio.scene, self.documents.path
        name = scene.title or (path.name if path else scene.problem.table.name if scene.problem.table else "")
        title = f"{printable(name)}{' •' * self.documents.modified} — gdstudio" if name else "gdstudio"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(
            Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile())
        )

    def _may_drop_export(self) -> bool:
        question = _("An export is still being written. Cancel it and quit?")
        return (
            not self.exporter.writing
            or QMessageBox.question(self, "gdstudio", question) == QMessageBox.StandardButton.Yes
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_drop_export() and self.documents.may_close()):
            event.ignore()
            return
        self.hide()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.documents.close()
        self.exporter.close()
        self.advisor.close()
        self.studio.close()
