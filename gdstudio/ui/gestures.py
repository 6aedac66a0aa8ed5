"""What the mouse does in each view."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from gdstudio import limits
from gdstudio.arrays import Floats
from gdstudio.errors import InputError
from gdstudio.numerals import round_to_scale
from gdstudio.problems.points import with_point, without_point
from gdstudio.problems.table.model import Table
from gdstudio.scene.edits import with_own_start, with_parameter, with_pinned_lr, with_problem, with_run
from gdstudio.scene.model import Camera
from gdstudio.study.planning import checked_start
from gdstudio.study.stage import Stage
from gdstudio.ui.studio import Studio
from gdstudio.views.basins import BasinView
from gdstudio.views.fit import POINTS_DRAWN, FitView, kind_of
from gdstudio.views.ground import GroundView
from gdstudio.views.step import StepView
from gdstudio.views.surface.camera import camera_of, turned
from gdstudio.views.surface.view import SurfaceView
from gdstudio.views.sweep import SweepView
from gdstudio.views.sweep_map import SweepMapView
from gdstudio.views.timeline import TimeView
from gdstudio.views.view import View

_DEGREES_PER_PIXEL = 0.35
_CLICK_SLOP = 4
_POINT_REACH = 9


class Gesture:
    """From a press to its release."""

    def move(self, at: QPointF) -> None:
        pass

    def finish(self, at: QPointF) -> None:
        pass


class MoveStart(Gesture):
    def __init__(self, studio: Studio, stage: Stage, view: GroundView, at: QPointF) -> None:
        self._studio, self._stage, self._view, self._moved = studio, stage, view, False
        selected = stage.result.scene.founder(studio.selected)
        self._owner = next(iter(view.start_at(at, stage)), selected if selected in stage.starts else None)
        self._from = stage.result.start if self._owner is None else stage.traces[self._owner].plan.start
        self.move(at)

    def move(self, at: QPointF) -> None:
        units, stage = self._view.pick(at, self._stage), self._stage
        if units is None:
            return
        plane, problem, scene = stage.landscape.plane, stage.result.problem, self._studio.scene
        place = np.array(list(map(round_to_scale, plane.from_unit(units), np.ptp(plane.box, axis=1) / 400)))
        start = plane.moved(self._from, place)
        try:
            if not stage.regression:
                checked_start(problem, start)
        except InputError:
            return
        if scene.problem.range is None and (
            stage.regression or problem.scale(start, scene.maximize).box != plane.box
        ):
            scene = with_problem(
                scene, range=tuple(np.ravel(plane.box).tolist())
            )  # the ground must hold still
        if isinstance(self._view, BasinView):  # a chosen α follows the start, and the map would follow that
            scene = with_pinned_lr(scene, scene.selected, stage.traces[scene.selected].plan.lr)
        scene = (
            with_problem(scene, start=start)
            if self._owner is None
            else with_own_start(scene, self._owner, start)
        )
        self._studio.store.edit(scene, self)
        self._moved = True

    def finish(self, at: QPointF) -> None:
        if self._moved:
            self._studio.edit_and_replay(self._studio.scene)


class Orbit(Gesture):
    """A press that never moves is a click, which puts the start there."""

    def __init__(self, studio: Studio, stage: Stage, view: SurfaceView, at: QPointF, pans: bool) -> None:
        self._studio, self._stage, self._view, self._from, self._pans = studio, stage, view, at, pans
        self._camera, self._dragged = camera_of(stage, studio.scene.view.camera), False

    def move(self, at: QPointF) -> None:
        shift, camera, room = at - self._from, self._camera, self._view.room
        self._dragged = self._dragged or shift.manhattanLength() > _CLICK_SLOP
        if self._dragged and self._pans:
            self._studio.store.look(
                camera=_panned(
                    camera, np.add(camera.pan, [shift.x() / room.width(), shift.y() / room.height()])
                )
            )
        elif self._dragged:
            self._studio.store.look(
                camera=turned(camera, -shift.x() * _DEGREES_PER_PIXEL, shift.y() * _DEGREES_PER_PIXEL)
            )

    def finish(self, at: QPointF) -> None:
        if not self._dragged and not self._pans and self._studio.result:
            MoveStart(self._studio, self._stage, self._view, at).finish(at)


def _panned(camera: Camera, pan: Floats) -> Camera:
    reach = max(0.0, camera.zoom - 0.5) / 2  # the mountain cannot be pushed out of sight
    x, y = pan.clip(-reach, reach).round(4).tolist()
    return replace(camera, pan=(x, y))


def zoom(studio: Studio, stage: Stage, view: SurfaceView, at: QPointF, factor: float) -> None:
    """About the pointer."""
    camera, room = camera_of(stage, studio.scene.view.camera), view.room
    wanted = round(float(np.clip(camera.zoom * factor, *limits.ZOOM)), 4)
    offset = np.array(
        [(at.x() - room.center().x()) / room.width(), (at.y() - room.center().y()) / room.height()]
    )
    studio.store.look(
        camera=_panned(replace(camera, zoom=wanted), offset + (camera.pan - offset) * wanted / camera.zoom)
    )


class Scrub(Gesture):
    def __init__(self, studio: Studio, view: TimeView, at: QPointF) -> None:
        self._studio, self._plot = studio, view.plot  # the axis may widen, but not under the hand
        self.move(at)

    def move(self, at: QPointF) -> None:
        self._studio.playback.go_to(max(0.0, float(self._plot.values(at)[0])), self._studio.selected)


class TakeSetting(Gesture):
    """In a sweep, the α under the pointer; in the map of α by β, both."""

    def __init__(self, studio: Studio, view: SweepView | SweepMapView, at: QPointF) -> None:
        self._studio, self._view, self._run = studio, view, studio.selected
        if isinstance(view, SweepView) and (found := view.setting_at(at, self._run)):
            self._run = found[0]
            studio.store.look(selected=self._run + 1)
        self.move(at)

    def move(self, at: QPointF) -> None:
        scene = self._studio.scene
        if settings := self._view.settings_at(at, self._run):
            scene = with_run(scene, self._run, lr=settings.pop("lr"))
            for key, value in settings.items():
                scene = with_parameter(scene, self._run, key, value)
            self._studio.store.edit(scene, self)


class EditPoint(Gesture):
    """Drag the point under the pointer, add one where there is none, or delete one."""

    def __init__(self, studio: Studio, stage: Stage, view: FitView, at: QPointF, deletes: bool) -> None:
        assert stage.regression is not None
        assert studio.scene.problem.table is not None
        self._studio, self._view, self._sample = studio, view, stage.regression.sample
        self._table, self._deletes, view.held = studio.scene.problem.table, deletes, True
        index = point_at(stage, view, at)
        self._row = self._table.rows if index is None else int(self._sample.places[index])
        if deletes and index is not None and len(self._sample.y) > 2:
            self._apply(without_point(self._table, self._row))
        elif index is None:
            self.move(at)

    def move(self, at: QPointF) -> None:
        if not self._deletes:
            ranges = np.array([self._view.plot.x_range, self._view.plot.y_range])
            x, y = map(
                round_to_scale, self._view.plot.values(at).clip(*ranges.T), np.ptp(ranges, axis=1) / 400
            )
            self._apply(with_point(self._table, self._sample, self._row, x, y))

    def _apply(self, table: Table) -> None:
        sample = self._sample
        changes = {"features": sample.features, "target": sample.target, "model": sample.model}
        scene = with_problem(
            self._studio.scene, table=table, dataset=None, generate=None, file=None, range=None, **changes
        )
        self._studio.store.edit(scene, self)

    def finish(self, at: QPointF) -> None:
        self._view.held = False
        self._studio.framed.emit()


def points_editable(stage: Stage) -> bool:
    problem = stage.regression
    return problem is not None and kind_of(problem) == "curve" and len(problem.rows) <= POINTS_DRAWN


def point_at(stage: Stage, view: FitView, at: QPointF) -> int | None:
    problem = stage.regression
    assert problem is not None
    distances = np.linalg.norm(
        view.places(problem, np.arange(len(problem.rows)), np.zeros(2)) - at.toTuple(), axis=1
    )
    return int(distances.argmin()) if distances.min() <= _POINT_REACH else None


def begin(studio: Studio, stage: Stage, view: View, event: QMouseEvent, at: QPointF) -> Gesture | None:
    left = event.button() == Qt.MouseButton.LeftButton
    current = studio.result is not None  # an old picture is not a map of the present scene
    if isinstance(view, StepView) and left and (phase := view.phase_at(at)):
        studio.playback.go_to(studio.playback.time, studio.selected)
        studio.store.look(phase=None if phase == studio.scene.view.phase else phase)
    if isinstance(view, SurfaceView):
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not (left and current and (shifted or view.start_at(at, stage))):
            return Orbit(studio, stage, view, at, pans=not left)
    if isinstance(view, GroundView) and left and current:
        return MoveStart(studio, stage, view, at)
    if isinstance(view, SweepView | SweepMapView) and left and current:
        return TakeSetting(studio, view, at)
    if isinstance(view, TimeView) and left and view.plot.area.adjusted(-8, 0, 8, 0).contains(at):
        return Scrub(studio, view, at)
    if isinstance(view, FitView) and current and points_editable(stage) and view.plot.area.contains(at):
        return EditPoint(studio, stage, view, at, deletes=not left)
    return None


def cursor_at(stage: Stage, view: View, at: QPointF) -> Qt.CursorShape:
    if isinstance(view, GroundView) and view.room.contains(at):
        if view.start_at(at, stage):
            return Qt.CursorShape.SizeAllCursor
        return Qt.CursorShape.OpenHandCursor if isinstance(view, SurfaceView) else Qt.CursorShape.CrossCursor
    if isinstance(view, FitView) and points_editable(stage) and view.plot.area.contains(at):
        return (
            Qt.CursorShape.CrossCursor if point_at(stage, view, at) is None else Qt.CursorShape.SizeAllCursor
        )
    if isinstance(view, StepView) and view.phase_at(at):
        return Qt.CursorShape.PointingHandCursor
    return (
        Qt.CursorShape.CrossCursor
        if isinstance(view, SweepView | SweepMapView)
        else Qt.CursorShape.ArrowCursor
    )
