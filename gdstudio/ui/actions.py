"""Commands as data, and the Qt actions and menus that are made from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow

from gdstudio.ui.controls import finish_typing, plain_tip

Actions = dict[str, QAction]


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    keys: str
    """Portable key names, with spaces between the alternatives."""
    do: Callable[[], object]
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    short: str = ""
    """Its name on a small button."""
    tip: str = ""
    stage: Literal["desk", "both", "lectern"] = "desk"
    """Whether it works while editing, while presenting, or in both."""


Menu = list[Command | None]
"""None is a separator."""


def install(
    window: QMainWindow, menus: dict[str, Menu], is_presenting: Callable[[], bool], *signals: SignalInstance
) -> Actions:
    """`signals` tell when a command may have been enabled or checked."""
    commands = [command for menu in menus.values() for command in menu if command]
    actions = {command.name: QAction(command.text, window) for command in commands}

    def refresh() -> None:
        barred = "desk" if is_presenting() else "lectern"
        for command in commands:
            actions[command.name].setEnabled(command.stage != barred and command.enabled())
            if command.checked:
                actions[command.name].setChecked(command.checked())

    for command in commands:
        action = actions[command.name]
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        action.setIconText(command.short or command.text)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip((command.tip or command.text) + f" ({keys})" * bool(keys)))
        action.setCheckable(command.checked is not None)
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda _checked=False, do=command.do: do())
        action.triggered.connect(refresh)
    window.addActions(list(actions.values()))  # so that the keys work with the menus hidden
    for title, entries in menus.items():
        if all(entry and entry.stage == "lectern" for entry in entries):
            continue
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif entry.stage != "lectern":
                menu.addAction(actions[entry.name])
    for signal in signals:
        signal.connect(refresh)
    refresh()
    return actions
