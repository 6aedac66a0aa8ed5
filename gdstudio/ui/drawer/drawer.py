"""The drawer itself, and which page it shows."""

from functools import partial
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout

from gdstudio.i18n import _
from gdstudio.ui.controls import tool
from gdstudio.ui.drawer.lecture import LecturePage
from gdstudio.ui.drawer.rule import RulePage
from gdstudio.ui.drawer.tables import RowsPage, StepsPage
from gdstudio.ui.layouts import fill, row
from gdstudio.ui.studio import Studio

Page = Literal["steps", "rows", "rule", "lecture"]
_WIDTHS: dict[Page, int] = {"steps": 470, "rows": 500, "rule": 360, "lecture": 530}

_PER_PARAMETER: dict[Page, int] = {"steps": 80, "rows": 150, "rule": 0, "lecture": 0}


class Drawer(QFrame):
    turned = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.setObjectName("card")
        self._studio = studio
        self.page: Page | None = None
        self.steps, self.rows, self.rule = StepsPage(studio), RowsPage(studio), RulePage(studio)
        self.lecture = LecturePage(studio)
        self._pages = {"steps": self.steps, "rows": self.rows, "rule": self.rule, "lecture": self.lecture}
        titles: dict[Page, str] = {
            "steps": _("Steps"),
            "rows": _("Rows"),
            "rule": _("Your rule"),
            "lecture": _("Lecture"),
        }
        self._tabs = {
            name: tool(title, "page", partial(self.show_page, name)) for name, title in titles.items()
        }
        self._stack = QStackedWidget()
        for name, tab in self._tabs.items():
            tab.setCheckable(True)
            self._stack.addWidget(self._pages[name])
        close = tool(_("Close"), "quiet", partial(self.show_page, None))
        header = row(*self._tabs.values(), None, close, spacing=2)
        fill(QVBoxLayout(self), [header, self._stack], spacing=4).setContentsMargins(8, 6, 8, 8)
        studio.staged.connect(lambda: self.show_page(self.page))
        self.hide()

    def offers(self, page: Page) -> bool:
        scene = self._studio.scene
        return {
            "steps": True,
            "lecture": True,
            "rows": scene.problem.table is not None,
            "rule": bool(scene.runs[scene.selected].rule),
        }[page]

    def toggle(self, page: Page) -> None:
        self.show_page(None if self.page == page else page)

    def show_page(self, page: Page | None) -> None:
        old, self.page = self.page, page if page and self.offers(page) else None
        for name, tab in self._tabs.items() if self.page else ():
            tab.setVisible(self.offers(name))
            tab.setChecked(name == self.page)
        if self.page != old:
            if self.page:
                self._stack.setCurrentWidget(self._pages[self.page])
                size = self._studio.stage.result.problem.size if self._studio.stage else 2
                wanted = _WIDTHS[self.page] + max(0, size - 2) * _PER_PARAMETER[self.page]
                self.setFixedWidth(min(wanted, max(500, round(0.52 * self.window().width()))))
            self.setVisible(self.page is not None)
            self.turned.emit()
