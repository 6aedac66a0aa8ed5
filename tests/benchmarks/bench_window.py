"""Frames are timed until they are on the X server, so this needs a display of at least 1920x1080."""

import time
from functools import partial
from itertools import count

import numpy as np
from bench_tables import million_rows
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from measure import by_turns, faster, row, seconds, shown, within
from msgspec.structs import replace
from peer_scenes import arrays_of, matplotlib_scene, pyqtgraph_scene
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from gdstudio.api import scene_from
from gdstudio.scene.edits import with_look, with_run
from gdstudio.study.compute import compute
from gdstudio.ui.app import prepare_application
from gdstudio.ui.jobs import Worker
from gdstudio.ui.window import Window

FIVE = ["gd:lr=0.0008", "momentum:lr=0.0005", "nesterov:lr=0.0005", "rmsprop:lr=0.005", "adam:lr=0.05"]
FRAMES = 300


def wait(seconds):
    """In Qt's own loop, which lets the workers have the GIL."""
    QTimer.singleShot(round(1_000 * seconds), (loop := QEventLoop()).quit)
    loop.exec()


def settle(window):
    while window.studio.progress is not None:
        QApplication.processEvents()
        time.sleep(0.0002)
    QApplication.processEvents()


def show(window, scene):
    window.studio.open(scene)
    settle(window)
    window.studio.playback.go_to(0, 0)
    wait(0.5)
    while window.advisor.busy:
        wait(0.1)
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
    wait(0.3)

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

    def ours(orbits):
        window.show()
        wait(0.3)
        median = np.median(frame_times(window, orbit if orbits else lambda turn: None, 60))
        window.hide()
        return median

    arrays = arrays_of(window.studio.result)
    stock, (figure, move) = pyqtgraph_scene(arrays), matplotlib_scene(arrays)
    canvas = FigureCanvasQTAgg(figure)
    plotted = canvas, lambda *place: (move(*place), canvas.draw())
    for name, orbits in (("playing", False), ("playing and orbiting", True)):
        jobs = [
            partial(ours, orbits),
            partial(peer_frames, *stock, orbits, 30),
            partial(peer_frames, *plotted, orbits, 8),
        ]
        own, *peers = by_turns(jobs, 5)
        for peer, theirs, target in zip(("pyqtgraph", "matplotlib"), peers, (3, 8), strict=True):
            yield faster(f"a frame of five 2,000-step runs, {name}", own, peer, theirs, target)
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
    """From end to end, with the worked step showing."""
    show(window, scene_from("rosenbrock", {"methods": "adam:lr=0.002", "steps": steps, "epsilon": 0}))
    places = np.linspace(0, steps, 100)
    return np.median(
        frame_times(window, lambda turn: window.studio.go_to_step(int(places[turn])), 100, moves=False)
    )


def rows():
    prepare_application()
    plain = scene_from("rosenbrock", {"methods": FIVE, "steps": 2_000, "epsilon": 0})
    window = Window(plain)
    window.resize(1920, 1080)
    window.show()
    show(window, with_look(plain, worked_step=False))  # which the peers do not have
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

    def moved():
        window.studio.playback.seek_share(0.5, 0)
        median = np.median(frame_times(window, drag, 60, moves=False))
        window.studio.store.end_gesture()
        show(window, plain)
        return median

    dragged, played = by_turns([moved, lambda: np.median(frame_times(window, frames=100))], 5)
    yield within("a move of α to its picture, five runs", dragged, "a plain frame", played, 2)
    for name, (source, options) in hard_scenes().items():
        show(window, scene_from(source, options))
        yield within(f"slowest frame with {name}", slowest(window), "that of the plain scene", usual, 2)
    long, short = by_turns([partial(scrub, window, steps) for steps in (100_000, 100)], 5)
    yield within("scrubbing 100,000 steps", long, "100 steps", short, 1.25)
    show(window, plain)
    wait(3)
    begun = time.process_time()
    wait(5)
    used = time.process_time() - begun
    yield row("CPU time in 5 paused seconds", shown(used), target="none", met=used < 0.005)
    window.documents.may_close = lambda: True
    window.close()
