"""OpenGL where a graphics card really does it, and our own painter everywhere else."""

import logging
import os
import re

import numpy as np
from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext

from gdstudio.views.surface.raster import RasterPainter
from gdstudio.views.terrain import Mesh, TerrainPainter

_RENDERER = 0x1F01
_SOFTWARE = re.compile("llvmpipe|softpipe|Software|Basic Render|SwiftShader")
_RED_TRIANGLE = Mesh(
    np.array([[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], np.float32),
    np.array([[1, 0, 0, 1]] * 3, np.float32),
    np.array([[0, 1, 2]], np.uint32),
)


def best_painter() -> TerrainPainter:
    if os.environ.get("GDSTUDIO_NO_OPENGL") or QGuiApplication.platformName() in (
        "offscreen",
        "minimal",
        "vnc",
    ):
        return RasterPainter()
    context, surface = QOpenGLContext(), QOffscreenSurface()
    if not context.create():
        return RasterPainter()
    surface.create()
    if not context.makeCurrent(surface):
        return RasterPainter()
    # A driver with no graphics card is slow to load, and then no quicker than our own painter.
    if _SOFTWARE.search(context.functions().glGetString(_RENDERER)) and not os.environ.get(
        "GDSTUDIO_SOFTWARE_OPENGL"
    ):
        return RasterPainter()
    try:
        from gdstudio.views.surface.opengl import OpenGLPainter

        painter = OpenGLPainter(context, surface)
        # pyqtgraph swallows errors in painting, so only the pixels can tell.
        if painter.paint(_RED_TRIANGLE, np.eye(4), 4, 4, 1).pixelColor(1, 1).getRgb() == (255, 0, 0, 255):
            return painter
    except Exception:  # drivers fail in ways of their own
        logging.getLogger(__name__).info("OpenGL is not usable", exc_info=True)
    return RasterPainter()
