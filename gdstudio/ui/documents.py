"""Opening, pasting and saving, and asking before any work is lost."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gdstudio.errors import InputError, quote
from gdstudio.i18n import _
from gdstudio.problems.table.read import read_pasted
from gdstudio.progress import Progress
from gdstudio.scene.course import course
from gdstudio.scene.file import is_lecture_file, is_scene_file
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import ProblemSpec, Scene
from gdstudio.scene.source import open_source
from gdstudio.scene.writing import save
from gdstudio.ui import recovery
from gdstudio.ui.controls import plain_tip
from gdstudio.ui.lecturing import keep_changes, open_lecture
from gdstudio.ui.mishaps import describe
from gdstudio.ui.studio import Studio
from gdstudio.ui.table import TableDialog
from gdstudio.ui.task import Task
from gdstudio.ui.unsaved import Content, Document

_TABLE_PATTERNS = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods"


def _holds_lecture(path: Path) -> bool:
    with suppress(InputError):
        return is_lecture_file(path)
    return False


class Documents(QObject):
    changed = Signal()
    lecture_opened = Signal()
    told = Signal(str, bool)
    """A message for the user, and whether it is a warning."""

    def __init__(self, window: QWidget, studio: Studio) -> None:
        super().__init__(window)
        self._window, self._studio, self._store = window, studio, studio.store
        self._folder = self.path.parent if self.path else Path()
        self.reading, self.recovery = Task("reader"), recovery.Recovery(studio.store)
        self.reading.failed.connect(self.tell_of)
        self.recovery.failed.connect(lambda message: self.told.emit(message, True))
        self.orphans = recovery.orphans()
        self.dialog: TableDialog | None = None

    @property
    def _current(self) -> Document:
        """While one of a lecture's scenes is showing, the lecture is what Save is about."""
        return self._store.binder.document if self._store.slide else self._store.document

    @property
    def path(self) -> Path | None:
        return self._current.path

    @property
    def modified(self) -> bool:
        return not {self._current, self._store.binder.document}.isdisjoint(self._store.unsaved.work)

    def tell_of(self, error: Exception) -> None:
        self.told.emit(describe(error), True)

    def recover(self) -> None:
        def restore(work: list[tuple[Content, Path | None]]) -> None:
            for content, path in sorted(work, key=lambda pair: isinstance(pair[0], Scene)):
                self._show(content, Document(None, path))
            self.recovery.supersede(folder)

        folder = self.orphans.pop()
        self.reading.start(_("Recovering…"), partial(recovery.recover, folder), restore)

    def forget_orphans(self) -> None:
        while self.orphans:
            recovery.discard(self.orphans.pop())
        self.changed.emit()

    def ask_to_open(self) -> None:
        kinds = f"{_('Scenes, lectures and tables')} (*.toml {_TABLE_PATTERNS});;{_('All files')} (*)"
        name, _kind = QFileDialog.getOpenFileName(self._window, _("Open"), str(self._folder), kinds)
        if name:
            self.open(Path(name))

    def open(self, path: Path, sheet: str | None = None) -> None:
        self._folder = path.parent
        self._load(path.name, partial(open_source, path.absolute(), sheet), path, asks=sheet is None)

    def open_course(self, index: int = 0) -> None:
        if self._settle(self._store.binder.document):
            open_lecture(self._studio, lecture := course(), Document(lecture), index)
            self.lecture_opened.emit()

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._load(_("Pasted cells"), lambda progress: Scene(ProblemSpec(table=read_pasted(text, progress))))

    def _load(
        self, name: str, read: Callable[[Progress], Content], path: Path | None = None, asks: bool = True
    ) -> None:
        def arrive(content: Content) -> None:
            own = path if path and is_scene_file(path) else None
            replaced = [self._store.document, *[self._store.binder.document] * isinstance(content, Lecture)]
            if asks and not all(map(self._settle, replaced)):
                return
            self._show(content, Document(content, own))
            table = content.problem.table if isinstance(content, Scene) and own is None else None
            if table and (
                len(table.columns) > 2
                or len(table.sheets) > 1
                or table.notes
                or any(each.notes for each in table.columns)
            ):
                self.show_table()

        self.reading.start(_("Reading {name}…").format(name=quote(name)), read, arrive)

    def _show(self, content: Content, document: Document) -> None:
        if isinstance(content, Lecture):
            open_lecture(self._studio, content, document)
            self.lecture_opened.emit()
        else:
            self._studio.open(content, document)

    def show_table(self) -> None:
        self.dialog = self.dialog or TableDialog(self._window, self._studio, self.open)
        self.dialog.show()
        self.dialog.raise_()

    def ask_where(
        self, title: str, kind: str, suffix: str, parent: QWidget | None = None, stem: str = ""
    ) -> Path | None:
        spec = self._studio.scene.problem
        usual = spec.function or spec.dataset or (spec.file.stem if spec.file else "scene")
        name = f"{stem or (self.path.stem if self.path else usual)}.{suffix}"
        dialog = QFileDialog(parent or self._window, title, str(self._folder / name), f"{kind} (*.{suffix})")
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

    def _content_of(self, document: Document) -> Content:
        if document is self._store.document:
            return self._studio.scene_to_save()
        return (
            keep_changes(self._store)
            if document is self._store.binder.document
            else self._store.unsaved.work[document]
        )

    def _save(self, document: Document, path: Path | None) -> bool:
        content = self._content_of(document)
        if isinstance(content, Lecture):
            stem = document.path.stem if document.path else "lecture"
            path = path or self.ask_where(_("Save lecture"), _("Lectures"), "toml", stem=stem)
        else:
            path = path or self.ask_where(
                _("Save scene"), _("Scenes"), "toml", stem="scene" * bool(self._store.slide)
            )
        if path is None:
            return False
        try:
            if isinstance(content, Scene) and _holds_lecture(path):
                message = _(
                    "{name} holds a whole lecture, so one scene was not saved over it. Choose another name."
                )
                raise InputError(message.format(name=quote(path.name)))
            save(content, path)
        except InputError as error:
            self.tell_of(error)
            return False
        document.saved, document.path, self._folder = content, path, path.parent
        self._store.unsaved.drop(document)
        self.recovery.keep()
        self.told.emit(_("Saved {name}.").format(name=quote(path.name)), False)
        self.changed.emit()
        return True

    def save(self, path: Path | None = None) -> bool:
        return self._save(self._current, path or self.path)

    def ask_to_save(self) -> bool:
        return self._save(self._store.document, None)

    def ask_to_save_lecture(self) -> bool:
        return self._save(self._store.binder.document, None)

    def _settle(self, document: Document) -> bool:
        """Ask whether to save it, if it has changes. False if the user would rather not go on."""
        content, buttons = self._store.unsaved.work.get(document), QMessageBox.StandardButton
        if content is None:
            return True
        nameless = (
            _("The lecture")
            if isinstance(content, Lecture)
            else _("The scene {title}").format(
                title=quote(
                    content.title
                    or content.problem.formula
                    or (content.problem.table.name if content.problem.table else ""),
                    40,
                )
            )
        )
        question = _("{name} has changes that are not saved. Save them?").format(
            name=quote(document.path.name) if document.path else nameless
        )
        answer = QMessageBox.question(
            self._window, "gdstudio", plain_tip(question), buttons.Save | buttons.Discard | buttons.Cancel
        )
        if answer == buttons.Discard:
            self._store.unsaved.drop(document)
        return answer == buttons.Discard or (answer == buttons.Save and self._save(document, document.path))

    def may_close(self) -> bool:
        closing = all(map(self._settle, list(self._store.unsaved.work)))
        if not closing:
            self._store.note_changes()  # what is on the screen is still unsaved, whatever was answered for it
        return closing

    def close(self) -> None:
        self.reading.close()
        self.recovery.close()
