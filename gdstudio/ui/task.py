"""A chore in the background that the user has asked for, and may cancel."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from gdstudio.progress import Progress
from gdstudio.ui.jobs import Job, Worker

_Outcome = TypeVar("_Outcome")


class Task(QObject):
    changed = Signal()
    failed = Signal(Exception)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._worker = Worker(name)
        self.doing, self.share = "", 0.0
        """What to tell the user; empty when there is nothing to do."""

    def start(
        self, doing: str, work: Callable[[Progress], _Outcome], finish: Callable[[_Outcome], object]
    ) -> None:
        def in_the_thread(job: Job) -> None:
            told = 0.0

            def progress(share: float) -> None:
                nonlocal told
                job.check()
                if abs(share - told) > 0.01:
                    told = share
                    job.tell(self._show, doing, share)

            job.tell(self._end, finish, work(progress))

        self._show(doing, 0.0)
        self._worker.submit(in_the_thread, lambda error: self._end(self.failed.emit, error))

    def cancel(self) -> None:
        self._worker.cancel()
        self._show("", 0.0)

    def close(self) -> None:
        self._worker.close()

    def _show(self, doing: str, share: float) -> None:
        self.doing, self.share = doing, share
        self.changed.emit()

    def _end(self, finish: Callable[[Any], object], outcome: object) -> None:
        self._show("", 0.0)
        finish(outcome)
