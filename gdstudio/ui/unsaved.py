"""Keeps track of work that closing the window would lose."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QStandardPaths

from gdstudio.scene.file import save_scene
from gdstudio.scene.model import Look, Scene
from gdstudio.ui.store import Document
from gdstudio.ui.theme import settings


def _content(scene: Scene) -> Scene:
    return replace(scene, view=Look())


def draft_file() -> Path:
    """Where a scene that was never given a name waits for the next start."""
    return (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
        / "gdstudio"
        / "unsaved.toml"
    )


def is_new_draft() -> bool:
    """True once, at the first start after a draft was kept."""
    new = settings().contains("draft")
    settings().remove("draft")
    return new


class Unsaved:
    """It remembers changes even after another scene has taken their place on the screen."""

    def __init__(self) -> None:
        self._changed: dict[Document, Scene] = {}

    def note(self, scene: Scene, document: Document) -> None:
        self._changed.pop(document, None)  # the latest goes last
        if _content(scene) != _content(document.saved):
            self._changed[document] = scene

    @property
    def changed_files(self) -> dict[Path, Scene]:
        return {document.path: scene for document, scene in self._changed.items() if document.path}

    @property
    def draft(self) -> Scene | None:
        """The latest of the user's own making that has no file."""
        unnamed = (scene for document, scene in reversed(self._changed.items()) if document.path is None)
        return next(
            (scene for scene in unnamed if not (scene.problem.function or scene.problem.dataset)), None
        )

    def keep_draft(self) -> None:
        if self.draft:
            draft_file().parent.mkdir(parents=True, exist_ok=True)
            save_scene(self.draft, draft_file())
            settings().setValue("draft", True)
