"""From launch until the first picture is on the X server, with the files in the system's cache."""

import subprocess
import sys

from measure import by_turns, seconds, within

LEAVE = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def leave_after(kind, name):
    paint = getattr(kind, name)
    def last_paint(*arguments):
        paint(*arguments)
        QTimer.singleShot(0, lambda: (QApplication.sync(), os._exit(0)))
    setattr(kind, name, last_paint)
"""
OURS = """
from gdstudio import cli
from gdstudio.views.surface.view import SurfaceView
leave_after(SurfaceView, "draw_moving")
cli.main([])
"""
MINIMAL = """
import numpy as np, pyqtgraph as pg, pyqtgraph.opengl as gl
leave_after(gl.GLViewWidget, "paintGL")
pg.mkQApp()
x = np.linspace(-3, 3, 100)
view = gl.GLViewWidget()
view.addItem(gl.GLSurfacePlotItem(x=x, y=x, z=np.sin(x)[:, None] * np.cos(x), shader="shaded"))
view.resize(1440, 900)
view.show()
pg.exec()
"""


def launch(program):
    return seconds(lambda turn: subprocess.run([sys.executable, "-c", LEAVE + program], check=True), 1)


def rows():
    ours, theirs = by_turns([lambda: launch(OURS), lambda: launch(MINIMAL)], 9)
    yield within("launch to the first picture", ours, "a minimal pyqtgraph 3D window", theirs, 1.5)
