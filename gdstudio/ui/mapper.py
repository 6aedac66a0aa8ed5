"""Keeps the basin map and the sweeps up with the stage: coarse at once, then sharper."""

import time
from functools import partial

from PySide6.QtCore import QObject, Signal

from gdstudio import limits
from gdstudio.study.maps import MapOrder, Maps
from gdstudio.ui.jobs import Job, Worker

_SIZES = (12, 24, 48, 96, 192, 384, 640)
_PREVIEW = 0.012  # seconds for the first picture
_LONGEST = 20.0  # and for the sharpest


class Mapper(QObject):
    changed = Signal()
    failed = Signal(Exception)

    def __init__(self) -> None:
        super().__init__()
        self.maps = Maps()
        self._order, self._worker = MapOrder(), Worker("maps")
        self._seconds_a_start = 1e-5

    def ask(self, order: MapOrder, continues: bool) -> None:
        if order != self._order:
            self._order = order
            self._worker.submit(partial(self._work, order), self._fail, continues)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def close(self) -> None:
        self._worker.close()

    def _work(self, order: MapOrder, job: Job) -> None:
        """In the worker's thread."""
        maps, size = self.maps, 0
        numbers = order.basins[0].problem.size if order.basins else 0
        sizes = [each for each in _SIZES if each * each * numbers <= limits.MAP_NUMBERS]
        budget = _PREVIEW
        while larger := [each for each in sizes if each > size]:
            affordable = [each for each in larger if each * each * self._seconds_a_start <= budget]
            if size and larger[0] ** 2 * self._seconds_a_start > _LONGEST:
                break
            size, begun, old = max([larger[0], *affordable]), time.perf_counter(), maps.basins
            maps = order.fill(size, maps, lambda share: job.check())
            if maps.basins and maps.basins is not old:
                self._seconds_a_start = (time.perf_counter() - begun) / size**2
                _fates = maps.basins.valley  # slow, so not left to the window
            job.deliver(self._receive, maps)
            if maps.basins is None:
                break
            job.check()
            size, budget = len(maps.basins.steps), 25 * budget

    def _receive(self, maps: Maps) -> None:
        self.maps = maps
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._receive(Maps())
        self.failed.emit(error)
