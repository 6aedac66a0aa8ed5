"""What presentation mode puts round the views: the title, the caption, and the audience's sliders."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from gdstudio.errors import printable
from gdstudio.i18n import _
from gdstudio.scene.edits import with_columns
from gdstudio.study.stage import Stage
from gdstudio.study.titles import scene_title
from gdstudio.ui.advisor import Advisor
from gdstudio.ui.controls import label, set_flag, switch
from gdstudio.ui.inputs import Dial
from gdstudio.ui.knobs import Knob, knobs_for
from gdstudio.ui.layouts import fill, row
from gdstudio.ui.presenter import Presenter
from gdstudio.ui.studio import Studio
from gdstudio.views.style import LIGHT, Style
from gdstudio.views.text import elided, width_of, wrapped
from gdstudio.views.timeline import clock_text

_TITLE, _CAPTION, _CONTROL = 24, 18, 14
_COUNT_WIDTH = 190
_NAME_WIDTH = 160
_SHARED = {"epsilon", "normalize"}  # by all the runs
_SHEET = """
#title {{ font-size: {title}px; font-weight: 600; }}
#caption {{ font-size: {caption}px; }}
#caption[asking="true"] {{ color: {accent}; font-weight: 600; }}
#caption[changed="true"] {{ color: {muted}; font-weight: 400; }}
#caption[faulty="true"] {{ color: {warning}; }}
#count {{ color: {muted}; }}
QLabel, QLineEdit, QCheckBox, QLabel[role="aside"] {{ font-size: {control}px; }}
QCheckBox::indicator {{ width: {control}px; height: {control}px; }}
QSlider {{ min-height: {handle}px; }}
QSlider::groove:horizontal {{ height: {groove}px; }}
QSlider::handle:horizontal {{ width: {inner}px; margin: -{overhang}px 0; border-radius: {radius}px; }}
"""


class Lectern(QWidget):
    """It stands under the views; `heading` goes above them."""

    def __init__(self, studio: Studio, presenter: Presenter, advisor: Advisor) -> None:
        super().__init__()
        self._studio, self._presenter, self._advisor, self._zoom = studio, presenter, advisor, 1.0
        self.title, self.count, self.caption = label(), label(), label()
        for name in ("title", "count", "caption"):
            getattr(self, name).setObjectName(name)
        for words in (self.title, self.caption):
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.heading, self._controls = row(self.title, self.count), QHBoxLayout(holder := QWidget())
        self._controls.setContentsMargins(0, 0, 0, 0)
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.dials: list[tuple[Dial, Knob]] = []
        self._normalize: QCheckBox | None = None
        self.run: QLabel | None = None
        self._built, self._style = False, LIGHT
        fill(QVBoxLayout(self), [self.caption, holder], spacing=2)
        self._holder = holder
        presenter.began_scene.connect(self._clear)
        studio.playback.moved.connect(self._show_count)
        for signal in (presenter.changed, studio.staged, advisor.changed, studio.playback.switched):
            signal.connect(self._refresh)

    def dress(self, zoom: float, style: Style) -> None:
        self._zoom, self._style, radius = zoom, style, round(8 * zoom)
        sizes = {"title": _TITLE, "caption": _CAPTION, "control": _CONTROL}
        groove = 2 * round(2 * zoom)
        parts = {
            "handle": 2 * radius + 2,
            "groove": groove,
            "inner": 2 * radius - 4,
            "overhang": radius - groove // 2,
            "radius": radius,
        }
        colors = {"accent": style.accent, "warning": style.warning, "muted": style.muted}
        sheet = _SHEET.format(**{name: round(size * zoom) for name, size in sizes.items()}, **parts, **colors)
        for widget in (self, self.heading):
            widget.setStyleSheet(sheet)
            widget.setContentsMargins(round(14 * zoom), 0, round(14 * zoom), 0)
        self.count.setFixedSize(round(_COUNT_WIDTH * zoom), round(_TITLE * zoom))
        self._clear()
        self._refresh()

    def _clear(self) -> None:
        while item := self._controls.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self.dials, self._normalize, self.run, self._built = [], None, None, False

    def _turn(self, knob: Knob, value: float | None, _gesture: object) -> None:
        if value is not None:
            self._studio.store.edit(knob.turn(self._studio.scene, value), self._presenter)

    def _add_dial(self, knob: Knob) -> None:
        dial = Dial(
            self._studio.store,
            knob.title,
            _("Tab comes here, and the arrows move it."),
            partial(self._turn, knob),
            in_line=True,
        )
        dial.span(*knob.span, knob.logarithmic)
        dial.entry.setFixedWidth(round(76 * self._zoom))
        dial.entry.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        dial.line.setSpacing(round(8 * self._zoom))
        dial.slider.handle = 2 * round(8 * self._zoom)
        dial.setMaximumWidth(round(460 * self._zoom))
        self._controls.addWidget(dial, 9)
        self.dials.append((dial, knob))

    def _name_of_run(self, stage: Stage, run: int) -> QLabel:
        """Its width stays when α changes the name, or the slider would move under the hand."""
        name, width = label(), min(_NAME_WIDTH, width_of(stage.titles[run] + "00", _CONTROL, "bold"))
        name.setFixedWidth(round(width * self._zoom))
        name.setStyleSheet(f"font-weight: 600; color: {self._style.run_color(stage.colors[run]).name()};")
        return name

    def _build(self) -> None:
        studio, scene = self._studio, self._presenter.scene
        assert studio.stage is not None
        self._controls.setSpacing(round(26 * self._zoom))
        for key in scene.usable_controls:
            if key == "normalize":
                self._normalize = switch(
                    _("Normalise the features"),
                    "",
                    lambda on: studio.store.edit(with_columns(studio.scene, normalize=on), self._presenter),
                )
                self._controls.addWidget(self._normalize)
            else:
                for knob in knobs_for(key, studio.stage, scene.selected):
                    self._add_dial(knob)
        if len(scene.runs) > 1 and set(scene.usable_controls) - _SHARED:
            self.run = self._name_of_run(studio.stage, scene.selected)
            self._controls.insertWidget(0, self.run)
        self._controls.addStretch(1)
        self._built = True

    def _words(self) -> str:
        """The caption was written for the scene as it was, so a what-if gets its own."""
        presenter = self._presenter
        if presenter.shows_notes:
            return presenter.scene.notes
        if not presenter.is_changed:
            return (
                ""
                if self._studio.playback.playing and presenter.scene.question and presenter.beat.answered
                else presenter.beat.words(presenter.scene)
            )
        return " ".join([*self._faults(), _("R puts the scene back.")])

    def _faults(self) -> list[str]:
        presenter, advisor = self._presenter, self._advisor
        known = advisor.is_current and presenter.beat.answered
        return [each.message for each in advisor.findings[presenter.scene.selected][:1]] if known else []

    def _fit(self, words: QLabel, text: str, longest: str) -> None:
        """It has the height of the scene's longest text, so that the views never jump."""
        size, width = round(_CAPTION * self._zoom), self.window().width() - 52 * self._zoom
        lines = max(1, len(wrapped(longest, width, size, 4, "bold")))
        words.setText(
            "\n".join(
                wrapped(printable(text), width, size, 6 if self._presenter.shows_notes else lines, "bold")
            )
        )
        words.setFixedHeight(round(1.25 * size * max(lines, words.text().count("\n") + 1)) + 4)

    def _show_count(self) -> None:
        presenter, studio = self._presenter, self._studio
        if presenter.active:
            moment = clock_text(studio.frame) if studio.result and studio.frame else ""
            place = f"{presenter.index + 1} / {len(presenter.scenes)}" * (len(presenter.scenes) > 1)
            self.count.setText("  ·  ".join(filter(None, (moment, place))))

    def _refresh(self) -> None:
        presenter, studio = self._presenter, self._studio
        if not presenter.active:
            return
        scene, size = presenter.scene, round(_TITLE * self._zoom)
        self.title.setText(
            elided(
                printable(scene_title(scene)),
                self.window().width() - (_COUNT_WIDTH + 52) * self._zoom,
                size,
                "bold",
            )
        )
        self._show_count()
        self._fit(self.caption, self._words(), printable(max(scene.question, scene.caption, key=len)))
        set_flag(self.caption, "asking", not (presenter.beat.answered or presenter.shows_notes))
        set_flag(self.caption, "changed", changed := presenter.is_changed and not presenter.shows_notes)
        set_flag(self.caption, "faulty", changed and bool(self._faults()))
        self._holder.setFixedHeight(round(28 * self._zoom) * bool(scene.controls))
        if studio.result is None or studio.stage is None:
            return
        if not self._built:
            self._build()
        if self.run:
            name = studio.stage.titles[scene.selected]
            self.run.setText(elided(name, self.run.width() / self._zoom, _CONTROL, "bold"))
        if self._normalize:
            self._normalize.setChecked(studio.scene.problem.normalize)
        for dial, knob in self.dials:
            dial.show_value(knob.read(studio.stage))
