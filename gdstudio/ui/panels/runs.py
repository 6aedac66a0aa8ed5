"""The list of runs."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from gdstudio import limits
from gdstudio.engine.plan import Status
from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.study.titles import run_titles, status_text
from gdstudio.ui.actions import Actions
from gdstudio.ui.advisor import Advisor
from gdstudio.ui.controls import described, label, plain_tip, tool
from gdstudio.ui.layouts import fill, row
from gdstudio.ui.studio import Studio
from gdstudio.views.marks import draw_ball
from gdstudio.views.style import LIGHT
from gdstudio.views.text import NORMAL, SMALL, Face, elided, write

_ROW = 25
_ROWS_IN_SIGHT = 5.5


class _RunRow(QStyledItemDelegate):
    def __init__(self, studio: Studio, advisor: Advisor, parent: QWidget) -> None:
        super().__init__(parent)
        self._studio, self._advisor, self.style = studio, advisor, LIGHT

    def outcome(self, run: int) -> tuple[str, str]:
        """The text beside a run's name, and its colour. A fit gives its distance until it is done."""
        result, frame = self._studio.result, self._studio.frame
        if not (result and frame and run < len(result.runs)):
            return "", self.style.muted
        trace, step = result.runs[run].trace, frame.balls[run].step
        distance = result.runs[run].distance_at(step)
        if distance is not None and (step < trace.steps or trace.status == Status.STEP_LIMIT):
            return _("{distance} from ★").format(distance=show(distance, 3)), self.style.muted
        ink = self.style.warning if trace.status == Status.DIVERGED else self.style.muted
        found = self._advisor.findings[run] if self._advisor.result is result else []
        if tag := {
            "local-minimum": _("local"),
            "saddle": _("saddle"),
            "plateau": _("plateau"),
            "stopped-early": _("too early"),
        }.get(found[0].code if found else ""):
            return f"{tag} · {trace.steps:,}", self.style.warning
        return f"{status_text(trace.status)} · {trace.steps:,}", ink

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, _ROW)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        studio, style, box, run = self._studio, self.style, QRectF(option.rect), index.row()
        selected, y = run == studio.scene.selected, box.top() + _ROW / 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(
            QColor(style.accent) if option.state & QStyle.StateFlag.State_HasFocus else Qt.PenStyle.NoPen
        )
        painter.setBrush(QColor(style.highlight if selected else style.paper))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        draw_ball(
            painter,
            QPointF(box.left() + 11, y),
            5.5,
            [studio.scene.colors[run]],
            style,
            len(studio.scene.runs) > 1,
        )
        outcome, ink = self.outcome(run)
        right = write(painter, outcome, box.right() - 6, y, ink, SMALL - 1, anchor=1).left() - 4
        face: Face = "bold" if selected else "plain"
        title = elided(index.data(), right - box.left() - 22, NORMAL, face)
        write(painter, title, box.left() + 22, y, style.ink, NORMAL, face)


class RunsSection(QWidget):
    def __init__(self, studio: Studio, advisor: Advisor, actions: Actions) -> None:
        super().__init__()
        self._studio = studio
        self.list = described(QListWidget(), _("Runs"))
        self.list.setObjectName("runs")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows = _RunRow(studio, advisor, self.list)
        self.list.setItemDelegate(self.rows)
        self.list.currentRowChanged.connect(self._select)
        tip = _("Race another method; there is room for {count}.").format(count=limits.RUNS)
        self.add = tool(_("+ Add a run"), "link", actions["add_run"].trigger, tip)
        self.copy = tool(
            _("Duplicate"), "quiet", actions["copy_run"].trigger, _("Race the selected run against a copy.")
        )
        self.remove = tool(_("Remove"), "quiet", actions["remove_run"].trigger, _("Remove the selected run."))
        buttons = row(self.add, None, self.copy, self.remove, spacing=0)
        fill(QVBoxLayout(self), [label(_("RUNS"), "heading"), self.list, buttons], spacing=3)
        studio.framed.connect(self._follow_playhead)
        advisor.changed.connect(self.list.viewport().update)

    def _select(self, index: int) -> None:
        """What is being typed belongs to the run that was selected."""
        if (typing := QApplication.focusWidget()) and typing is not self.list:
            typing.clearFocus()
        self._studio.store.look(selected=max(index, 0) + 1)

    def _follow_playhead(self) -> None:
        if self._studio.scene.problem.table is not None:
            self.list.viewport().update()

    def refresh(self) -> None:
        scene = self._studio.scene
        titles, height = run_titles(scene), round(min(len(scene.runs), _ROWS_IN_SIGHT) * _ROW)
        self.list.blockSignals(True)
        if (
            titles != [self.list.item(index).text() for index in range(self.list.count())]
            or height != self.list.height()
        ):
            self.list.clear()
            self.list.addItems(titles)
            for index, title in enumerate(titles):
                self.list.item(index).setToolTip(plain_tip(title))
            self.list.setFixedHeight(height)
        self.list.setCurrentRow(scene.selected)
        self.list.blockSignals(False)
        self.list.viewport().update()
        for button in (self.add, self.copy):
            button.setEnabled(len(titles) < limits.RUNS)
        self.remove.setEnabled(len(titles) > 1)
