"""Where the mountain is seen from."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from gdstudio import limits
from gdstudio.arrays import Flags, Floats
from gdstudio.caches import remembered
from gdstudio.scene.model import Camera
from gdstudio.study.landscape import GRID, Landscape
from gdstudio.study.stage import Stage
from gdstudio.views.terrain import HEIGHT, floor_of

FLOOR = -0.04
"""The height of the axes, a little below the lowest ground."""
CORNERS = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
_DISTANCE = 9.0
_SOME = np.ix_(*[np.linspace(0, GRID - 1, 24).astype(int)] * 2)
_SIGHT_LINE = 0.22 * np.linspace(0.03, 1, 20, dtype=np.float32)[:, None] ** 1.5


def _world(landscape: Landscape) -> Floats:
    return np.array([*floor_of(landscape), HEIGHT])


def _axes(camera: Camera) -> Floats:
    """Right, up, and towards the eye."""
    turn, tilt = np.radians([camera.azimuth, camera.elevation])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    back = np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
    return np.array([right, np.cross(back, right), back])


def _eye(camera: Camera, landscape: Landscape) -> Floats:
    return np.asarray(_axes(camera)[2] * _DISTANCE / _world(landscape) + [0, 0, 0.5])


def _out_of_sight(positions: Floats, eye: Floats, landscape: Landscape) -> Flags:
    near, way = (each.T.astype(np.float32)[:, None] for each in (positions, eye - positions))
    points = near + _SIGHT_LINE * way  # indexed [axis, along, position], in which order numpy is quickest
    return np.asarray((landscape.ground_at(np.moveaxis(points[:2], 0, -1)) > points[2] + 0.025).any(axis=0))


@remembered(4)
def default_camera(landscape: Landscape) -> Camera:
    """The view that shows most of the ground, low ground above all. It leans to the usual one."""
    some = np.dstack([landscape.units, landscape.ground])[3::6, 3::6].reshape(-1, 3)
    some = some[~np.isnan(some[:, 2])]
    weights = 0.15 + (1 - some[:, 2]) ** 4

    # A long floor would shrink to a strip if seen from its end. The wall at θ = 0 should face the eye.
    narrowness, field = 1 - floor_of(landscape)[1], landscape.field
    origin = landscape.plane.to_unit(np.zeros(2))
    uphill = field[np.abs(field[:, :2] - origin).sum(axis=1).argmin(), 3] if len(field) else 0

    def merit(camera: Camera) -> float:
        eye = _eye(camera, landscape)
        hidden = weights[_out_of_sight(some, eye, landscape)].sum() / (weights.sum() or 1)
        sideways = narrowness * (np.sign(uphill * eye[1]) / 4 + abs(np.sin(np.radians(camera.azimuth))) / 2)
        return float(-hidden - sideways - 0.004 * camera.elevation - 0.0005 * abs(camera.azimuth - 24))

    return max(
        (
            Camera(turn, tilt)
            for turn in (24, -24, 62, -62, 118, 156, -156, -118)
            for tilt in (38, 48, 58, 66)
        ),
        key=merit,
    )


def camera_of(stage: Stage, camera: Camera | None) -> Camera:
    return camera or default_camera(stage.landscape)


class Projection:
    """From units and height to pixels in `room`, with the whole mountain fitted inside `margins`."""

    def __init__(
        self, camera: Camera, stage: Stage, room: QRectF, margins: tuple[float, float, float, float]
    ) -> None:
        self.room, self._landscape, self.eye = room, stage.landscape, _eye(camera, stage.landscape)
        turned = _axes(camera) * _world(stage.landscape)
        right, up, back = np.column_stack([turned, -0.5 * turned[:, 2]])
        depth = np.array([0, 0, 0, _DISTANCE]) - back
        self._matrix = np.array([right, -up, depth])
        self.post = CORNERS[np.argmin(self.pixels(np.pad(CORNERS, [(0, 0), (0, 1)]))[:, 0])]
        """The corner at which the height axis stands."""
        outline = [
            np.column_stack([CORNERS, np.full(4, FLOOR)]),
            np.dstack([stage.landscape.units[_SOME], stage.landscape.ground[_SOME]]).reshape(-1, 3),
            np.append(self.post, 1),
        ]
        starts = [
            start
            for start in stage.starts.values()
            if stage.landscape.plane.is_slice and np.abs(start).max() <= 1.01
        ]
        seen = self.pixels(np.vstack([*outline, *starts]))
        low, high = np.nanmin(seen, axis=0), np.nanmax(seen, axis=0)
        inner = room.adjusted(margins[0], margins[1], -margins[2], -margins[3])
        scale = max(1.0, min(inner.width() / (high - low)[0], inner.height() / (high - low)[1]))
        centre = np.array(inner.center().toTuple()) - scale * (low + high) / 2
        middle, size = np.array(room.center().toTuple()), np.array(room.size().toTuple())
        shift = middle + camera.zoom * (centre - middle) + size * camera.pan
        self._matrix[:2] = scale * camera.zoom * self._matrix[:2] + shift[:, None] * depth

    def pixels(self, positions: Floats) -> Floats:
        seen: Floats = positions @ self._matrix[:, :3].T + self._matrix[:, 3]
        return seen[..., :2] / np.maximum(seen[..., 2:], 0.5)

    @property
    def clip_matrix(self) -> Floats:
        """To OpenGL's clip space, where `room` is -1 to 1."""
        x, y, depth = self._matrix
        centre, room = self.room.center(), self.room
        across, up = (
            2 * (x - centre.x() * depth) / room.width(),
            -2 * (y - centre.y() * depth) / room.height(),
        )
        return np.array([across, up, 2 * (depth - [0, 0, 0, _DISTANCE]), depth])

    def hidden(self, positions: Floats) -> Flags:
        return _out_of_sight(positions, self.eye, self._landscape)

    def pick(self, at: QPointF) -> Floats | None:
        """Follow the ray through a pixel to where it first crosses the ground."""
        way = np.linalg.solve(self._matrix[:, :3], [at.x(), at.y(), 1])
        points = self.eye + np.linspace(_DISTANCE - 2, _DISTANCE + 2, 3000)[:, None] * way
        above = points[:, 2] - self._landscape.ground_at(points[:, :2])
        crossings = np.flatnonzero(above[:-1] * above[1:] <= 0)
        return points[crossings[0], :2].clip(-1, 1) if len(crossings) else None


def turned(camera: Camera, azimuth: float, elevation: float, zoom: float = 1) -> Camera:
    return Camera(
        round((camera.azimuth + azimuth + 180) % 360 - 180, 2),
        round(float(np.clip(camera.elevation + elevation, *limits.ELEVATION)), 2),
        round(float(np.clip(camera.zoom * zoom, *limits.ZOOM)), 4),
        camera.pan,
    )
