"""The one line that floats over the views: an error, work in progress, or a confirmation."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from gdstudio.errors import quote
from gdstudio.i18n import _
from gdstudio.ui.controls import fill, label, set_flag, tool
from gdstudio.ui.documents import Documents
from gdstudio.ui.exporting import Exporter
from gdstudio.ui.studio import Studio

_PATIENCE = 250  # milliseconds of work that need no word
_CONFIRMATION = 5000
_WIDEST = 640


class Notice(QFrame):
    def __init__(self, board: QWidget, studio: Studio, documents: Documents, exporter: Exporter) -> None:
        super().__init__(board)
        self.setObjectName("notice")
        self._board, self._studio, self._documents = board, studio, documents
        self._told: tuple[str, bool] | None = None
        self._slow, self._exporter = False, exporter
        self.text, self.button = label(), tool("", "link", self._press)
        self.text.setWordWrap(True)
        fill(QHBoxLayout(self), [self.text, self.button], spacing=14).setContentsMargins(14, 8, 14, 8)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._lose_patience)
        self._expiry = QTimer(self, singleShot=True, interval=_CONFIRMATION)
        self._expiry.timeout.connect(self._forget)
        studio.progressed.connect(self._refresh)
        studio.store.changed.connect(self._forget)
        documents.changed.connect(self._refresh)
        exporter.changed.connect(self._refresh)
        documents.told.connect(self._tell)
        board.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._refresh()
        return False

    def _tell(self, message: str, warning: bool) -> None:
        self._told = (message, warning)
        self._expiry.stop() if warning else self._expiry.start()
        self._refresh()

    def _forget(self) -> None:
        self._told = None
        self._refresh()

    def _lose_patience(self) -> None:
        self._slow = True
        self._refresh()

    def _press(self) -> None:
        if self._told:
            self._forget()
        elif self._documents.loading:
            self._documents.cancel()
        elif self._exporter.writing:
            self._exporter.cancel()
        else:
            self._studio.store.undo()

    def _content(self) -> tuple[str, str, bool]:
        """The message, the button's text, and whether it is a warning."""
        studio, loading = self._studio, self._documents.loading
        can_undo = studio.store.can_undo
        if self._told:
            return self._told[0], _("Close") * self._told[1], self._told[1]
        if loading and self._slow:
            return (
                _("Reading {name}… {share:.0%}").format(name=quote(loading[0]), share=loading[1]),
                _("Cancel"),
                False,
            )
        if writing := self._exporter.writing:
            return (
                _("Writing {name}… {share:.0%}").format(name=quote(writing[0]), share=writing[1]),
                _("Cancel"),
                False,
            )
        if studio.error:
            return studio.error, _("Undo") * can_undo, True
        if studio.progress is not None and self._slow:
            if studio.stage is None and not studio.progress:
                return _("Starting the engine… The very first start takes some seconds."), "", False
            return _("Computing… {share:.0%}").format(share=studio.progress), _("Cancel") * can_undo, False
        return "", "", False

    def _refresh(self) -> None:
        if self._studio.progress is None and not self._documents.loading:
            self._slow = False
            self._patience.stop()
        elif not self._slow and not self._patience.isActive():
            self._patience.start()
        message, button, warning = self._content()
        self.text.setText(message)
        self.setVisible(bool(message))
        if message:
            self.button.setText(button)
            self.button.setVisible(bool(button))
            set_flag(self, "warning", warning)
            wanted = (
                self.text.fontMetrics().horizontalAdvance(message)
                + 36
                + (self.button.sizeHint().width() + 14) * bool(button)
            )
            width = min(wanted, _WIDEST, self._board.width() - 20)
            self.setGeometry(
                (self._board.width() - width) // 2, 44, width, max(36, self.heightForWidth(width))
            )
            self.raise_()
