"""The real command, in a process of its own, seen from the screen."""

import json
import os
import subprocess
import sys

import pytest
from support import green_share, headless, pixels

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it drives an X server")

WATCH = """
import json, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gdstudio import cli
from gdstudio.ui.window import Window

seen, paint = {}, Window.paintEvent

def first_paint(window, event):
    if not seen:
        seen.update(numba="numba" in sys.modules, painter=type(window.terrain).__name__)
        seen.update(title=window.windowTitle())
        window.studio.playback.moved.connect(lambda: window.studio.playback.time > 3 and finish(window))
    paint(window, event)

def finish(window):
    window.screen().grabWindow(window.winId()).save(sys.argv[1])
    window.close()

Window.paintEvent = first_paint
if "core profile" in sys.argv:
    from PySide6.QtGui import QSurfaceFormat
    (core := QSurfaceFormat()).setVersion(4, 1)
    core.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    QSurfaceFormat.setDefaultFormat(core)
if "after an export" in sys.argv:
    import gdstudio
    gdstudio.export(gdstudio.run(), sys.argv[1])
    gdstudio.show(gdstudio.run())
else:
    assert cli.main([]) == 0
print(json.dumps(seen))
"""


@pytest.mark.skipif(not os.environ.get("DISPLAY"), reason="it needs a display")
@pytest.mark.parametrize(
    ("case", "variables"),
    [
        ("usual", {}),
        (
            "no driver",
            {
                "LIBGL_DRIVERS_PATH": "/nonexistent",
                "__GLX_VENDOR_LIBRARY_NAME": "none",
                "__EGL_VENDOR_LIBRARY_FILENAMES": "none",
            },
        ),
        ("no integration", {"QT_XCB_GL_INTEGRATION": "none"}),
        ("no card", {"GDSTUDIO_SOFTWARE_OPENGL": "", "LIBGL_ALWAYS_SOFTWARE": "1"}),
        ("core profile", {}),
        ("twice the pixels", {"QT_SCALE_FACTOR": "2"}),
        ("after an export", {}),
    ],
)
def test_the_mountain_reaches_the_screen(case, variables, tmp_path):
    command = [sys.executable, "-c", WATCH, tmp_path / "screen.png", case]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    seen = json.loads(done.stdout)
    assert "gdstudio" in seen["title"]
    assert seen["numba"] == (case == "after an export")
    assert seen["painter"] == ("RasterPainter" if case.startswith("no ") else "OpenGLPainter")
    assert green_share(pixels(tmp_path / "screen.png")) > 0.06


@pytest.mark.parametrize("variables", [{}, {"DISPLAY": ":987"}])
def test_with_no_display_it_says_so_and_shows_the_export_command(variables):
    done = headless("-m", "gdstudio", **variables)
    assert done.returncode == 2
    assert "no display" in done.stderr
    assert "gdstudio export -o" in done.stderr
