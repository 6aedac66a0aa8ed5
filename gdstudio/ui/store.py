"""The one place where the scene changes, and its history."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from gdstudio.scene.checks import check
from gdstudio.scene.edits import with_look
from gdstudio.scene.model import Scene

_HISTORY = 200


@dataclass(eq=False)
class Document:
    """What a scene was opened as. Edits and undo carry it along, so Save never writes another's file."""

    saved: Scene
    path: Path | None = None


class Store(QObject):
    changed = Signal(bool)
    """True while a drag or a run of typing goes on."""

    settled = Signal()
    """A gesture has ended."""

    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        super().__init__()
        self.scene, self.document = scene, Document(scene, path)
        self._past: deque[tuple[Scene, Document]] = deque(maxlen=_HISTORY)
        self._future: list[tuple[Scene, Document]] = []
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

    def before(self, gesture: object) -> Scene:
        """The scene as it was when `gesture` began."""
        return self._past[-1][0] if gesture is self._gesture else self.scene

    def edit(self, scene: Scene, gesture: object = None, document: Document | None = None) -> None:
        """Edits that share a `gesture` undo as one. A bad value raises, and changes nothing."""
        if check(scene) == self.scene and document is None:
            return
        continues = gesture is not None and gesture is self._gesture
        if not continues:
            self._past.append((self.scene, self.document))
        self._future.clear()
        self.scene, self.document, self._gesture = scene, document or self.document, gesture
        self.changed.emit(continues)

    def end_gesture(self) -> None:
        self._gesture = None
        self.settled.emit()

    def look(self, **changes: Any) -> None:
        """Looking at something differently is not an edit, and is not undone."""
        self.scene = check(with_look(self.scene, **changes))
        self.changed.emit(False)

    def undo(self) -> None:
        if self._past:
            self._future.append((self.scene, self.document))
            self._return_to(*self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append((self.scene, self.document))
            self._return_to(*self._future.pop())

    def _return_to(self, scene: Scene, document: Document) -> None:
        if same_ground(scene, self.scene):
            scene = replace(scene, view=replace(self.scene.view, selected=scene.view.selected))
        self.scene, self.document, self._gesture = scene, document, None
        self.changed.emit(False)


def same_ground(one: Scene, other: Scene) -> bool:
    """Whether both descend one landscape, from whatever start."""
    return replace(one.problem, start=None, range=None) == replace(other.problem, start=None, range=None)
