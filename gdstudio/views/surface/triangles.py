"""Fill triangles into a depth-tested image, with the same contour lines as the OpenGL shader."""

import math

import numpy as np
from numpy.typing import NDArray

from gdstudio.arrays import Floats
from gdstudio.compiled import entry


@entry
def project(
    vertices: NDArray[np.float32], colors: NDArray[np.float32], matrix: Floats, corners: Floats
) -> None:
    """`matrix` leads to x and y in pixels, the depth, what to divide those by, and the contour level."""
    for index in range(len(vertices)):
        x, y, z, corner = vertices[index, 0], vertices[index, 1], vertices[index, 2], corners[index]
        nearness = 1 / (matrix[3, 0] * x + matrix[3, 1] * y + matrix[3, 2] * z + matrix[3, 3])
        for axis in range(3):
            corner[axis] = (
                matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z + matrix[axis, 3]
            ) * nearness
            corner[4 + axis] = 255 * colors[index, axis]
        corner[3] = matrix[4, 2] * z + matrix[4, 3]


@entry
def fill(
    corners: Floats,
    triangles: NDArray[np.uint32],
    line_width: float,
    line_shade: float,
    first_row: int,
    depths: NDArray[np.float32],
    pixels: NDArray[np.uint32],
) -> None:
    """Each corner is x, y, depth, contour level, red, green, blue. `pixels` is a band of the image."""
    height, width = pixels.shape
    for triangle in range(len(triangles)):
        a, b, c = (
            corners[triangles[triangle, 0]],
            corners[triangles[triangle, 1]],
            corners[triangles[triangle, 2]],
        )
        top = max(0, math.ceil(min(a[1], b[1], c[1]) - 0.5) - first_row)
        bottom = min(height, int(max(a[1], b[1], c[1]) + 0.5) - first_row)
        area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
        if area == 0 or top >= bottom:
            continue
        # How the weights of b and c change from pixel to pixel.
        b_x, b_y = (c[1] - a[1]) / area, (a[0] - c[0]) / area
        c_x, c_y = (a[1] - b[1]) / area, (b[0] - a[0]) / area
        to_b, to_c = b[3] - a[3], c[3] - a[3]
        steepness = math.sqrt((to_b * b_x + to_c * c_x) ** 2 + (to_b * b_y + to_c * c_y) ** 2) + 1e-9
        flatness = 1 / steepness
        shade = line_shade * max(0.0, min(1.0, 1.5 - 3 * steepness * line_width))
        left, right = (
            max(0, math.ceil(min(a[0], b[0], c[0]) - 0.5)),
            min(width, int(max(a[0], b[0], c[0]) + 0.5)),
        )
        for y in range(top, bottom):
            for x in range(left, right):
                dx, dy = x + 0.5 - a[0], first_row + y + 0.5 - a[1]
                wb, wc = dx * b_x + dy * b_y, dx * c_x + dy * c_y
                wa = 1 - wb - wc
                if min(wa, wb, wc) < -1e-9:
                    continue
                depth = wa * a[2] + wb * b[2] + wc * c[2]
                if depth < depths[y, x]:
                    depths[y, x] = depth
                    level = wa * a[3] + wb * b[3] + wc * c[3]
                    away = abs(level - math.floor(level + 0.5)) * flatness
                    light = 1 - shade * max(0.0, min(1.0, 0.5 * line_width + 0.5 - away))
                    red = int(light * (wa * a[4] + wb * b[4] + wc * c[4]) + 0.5)
                    green = int(light * (wa * a[5] + wb * b[5] + wc * c[5]) + 0.5)
                    blue = int(light * (wa * a[6] + wb * b[6] + wc * c[6]) + 0.5)
                    pixels[y, x] = 0xFF000000 | red << 16 | green << 8 | blue
