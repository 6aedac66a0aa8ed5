"""The terrain painter that needs no OpenGL: for exports, and for machines that have none."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PySide6.QtGui import QImage

from gdstudio.arrays import Floats
from gdstudio.views.terrain import CONTOUR_SHADE, CONTOURS, Mesh


class RasterPainter:
    def paint(self, mesh: Mesh, matrix: Floats, width: int, height: int, line_width: float) -> QImage:
        from gdstudio.views.surface.triangles import fill  # loads numba, which takes a while

        clip = mesh.vertices @ matrix[:, :3].T + matrix[:, 3]
        corners = np.empty((len(clip), 7))
        corners[:, :3] = (clip[:, :3] / clip[:, 3:] + [1, -1, 0]) * [width / 2, -height / 2, 1]
        corners[:, 3], corners[:, 4:] = mesh.vertices[:, 2] * CONTOURS + 0.5, mesh.colors[:, :3] * 255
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
        nothing = np.zeros((1, 4), np.float32)
        self.paint(Mesh(nothing[:, :3], nothing, np.zeros((0, 3), np.uint32)), np.eye(4), 1, 1, 1.0)
