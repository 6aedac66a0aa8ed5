"""The sheet of keys, and the About box."""

import html
import re
from importlib import metadata

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from gdstudio.i18n import _
from gdstudio.ui.actions import Menu
from gdstudio.ui.controls import push
from gdstudio.ui.layouts import fill, row


def _table(title: str, rows: list[tuple[str, str]]) -> str:
    cells = "".join(
        f"<tr><td>{html.escape(text)}</td><td><b>{html.escape(keys)}</b></td></tr>" for text, keys in rows
    )
    return f"<h3>{html.escape(title)}</h3><table cellpadding=2 width=100%>{cells}</table>"


def keys_sheet(menus: dict[str, Menu]) -> str:
    """It is made from the menus, so it cannot miss a key."""
    tables = []
    for title, menu in menus.items():
        commands = [each for each in menu if each and each.keys]
        keys = (
            QKeySequence(each.keys.split()[0]).toString(QKeySequence.SequenceFormat.NativeText)
            for each in commands
        )
        if commands:
            tables.append(
                _table(
                    re.sub(r"\(&.\)|&", "", title),
                    [(each.text, key) for each, key in zip(commands, keys, strict=True)],
                )
            )
    lines = [
        _(
            "Tab goes from control to control, the arrows move a slider, and Esc gives the keys back to the"
            " replay."
        ),
        _("Surface: drag to orbit, scroll to zoom, right-drag to pan."),
        _("Click the surface, the map or the curve to move the start, or drag the start's ring."),
        _("Worked step: click a phase to draw it on the ground, and click it again to leave it."),
        _("Loss: hover for exact values; click or drag to move the playhead."),
        _("Sweep: click or drag to take that setting."),
        _("Fit, with one feature: click to add a point, drag to move one, right-click to delete one."),
        _("Drop a scene or a data file anywhere on the window to open it."),
    ]
    columns = (tables[0] + tables[1], tables[2] + tables[-1], "".join(tables[-2:2:-1]))
    cells = "".join(f"<td width=33%>{each}</td>" for each in columns)
    mouse = "<br>".join(map(html.escape, lines))
    return f"<table cellspacing=14 width=100%><tr>{cells}</tr></table><p>{mouse}</p>"


def show_keys(window: QWidget, menus: dict[str, Menu]) -> None:
    dialog, sheet = QDialog(window), QTextBrowser()
    dialog.setWindowTitle(_("Mouse and keys"))
    dialog.resize(QSize(1020, 760).boundedTo(window.size()))
    sheet.setAccessibleName(_("Mouse and keys"))
    sheet.setHtml(keys_sheet(menus))
    fill(QVBoxLayout(dialog), [sheet, row(None, push(_("Close"), dialog.accept))], margin=10)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def show_about(window: QWidget) -> None:
    text = _("gdstudio {version} shows gradient descent walking down the mountain. MIT licence.")
    QMessageBox.about(window, _("About gdstudio"), text.format(version=metadata.version("gdstudio")))
