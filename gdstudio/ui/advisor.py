"""Finds the diagnoses and the selected run's stability limit, once the runs themselves are on the screen."""

import logging
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from gdstudio.study.diagnosis.doctor import Diagnosis, diagnose, faults_of
from gdstudio.study.result import Result
from gdstudio.study.stability import Limit, stability_limit
from gdstudio.ui.jobs import Job, Worker
from gdstudio.ui.studio import Studio

_IN_A_DRAG = 250  # milliseconds between askings, so that trial runs do not hold up the frames


class Advisor(QObject):
    changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio, self._worker = studio, Worker("advisor")
        self._asked: tuple[Result, int] | None = None
        self.result: Result | None = None
        """What the findings are about. It may be a moment behind the scene."""
        self.findings: list[list[Diagnosis]] = []
        self.limits: dict[int, Limit | None] = {}
        self._later = QTimer(self, singleShot=True, interval=_IN_A_DRAG)
        self._later.timeout.connect(self._ask)
        studio.staged.connect(self._ask_soon)

    @property
    def is_current(self) -> bool:
        return (
            self.result is not None and self.result is self._studio.result and self._studio.progress is None
        )

    @property
    def busy(self) -> bool:
        return self._later.isActive() or self._worker.busy

    def close(self) -> None:
        self._later.stop()
        self._worker.close()

    def _ask_soon(self) -> None:
        if not (self._studio.store.in_gesture and self._studio.result):
            self._ask()
        elif not self._later.isActive():
            self._later.start()

    def _ask(self) -> None:
        studio = self._studio
        self._later.stop()
        if studio.result is None or not studio.result.complete:
            self._worker.cancel()
            self._asked = None
            if studio.error or (studio.result and self.result):
                self._receive(None, [], {})
            self.changed.emit()
        elif (wanted := (studio.result, studio.selected)) != self._asked:
            self._asked = wanted
            self._worker.submit(partial(self._work, *wanted), self._fail, studio.store.in_gesture)

    def _work(self, result: Result, selected: int, job: Job) -> None:
        """In the worker's thread. The sentences come first, since a fix takes trial runs."""
        runs, scene = result.runs, result.scene
        limits = {selected: stability_limit(runs[selected].trace.plan)}
        findings = list(self.findings) if result is self.result else []
        for run in runs[len(findings) :]:
            job.check()
            findings.append(faults_of(scene, run.trace, job.check))
        job.deliver(self._receive, result, list(findings), limits)
        for index in sorted(range(len(runs)), key=lambda each: each != selected):
            if findings[index] and findings[index][0].cured is None:
                findings[index] = diagnose(scene, index, runs[index].trace, job.check)
                job.tell(self._receive, result, list(findings), limits)

    def _receive(
        self, result: Result | None, findings: list[list[Diagnosis]], limits: dict[int, Limit | None]
    ) -> None:
        self.result, self.findings, self.limits = result, findings, limits
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        logging.getLogger(__name__).error("No diagnosis could be made", exc_info=error)
        self._receive(None, [], {})
