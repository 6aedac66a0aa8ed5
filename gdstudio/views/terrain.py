"""The ground as a coloured mesh, and the two painters' common terms."""

import math
from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from gdstudio.arrays import Floats
from gdstudio.caches import remembered
from gdstudio.study.basins import Basins
from gdstudio.study.landscape import GRID, Landscape
from gdstudio.views.fates import colors_of, image_of
from gdstudio.views.style import Style
from gdstudio.views.view import pixel_ratio

CONTOURS = 26
CONTOUR_SHADE = 0.3
"""How much a contour line darkens the ground."""
HEIGHT = 1.0
"""Of the mountain, in half-widths of its floor."""
_MOST_PIXELS = 9_000_000


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: NDArray[np.float32]
    """The place in units, and the height from 0 to 1."""
    colors: NDArray[np.float32]
    triangles: NDArray[np.uint32]


class TerrainPainter(Protocol):
    def paint(self, mesh: Mesh, matrix: Floats, width: int, height: int, line_width: float) -> QImage:
        """The mesh with its contour lines, on a clear background. `matrix` leads to OpenGL's clip space."""


def floor_of(landscape: Landscape) -> Floats:
    """The floor's half-widths: in true proportion, unless that would leave a sliver."""
    spans = np.ptp(landscape.plane.box, axis=1)
    return np.asarray(spans / spans.max() if spans.max() <= 4 * spans.min() else np.ones(2))


def terrain_colors(heights: Floats, style: Style) -> Floats:
    stops = np.array([QColor(color).getRgbF() for color in style.terrain])
    return np.stack(
        [np.interp(heights, np.linspace(0, 1, len(stops)), channel) for channel in stops.T], axis=-1
    )


def _mesh(landscape: Landscape, units: Floats, ground: Floats, colors: Floats, lit: bool) -> Mesh:
    side = len(ground)
    if lit:
        rise_y, rise_x = (_rise(ground, axis) * HEIGHT * (side - 1) / 2 for axis in (0, 1))
        normals = np.stack([-rise_x, -rise_y, np.ones_like(ground)], axis=-1) / [*floor_of(landscape), 1]
        facing = normals @ np.array([-0.45, -0.3, 0.84]) / np.linalg.norm(normals, axis=-1)
        colors[..., :3] *= (0.74 + 0.31 * facing)[..., None]
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    a, b, c, d = corner, corner + 1, corner + side, corner + side + 1
    # Cut each cell along its more level diagonal, so that a valley's floor is not serrated.
    flat = ground.ravel()
    falling = np.isnan(flat[a] + flat[d]) | (np.abs(flat[b] - flat[c]) < np.abs(flat[a] - flat[d]))
    triangles = np.where(falling, [a, b, c, b, d, c], [a, b, d, a, d, c]).T.reshape(-1, 3)
    return Mesh(
        vertices=np.dstack([units, np.nan_to_num(ground)]).reshape(-1, 3).astype(np.float32),
        colors=colors.clip(0, 1).reshape(-1, 4).astype(np.float32),
        triangles=triangles[~np.isnan(flat[triangles].sum(axis=1))].astype(np.uint32),
    )


@remembered(4)
def mesh_of(landscape: Landscape, style: Style, lit: bool) -> Mesh:
    colors = terrain_colors(np.nan_to_num(landscape.ground), style)
    return _mesh(landscape, landscape.units, landscape.ground, colors, lit)


def _halved(values: Floats) -> Floats:
    """With a new sample midway between each two, both ways."""
    for _axis in (0, 1):
        finer = np.repeat(values, 2, axis=0)[:-1]
        finer[1::2] = (values[:-1] + values[1:]) / 2
        values = finer.swapaxes(0, 1)
    return values


@remembered(2)
def _bare_mesh(landscape: Landscape, fine: bool) -> Mesh:
    units, ground = (_halved(each) if fine else each for each in (landscape.units, landscape.ground))
    return _mesh(landscape, units, ground, np.full((*ground.shape, 4), 0.5), lit=True)


@remembered(2)
def draped_mesh(landscape: Landscape, basins: Basins, style: Style) -> Mesh:
    """The mountain in a basin map's colours. A sharp map gets a finer mesh to carry it."""
    bare = _bare_mesh(landscape, len(basins.steps) > 2 * GRID)
    side = math.isqrt(len(bare.vertices))
    cloth = image_of(colors_of(basins, style)).scaled(
        side, side, mode=Qt.TransformationMode.SmoothTransformation
    )
    cloth.convertTo(QImage.Format.Format_RGBA8888)
    colors = np.frombuffer(cloth.constBits(), np.uint8).reshape(side, side, 4)[::-1].reshape(-1, 4)
    return Mesh(
        bare.vertices, np.minimum(bare.colors * colors * np.float32(2 / 255), np.float32(1)), bare.triangles
    )


def _rise(ground: Floats, axis: int) -> Floats:
    """From one sample to the next; one-sided at the edge of the ground."""
    ahead, behind = np.diff(ground, axis=axis, append=np.nan), np.diff(ground, axis=axis, prepend=np.nan)
    return np.nan_to_num(
        np.where(np.isnan(ahead), behind, np.where(np.isnan(behind), ahead, (ahead + behind) / 2))
    )


class TerrainLayer:
    """Keeps the ground's picture for as long as the ground and the camera hold still."""

    def __init__(self, painter: TerrainPainter) -> None:
        self._painter = painter
        self._key: object = None
        self._image, self._room = QImage(), QRectF()
        self.hurried = False
        """While set, a new picture is drawn without smoothed edges."""
        self.rough = False

    def draw(self, painter: QPainter, mesh: Mesh, matrix: Floats, room: QRectF) -> None:
        ratio = pixel_ratio(painter)
        width, height = max(1, round(room.width() * ratio)), max(1, round(room.height() * ratio))
        key = (mesh, matrix.tobytes(), width, height)
        if key != self._key or (self.rough and not self.hurried):
            samples = 1 if self.hurried or 4 * width * height > _MOST_PIXELS else 2
            image = self._painter.paint(mesh, matrix, width * samples, height * samples, ratio * samples)
            if samples > 1:
                image = image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
            self._key, self._image, self.rough = key, image, self.hurried
            self._pixels = np.frombuffer(image.constBits(), np.uint32).reshape(
                height, width
            )  # 0 where it is clear
        self._room = room
        painter.drawImage(room, self._image)

    def covers(self, box: QRectF) -> bool:
        """Whether the ground, as last drawn, reaches into this box."""
        (left, top, right, bottom), width = cast(tuple[float, ...], box.getCoords()), self._image.width()
        scale, x, y = width / self._room.width(), self._room.left(), self._room.top()
        columns = slice(max(0, int((left - x) * scale)), max(0, int((right - x) * scale) + 1))
        rows = slice(max(0, int((top - y) * scale)), max(0, int((bottom - y) * scale) + 1))
        return bool(self._pixels[rows, columns].any())
