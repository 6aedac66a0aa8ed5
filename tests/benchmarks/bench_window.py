"""Frames are timed until they are on the X server, so this needs a display of at least 1920x1080."""

import time
from itertools import count

import numpy as np
from bench_tables import million_rows
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from measure import faster, row, seconds, shown, within
from msgspec.structs import replace
from peer_scenes import arrays_of, matplotlib_scene, pyqtgraph_scene
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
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


def frame_times(window, change=lambda turn: None, frames=FRAMES, moves=True):
    """Sweep the playhead over the whole replay."""
    playback, times = window.studio.playback, []
    for turn in range(frames):
        begun = time.perf_counter()
        if moves:
            playback.seek_share((turn + 0.5) / frames, 0)
        change(turn)
        QApplication.processEvents()
        QApplication.sync()
        times.append(time.perf_counter() - begun)
    return np.array(times)


def slow(times):
    return float(np.quantile(times, 0.95))


def slowest(window):
    """Each frame counts at its best of three sweeps, so that another process cannot decide it."""
    return np.min([frame_times(window) for _sweep in range(3)], axis=0).max()


def run_flat_out(job):
    for turn in count():
        options = {
            "formula": f"(1-x)^2 + {100 + turn}(y-x^2)^2",
            "methods": FIVE,
            "steps": 1_000_000,
            "epsilon": 0,
        }
        compute(scene_from(None, options), watch=lambda share, peek: job.check())


def peer_frames(window, show_share, orbits, frames):
    window.resize(1920, 1080)
    window.show()
    QTest.qWait(300)

    def frame(turn):
        show_share((turn + 0.5) / frames, 3.0 * turn if orbits else None)
        QApplication.processEvents()
        QApplication.sync()

    median = seconds(frame, frames)
    window.hide()
    return median


def rate_rows(window, plain):
    def orbit(turn):
        window.studio.store.look(camera=replace(plain.view.camera, azimuth=3.0 * turn % 360 - 180))

    ours = {"playing": frame_times(window), "playing and orbiting": frame_times(window, orbit, 120)}
    arrays = arrays_of(window.studio.result)
    stock, (figure, move) = pyqtgraph_scene(arrays), matplotlib_scene(arrays)
    canvas = FigureCanvasQTAgg(figure)
    window.hide()
    for name, times in ours.items():
        job, orbits = f"a frame of five 2,000-step runs, {name}", "orbit" in name
        yield faster(job, np.median(times), "pyqtgraph", peer_frames(*stock, orbits, 120), 3)
        theirs = peer_frames(canvas, lambda *place: (move(*place), canvas.draw()), orbits, 12)
        yield faster(job, np.median(times), "matplotlib", theirs, 8)
    window.show()


def hard_scenes():
    noisy = [f"{each},noise=30" for each in FIVE]
    diverging = ["gd:lr=0.0401", "gd:lr=0.5", "momentum"]
    return {
        "five runs of 100,000 steps": ("rosenbrock", {"methods": FIVE, "steps": 100_000, "epsilon": 0}),
        "five noisy runs of 100,000 steps": ("rosenbrock", {"methods": noisy, "steps": 100_000}),
        "runs that diverge": ("narrow-valley", {"methods": diverging, "steps": 100_000}),
        "logistic regression on 1,000,000 x 10": (
            None,
            {"data": million_rows(logistic=True), "methods": ["gd", "minibatch"]},
        ),
    }


def scrub(window, steps):
    """Jumping about, with the worked step showing."""
    show(window, scene_from("rosenbrock", {"methods": "adam:lr=0.002", "steps": steps, "epsilon": 0}))
    places = np.random.default_rng(0).integers(0, steps, FRAMES)
    return np.median(frame_times(window, lambda turn: window.studio.go_to_step(int(places[turn]))))


def rows():
    prepare_application()
    plain = scene_from("rosenbrock", {"methods": FIVE, "steps": 2_000, "epsilon": 0})
    window = Window(plain)
    window.resize(1920, 1080)
    window.show()
    show(window, plain)
    yield from rate_rows(window, plain)
    show(window, plain)
    idle, busy, worker = [], [], Worker("flat out")
    for _round in range(3):
        idle.append(frame_times(window))
        worker.submit(run_flat_out, print)
        busy.append(frame_times(window))
        worker.close()
    yield within("95th-percentile frame, worker flat out", slow(busy), "idle", slow(idle), 1.25)

    usual = slowest(window)

    def drag(turn):
        window.studio.store.edit(with_run(window.studio.scene, 4, lr=0.02 + turn / 2000), drag)
        settle(window)

    window.studio.playback.seek_share(0.5, 0)
    moved = np.median(frame_times(window, drag, 100, moves=False))
    yield within("a move of α to its picture, five runs", moved, "a plain frame", np.median(idle), 2)
    for name, (source, options) in hard_scenes().items():
        show(window, scene_from(source, options))
        yield within(f"slowest frame with {name}", slowest(window), "that of the plain scene", usual, 2)
    yield within("scrubbing 100,000 steps", scrub(window, 100_000), "100 steps", scrub(window, 100), 1.25)
    show(window, plain)
    QTest.qWait(1_500)
    begun, loop = time.process_time(), QEventLoop()
    QTimer.singleShot(5_000, loop.quit)
    loop.exec()
    used = time.process_time() - begun
    yield row("CPU time in 5 paused seconds", shown(used), target="none", met=used < 0.005)
    window.documents.may_close = lambda: True
    window.close()
