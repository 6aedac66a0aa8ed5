"""The one line that floats over the views: an error, work in progress, or a confirmation."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from gdstudio.i18n import _
from gdstudio.ui.controls import label, set_flag, tool
from gdstudio.ui.documents import Documents
from gdstudio.ui.layouts import fill
from gdstudio.ui.studio import Studio
from gdstudio.ui.task import Task

_PATIENCE = 250  # milliseconds of work that need no word
_CONFIRMATION = 5000
_WIDEST = 640


class _Content(NamedTuple):
    message: str = ""
    buttons: tuple[tuple[str, Callable[[], object]], ...] = ()
    warning: bool = False


class Notice(QFrame):
    def __init__(self, board: QWidget, studio: Studio, documents: Documents, tasks: Sequence[Task]) -> None:
        super().__init__(board)
        self.setObjectName("notice")
        self._board, self._studio, self._documents, self._tasks = board, studio, documents, tasks
        self._told: _Content | None = None
        self._slow, self._offers_recovery = False, True
        self.text = label()
        self.text.setWordWrap(True)
        self.button, self.other = (tool("", "link", partial(self._press, index)) for index in (0, 1))
        fill(QHBoxLayout(self), [self.text, self.button, self.other], spacing=14).setContentsMargins(
            14, 8, 14, 8
        )
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._lose_patience)
        self._expiry = QTimer(self, singleShot=True, interval=_CONFIRMATION)
        self._expiry.timeout.connect(self._forget)
        for signal in (studio.progressed, documents.changed, *(task.changed for task in tasks)):
            signal.connect(self._refresh)
        studio.store.changed.connect(self._forget)
        documents.told.connect(self._tell)
        board.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._refresh()
        return False

    def _tell(self, message: str, warning: bool) -> None:
        self._told = _Content(message, ((_("Close"), self._forget),) * warning, warning)
        self._expiry.stop() if warning else self._expiry.start()
        self._refresh()

    def _forget(self) -> None:
        self._told, self._offers_recovery = None, False
        self._refresh()

    def _press(self, index: int) -> None:
        for _text, action in self._content().buttons[index : index + 1]:
            action()

    def _lose_patience(self) -> None:
        self._slow = True
        self._refresh()

    def _content(self) -> _Content:
        studio, documents = self._studio, self._documents
        undo = ((_("Undo"), studio.store.undo),) * studio.store.can_undo
        if self._told:
            return self._told
        if self._slow and (task := next((each for each in self._tasks if each.doing), None)):
            return _Content(f"{task.doing} {task.share:.0%}", ((_("Cancel"), task.cancel),))
        if studio.error:
            return _Content(studio.error, undo, True)
        if studio.progress is not None and self._slow:
            if studio.stage is None and not studio.progress:
                return _Content(_("Starting the engine… The very first start takes some seconds."))
            cancel = tuple((_("Cancel"), action) for _text, action in undo)
            return _Content(_("Computing… {share:.0%}").format(share=studio.progress), cancel)
        if documents.orphans and self._offers_recovery:
            choices = ((_("Recover it"), documents.recover), (_("Discard it"), documents.forget_orphans))
            return _Content(_("There is unsaved work from an earlier time."), choices, True)
        return _Content()

    def _refresh(self) -> None:
        if self._studio.progress is None and not any(task.doing for task in self._tasks):
            self._slow = False
            self._patience.stop()
        elif not self._slow and not self._patience.isActive():
            self._patience.start()
        message, buttons, warning = self._content()
        self.text.setText(message)
        self.setVisible(bool(message))
        if message:
            wanted = self.text.fontMetrics().horizontalAdvance(message) + 36
            for index, button in enumerate((self.button, self.other)):
                button.setVisible(index < len(buttons))
                if index < len(buttons):
                    button.setText(buttons[index][0])
                    button.setAccessibleName(buttons[index][0])
                    wanted += button.sizeHint().width() + 14
            set_flag(self, "warning", warning)
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not buttons)
            width = min(wanted, _WIDEST, self._board.width() - 20)
            self.setGeometry(
                (self._board.width() - width) // 2, 44, width, max(36, self.heightForWidth(width))
            )
            self.raise_()
