"""A movie's pace: slow enough at first to follow each step, and quick over a tail where nothing shows."""

import numpy as np

from gdstudio.study.stage import Stage

_FIRST_RATE = 3.0  # steps a second
_OPENING, _TAIL, _CLOSING = 0.04, 0.06, 0.09  # shares of the movie
_STILL = 0.012  # in half-widths of the floor


def _settled(stage: Stage) -> float:
    """The time from which no ball can be seen to move."""
    times = [stage.clock.tick]
    for run, track in enumerate(stage.tracks):
        if len(track.steps):
            moving = np.abs(track.segments[:, 0] - track.segments[-1, 1]).max(axis=1) > _STILL
            times.append(float(stage.clock.time(run, track.steps[moving].max(initial=0) + 1)))
    return max(times)


def movie_times(
    stage: Stage, begin: float, end: float, seconds: float, fps: float, log_loss: bool
) -> list[float]:
    """The playhead in each frame. On a log scale the loss goes on falling long after the ball seems still."""
    shares, tick = np.linspace(0, 1, max(2, round(seconds * fps))), stage.clock.tick
    middle = min(end, max(begin + tick, _settled(stage) * (4 if log_loss else 1.2)))
    middle = end if middle > 0.7 * end else middle
    walking = 1 - _OPENING - _CLOSING - _TAIL * (middle < end)
    walked = np.clip((shares - _OPENING) / walking, 0, 1)
    # The rate grows by the same factor each second, and by just enough to get there.
    growths = np.geomspace(1e-6, 40, 2_000)
    wanted = (middle - begin) / tick / (_FIRST_RATE * walking * seconds)
    growth = float(np.interp(wanted, np.expm1(growths) / growths, growths))
    times = begin + (middle - begin) * np.expm1(growth * walked) / np.expm1(growth)
    if middle < end:
        times *= (end / middle) ** np.clip((shares - _OPENING - walking) / _TAIL, 0, 1)
    return [float(time) for time in np.where(shares >= 1 - _CLOSING, end, times)]
