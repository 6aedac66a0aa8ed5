"""A thread that works on the latest request, and drops the results of those that it has replaced."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal


def _give_way() -> None:
    """Linux would otherwise let this thread keep the window's off its core for a 4 ms slice at a time."""
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may refuse
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            os.nice(10)


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    """The worker's side of a request."""

    work: Callable[["Job"], None]
    failed: Callable[[Exception], None]
    worker: "Worker"
    generation: int
    delivered: bool = False

    def check(self) -> None:
        """Raise if the job is no longer wanted.

        In a drag, a job that has shown nothing yet may go on although a later one waits. Were every move
        to cancel the last, the picture would not change until the hand stopped.
        """
        if self.generation != self.worker.generation or (self.delivered and self.worker.waiting):
            raise Cancelled

    def tell(self, receiver: Callable[..., None], *values: Any) -> None:
        """Call `receiver` in the window's thread, unless the job has been replaced by then."""
        self.worker.posted.emit(self.generation, partial(receiver, *values))

    def deliver(self, receiver: Callable[..., None], *values: Any) -> None:
        self.delivered = True
        self.tell(receiver, *values)


class Worker(QObject):
    posted = Signal(int, object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.generation = 0
        self.waiting: Job | None = None
        self._name = name
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self.posted.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def submit(
        self, work: Callable[[Job], None], failed: Callable[[Exception], None], continues: bool = False
    ) -> None:
        with self._lock:
            self.generation += not continues
            self.waiting = Job(work, failed, self, self.generation)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name=self._name)
                self._thread.start()

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def cancel(self) -> None:
        with self._lock:
            self.generation += 1
            self.waiting = None

    def close(self) -> None:
        self.cancel()
        if thread := self._thread:
            thread.join()

    def _serve(self) -> None:
        _give_way()
        while True:
            with self._lock:
                job, self.waiting = self.waiting, None
                if job is None:
                    self._thread = None
                    return
            try:
                job.work(job)
            except Cancelled:
                pass
            except Exception as error:  # the window reports it, and goes on
                job.tell(job.failed, error)

    def _receive(self, generation: int, call: Callable[[], None]) -> None:
        if generation == self.generation:
            call()
