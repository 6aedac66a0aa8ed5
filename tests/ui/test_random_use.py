"""Random use of the real window. pytest-qt fails the test on any exception in Qt's loop."""

import dataclasses
import os

import numpy as np
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from gdstudio.api import scene_from
from gdstudio.engine.methods import METHODS
from gdstudio.output.formats import export
from gdstudio.scene.file import load
from gdstudio.scene.lecture import Lecture
from gdstudio.study.compute import compute
from gdstudio.study.maps import MapOrder
from gdstudio.ui.unsaved import Document

ASKING = {
    "open",
    "save",
    "save_as",
    "save_lecture",
    "export",
    "lecture_deck",
    "lecture_pdf",
    "columns",
    "help",
    "about",
    "quit",
    "recover",
}
EXAMPLES = int(os.environ.get("GDSTUDIO_EXAMPLES", "12"))
NUMBERS = ["0.01", "0.3", "5", "1e-9", "1e30", "0", "-1", "", "abc"]
FORMULAS = ["x^2", "sin x cos y", "ln x + y^2", "|x| + |y|", "1/(x y)", "x^", "3", "e^(x^2 y^2)"]


def test_the_screen_always_shows_the_scene(launch, tmp_path):
    user = launch()
    window, studio = user.window, user.studio
    names = sorted(
        name for name in window.commands if name not in ASKING and not name.startswith(("language", "lesson"))
    )
    editing = precondition(lambda _self: not window.presenter.active)

    def has_painted(card):
        keys = [frame and card.view.resting_key(frame) for frame in (card.drawn, studio.frame)]
        return keys[0] == keys[1] and not card.veiled

    class Use(RuleBasedStateMachine):
        @initialize(name=st.sampled_from(["bowl", "parabola", "saddle", "line-points", "penguins"]))
        def begin(self, name):
            window.commands["leave"].trigger()
            studio.open(scene := scene_from(name, {"steps": 40}), Document(scene))

        @rule(chosen=st.lists(st.sampled_from(names), min_size=1, max_size=5))
        def give_commands_in_a_hurry(self, chosen):
            for name in chosen:
                window.commands[name].trigger()
                QApplication.processEvents()

        @rule(name=st.sampled_from(["undo", "redo", "fork", "forward", "add_scene", "next_click"]))
        def give_a_common_command(self, name):
            window.commands[name].trigger()

        @editing
        @rule(text=st.sampled_from(NUMBERS), stop=st.booleans())
        def type_a_number(self, text, stop):
            user.type((user.panel.stop.epsilon if stop else user.panel.method.lr).entry, text)

        @editing
        @rule(text=st.sampled_from(FORMULAS))
        def type_a_formula(self, text):
            if user.panel.problem.formula.isVisible():
                user.type(user.panel.problem.formula, text)

        @editing
        @rule(
            method=st.sampled_from(
                list(METHODS.values()),
            )
        )
        def choose_a_method(self, method):
            if user.panel.method.method.findText(method.title) >= 0:
                user.choose(user.panel.method.method, method.title)

        @rule(card=st.integers(0, 9), shares=st.tuples(*[st.floats(0.1, 0.9)] * 4))
        def drag(self, card, shares):
            cards = [each for each in window.board.cards.values() if each.isVisible()]
            card = cards[card % len(cards)]
            ends = np.reshape(shares, (2, 2)) * card.size().toTuple()
            user.drag(card, *(QPoint(*end) for end in ends.astype(int).tolist()), moves=2)

        @editing
        @rule()
        def save_and_read_back(self):
            (path := tmp_path / "saved.toml").unlink(missing_ok=True)
            if not studio.error and window.documents.save(path):
                saved = load(path)
                scenes = studio.store.kept.lecture.scenes if isinstance(saved, Lecture) else [studio.scene]
                for scene, again in zip(scenes, getattr(saved, "scenes", [saved]), strict=True):
                    assert (again.runs, again.title, again.view.camera) == (
                        scene.runs,
                        scene.title,
                        scene.view.camera,
                    )

        @rule(suffix=st.sampled_from([".png", ".svg", ".csv", ".tex"]))
        def export_what_is_shown(self, suffix):
            if shown := window.exporter.shown:
                result, options = shown
                (path,) = export(result, tmp_path / f"a{suffix}", dataclasses.replace(options, map_size=16))
                assert path.stat().st_size

        @invariant()
        def the_screen_is_current(self):
            studio.playback.go_to(studio.playback.time, studio.selected)
            user.settle()
            if studio.error:
                assert window.notice.isVisible()
                return
            frame = studio.frame
            for shown, fresh in zip(frame.stage.result.runs, compute(studio.scene).runs, strict=True):
                assert np.array_equal(shown.path, fresh.path)
            assert replace(frame.look, camera=None) == replace(studio.scene.view, camera=None)
            order = MapOrder.of(studio.result, frame.stage.landscape.plane, frame.look)
            if order.basins and frame.look.future:
                assert frame.maps.basins.plan == order.basins[0]
            assert tuple(window.board.cards) == frame.stage.panes(frame.look)
            cards = [card for card in window.board.cards.values() if card.isVisible()]
            user.bot.waitUntil(lambda: all(map(has_painted, cards)))

    run_state_machine_as_test(
        Use,
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=14,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
