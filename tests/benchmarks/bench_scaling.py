"""Each job at a usual size and at ten times that: in Python, through the command, and in the window."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from bench_export import process
from bench_window import settle
from measure import row, seconds, shown

import gdstudio
from gdstudio.api import scene_from
from gdstudio.caches import forget
from gdstudio.ui.app import prepare_application
from gdstudio.ui.window import Window

FOLDER = tempfile.TemporaryDirectory()
GROWTH = 12  # for ten times the job; a sort adds a little


def path(name):
    return Path(FOLDER.name) / name


def table(rows, features):
    random = np.random.default_rng(rows + features)
    x = random.standard_normal((rows, features)) * random.uniform(1, 9, features)
    np.savetxt(
        file := path(f"{rows}x{features}.csv"),
        np.column_stack([x, x.sum(axis=1) + random.standard_normal(rows)]),
        "%.5g",
        ",",
    )
    return str(file)


def scenes():
    """By what grows: the source and the options, small and large."""
    surface = {"formula": "sin(x y) + (x^2 + 3y^2)/8", "epsilon": 0}
    return {
        "steps (to 100,000)": [
            (None, {**surface, "methods": ["adam", "gd"], "steps": n}) for n in (10_000, 100_000)
        ],
        "runs (to 10)": [
            (None, {**surface, "methods": [f"adam:lr=0.0{k + 1}" for k in range(n)]}) for n in (1, 10)
        ],
        "rows (to 200,000)": [
            (table(n, 4), {"methods": ["gd", "minibatch"], "steps": 2_000}) for n in (20_000, 200_000)
        ],
        "features (to 50)": [
            (table(5_000, n), {"methods": ["gd", "minibatch"], "steps": 2_000}) for n in (5, 50)
        ],
    }


JOBS = {
    "run and diagnose": lambda result: [run.diagnosis for run in result.runs],
    "PNG": lambda result: gdstudio.export(result, path("a.png")),
    "PDF of the worked step": lambda result: gdstudio.export(
        result, path("a.pdf"), view="contour,step", step=9
    ),
    "CSV": lambda result: gdstudio.export(result, path("a.csv")),
    "two-second movie": lambda result: gdstudio.export(result, path("a.mp4"), seconds=2),
    "tune": gdstudio.tune,
    "basins, 64x64": lambda result: gdstudio.basins(result, 64),
}


def in_python(job, source, options):
    """Seconds, and the peak of the memory that Python and numpy take."""

    def whole(_turn):
        forget()
        job(gdstudio.run(source, **options))

    time = seconds(whole, 1)
    tracemalloc.start()
    whole(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time, peak


def through_command(source, options):
    words = [word for method in options["methods"] for word in ("--method", method)]
    words += [
        word
        for key in ("formula", "steps", "epsilon")
        if key in options
        for word in (f"--{key}", options[key])
    ]
    return process("-m", "gdstudio", "export", *[source] * bool(source), *words, "-o", path("b.png"))[0]


def in_window(window, source, options):
    forget()
    begun = time.perf_counter()
    window.studio.open(scene_from(source, options))
    settle(window)
    return time.perf_counter() - begun


def grown(job, small, large, memory=None):
    growth = max(large / small, memory or 0)
    ratio = f"{large / small:.1f}x the time" + (f", {memory:.1f}x the memory" if memory else "")
    return row(
        job, shown(large), f"a tenth of it {shown(small)}", ratio, f"within {GROWTH}x", growth <= GROWTH
    )


def rows():
    prepare_application()
    (window := Window(scene_from(None, {}))).show()
    settle(window)
    for job in JOBS.values():
        job(gdstudio.run())
    for name, pair in scenes().items():
        for title, job in JOBS.items():
            (small, little), (large, much) = (in_python(job, *each) for each in pair)
            yield grown(f"ten times the {name}: {title}", small, large, much / little)
        yield grown(f"ten times the {name}: PNG by the command", *(through_command(*each) for each in pair))
        yield grown(f"ten times the {name}: open in the window", *(in_window(window, *each) for each in pair))
    window.documents.may_close = lambda: True
    window.close()
