"""Choose what to export, beside a preview of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QMessageBox,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from gdstudio.errors import quote
from gdstudio.i18n import _
from gdstudio.numerals import editable, read_number, read_size, read_whole_number
from gdstudio.output.formats import FORMATS, export, series_paths
from gdstudio.output.latex import HOMEWORK_STEPS
from gdstudio.output.options import PRESETS, Options, build_text, read_build
from gdstudio.output.preview import Glimpse, Preview
from gdstudio.study.result import Result
from gdstudio.study.stage import Stage
from gdstudio.ui.controls import described, label, plain_tip, push, set_note, switch
from gdstudio.ui.documents import Documents
from gdstudio.ui.exporting import Choices, Exporter, last_choices, remember_choices
from gdstudio.ui.inputs import Choice, Field, Slider
from gdstudio.ui.jobs import Job, Worker
from gdstudio.ui.layouts import column, fill, row
from gdstudio.ui.mishaps import describe
from gdstudio.views.board import view_title


class _Canvas(QWidget):
    def __init__(self, resized: Callable[[], None]) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(_("Preview"))
        self.image, self._resized = QImage(), resized

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = (
            self.image.size()
            .toSizeF()
            .scaled(self.size().toSizeF() - QSize(2, 2), Qt.AspectRatioMode.KeepAspectRatio)
        )
        box, squares = QRectF(0, 0, size.width(), size.height()), QImage(2, 2, QImage.Format.Format_RGB32)
        box.moveCenter(QRectF(self.rect()).center())
        for x, y in ((0, 0), (0, 1), (1, 0), (1, 1)):
            squares.setPixelColor(x, y, QColor("#b9c0c9" if x == y else "#d5dae1"))
        if not self.image.isNull():
            with QPainter(self) as painter:
                painter.fillRect(box.toRect().adjusted(-1, -1, 1, 1), squares.pixelColor(0, 0))
                painter.fillRect(box.toRect(), QBrush(squares.scaled(16, 16)))
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(box.toRect(), self.image)


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        exporter: Exporter,
        documents: Documents,
        stage: Stage,
        shown: tuple[Result, Options],
        in_lecture: bool,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(1080, 600).boundedTo(parent.size() - QSize(40, 20)))
        self._exporter, self._documents, self._stage, self._worker = (
            exporter,
            documents,
            stage,
            Worker("preview"),
        )
        (self._result, self.options), self.suffix = shown, last_choices("light").suffix
        self._made: tuple[tuple[str, Options], Preview] | None = None
        self.busy, self._count = False, 1
        self._make_controls()
        self.canvas, self.listing = _Canvas(self._ask), described(QPlainTextEdit(readOnly=True), _("Preview"))
        self.listing.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.heading, self.summary, self.problem = (
            label(role="strong"),
            label(role="note"),
            label(role="error"),
        )
        self.summary.setWordWrap(False)
        self.position = Slider(_("Page or frame to preview"))
        self.position.valueChanged.connect(self._ask)
        self.accept_button = push(_("Export…"), self._export, role="primary")
        buttons = row(self.summary, None, push(_("Cancel"), self.reject), self.accept_button)
        scope = [label(_("This scene only. The Lecture menu exports all of them."), "note")] * in_lecture
        choices = column(
            label(_("FORMAT"), "heading"), self.format, *self._groups.values(), None, *scope, spacing=7
        )
        choices.setFixedWidth(250)
        preview = column(self.heading, self.canvas, self.listing, self.position, self.problem, buttons)
        fill(QHBoxLayout(self), [choices, preview], spacing=18, margin=14)
        for button in self.findChildren(type(self.accept_button)):
            button.setAutoDefault(False)  # Enter belongs to the box that is being typed in
        self._refresh()

    def _make_controls(self) -> None:
        def field(title: str, tip: str, key: str, read: Callable[[str], Any]) -> Field:
            return Field(title, tip, lambda text: self._set(**{key: read(text) if text else None}), 110)

        self.format = Choice(_("Format"), self._choose_format)
        self.preset = Choice(_("Page"), self._choose_preset)
        self.pixels = field(
            _("Pixels"), _("Up to 8K. Type and lines keep their share of the picture."), "size", read_size
        )
        self.theme = Choice(_("Theme"), lambda name: self._set(theme=name))
        self.clear = switch(
            _("Clear background"),
            _("The slide's own background shows through."),
            lambda on: self._set(transparent=on),
        )
        self.step = field(_("At step"), _("The step to show, or to end on."), "step", read_whole_number)
        self.build = field(
            _("Build steps"),
            _("A page for each of these steps, such as 0-5,10,20, with the axes held still."),
            "build",
            read_build,
        )
        self.phases = switch(
            _("A page for each phase"),
            _("Four pages a step: gradient, distance, stop test, update."),
            lambda on: self._set(phases=on),
        )
        self.seconds = field(_("Seconds"), _("The movie's length."), "seconds", read_number)
        self.fps = field(
            _("Frames a second"), _("30 for MP4 and 20 for GIF, unless you say."), "fps", read_number
        )
        self.orbit = switch(
            _("Slow orbit"),
            _("The camera sways round the mountain, and back."),
            lambda on: self._set(orbit=on),
        )
        views, grid = QWidget(), QGridLayout()
        views.setLayout(grid)
        grid.setContentsMargins(0, 0, 0, 0)
        self.views = {
            name: switch(view_title(name), "", partial(self._toggle_view, name))
            for name in self._stage.possible_views
        }
        for index, box in enumerate(self.views.values()):
            grid.addWidget(box, *divmod(index, 2))
        self._groups = {
            "page": column(self.preset, self.pixels),
            "views": column(label(_("VIEWS"), "heading"), views),
            "look": column(label(_("LOOK"), "heading"), self.theme),
            "transparent": self.clear,
            "step": column(label(_("STEPS"), "heading"), self.step),
            "build": self.build,
            "phases": self.phases,
            "seconds": column(label(_("MOVIE"), "heading"), self.seconds),
            "fps": self.fps,
            "orbit": self.orbit,
        }

    @property
    def effective(self) -> Options:
        """Without what the format has no use for, which is kept for when another is chosen."""
        chosen, usual = FORMATS[self.suffix], Options()
        unused = [key for key in ("transparent", "step", "build", "phases") if key not in chosen.uses]
        unused += ["preset", "size"] * ("page" not in chosen.uses) + ["time"] * (chosen.kind == "movie")
        return replace(self.options, **{key: getattr(usual, key) for key in unused})

    def _choose_preset(self, name: str) -> None:
        views = self.options.views or ()
        self._set(preset=name, size=None, views=views[: PRESETS[name].views])

    def _choose_format(self, suffix: str) -> None:
        self.suffix = suffix
        self._refresh()

    def _toggle_view(self, name: str, on: bool) -> None:
        chosen = {*(self.options.views or ())} ^ {name}
        self._set(
            views=tuple(each for each in self._stage.possible_views if each in chosen) or self.options.views
        )

    def _set(self, **changes: Any) -> None:
        if changes.get("phases") and "step" not in (views := self.options.views or ()):
            changes["views"] = (*views[:2], "step")
        self.options = replace(self.options, **changes)
        self._refresh()

    def _refresh(self) -> None:
        options, chosen = self.options, FORMATS[self.suffix]
        self.format.show_options(
            [(suffix, _(each.title), "") for suffix, each in FORMATS.items()], self.suffix
        )
        self.preset.show_options(
            [(name, _(each.title), "") for name, each in PRESETS.items()], options.preset
        )
        self.theme.show_options([("light", _("Light"), ""), ("dark", _("Dark"), "")], options.theme)
        self.pixels.entry.show_value("{}x{}".format(*options.size) if options.size else "", None)
        playhead = (
            int(self._stage.clock.step(self._result.scene.selected, options.time or 0))
            if self._stage.clock.name != "steps"
            else int(options.time or 0)
        )
        usual = {"movie": _("the last"), "numbers": str(HOMEWORK_STEPS)}.get(chosen.kind, str(playhead))
        self.step.entry.show_value("" if options.step is None else editable(options.step), usual)
        self.step.setEnabled(not (self.effective.build and chosen.kind != "deck"))
        self.build.entry.show_value(
            build_text(options.build or ()), f"0-{HOMEWORK_STEPS}" if chosen.excerpt else _("none")
        )
        self.seconds.entry.show_value(
            editable(options.seconds) if options.seconds else "", editable(options.length)
        )
        self.fps.entry.show_value(
            editable(options.fps) if options.fps else "", editable(chosen.film.rate) if chosen.film else ""
        )
        for box, on in (
            (self.clear, options.transparent),
            (self.phases, options.phases),
            (self.orbit, options.orbit),
        ):
            box.setChecked(on)
        for name, box in self.views.items():
            box.setChecked(name in (options.views or ()))
        for use, group in self._groups.items():
            group.setVisible(use in chosen.uses)
        self._ask()

    def _ask(self) -> None:
        room, share = (
            (self.canvas.size() - QSize(2, 2)) * self.devicePixelRatioF(),
            self.position.value() / self.position.maximum(),
        )
        self.busy = True
        self._worker.submit(partial(self._work, (self.suffix, self.effective), share, room), self._fail, True)

    def _work(self, asked: tuple[str, Options], share: float, room: QSize, job: Job) -> None:
        """In the worker's thread."""
        if self._made is None or self._made[0] != asked:
            self._made = asked, Preview(self._result, *asked, lambda share: job.check())
        preview = self._made[1]
        index = round(share * (preview.count - 1))
        job.tell(self._show, preview, index, preview.glimpse(index, room.expandedTo(QSize(200, 200))), asked)

    def _show(self, preview: Preview, index: int, glimpse: Glimpse, asked: tuple[str, Options]) -> None:
        self.busy, self._count = (
            self._worker.waiting is not None or asked != (self.suffix, self.effective),
            preview.count,
        )
        if isinstance(glimpse.content, str):
            self.listing.setPlainText(glimpse.content)
        else:
            self.canvas.image = glimpse.content
            self.canvas.update()
        self.canvas.setVisible(preview.size is not None)
        self.listing.setVisible(preview.size is None)
        self.position.setVisible(preview.count > 1)
        self.position.setSingleStep(max(1, self.position.maximum() // max(1, preview.count - 1)))
        set_note(self.heading, glimpse.title[:120])
        set_note(self.problem, "")
        self.accept_button.setEnabled(True)
        self.pixels.entry.setPlaceholderText("{}x{}".format(*preview.size or (0, 0)))
        self.summary.setText(
            _("{number} of {count}").format(number=index + 1, count=preview.count) * (preview.count > 1)
        )

    def _fail(self, error: Exception) -> None:
        self.busy = False
        set_note(self.problem, describe(error))
        self.accept_button.setEnabled(False)

    def _may_replace(self, path: Path) -> bool:
        """The file dialog has asked about the name itself, but not about the numbered ones."""
        numbered = self.effective.is_series and FORMATS[self.suffix].numbered
        taken = [each for each in series_paths(path, self._count) if numbered and each.exists()]
        question = _("Numbered files such as {name} are there already. Replace them?")
        buttons = QMessageBox.StandardButton
        return not taken or buttons.Yes == QMessageBox.question(
            self,
            "gdstudio",
            plain_tip(question.format(name=quote(taken[0].name))),
            buttons.Yes | buttons.No,
            buttons.No,
        )

    def _export(self) -> None:
        path = self._documents.ask_where(_("Export"), _(FORMATS[self.suffix].title), self.suffix[1:], self)
        if path and self._may_replace(path):
            self._exporter.start(path.name, partial(export, self._result, path, self.effective))
            self.accept()

    def done(self, result: int) -> None:
        self._worker.close()
        remember_choices(Choices(self.suffix, self.options))
        super().done(result)
