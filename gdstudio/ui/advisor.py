"""Finds the diagnoses and the selected run's stability limit, once the runs themselves are on the screen."""

import logging
from functools import partial

from PySide6.QtCore import QObject, Signal

from gdstudio.study.diagnosis.doctor import Diagnosis, diagnose, faults_of
from gdstudio.study.result import Result
from gdstudio.study.stability import Limit, stability_limit
from gdstudio.ui.jobs import Job, Worker
from gdstudio.ui.studio import Studio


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
        self.busy = False
        studio.staged.connect(self._ask)

    @property
    def is_current(self) -> bool:
        return (
            self.result is not None and self.result is self._studio.result and self._studio.progress is None
        )

    def close(self) -> None:
        self._worker.close()

    def _ask(self) -> None:
        studio = self._studio
        if studio.result is None or not studio.result.complete:
            self._worker.cancel()
            self._asked, self.busy = None, False
            if studio.error or (studio.result and self.result):
                self._receive(None, [], {})
            self.changed.emit()
        elif (wanted := (studio.result, studio.selected)) != self._asked:
            self._asked, self.busy = wanted, True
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
        job.tell(self._finish, (result, selected))

    def _receive(
        self, result: Result | None, findings: list[list[Diagnosis]], limits: dict[int, Limit | None]
    ) -> None:
        self.result, self.findings, self.limits = result, findings, limits
        self.changed.emit()

    def _finish(self, asked: object) -> None:
        self.busy = asked != self._asked

    def _fail(self, error: Exception) -> None:
        logging.getLogger(__name__).error("No diagnosis could be made", exc_info=error)
        self.busy = False
        self._receive(None, [], {})
