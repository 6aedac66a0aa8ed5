"""Frames are timed until they are on the X server, so this needs a display of at least 1920x1080."""

import time
from itertools import count

import numpy as np
from bench_tables import million_rows
from measure import within
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from gdstudio.api import scene_from
from gdstudio.scene.edits import with_run
from gdstudio.study.compute import compute
from gdstudio.ui.app import prepare_application
from gdstudio.ui.jobs import Worker
from gdstudio.ui.window import Window

FIVE = ["gd:lr=0.0008", "momentum:lr=0.0005", "nesterov:lr=0.0005", "rmsprop:lr=0.005", "adam:lr=0.05"]
FRAMES = 300


def settle(window):
    while window.studio.progress is not None:
        QApplication.processEvents()
        time.sleep(0.0002)
    QApplication.processEvents()


def show(window, scene):
    window.studio.open(scene)
    settle(window)
    window.studio.playback.go_to(0, 0)
    time.sleep(0.2)
    settle(window)


def frame_times(window, change=lambda turn: None, frames=FRAMES):
    """Sweep the playhead over the whole replay."""
    playback, times = window.studio.playback, []
    for turn in range(frames):
        begun = time.perf_counter()
        playback.seek_share((turn + 0.5) / frames, 0)
        change(turn)
        QApplication.processEvents()
        QApplication.sync()
        times.append(time.perf_counter() - begun)
    return np.array(times)


def slow(times):
    return float(np.quantile(times, 0.95))


def run_flat_out(job):
    for turn in count():
        options = {
            "formula": f"(1-x)^2 + {100 + turn}(y-x^2)^2",
            "methods": FIVE,
            "steps": 1_000_000,
            "epsilon": 0,
        }
        compute(scene_from(None, options), watch=lambda share, peek: job.check())


def rows():
    prepare_application()
    plain = scene_from("rosenbrock", {"methods": FIVE, "steps": 2_000, "epsilon": 0})
    window = Window(plain)
    window.resize(1920, 1080)
    window.show()
    show(window, plain)
    idle, busy, worker = [], [], Worker("flat out")
    for _round in range(3):
        idle.append(frame_times(window))
        worker.submit(run_flat_out, print)
        busy.append(frame_times(window))
        worker.close()
    usual = slow(idle)
    yield within("95th-percentile frame at 1080p, worker flat out", slow(busy), "idle", usual, 1.25)

    def orbit(turn):
        window.studio.store.look(camera=replace(plain.view.camera, azimuth=turn % 360 - 180))

    yield within(
        f"the same, orbiting ({type(window.terrain).__name__})",
        slow(frame_times(window, orbit, 100)),
        "idle",
        usual,
    )

    def drag(turn):
        window.studio.store.edit(with_run(window.studio.scene, 4, lr=0.02 + turn / 2000), drag)
        settle(window)

    show(window, plain)
    yield within(
        "the same, from a move of α to its picture", slow(frame_times(window, drag, 100)), "idle", usual
    )
    table = million_rows(logistic=True)
    for name, source, options in (
        (
            "five noisy runs of 100,000 steps",
            "rosenbrock",
            {"methods": [f"{each},noise=30" for each in FIVE], "steps": 100_000},
        ),
        (
            "a run that diverges",
            "narrow-valley",
            {"methods": ["gd:lr=0.0401", "gd:lr=0.5", "momentum"], "steps": 100_000},
        ),
        ("logistic regression on 1,000,000 x 10", None, {"data": table, "methods": ["gd", "minibatch"]}),
    ):
        show(window, scene_from(source, options))
        yield within(f"the same, with {name}", slow(frame_times(window)), "idle", usual)
    window.studio.close()  # closing the window would offer to save the million rows
