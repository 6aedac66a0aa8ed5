"""The preview of a table: what was read, and which columns are used. Choices apply at once."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QGuiApplication, QPalette, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QTableView,
    QWidget,
)

from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.problems.sample import Sample, default_features, default_target, find_column
from gdstudio.problems.table.columns import PREVIEW_ROWS
from gdstudio.problems.table.model import Column, Table
from gdstudio.scene.edits import with_columns
from gdstudio.scene.model import ProblemSpec
from gdstudio.ui.controls import described, label, push, set_note, tool
from gdstudio.ui.inputs import Choice
from gdstudio.ui.layouts import column, fill, row
from gdstudio.ui.studio import Studio

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class _Preview(QAbstractTableModel):
    def __init__(self, table: Table, sample: Sample | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.table, self.sample = table, sample
        self._faint = QGuiApplication.palette().color(QPalette.ColorRole.PlaceholderText)

    def rowCount(self, parent: _Index = _TOP) -> int:
        return min(self.table.rows, PREVIEW_ROWS)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(self.table.columns)

    def _role(self, each: Column) -> str:
        if self.sample and each.name in (self.sample.target, *self.sample.features):
            return _("target") if each.name == self.sample.target else _("feature")
        return ""

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return section + 1
        each = self.table.columns[section]
        return f"{each.name[:24]}\n{self._role(each) or (_('text') if each.kind == 'text' else _('unused'))}"

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        each, line = self.table.columns[index.column()], index.row()
        left_out = self.sample is not None and not self.sample.kept[line]
        if role == Qt.ItemDataRole.DisplayRole:
            if each.kind == "text":
                return each.preview[line] if line < len(each.preview) else ""
            value = float(each.values[line])
            return "—" if math.isnan(value) else each.labels[int(value)] if each.labels else f"{value:.10g}"
        if role == Qt.ItemDataRole.ForegroundRole and (left_out or not self._role(each)):
            return self._faint
        if role == Qt.ItemDataRole.FontRole and left_out:
            font = QFont()
            font.setStrikeOut(True)
            return font
        if role == Qt.ItemDataRole.TextAlignmentRole and each.kind == "number":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


def _chosen(spec: ProblemSpec, table: Table) -> tuple[list[str], str | None]:
    """The features and the target as they stand, even where they make no sample."""
    features, target = [], None
    try:
        features = [find_column(table, key) for key in spec.features or ()]
        target = default_target(table, features) if spec.target is None else find_column(table, spec.target)
        features = features or default_features(table, target)
    except InputError:
        pass  # the window shows the reason
    return [each.name for each in features], target.name if target else None


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, studio: Studio, open_sheet: Callable[[Path, str], None]) -> None:
        super().__init__(parent)
        self._studio = studio
        self._chosen: tuple[list[str], str | None] = ([], None)
        self.setWindowTitle(_("Columns"))
        self.resize(860, 480)
        self.sheet = Choice(_("Sheet"), lambda name: open_sheet(studio.scene.problem.file or Path(), name))
        self.target = Choice(_("Target"), self._choose_target)
        self.model = Choice(_("Model"), lambda name: self._edit(model=name))
        self.features = described(QListWidget(), _("Features"))
        self.features.setSpacing(3)
        self.features.itemChanged.connect(self._choose_features, Qt.ConnectionType.QueuedConnection)
        self._sheets = column(label(_("SHEET"), "heading"), self.sheet)
        headings = [label(text, "heading") for text in (_("TARGET"), _("MODEL"), _("FEATURES"))]
        shortcuts = [
            tool(
                _("All"), "quiet", lambda: self._edit(features=tuple(self._listed()), target=self._chosen[1])
            ),
            tool(_("Only this"), "quiet", self._keep_one, _("Use just the highlighted column.")),
        ]
        choices = column(
            self._sheets,
            headings[0],
            self.target,
            headings[1],
            self.model,
            row(headings[2], None, *shortcuts, spacing=2),
            self.features,
        )
        choices.setFixedWidth(230)
        self.grid = described(QTableView(), _("The table as it was read"))
        self.grid.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.grid.horizontalHeader().setResizeContentsPrecision(10)
        self.grid.horizontalHeader().setMaximumSectionSize(200)
        self.grid.verticalHeader().setDefaultSectionSize(24)
        self.notes, self.problem = label(role="note"), label(role="error")
        done = push(_("Done"), self.accept, role="primary")
        fill(
            QHBoxLayout(self),
            [choices, column(self.grid, self.notes, self.problem, row(None, done))],
            spacing=14,
            margin=14,
        )
        studio.staged.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _edit(self, **changes: Any) -> None:
        self._studio.edit_and_replay(with_columns(self._studio.scene, **changes))

    def _choose_target(self, name: str) -> None:
        features = tuple(each for each in self._chosen[0] if each != name)
        self._edit(target=name, features=features or None, model=None)

    def _listed(self) -> list[str]:
        return [self.features.item(index).text() for index in range(self.features.count())]

    def _keep_one(self) -> None:
        index = max(self.features.currentRow(), 0)
        self._edit(features=tuple(self._listed()[index : index + 1]), target=self._chosen[1])

    def _choose_features(self) -> None:
        items = map(self.features.item, range(self.features.count()))
        ticked = tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        if ticked:
            self._edit(features=ticked, target=self._chosen[1])
        else:
            set_note(self.problem, _("Tick at least one feature."))

    def _refresh(self) -> None:
        studio, spec = self._studio, self._studio.scene.problem
        table = spec.table
        if table is None:
            self.hide()
        if table is None or not self.isVisible():
            return
        problem = studio.stage.regression if studio.stage and studio.result else None
        sample = (
            problem.sample
            if problem and studio.result and studio.result.scene.problem.table is table
            else None
        )
        features, target = self._chosen = _chosen(spec, table)
        usable = [each.name for each in table.columns if each.kind != "text"]
        self._sheets.setVisible(len(table.sheets) > 1 and spec.file is not None)
        self.sheet.show_options([(name, name, "") for name in table.sheets], table.sheet)
        self.target.show_options([(name, name, "") for name in usable], target)
        models = [("linear", _("Linear regression"), ""), ("logistic", _("Logistic regression"), "")]
        self.model.show_options(models, sample.model if sample else spec.model)
        self._show_features([name for name in usable if name != target], features)
        old = self.grid.model()
        if not isinstance(old, _Preview) or old.table is not table or (sample and old.sample is not sample):
            self.grid.setModel(_Preview(table, sample, self.grid))
            self.grid.resizeColumnsToContents()
            if old:
                old.deleteLater()
        set_note(self.problem, studio.error)
        if sample and studio.result:
            count = _("{name}: {used:,} of {rows:,} rows are used.").format(
                name=table.name, used=len(sample.y), rows=table.rows
            )
            set_note(self.notes, "\n".join([count, *studio.result.notes[:12]]))
        elif studio.error:
            set_note(self.notes, "\n".join(table.notes))

    def _show_features(self, names: list[str], ticked: list[str]) -> None:
        self.features.blockSignals(True)
        if names != self._listed():
            self.features.clear()
            for name in names:
                QListWidgetItem(name, self.features)
        for index, name in enumerate(names):
            self.features.item(index).setCheckState(
                Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
            )
        self.features.blockSignals(False)
