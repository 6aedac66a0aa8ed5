"""Whole processes, from launch to a finished file. matplotlib needs ffmpeg on the path."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import faster, row
from peer_scenes import arrays_of

import gdstudio


def process(*command):
    """Its time in seconds, and its peak memory in MB."""
    begun, child = time.perf_counter(), subprocess.Popen([sys.executable, *map(str, command)])
    _pid, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    return time.perf_counter() - begun, usage.ru_maxrss / 1024


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export = ["-m", "gdstudio", "export", "two-valleys", "-o", folder / "ours.mp4"]
        np.savez(folder / "runs.npz", **arrays_of(gdstudio.run("two-valleys")))
        ours, memory = np.median([process(*export) for _turn in range(3)], axis=0)
        theirs, _memory = process(
            Path(__file__).with_name("peer_movie.py"), folder / "runs.npz", folder / "theirs.mp4"
        )
        yield faster(
            "a 10-second 1080p movie of surface, contour and loss", ours, "FuncAnimation", theirs, 10
        )
        longer = process(*export, "--seconds", 60)[1]
        yield row(
            "peak memory for 60 seconds of it",
            f"{longer:.0f} MB",
            f"10 seconds {memory:.0f} MB",
            f"{longer / memory:.2f}x",
            "flat",
            longer < 1.1 * memory,
        )
