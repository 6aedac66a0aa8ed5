"""The selected run's steps, and the rows of its gradient. Only the cells in sight are worked out."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QVBoxLayout, QWidget

from gdstudio.engine.plan import Trace
from gdstudio.i18n import _
from gdstudio.numerals import plain_number
from gdstudio.output.numbers import csv_cells
from gdstudio.study.rows import RowTable
from gdstudio.study.steps import step_cells, step_headings
from gdstudio.ui.controls import described, label, set_note
from gdstudio.ui.layouts import fill
from gdstudio.ui.studio import Studio
from gdstudio.views.text import SMALL, font, width_of

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_SHOWN, _ALIGNMENT, _FONT = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.TextAlignmentRole,
    Qt.ItemDataRole.FontRole,
)
_MOST_COPIED = 1_000
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _width_for(text: str) -> int:
    return round(width_of(text, SMALL, "bold")) + 9


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headings: list[str] = []
        self.count, self.bold_row = 0, -1
        self._line: Callable[[int], list[str]] = lambda row: []

    def show_lines(self, headings: list[str], count: int, line: Callable[[int], list[str]]) -> bool:
        """True if the table has changed its shape."""
        reshaped = (headings, count) != (self.headings, self.count)
        if reshaped:
            self.beginResetModel()
        self.headings, self.count, self._line = headings, count, lru_cache(maxsize=128)(line)
        if reshaped:
            self.endResetModel()
        return reshaped

    def as_text(self, around: int) -> str:
        """For a spreadsheet: every row, or of a long table those near one."""
        first = max(0, min(around - _MOST_COPIED // 2, self.count - _MOST_COPIED))
        lines = [self._line(row) for row in range(first, min(self.count, first + _MOST_COPIED))]
        numbers = ("\t".join(map(plain_number, line)) for line in lines)
        return "\n".join([csv_cells(self.headings, "\t"), *numbers]) + "\n"

    def rowCount(self, parent: _Index = _TOP) -> int:
        return self.count

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _SHOWN) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        return self.headings[section] if role == _SHOWN else _RIGHT if role == _ALIGNMENT else None

    def data(self, index: _Index, role: int = _SHOWN) -> Any:
        if role == _SHOWN:
            return self._line(index.row())[index.column()]
        if role == _FONT and index.row() == self.bold_row:
            return font(SMALL, "bold")
        return _RIGHT if role == _ALIGNMENT else None


class _Grid(QTableView):
    """Copy takes the table's numbers, in place of the window's picture."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            cells = self.model()
            if event.type() == QEvent.Type.KeyPress and isinstance(cells, _Cells):
                QGuiApplication.clipboard().setText(cells.as_text(self.currentIndex().row()))
            event.accept()
            return True
        return super().event(event)


class _TablePage(QWidget):
    def __init__(self, studio: Studio, name: str) -> None:
        super().__init__()
        self._studio, self._shown = studio, object()
        self.grid, self.note = described(_Grid(), name), label(role="note")
        self._widths: list[int] = []
        self.cells = _Cells(self.grid)
        self.grid.setObjectName("numbers")
        self.grid.setModel(self.cells)
        self.grid.setShowGrid(False)
        self.grid.setWordWrap(False)
        self.grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.grid.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.grid.setTabKeyNavigation(False)
        rows = self.grid.verticalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(21)
        rows.setDefaultSectionSize(21)
        fill(QVBoxLayout(self), [self.grid, self.note], spacing=4)
        studio.framed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if self.isVisible() and (frame := self._studio.frame):
            self._show_step(frame.stage.traces[frame.selected], frame.balls[frame.selected].step)

    def _show_step(self, trace: Trace, step: int) -> None:
        raise NotImplementedError

    def _fill(self, headings: list[str], count: int, line: Callable[[int], list[str]]) -> None:
        """Columns only ever widen under one set of headings, so that they hold still while the run plays."""
        if headings != self.cells.headings:
            self._widths = [_width_for(heading) for heading in headings]

        def measured(row: int) -> list[str]:
            cells = line(row)
            needs = list(map(max, self._widths, map(_width_for, cells)))
            if needs != self._widths:
                self._widths = needs
                QTimer.singleShot(0, self, self._fit)
            return cells

        if self.cells.show_lines(headings, count, measured):
            self._fit()
        self.grid.viewport().update()

    def _fit(self) -> None:
        spare = max(0, self.width() - 12 - sum(self._widths)) // max(1, len(self._widths))
        for column, width in enumerate(self._widths):
            self.grid.setColumnWidth(column, width + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()


class StepsPage(_TablePage):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, _("Steps"))
        self._following = False
        self.note.setText(_("Click a row to go to that step. Ctrl+C copies the table."))
        self.grid.selectionModel().currentRowChanged.connect(self._go)

    def _go(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            self._studio.go_to_step(index.row())

    def _show_step(self, trace: Trace, step: int) -> None:
        self._following = True
        if trace is not self._shown:
            self._shown = trace
            self._fill(step_headings(trace), trace.steps + 1, lambda row: step_cells(trace, row))
        if self.grid.currentIndex().row() != step:
            across = self.grid.horizontalScrollBar().value()
            self.grid.setCurrentIndex(self.cells.index(step, 0))
            self.grid.horizontalScrollBar().setValue(across)
        self._following = False


class RowsPage(_TablePage):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, _("Rows"))
        self.cells.bold_row = 0

    def _show_step(self, trace: Trace, step: int) -> None:
        if (trace, step) != self._shown and self._studio.stage and self._studio.stage.regression:
            self._shown, table = (trace, step), RowTable(trace, step)
            self._fill(
                table.headings,
                table.count + 1,
                lambda row: table.cells(row - 1, row)[0] if row else table.total(),
            )
            message = _("At step {step:,}, the rows' contributions add up to the gradient.")
            set_note(self.note, f"{message.format(step=step)} {table.remark}")
