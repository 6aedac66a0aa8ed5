"""Exports from the window, which run in the background, and the settings that they remember."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from gdstudio.errors import InputError, quote
from gdstudio.i18n import _
from gdstudio.output.formats import FORMATS, export_lecture
from gdstudio.output.options import PRESETS, Options
from gdstudio.output.shoot import Shoot
from gdstudio.progress import Progress
from gdstudio.scene.lecture import with_words_of
from gdstudio.study.result import Result
from gdstudio.ui.documents import Documents
from gdstudio.ui.lecturing import keep_changes
from gdstudio.ui.settings import settings
from gdstudio.ui.studio import Studio
from gdstudio.ui.task import Task
from gdstudio.views.style import LIGHT

_COPIED_WIDTH = 2_560


class Choices(msgspec.Struct, frozen=True):
    """What the dialog keeps from one time to the next. The step and the views follow the window."""

    suffix: str = ".png"
    options: Options = msgspec.field(default_factory=Options)


def last_choices(theme: str) -> Choices:
    try:
        return msgspec.json.decode(str(settings().value("export")), type=Choices)
    except (msgspec.DecodeError, InputError):
        return Choices(options=Options(theme=theme))


def remember_choices(choices: Choices) -> None:
    options = dataclasses.replace(choices.options, views=None, step=None, time=None)
    settings().setValue("export", msgspec.json.encode(Choices(choices.suffix, options)).decode())


class Exporter(QObject):
    def __init__(self, window: QWidget, studio: Studio, documents: Documents) -> None:
        super().__init__()
        self._window, self._studio, self._documents = window, studio, documents
        self.writing, self.style = Task("export"), LIGHT
        self.writing.failed.connect(documents.tell_of)

    @property
    def is_ready(self) -> bool:
        return self._studio.result is not None and self._studio.result.complete

    @property
    def shown(self) -> tuple[Result, Options] | None:
        """The runs as the window has them now: its camera, its plots and its playhead."""
        studio, frame = self._studio, self._studio.frame
        if studio.result is None or not self.is_ready or frame is None:
            return None
        scene = msgspec.structs.replace(with_words_of(studio.result.scene, studio.scene), view=frame.look)
        plots = frame.stage.plots(frame.look)
        views = plots if plots and not frame.look.phase else frame.stage.panes(frame.look)
        options = last_choices(self.style.name).options
        time = frame.stage.clock.whole(frame.time, frame.selected)
        return dataclasses.replace(studio.result, scene=scene), dataclasses.replace(
            options, views=views[: PRESETS[options.preset].views], time=time
        )

    def copy_picture(self) -> None:
        if shown := self.shown:
            options = dataclasses.replace(shown[1], build=None, phases=False)
            page, frame = Shoot(shown[0], options, maps=self._studio.mapper.maps).shots()[0]
            QGuiApplication.clipboard().setImage(
                page.image(frame, min(1, _COPIED_WIDTH / page.design.size[0]))
            )
            self._documents.told.emit(_("The picture is on the clipboard."), False)

    def ask(self) -> None:
        """For the frame that is showing now, however long the user takes over it."""
        from gdstudio.ui.export_dialog import ExportDialog  # it is not needed for the first picture

        if (shown := self.shown) and self._studio.stage:
            self._studio.playback.go_to(self._studio.playback.time, self._studio.selected)
            in_lecture = self._studio.store.slide is not None
            ExportDialog(self._window, self, self._documents, self._studio.stage, shown, in_lecture).open()

    def ask_for_lecture(self, suffix: str) -> None:
        lecture, document = keep_changes(self._studio.store), self._studio.store.binder.document
        stem = document.path.stem if document.path else "lecture"
        if path := self._documents.ask_where(
            _("Export the lecture"), _(FORMATS[suffix].title), suffix[1:], stem=stem
        ):
            self.start(path.name, partial(export_lecture, lecture, path, Options(theme=self.style.name)))

    def start(self, name: str, write: Callable[[Progress], list[Path]]) -> None:
        self.writing.start(_("Writing {name}…").format(name=quote(name)), write, self._finish)

    def _finish(self, paths: list[Path]) -> None:
        message = _("Saved {name}.") if len(paths) == 1 else _("Saved {count} files, from {name} on.")
        self._documents.told.emit(message.format(name=quote(paths[0].name), count=len(paths)), False)
