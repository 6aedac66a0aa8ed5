"""The terrain painter that needs no OpenGL: for exports, and for machines that have none."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PySide6.QtGui import QImage

from gdstudio.arrays import Floats
from gdstudio.views.terrain import CONTOUR_SHADE, CONTOURS, Mesh


class RasterPainter:
    def paint(self, mesh: Mesh, matrix: Floats, width: int, height: int, line_width: float) -> QImage:
        from gdstudio.views.surface.triangles import fill, project  # loads numba, which takes a while

        x, y, depth, divisor = matrix
        rows = [(x + divisor) * width / 2, (divisor - y) * height / 2, depth, divisor, [0, 0, CONTOURS, 0.5]]
        project(mesh.vertices, mesh.colors, np.array(rows), corners := np.empty((len(mesh.vertices), 7)))
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        pixels = np.frombuffer(image.bits(), np.uint32).reshape(height, width)

        def fill_band(first: int, last: int) -> None:
            pixels[first:last] = 0
            depths = np.full((last - first, width), np.inf, np.float32)
            fill(corners, mesh.triangles, line_width, CONTOUR_SHADE, first, depths, pixels[first:last])

        with ThreadPoolExecutor(1) as other_core:
            lower = other_core.submit(fill_band, height // 2, height)
            fill_band(0, height // 2)
            lower.result()
        return image

    def warm_up(self) -> None:
        """Load the compiled loop, which is slow the first time, from whichever thread can wait."""
        vertices, colors = (np.zeros((1, count), np.float32) for count in (3, 4))
        self.paint(Mesh(vertices, colors, np.zeros((0, 3), np.uint32)), np.eye(4), 1, 1, 1.0)
