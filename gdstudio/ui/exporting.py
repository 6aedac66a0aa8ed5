"""Exports from the window, which run in the background, and the settings that they remember."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from gdstudio.errors import InputError, quote
from gdstudio.files import Progress
from gdstudio.i18n import _, ngettext
from gdstudio.output.options import Options
from gdstudio.output.shoot import Shoot
from gdstudio.study.result import Result
from gdstudio.ui.documents import Documents
from gdstudio.ui.jobs import Job, Worker
from gdstudio.ui.studio import Studio, describe
from gdstudio.ui.theme import settings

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
    changed = Signal()

    def __init__(self, studio: Studio, documents: Documents) -> None:
        super().__init__()
        self._studio, self._documents, self._worker = studio, documents, Worker("export")
        self.writing: tuple[str, float] | None = None
        """The name of the file, and the share that is done."""

    @property
    def is_ready(self) -> bool:
        return self._studio.result is not None and self._studio.result.complete

    @property
    def shown(self) -> tuple[Result, Options] | None:
        """The runs as the window has them now: its camera, its plots and its playhead."""
        studio, frame = self._studio, self._studio.frame
        if studio.result is None or not self.is_ready or frame is None:
            return None
        scene = msgspec.structs.replace(studio.result.scene, view=frame.look)
        views = (
            *frame.stage.plots(frame.look),
            *["step"] * bool(frame.look.phase and frame.look.worked_step),
        )
        options = last_choices(self._documents.style.name).options
        time = frame.stage.clock.whole(frame.time, frame.selected)
        return dataclasses.replace(studio.result, scene=scene), dataclasses.replace(
            options, views=views, time=time
        )

    def copy_picture(self) -> None:
        if shown := self.shown:
            page, frame = Shoot(shown[0], dataclasses.replace(shown[1], build=None, phases=False)).shots()[0]
            QGuiApplication.clipboard().setImage(
                page.image(frame, min(1, _COPIED_WIDTH / page.design.size[0]))
            )
            self._documents.told.emit(_("The picture is on the clipboard."), False)

    def start(self, name: str, write: Callable[[Progress], list[Path]]) -> None:
        def work(job: Job) -> None:
            told = 0.0

            def progress(share: float) -> None:
                nonlocal told
                job.check()
                if share > told + 0.01:
                    told = share
                    job.tell(self._set_writing, (name, share))

            job.tell(self._finish, write(progress))

        self._set_writing((name, 0.0))
        self._worker.submit(work, self._fail)

    def cancel(self) -> None:
        self._worker.cancel()
        self._set_writing(None)

    def close(self) -> None:
        self._worker.close()

    def _set_writing(self, writing: tuple[str, float] | None) -> None:
        self.writing = writing
        self.changed.emit()

    def _finish(self, paths: list[Path]) -> None:
        self._set_writing(None)
        message = ngettext("Saved {name}.", "Saved {count} files, from {name} on.", len(paths))
        self._documents.told.emit(message.format(name=quote(paths[0].name), count=len(paths)), False)

    def _fail(self, error: Exception) -> None:
        self._set_writing(None)
        self._documents.told.emit(describe(error), True)
