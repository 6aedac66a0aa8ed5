"""The diagnosis of one run, with the button that fixes it."""

from msgspec.structs import replace
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy

from gdstudio.i18n import _
from gdstudio.scene.lecture import with_words_of
from gdstudio.study.diagnosis.doctor import Diagnosis
from gdstudio.study.titles import run_titles
from gdstudio.ui.advisor import Advisor
from gdstudio.ui.controls import label, plain_tip, push, set_flag, tool
from gdstudio.ui.layouts import fill
from gdstudio.ui.studio import Studio
from gdstudio.views.style import LIGHT, Style
from gdstudio.views.text import NORMAL, elided


class Banner(QFrame):
    def __init__(self, studio: Studio, advisor: Advisor) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setMinimumHeight(38)
        self._studio, self._advisor, self._style = studio, advisor, LIGHT
        self._turn, self._selected, self._muted = 0, -1, False
        self._dismissed: list[str] = []
        self.shown: Diagnosis | None = None
        self.run, self.message = label(role="strong"), label()
        self.message.setWordWrap(True)
        self.message.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.fix = push(
            _("Apply the fix"),
            self.apply_fix,
            _("This change has been tried, and cures the run. You can undo it."),
        )
        self.next = tool("", "quiet", self._show_next, _("Show the next diagnosis."))
        close = tool("×", "quiet", self._dismiss, _("Hide this until there is something new."))
        close.setAccessibleName(_("Close"))
        parts = [self.run, self.message, self.fix, self.next, close]
        fill(QHBoxLayout(self), parts, spacing=8).setContentsMargins(12, 2, 6, 2)
        advisor.changed.connect(self._refresh)
        studio.store.settled.connect(self._refresh)
        self.hide()

    def set_style(self, style: Style) -> None:
        self._style = style
        self._refresh()

    def set_muted(self, muted: bool) -> None:
        self._muted = muted
        self._refresh()

    def _entries(self) -> list[tuple[int, Diagnosis]]:
        """The selected run's come first. What is true of the data is said once."""
        entries = [(run, each) for run, found in enumerate(self._advisor.findings) for each in found]
        entries.sort(
            key=lambda entry: (entry[1].code == "collinear", entry[0] != self._studio.scene.selected)
        )
        of_data = [entry for entry in entries if entry[1].code == "collinear"]
        return entries[: len(entries) - len(of_data[1:])]

    @property
    def can_fix(self) -> bool:
        return bool(self.shown and self.shown.cured and self._advisor.is_current)

    def apply_fix(self) -> None:
        if self.shown and self.shown.cured and self.can_fix:
            run = self._entries()[self._turn][0]
            look = replace(self._studio.scene.view, selected=run + 1)
            self._studio.edit_and_replay(
                replace(with_words_of(self.shown.cured, self._studio.scene), view=look)
            )

    def _show_next(self) -> None:
        self._turn += 1
        self._refresh()

    def _dismiss(self) -> None:
        self._dismissed = sorted(each.message for _run, each in self._entries())
        self._refresh()

    def _refresh(self) -> None:
        entries, result = self._entries(), self._advisor.result
        if self._muted or sorted(each.message for _run, each in entries) == self._dismissed:
            entries = []
        if self._studio.scene.selected != self._selected or self._turn >= len(entries):
            self._turn, self._selected = 0, self._studio.scene.selected
        run, self.shown = entries[self._turn] if entries else (0, None)
        # In a drag it keeps its room, or the views would jump each time that α crosses the limit.
        self.setVisible(
            bool(entries) or (not (self.isHidden() or self._muted) and self._studio.store.in_gesture)
        )
        set_flag(self, "empty", not entries)
        self.message.setText(self.shown.message if self.shown else "")
        self.run.setVisible(bool(self.shown and self.shown.code != "collinear"))
        self.fix.setVisible(bool(self.shown and self.shown.cured))
        self.next.setVisible(len(entries) > 1)
        if self.shown and result:
            title = run_titles(result.scene)[run]
            self.run.setText(elided(title, 150, NORMAL, "bold"))
            self.run.setToolTip(plain_tip(title))
            sheet = f"color: {self._style.run_color(result.scene.colors[run]).name()}"
            if sheet != self.run.styleSheet():
                self.run.setStyleSheet(sheet)
            self.fix.setText(elided(self.shown.remedy, 240))
            self.fix.setEnabled(self.can_fix)
            self.next.setText(_("{number} of {count} ›").format(number=self._turn + 1, count=len(entries)))
