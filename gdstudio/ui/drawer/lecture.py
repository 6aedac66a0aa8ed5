"""The lecture's scenes, and the words of the one that is showing."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from gdstudio.errors import InputError, printable
from gdstudio.i18n import _
from gdstudio.numerals import plain_marks
from gdstudio.scene.checks import check
from gdstudio.scene.model import Scene
from gdstudio.study.titles import scene_title
from gdstudio.ui import lecturing
from gdstudio.ui.actions import Actions
from gdstudio.ui.controls import button_for, described, label, plain_tip, set_note, switch
from gdstudio.ui.inputs import Entry
from gdstudio.ui.knobs import control_title
from gdstudio.ui.layouts import column, fill, row
from gdstudio.ui.studio import Studio


class _Words(QPlainTextEdit):
    """All that is typed in one visit undoes as one."""

    def __init__(self, page: "LecturePage", key: str, name: str, example: str, tip: str) -> None:
        super().__init__(placeholderText=example, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))
        self.setMinimumHeight(42)
        self._page = page
        self.textChanged.connect(lambda: page.reword(self, **{key: self.toPlainText()}))

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.clearFocus() if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._page.studio.store.end_gesture()
        super().focusOutEvent(event)


class LecturePage(QScrollArea):
    def __init__(self, studio: Studio) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("page")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.studio, store = studio, studio.store
        self.list = described(QListWidget(), _("The lecture's scenes"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(1)
        self.list.currentRowChanged.connect(self._go)
        self.title = Entry(_("Title"), lambda text: lecturing.reword_scene(store, title=text))
        self.stops = Entry(_("Clicks"), self._set_stops)
        self.stops.setToolTip(
            plain_tip(
                _(
                    "Where each click rests: steps, steps with a phase, or the end, as in 0, 1:gradient, 5,"
                    " end."
                )
            )
        )
        self.words = {
            "question": _Words(
                self,
                "question",
                _("Question"),
                _("What will happen?"),
                _("It stands until the last click, and hides what is to come."),
            ),
            "caption": _Words(
                self,
                "caption",
                _("Caption"),
                _("The answer"),
                _("It is shown at the last click, or all along if there is no question."),
            ),
            "notes": _Words(
                self, "notes", _("Notes"), _("For the speaker"), _("They go in a deck's speaker notes.")
            ),
        }
        self.problem, self._switches = label(role="error"), QGridLayout(holder := QWidget())
        self._switches.setContentsMargins(0, 0, 0, 0)
        self._switches.setVerticalSpacing(1)
        self.controls: dict[str, QCheckBox] = {}
        for entry in (self.title, self.stops):
            entry.setAlignment(Qt.AlignmentFlag.AlignLeft)
            entry.refused.connect(partial(set_note, self.problem))
        lines = QFormLayout(form := QWidget())
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(4)
        for editor in (self.title, *self.words.values(), self.stops):
            lines.addRow(label(editor.accessibleName()), editor)
        self._fields = column(
            form,
            label(_("SLIDERS FOR THE AUDIENCE"), "heading"),
            holder,
            self.problem,
            spacing=4,
        )
        self._hint, self._advice = (
            label(role="note"),
            (
                _(
                    "A lecture is a list of scenes. Set up a scene, and add it. Or open the course from the "
                    "Lessons menu, and change it."
                )
            ),
        )
        self._left = column(self.list, spacing=2)
        self._left.setFixedWidth(190)
        fill(QHBoxLayout(body := QWidget()), [self._left, self._fields, self._hint], spacing=8)
        self.setWidget(body)
        self.problem.hide()
        studio.staged.connect(self._refresh)

    def add_buttons(self, actions: Actions) -> None:
        layout = self._left.layout()
        assert isinstance(layout, QBoxLayout)
        self.buttons = {
            name: button_for(actions[name], "framed")
            for name in ("add_scene", "begin_here", "delete_scene", "scene_up", "scene_down")
        }
        add, swap, delete, up, down = self.buttons.values()
        layout.insertWidget(0, row(add, swap, None, spacing=3))
        layout.insertWidget(1, row(up, down, delete, None, spacing=3))

    @property
    def _slide(self) -> Scene | None:
        lecture, _document, place = self.studio.store.kept
        return None if place is None else lecture.scenes[place]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def reword(self, gesture: object, **words: object) -> None:
        try:
            check(replace(self.studio.scene, **words))
        except InputError as error:
            set_note(self.problem, str(error))
        else:
            self.problem.hide()
            lecturing.reword_scene(self.studio.store, gesture, **words)

    def _go(self, index: int) -> None:
        if index >= 0:
            for editor in (self.title, self.stops, *self.words.values()):
                editor.clearFocus()
            lecturing.go_to_scene(self.studio, index)

    def _set_stops(self, text: str) -> None:
        stops = tuple(
            int(part) if part.isdecimal() and len(part) < 10 else part
            for each in plain_marks(text).split(",")
            if (part := each.strip())
        )
        check(replace(self.studio.scene, stops=stops))
        lecturing.reword_scene(self.studio.store, stops=stops)

    def _toggle(self, key: str, _on: bool) -> None:
        if slide := self._slide:
            chosen = {*slide.controls} ^ {key}
            self.reword(None, controls=tuple(each for each in slide.possible_controls if each in chosen))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        binder, slide = self.studio.store.kept, self._slide
        titles = [printable(scene_title(scene)) for scene in binder.lecture.scenes]
        self.list.blockSignals(True)
        if titles != [self.list.item(index).text() for index in range(self.list.count())]:
            self.list.clear()
            self.list.addItems(titles)
        self.list.setCurrentRow(-1 if binder.place is None else binder.place)
        self.list.blockSignals(False)
        self._fields.setVisible(slide is not None)
        self._hint.setVisible(slide is None)
        self._hint.setText(
            _("This scene is not in the lecture. Add it, or choose one from the list.")
            if titles
            else self._advice
        )
        if slide:
            self.title.show_value(slide.title, scene_title(slide))
            self.stops.show_value(", ".join(map(str, slide.stops)), _("the playhead, then the end"))
            for key, box in self.words.items():
                box.show_text(getattr(slide, key))
            self._show_switches(
                {
                    key: control_title(slide.runs[slide.selected].definition, key)
                    for key in slide.possible_controls
                },
                slide.controls,
            )

    def _show_switches(self, titles: dict[str, str], chosen: tuple[str, ...]) -> None:
        if list(titles.items()) != [(key, box.accessibleName()) for key, box in self.controls.items()]:
            for box in self.controls.values():
                box.hide()
                box.deleteLater()
            self.controls = {
                key: switch(title, "", partial(self._toggle, key)) for key, title in titles.items()
            }
            for index, box in enumerate(self.controls.values()):
                self._switches.addWidget(box, *divmod(index, 2))
        for key, box in self.controls.items():
            box.setChecked(key in chosen)
