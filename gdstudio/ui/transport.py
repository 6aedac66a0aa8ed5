"""The replay controls."""

import math

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QToolButton, QVBoxLayout

from gdstudio.i18n import _
from gdstudio.numerals import read_number
from gdstudio.ui.actions import Actions
from gdstudio.ui.controls import button_for, label, plain_tip, tool
from gdstudio.ui.inputs import Choice, Entry, Slider
from gdstudio.ui.layouts import fill, row
from gdstudio.ui.playback import SPEEDS
from gdstudio.ui.readout import Readout
from gdstudio.ui.studio import Studio
from gdstudio.ui.theme import icon
from gdstudio.views.style import LIGHT, Style
from gdstudio.views.timeline import clock_title

_SCRUB_NOTCHES = 10_000
_ROOM_FOR_ALL = 860


class Transport(QFrame):
    def __init__(self, studio: Studio, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("card")
        self._studio, self._style, playback = studio, LIGHT, studio.playback
        self.readout = Readout(studio)
        self.buttons: dict[str, QToolButton] = {}
        for name in ("first", "back", "play", "forward", "last", "loop"):
            action = actions[name]
            tip = f"{action.text()} ({action.shortcut().toString()})"
            self.buttons[name] = button = tool("", "primary" if name == "play" else "", action.trigger, tip)
            button.setAccessibleName(action.text())
            button.setIconSize(QSize(16, 16))
            button.setFixedSize(44 if name == "play" else 28, 28)
        self.buttons["loop"].setCheckable(True)
        self.scrubber = Slider(_("Playhead"), _SCRUB_NOTCHES)
        self.scrubber.valueChanged.connect(
            lambda notch: playback.seek_share(notch / _SCRUB_NOTCHES, studio.selected)
        )
        self.position = Entry(
            _("Step"), lambda text: playback.go_to(max(0, read_number(text or "0")), studio.selected), 76
        )
        self.unit, self.total = label(), label()
        self.clock = Choice(_("What the playhead counts"), lambda name: studio.store.look(clock=name))
        self.clock.setFixedWidth(122)
        self.speed = Choice(_("Speed"), playback.set_speed)
        self.speed.setFixedWidth(72)
        self.worked, self.fork = button_for(actions["worked_step"]), button_for(actions["fork"], "framed")
        *moves, loop = self.buttons.values()
        parts = [
            row(*moves, spacing=2),
            self.scrubber,
            self.unit,
            self.clock,
            self.position,
            self.total,
            self.speed,
            loop,
            self.worked,
            self.fork,
        ]
        fill(QVBoxLayout(self), [self.readout, row(*parts, spacing=8)], spacing=4).setContentsMargins(
            10, 7, 10, 7
        )
        playback.switched.connect(self._show_state)
        playback.moved.connect(self._show_time)
        studio.staged.connect(self._show_clock)
        self._show_clock()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for spare in (self.worked, self.buttons["loop"], self.speed):  # the menus have them too
            spare.setVisible(self.width() >= _ROOM_FOR_ALL)

    def set_style(self, style: Style) -> None:
        self._style = self.readout.colors = style
        for name, button in self.buttons.items():
            button.setIcon(icon(name, style.ink))
        self._icons = {
            playing: icon("pause" if playing else "play", style.paper) for playing in (False, True)
        }
        self._show_state()

    def _show_state(self) -> None:
        playback, tip = self._studio.playback, _("Replay speed. Play starts slowly and gathers pace.")
        self.buttons["play"].setIcon(self._icons[playback.playing])
        self.buttons["loop"].setChecked(playback.loop)
        self.speed.show_options([(speed, f"{speed:g}×", tip) for speed in SPEEDS], playback.speed)

    def _text(self, time: float) -> str:
        stage = self._studio.stage
        return (
            f"{round(time, 3):.10g}"
            if stage and stage.clock.name == "epochs"
            else str(math.floor(time + 1e-9))
        )

    def _show_time(self) -> None:
        playback = self._studio.playback
        self.scrubber.show_share(playback.share)
        if not (self.position.hasFocus() and playback.playing):
            self.position.show_value(self._text(playback.time))

    def _show_clock(self) -> None:
        scene = self._studio.scene
        data, tip = scene.problem.table is not None, _("Counting rows makes a race between batch sizes fair.")
        self.unit.setText(clock_title("steps"))
        self.unit.setVisible(not data)
        self.clock.setVisible(data)
        self.clock.show_options(
            [(name, clock_title(name), tip) for name in ("steps", "epochs", "samples")], scene.view.clock
        )
        self.total.setText(_("of {end}").format(end=self._text(self._studio.playback.end)))
        self.position.setToolTip(plain_tip(_("Type a number to go there.")))
