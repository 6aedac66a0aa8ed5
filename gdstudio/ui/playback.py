"""The playhead that all views follow."""

import math

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from gdstudio.study.clock import Clock

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
# Play starts slowly enough to follow each step, and gathers pace so that a long tail does not bore.
_FIRST_RATE, _QUICKENING = 5.0, 0.25
_REST_BEFORE_LOOP = 1.2
_QUICKEST_CLICK, _SLOWEST_CLICK = 0.7, 8.0  # seconds
_LONGEST_FRAME = 0.1  # a stall is not made up for by skipping steps


class Playback(QObject):
    moved = Signal()
    switched = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.time, self.speed, self.loop = 0.0, 1.0, False
        self._clock: Clock | None = None
        self._wanted = self._resting = 0.0  # a shorter result does not make the playhead forget its place
        self._complete = False
        self._goal, self._hurry = math.inf, 1.0
        self._watch = QElapsedTimer()
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def end(self) -> float:
        return self._clock.end if self._clock else 0.0

    def _seconds(self, time: float) -> float:
        """How long play takes to reach `time`."""
        tick = self._clock.tick if self._clock else 1
        return math.log1p(time / tick * _QUICKENING / _FIRST_RATE) / _QUICKENING

    def _time(self, seconds: float) -> float:
        tick = self._clock.tick if self._clock else 1
        return math.expm1(seconds * _QUICKENING) * _FIRST_RATE / _QUICKENING * tick

    @property
    def share(self) -> float:
        """Of the playing time, so that the scrubber has room for the early steps too."""
        return self._seconds(self.time) / self._seconds(self.end) if self.end else 0.0

    def follow(self, clock: Clock, run: int, complete: bool) -> None:
        """Keep the playhead's place on new results; one that is at the end stays at the end."""
        old, self._clock = self._clock, clock
        if old and old.name != clock.name and run < len(old.traces):
            at_end, self._wanted = self.time >= old.end, float(clock.time(run, int(old.step(run, self.time))))
            self._wanted = math.inf if at_end else self._wanted
        self.time = min(self._wanted, self.end)
        self._complete = complete
        self.moved.emit()

    def seek(self, time: float) -> None:
        self._wanted = math.inf if time >= self.end else max(0.0, time)
        self.time, self._resting = min(self._wanted, self.end), 0.0
        self.moved.emit()

    def rest_at(self, time: float) -> None:
        """Pause at a saved place, which results that are still on their way may not reach yet."""
        self.go_to(time, 0)
        self.time, self._wanted = min(time, self.end), time
        self.moved.emit()

    def seek_share(self, share: float, run: int) -> None:
        self.go_to(self.end if share >= 1 else self._time(share * self._seconds(self.end)), run)

    def go_to(self, time: float, run: int) -> None:
        """Pause on the last whole step by `time`."""
        self._timer.stop()
        self.seek(self._clock.whole(time, run) if self._clock else time)
        self.switched.emit()

    def step(self, direction: int, run: int) -> None:
        if self._clock:
            self.go_to(self._clock.neighbour(self.time, run, direction), run)

    def play(self, from_start: bool = False) -> None:
        if from_start or self.time >= self.end:
            self.time = self._wanted = self._resting = 0.0
        self._goal, self._hurry = math.inf, 1.0
        self._watch.start()
        self._timer.start()
        self.switched.emit()
        self.moved.emit()

    def play_to(self, time: float) -> None:
        """In a time that an audience can follow, and does not tire of."""
        self.play()
        usual = self._seconds(min(time, self.end)) - self._seconds(self.time)
        self._goal, self._hurry = time, usual / min(max(usual, _QUICKEST_CLICK), _SLOWEST_CLICK)

    def toggle(self, run: int) -> None:
        if self.playing:
            self.go_to(self.time, run)
        else:
            self.play()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.switched.emit()

    def change_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[max(0, min(SPEEDS.index(self.speed) + notches, len(SPEEDS) - 1))])

    def set_loop(self, loop: bool) -> None:
        self.loop = loop
        self.switched.emit()

    def _tick(self) -> None:
        elapsed = min(self._watch.restart() / 1000, _LONGEST_FRAME)
        if self.time >= self._goal:
            self._timer.stop()
            self.switched.emit()
        elif self.time < self.end:
            reached = self._time(self._seconds(self.time) + elapsed * self.speed * self._hurry)
            self.time = self._wanted = min(reached, self.end, self._goal)
            self.moved.emit()
        elif not self._complete:
            return
        elif not self.loop:
            self.go_to(self.end, 0)
        elif self._resting < _REST_BEFORE_LOOP:
            self._resting += elapsed
        else:
            self.play(from_start=True)
