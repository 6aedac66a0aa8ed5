"""The control panel."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from gdstudio.ui.actions import Actions
from gdstudio.ui.advisor import Advisor
from gdstudio.ui.documents import Documents
from gdstudio.ui.layouts import column
from gdstudio.ui.panels.method import MethodSection
from gdstudio.ui.panels.problem import ProblemSection
from gdstudio.ui.panels.runs import RunsSection
from gdstudio.ui.panels.stop import StopSection
from gdstudio.ui.studio import Studio

_WIDTH = 276


class Panel(QScrollArea):
    def __init__(self, studio: Studio, documents: Documents, advisor: Advisor, actions: Actions) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("panel")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.problem, self.runs = ProblemSection(studio, documents), RunsSection(studio, advisor, actions)
        self.method, self.stop = MethodSection(studio, advisor, actions), StopSection(studio)
        body = column(self.problem, self.runs, self.method, self.stop, None, spacing=10)
        body.setContentsMargins(14, 11, 12, 6)
        body.setMaximumWidth(_WIDTH - 8)  # leaves room for a scroll bar, so that one moves nothing
        self.setWidget(body)
        self.setFixedWidth(_WIDTH)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        studio.staged.connect(self._refresh)

    def _refresh(self) -> None:
        for section in (self.problem, self.runs, self.method, self.stop):
            section.refresh()
