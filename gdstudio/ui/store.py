"""The one place where the scene and the lecture change, and their history."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from gdstudio.scene.checks import check
from gdstudio.scene.edits import same_ground, with_look
from gdstudio.scene.lecture import Lecture, with_words_of
from gdstudio.scene.model import Scene
from gdstudio.ui.unsaved import Content, Document, Unsaved

_HISTORY = 200


class Binder(NamedTuple):
    """A lecture, which may have no scenes yet."""

    lecture: Lecture
    document: Document
    place: int | None = None
    """Which of its scenes the one on the screen was taken from, or added as."""


_State = tuple[Scene, Document, Binder]


class Store(QObject):
    changed = Signal(bool)
    """True while a drag or a run of typing goes on."""
    looked = Signal()
    """Only the camera has moved."""
    settled = Signal()
    """A gesture has ended."""

    def __init__(self, opened: Scene | Lecture, path: Path | None = None) -> None:
        super().__init__()
        if isinstance(opened, Lecture):
            self.scene, self.binder = opened.scenes[0], Binder(opened, Document(opened, path), 0)
        else:
            self.scene, self.binder = opened, Binder(Lecture(), Document(Lecture()))
        self.document = Document(self.scene, None if self.binder.lecture.scenes else path)
        self.unsaved = Unsaved()
        self._past: deque[_State] = deque(maxlen=_HISTORY)
        self._future: list[_State] = []
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    @property
    def slide(self) -> Scene | None:
        """The scene as it was when it was put in the lecture, or last left."""
        return None if self.binder.place is None else self.binder.lecture.scenes[self.binder.place]

    @property
    def kept(self) -> Binder:
        """The lecture with the changes that have been made to its scene. A what-if is none."""
        binder, slide = self.binder, self.slide
        if slide is None or binder.place is None or self.document.passing:
            return binder
        scene = with_words_of(with_look(self.scene, playhead=slide.view.playhead), slide)
        scene = replace(scene, controls=scene.usable_controls)
        return binder._replace(lecture=binder.lecture.with_scene(binder.place, scene))

    def before(self, gesture: object) -> Scene:
        """The scene as it was when `gesture` began."""
        return self._past[-1][0] if gesture is self._gesture else self.scene

    def edit(
        self,
        scene: Scene,
        gesture: object = None,
        document: Document | None = None,
        binder: Binder | None = None,
    ) -> None:
        """Edits that share a `gesture` undo as one. A bad value raises, and changes nothing."""
        if check(scene) == self.scene and document is None and binder in (None, self.binder):
            return
        continues = gesture is not None and gesture is self._gesture
        if not continues:
            self._past.append((self.scene, self.document, self.binder))
        self._future.clear()
        if (
            self.slide
            and binder is None
            and not same_ground(scene, self.scene)
            and same_ground(self.scene, self.slide)
        ):
            self.binder = self.kept  # another problem begins the next scene, so this one is finished
        binder = binder or (self.kept._replace(place=None) if document else self.binder)
        self._become(scene, document or self.document, binder, gesture, continues and document is None)

    def end_gesture(self) -> None:
        self._gesture = None
        self.settled.emit()

    def look(self, **changes: Any) -> None:
        """Looking at something differently is not an edit, and is not undone."""
        self.scene = check(with_look(self.scene, **changes))
        self.unsaved.note(self.kept.lecture, self.binder.document)
        self.looked.emit() if changes.keys() == {"camera"} else self.changed.emit(False)

    def undo(self) -> None:
        if self._past:
            self._future.append((self.scene, self.document, self.binder))
            self._return_to(*self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append((self.scene, self.document, self.binder))
            self._return_to(*self._future.pop())

    def forget_what_ifs(self) -> None:
        """Undo must not lead back to a scene whose changes count as no loss."""
        self._past = deque((state for state in self._past if not state[1].passing), _HISTORY)

    def note_changes(self) -> None:
        if self.slide is None:
            self.unsaved.note(self.scene, self.document)
        self.unsaved.note(self.kept.lecture, self.binder.document)

    def reword(self, lecture_in_other_words: Callable[[Lecture], Lecture]) -> None:
        """All through the history. That is no edit."""

        def content(old: Content) -> Content:
            return lecture_in_other_words(old) if isinstance(old, Lecture) else scene(old)

        def scene(old: Scene) -> Scene:
            return lecture_in_other_words(Lecture((old,))).scenes[0]

        def state(old: _State) -> _State:
            return scene(old[0]), old[1], old[2]._replace(lecture=lecture_in_other_words(old[2].lecture))

        states = [*self._past, (self.scene, self.document, self.binder), *self._future]
        for document in {each for _scene, own, binder in states for each in (own, binder.document)}:
            document.saved = document.saved and content(document.saved)
        self._past, self._future = deque(map(state, self._past), _HISTORY), list(map(state, self._future))
        self.scene, self.document, self.binder = state((self.scene, self.document, self.binder))
        self.note_changes()

    def release(self) -> None:
        """Forget every listener, so that another window can take over."""
        for signal in (self.changed, self.looked, self.settled):
            signal.disconnect()

    def _return_to(self, scene: Scene, document: Document, binder: Binder) -> None:
        if same_ground(scene, self.scene) and document is self.document:
            scene = replace(scene, view=replace(self.scene.view, selected=scene.view.selected))
        self._become(scene, document, binder, None, False)

    def _become(
        self, scene: Scene, document: Document, binder: Binder, gesture: object, continues: bool
    ) -> None:
        self.scene, self.document, self.binder, self._gesture = scene, document, binder, gesture
        self.note_changes()
        self.changed.emit(continues)
