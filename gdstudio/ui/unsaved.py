"""Keeps track of work that closing the window would lose."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSettings, QStandardPaths

from gdstudio.scene.file import save_scene
from gdstudio.scene.model import Look, Scene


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
    settings = QSettings("gdstudio", "gdstudio")
    new = settings.contains("draft")
    settings.remove("draft")
    return new


class Unsaved:
    """It remembers changes even after another scene has taken their place on the screen."""

    def __init__(self, scene: Scene, path: Path | None) -> None:
        self._path, self._saved = path, _content(scene)
        self.changed_files: dict[Path, Scene] = {}
        self.draft: Scene | None = None
        """The latest of the user's own making that has no file."""

    def path_of(self, scene: Scene) -> Path | None:
        """The file that Save writes. A built-in or a table opened over a scene is not that scene."""
        now, saved = scene.problem, self._saved.problem
        other_built_in = (now.function or now.dataset) not in (None, saved.function or saved.dataset)
        same_table = (now.table and now.table.name) == (saved.table and saved.table.name)
        edited = (
            now.table is not None and saved.table is not None and now.table.name.startswith(saved.table.name)
        )
        return self._path if (same_table or edited) and not other_built_in else None

    def note(self, scene: Scene) -> None:
        path, changed = self.path_of(scene), _content(scene) != self._saved
        if path and changed:
            self.changed_files[path] = scene
        elif path:
            self.changed_files.pop(path, None)
        elif changed and not (scene.problem.function or scene.problem.dataset):
            self.draft = scene

    def opened(self, scene: Scene, path: Path | None) -> None:
        """Call before the scene is shown."""
        self._path, self._saved = path, _content(scene)

    def saved(self, scene: Scene, path: Path) -> None:
        if (old := self.path_of(scene)) is not None:
            self.changed_files.pop(old, None)
        if self.draft and _content(self.draft) == _content(scene):
            self.draft = None
        self.changed_files.pop(path, None)
        self.opened(scene, path)

    def keep_draft(self) -> None:
        if self.draft:
            draft_file().parent.mkdir(parents=True, exist_ok=True)
            save_scene(self.draft, draft_file())
            QSettings("gdstudio", "gdstudio").setValue("draft", True)
