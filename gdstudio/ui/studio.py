"""Joins the scene, the worker and the playhead into the frame that the window shows."""

import dataclasses
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from gdstudio.scene.edits import same_ground, with_fork, with_look, with_problem
from gdstudio.scene.lecture import with_words_of
from gdstudio.scene.model import PHASES, Look, Scene
from gdstudio.scene.statement import state
from gdstudio.study.compute import compute
from gdstudio.study.frame import Frame
from gdstudio.study.landscape import Landscape
from gdstudio.study.maps import MapOrder, Maps
from gdstudio.study.result import Result
from gdstudio.study.stage import Stage, stage_of
from gdstudio.ui.jobs import Job, Worker
from gdstudio.ui.mapper import Mapper
from gdstudio.ui.mishaps import describe
from gdstudio.ui.playback import Playback
from gdstudio.ui.store import Store
from gdstudio.ui.unsaved import Document
from gdstudio.views.surface.camera import camera_of
from gdstudio.views.surface.raster import RasterPainter

_PREVIEW_AFTER = 0.04  # seconds
_PROGRESS_EVERY = 0.2
_MORPH_MILLISECONDS = 900


def _computed_part(scene: Scene) -> Scene:
    look = scene.view
    plotted = look.quantity if "quantity" in (look.views or ()) else ""
    scene = with_words_of(scene, Scene(scene.problem))
    return replace(scene, view=Look(slice=look.slice, clock=look.clock, quantity=plotted))


class Studio(QObject):
    framed = Signal()
    """There is a new frame to paint."""
    staged = Signal()
    """The scene or its results have changed, so controls should show them afresh."""
    progressed = Signal()

    def __init__(self, store: Store, needs_raster: bool) -> None:
        super().__init__()
        self.store, self.playback, scene = store, Playback(), store.scene
        self.stage: Stage | None = None
        self.error = ""
        self.progress: float | None = 0.0
        """None when there is no work to do."""
        self.outdated = True
        """Whether the stage is of an earlier scene, and not merely a moment behind a drag."""
        self.exact_loss: tuple[object, float] | None = None
        self._needs_raster = needs_raster
        self._worker, self._measurer = Worker("engine"), Worker("loss")
        self.mapper = Mapper()
        self.mapper.changed.connect(self._reframe)
        self.staged.connect(self._order_maps)
        self._asked: Scene | None = None
        self._on_arrival: Callable[[], None] | None = partial(
            self._begin, (scene.view.playhead or 0.0) if store.slide else scene.view.playhead
        )
        self._frame: Frame | None = None
        self._last_look = scene.view
        self._morph_from: Landscape | None = None
        self._morph = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_MORPH_MILLISECONDS)
        self._morph.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._morph.valueChanged.connect(self._reframe)
        self._morph.finished.connect(self._end_morph)
        self.store.changed.connect(self._scene_changed)
        self.store.looked.connect(self._reframe)
        self.playback.moved.connect(self._reframe)

    @property
    def scene(self) -> Scene:
        return self.store.scene

    @property
    def result(self) -> Result | None:
        """What the controls may show as chosen values."""
        return self.stage.result if self.stage and not self.outdated else None

    @property
    def frame(self) -> Frame | None:
        stage = self.stage
        if self._frame is None and stage:
            # Another problem's camera and views do not suit the last good picture.
            foreign = self.outdated and not same_ground(stage.result.scene, self.scene)
            look = self._last_look if foreign else self.scene.view
            self._last_look = look
            if self._morph_from:
                look = replace(look, camera=camera_of(stage, look.camera))
                stage = _part_way(self._morph_from, stage, self._morph.currentValue())
            self._frame = Frame(
                stage,
                look,
                self.playback.time,
                0,
                self.mapper.maps.on(stage.result.problem) if look.future else Maps(),
            )
        return self._frame

    @property
    def selected(self) -> int:
        """The selected run's index among those on the stage."""
        return self.scene.view.selected_of(len(self.stage.traces)) if self.stage else 0

    def reset_camera(self) -> None:
        """To the built-in's own view, or to the one that is chosen for the ground."""
        name = self.scene.problem.function
        self.store.look(camera=state({"problem": {"function": name}}).view.camera if name else None)

    @property
    def step(self) -> int:
        """The last that the selected run has finished."""
        return self.frame.balls[self.selected].step if self.frame else 0

    def go_to_step(self, step: int) -> None:
        if self.stage:
            self.playback.go_to(float(self.stage.clock.time(self.selected, step)), self.selected)

    def step_by_phase(self, direction: int) -> None:
        """With no phase chosen, forward goes into this step and back into the one before."""
        if self.stage:
            phase, last = self.scene.view.phase, self.stage.traces[self.selected].steps
            place = len(PHASES) * self.step + (
                PHASES.index(phase) + direction if phase else min(0, direction)
            )
            step, index = divmod(max(0, min(place, len(PHASES) * (last + 1) - 1)), len(PHASES))
            self.store.look(phase=PHASES[index], worked_step=True)
            self.go_to_step(step)

    def fork(self) -> None:
        step = self.step
        self.go_to_step(step)
        self.playback.rest_at(self.playback.time)
        self.store.edit(with_fork(self.scene, self.scene.selected, step))

    def start(self) -> None:
        self._scene_changed(False)

    def open(self, scene: Scene, document: Document | None = None) -> None:
        """Show another scene, at its saved playhead or playing from the start."""
        self.store.edit(scene, document=document or Document(scene))
        self.begin_at(scene.view.playhead)

    def open_built_in(self, kind: str, name: str) -> None:
        """The worked step stays open or closed, as the user has it."""
        self.open(with_look(state({"problem": {kind: name}}), worked_step=self.scene.view.worked_step))

    def edit_and_replay(self, scene: Scene, gesture: object = None, document: Document | None = None) -> None:
        self.store.edit(scene, gesture, document)
        self.begin_at(None)

    def begin_at(self, playhead: float | None) -> None:
        """Once the results are here: rest at a playhead, or with none, play from the start."""
        self._on_arrival = partial(self._begin, playhead)
        if self.progress is None and not self.error:
            self._arrive()

    def scene_to_save(self) -> Scene:
        """A scene that is saved while playing plays from the start when it is opened."""
        playback = self.playback
        return with_look(self.scene, playhead=None if playback.playing else playback.time)

    def close(self) -> None:
        self._morph.stop()
        self.playback.go_to(self.playback.time, 0)
        self._worker.close()
        self._measurer.close()
        self.mapper.close()

    def _order_maps(self) -> None:
        if self.stage and (result := self.result):
            self.mapper.ask(
                MapOrder.of(result, self.stage.landscape.plane, self.scene.view), self.store.in_gesture
            )

    def _begin(self, playhead: float | None) -> None:
        if playhead is None:
            self.playback.play(from_start=True)
        else:
            self.playback.rest_at(playhead)

    def _arrive(self) -> None:
        if self._on_arrival and not self._morph_from:
            action, self._on_arrival = self._on_arrival, None
            action()

    def _scene_changed(self, continues: bool) -> None:
        scene = self.scene
        if _computed_part(scene) != self._asked:
            self._asked, self.progress = _computed_part(scene), 0.0
            self.outdated = self.outdated or not continues
            previous = self.stage.result if self.stage else None
            self._worker.submit(partial(self._work, scene, previous), self._fail, continues)
            self.progressed.emit()
            if not self.outdated:
                return  # in a drag the results follow at once, and the controls with them
        self.staged.emit()
        if self._frame is None or self._frame.look != scene.view:
            self._reframe()

    def _work(self, scene: Scene, previous: Result | None, job: Job) -> None:
        """In the worker's thread."""
        begun = told = time.monotonic()
        preview_after = _PREVIEW_AFTER

        def deliver(result: Result) -> None:
            job.check()
            stage = stage_of(result, scene.view)
            if result.problem.size > 1:
                camera_of(stage, scene.view.camera)  # slow the first time, so not left to the window
            if self._needs_raster and previous is None:
                RasterPainter().warm_up()
            job.deliver(self._receive, stage)

        def watch(share: float, peek: Callable[[], Result] | None) -> None:
            nonlocal told, preview_after
            job.check()
            now = time.monotonic()
            if peek and now - begun > preview_after and share < 0.5:
                deliver(peek())
                preview_after = max(1.0, 1.6 * (time.monotonic() - begun))  # ever rarer, so they cost little
            elif now - told > _PROGRESS_EVERY:
                told = now
                job.tell(self._advance, share)

        deliver(compute(scene, previous, watch))

    def _advance(self, share: float) -> None:
        self.progress = share
        self.progressed.emit()

    def _receive(self, stage: Stage) -> None:
        old, self.stage = self.stage, stage
        self.error, self.outdated = "", False
        if stage.result.complete and _computed_part(stage.result.scene) == self._asked:
            self.progress = None
        if self._morph_from and old and old.landscape is not stage.landscape:
            self._morph.stop()
            self._morph_from = None
        self.playback.follow(stage.clock, stage.result.scene.selected, stage.result.complete)
        if old and self._on_arrival is None and _only_scaling_differs(old.result.scene, stage.result.scene):
            self._morph_from, self._on_arrival = old.landscape, partial(self._begin, None)
            self.playback.go_to(0, 0)
            self._morph.start()
        self._arrive()
        self.staged.emit()
        self.progressed.emit()

    def _fail(self, error: Exception) -> None:
        self.error, self.progress, self.outdated = describe(error), None, True
        self.staged.emit()
        self.progressed.emit()

    def _end_morph(self) -> None:
        self._morph_from = None
        self._arrive()
        self._reframe()

    def _reframe(self) -> None:
        self._frame = None
        self._measure_loss()
        self.framed.emit()

    def _measure_loss(self) -> None:
        """Where J is too costly to know at every step, compute it for the one that is paused on."""
        if self.stage and not self.playback.playing:
            run = self.selected
            trace, step = self.stage.traces[run], int(self.stage.clock.step(run, self.playback.time))
            if not trace.knows_loss(step) and (self.exact_loss or (None,))[0] != (trace, step):
                self._measurer.submit(
                    lambda job: job.tell(
                        self._know_loss, (trace, step), float(trace.plan.problem.loss(trace.path[step]))
                    ),
                    self._fail,
                )

    def _know_loss(self, key: object, loss: float) -> None:
        self.exact_loss = (key, loss)
        self.framed.emit()


def _only_scaling_differs(old: Scene, new: Scene) -> bool:
    return same_ground(with_problem(old, normalize=not old.problem.normalize), new)


def _part_way(old: Landscape, stage: Stage, share: float) -> Stage:
    """The stage with its ground still on the way from `old`, so that a valley is seen to become a bowl."""
    new = stage.landscape
    losses = new.heights.loss_at(np.asarray((1 - share) * old.ground + share * new.ground))
    return dataclasses.replace(stage, landscape=dataclasses.replace(new, losses=losses))
