"""Opening, pasting and saving."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gdstudio.errors import InputError, quote
from gdstudio.files import Progress
from gdstudio.i18n import _
from gdstudio.problems.table.read import read_pasted
from gdstudio.scene.file import is_scene_file, load_scene, open_source, save_scene
from gdstudio.scene.model import ProblemSpec, Scene
from gdstudio.ui.controls import plain_tip
from gdstudio.ui.jobs import Job, Worker
from gdstudio.ui.studio import Studio, describe
from gdstudio.ui.table import TableDialog
from gdstudio.ui.unsaved import Unsaved, draft_file
from gdstudio.views.style import LIGHT

_TABLE_PATTERNS = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods"


class Documents(QObject):
    changed = Signal()
    told = Signal(str, bool)
    """A message for the user, and whether it is a warning."""

    def __init__(self, window: QWidget, studio: Studio) -> None:
        super().__init__(window)
        self._window, self._studio = window, studio
        self._unsaved = Unsaved()
        studio.store.changed.connect(lambda: self._unsaved.note(studio.scene, studio.store.document))
        self._folder = self.path.parent if self.path else Path()
        self._reader = Worker("reader")
        self.dialog: TableDialog | None = None
        self.style = LIGHT
        self.loading: tuple[str, float] | None = None
        """The name of what is being read, and the share that is done."""

    @property
    def path(self) -> Path | None:
        return self._studio.store.document.path

    @property
    def modified(self) -> bool:
        return self.path in self._unsaved.changed_files

    def restore_draft(self) -> None:
        self._load(draft_file().name, lambda progress: load_scene(draft_file(), progress))

    def ask_to_open(self) -> None:
        kinds = f"{_('Scenes and tables')} (*.toml {_TABLE_PATTERNS});;{_('All files')} (*)"
        name, _kind = QFileDialog.getOpenFileName(self._window, _("Open"), str(self._folder), kinds)
        if name:
            self.open(Path(name))

    def open(self, path: Path, sheet: str | None = None) -> None:
        self._folder = path.parent
        self._load(path.name, lambda progress: open_source(path.absolute(), sheet, progress), path)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._load(
            _("Pasted cells"),
            lambda progress: Scene(ProblemSpec(table=read_pasted(text, progress))),
        )

    def _load(self, name: str, read: Callable[[Progress], Scene], path: Path | None = None) -> None:
        def work(job: Job) -> None:
            def progress(share: float) -> None:
                job.check()
                job.tell(self._set_loading, (name, share))

            job.tell(self._loaded, read(progress), path)

        self._set_loading((name, 0.0))
        self._reader.submit(work, self._failed)

    def cancel(self) -> None:
        self._reader.cancel()
        self._set_loading(None)

    def _set_loading(self, loading: tuple[str, float] | None) -> None:
        self.loading = loading
        self.changed.emit()

    def _failed(self, error: Exception) -> None:
        self._set_loading(None)
        self.told.emit(describe(error), True)

    def _loaded(self, scene: Scene, path: Path | None) -> None:
        table = scene.problem.table
        path = path if path and is_scene_file(path) else None
        self._studio.open(scene, path)
        if (
            path is None
            and table
            and (
                len(table.columns) > 2
                or len(table.sheets) > 1
                or table.notes
                or any(each.notes for each in table.columns)
            )
        ):
            self.show_table()
        self._set_loading(None)

    def show_table(self) -> None:
        self.dialog = self.dialog or TableDialog(self._window, self._studio, self.open)
        self.dialog.show()
        self.dialog.raise_()

    def ask_where(self, title: str, kind: str, suffix: str, parent: QWidget | None = None) -> Path | None:
        spec = self._studio.scene.problem
        stem = (
            self.path.stem
            if self.path
            else spec.function or spec.dataset or (spec.file.stem if spec.file else "scene")
        )
        dialog = QFileDialog(
            parent or self._window, title, str(self._folder / f"{stem}.{suffix}"), f"{kind} (*.{suffix})"
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path and path.suffix.lower() != f".{suffix}":
            self.told.emit(
                _("Nothing was written: the name must end in .{suffix}.").format(suffix=suffix), True
            )
            return None
        self._folder = path.parent if path else self._folder
        return path

    def _write(self, path: Path, write: Callable[[], None]) -> bool:
        try:
            write()
        except InputError as error:
            self.told.emit(str(error), True)
            return False
        self._folder = path.parent
        self.told.emit(_("Saved {name}.").format(name=quote(path.name)), False)
        return True

    def save(self) -> bool:
        return self.save_to(self.path) if self.path else self.ask_to_save()

    def ask_to_save(self) -> bool:
        path = self.ask_where(_("Save scene"), _("Scenes"), "toml")
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        saved = self._write(path, lambda: save_scene(self._studio.scene_to_save(), path))
        if saved:
            scene, document = self._studio.scene, self._studio.store.document
            document.saved, document.path = scene, path
            self._unsaved.note(scene, document)
            self.changed.emit()
        return saved

    def _settle(self, scene: Scene, path: Path | None) -> bool:
        """Ask whether to save a scene. False if the user would rather not close."""
        buttons, name = QMessageBox.StandardButton, quote(path.name) if path else _("This scene")
        question = plain_tip(_("{name} has changes that are not saved. Save them?").format(name=name))
        answer = QMessageBox.question(
            self._window, "gdstudio", question, buttons.Save | buttons.Discard | buttons.Cancel
        )
        if answer != buttons.Save:
            return answer == buttons.Discard
        where = path or self.ask_where(_("Save scene"), _("Scenes"), "toml")
        return where is not None and self._write(where, lambda: save_scene(scene, where))

    def may_close(self) -> bool:
        """A changed file is asked about. A scene with no file is kept for the next start, without a word."""
        unsaved = self._unsaved
        if not all(self._settle(scene, path) for path, scene in unsaved.changed_files.items()):
            return False
        try:
            unsaved.keep_draft()
        except (InputError, OSError):
            return unsaved.draft is None or self._settle(unsaved.draft, None)
        return True

    def close(self) -> None:
        self._reader.close()
