"""Giving a lecture: which click of which scene is showing."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from gdstudio.scene.edits import with_look
from gdstudio.scene.lecture import Beat, beats_of
from gdstudio.scene.model import Look, Scene
from gdstudio.ui.lecturing import keep_changes
from gdstudio.ui.studio import Studio
from gdstudio.ui.unsaved import Document


class Presenter(QObject):
    changed = Signal()
    began_scene = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio, self._store = studio, studio.store
        self.active = self.blank = self.shows_notes = False
        self.scenes: tuple[Scene, ...] = ()
        self.index = self._click = 0
        self._is_lecture = False
        self._before = (studio.scene, studio.store.document)

    @property
    def scene(self) -> Scene:
        """As it was written, whatever has been tried on it since."""
        return self.scenes[self.index]

    @property
    def beat(self) -> Beat:
        return beats_of(self.scene)[self._click]

    @property
    def is_changed(self) -> bool:
        return replace(self._studio.scene, view=Look()) != replace(self.scene, view=Look())

    def start(self) -> None:
        """With no lecture, the scene on the screen is the whole of it."""
        lecture, index = keep_changes(self._store), self._store.binder.place
        self._before = self._studio.scene, self._store.document
        self._is_lecture = bool(lecture.scenes)
        scene = self._studio.scene
        alone = replace(
            with_look(scene, playhead=None), controls=scene.controls or scene.possible_controls[:1]
        )
        self.scenes, self.active = lecture.scenes or (alone,), True
        self._store.end_gesture()
        self._open(index or 0, 0)

    def stop(self) -> None:
        """What-ifs are dropped."""
        self.active = self.blank = self.shows_notes = False
        scene, document = (self.scene, Document(self.scene)) if self._is_lecture else self._before
        self._store.edit(scene, self, document, self._store.binder)
        self._store.forget_what_ifs()
        self._store.end_gesture()
        self._studio.playback.go_to(self._studio.playback.time, self._studio.selected)
        self.changed.emit()

    def _open(self, index: int, click: int) -> None:
        self.index, self.blank = index, False
        self._click = click % len(beats_of(self.scene))
        scene = replace(self.scene, view=self.beat.look(self.scene))
        binder = self._store.binder._replace(place=index if self._is_lecture else None)
        self._store.edit(scene, self, Document(scene, passing=True), binder)
        self._studio.begin_at(self.beat.time)
        self.began_scene.emit()
        self.changed.emit()

    def _go(self, click: int, plays: bool) -> None:
        self._click, playback = click, self._studio.playback
        self._store.look(phase=self.beat.phase, future=self.beat.look(self.scene).future)
        if plays and self._studio.result and self.beat.time > playback.time:
            playback.play_to(self.beat.time)
        else:
            self._studio.begin_at(self.beat.time)
        self.changed.emit()

    def _is_idle(self, click: int) -> bool:
        """Whether that click would show nothing new, as one past the run's end does."""
        beats, end = beats_of(self.scene), self._studio.playback.end
        now, then = (beats[each]._replace(time=min(beats[each].time, end)) for each in (self._click, click))
        return self._studio.result is not None and now == then

    def forward(self) -> None:
        later = [
            click for click in range(self._click + 1, len(beats_of(self.scene))) if not self._is_idle(click)
        ]
        if self.blank:
            self.toggle_blank()
        elif self._studio.playback.playing:
            self._go(self._click, plays=False)
        elif later:
            self._go(later[0], plays=True)
        elif self.index + 1 < len(self.scenes):
            self._open(self.index + 1, 0)

    def back(self) -> None:
        earlier = [click for click in range(self._click) if not self._is_idle(click)]
        if self.blank:
            self.toggle_blank()
        elif earlier:
            self._go(earlier[-1], plays=False)
        elif self.index:
            self._open(self.index - 1, -1)

    def skip(self, change: int) -> None:
        self._open(max(0, min(self.index + change, len(self.scenes) - 1)), 0)

    def reset(self) -> None:
        self._open(self.index, self._click)

    def toggle_blank(self) -> None:
        self.blank = not self.blank
        self.changed.emit()

    def toggle_notes(self) -> None:
        self.shows_notes = not self.shows_notes
        self.changed.emit()
