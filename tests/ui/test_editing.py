import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QToolButton
from support import coloured

from gdstudio.views.style import DARK


def spot(card, *position):
    return QPointF(*card.view.project(np.array(position, dtype=float))).toPoint()


def test_a_typed_formula_races_three_methods(launch):
    user = launch()
    user.type(user.panel.problem.formula, "(x-1)^2 + 3(y+2)^2")
    assert [run.theta for run in user.runs] == [pytest.approx([1, -2], abs=1e-3)] * 3
    assert user.panel.problem.function.currentText() == "Your formula"
    assert float(user.panel.method.lr.entry.placeholderText()) == user.runs[1].params["lr"]
    user.press("Ctrl+Z")
    assert user.panel.problem.function.currentText() == "Two valleys"


def test_a_formula_applies_as_it_is_typed_and_keeps_the_users_settings(launch, qtbot):
    user = launch(formula="x^2 + y^2", start=(1, 2), methods=["gd:lr=0.1"])
    box = user.panel.problem.formula
    box.setFocus()
    box.selectAll()
    for piece in ("x^2", " + 2y^2"):
        qtbot.keyClicks(box, piece)
        qtbot.waitUntil(lambda: user.scene.problem.formula == box.toPlainText())
    assert user.runs[0].path[1] == pytest.approx([0.8, 1.2])


def test_an_error_points_at_the_spot_and_keeps_the_picture(launch):
    user = launch()
    user.press("End")
    box, stage = user.panel.problem.formula, user.studio.stage
    user.type(box, "x^2 + sqr(y)")
    assert box.extraSelections()[0].cursor.selectedText() == "sqr"
    assert box.problem.isVisible()
    assert "sqrt" in box.problem.text()
    assert user.studio.frame.stage is stage
    user.press("Esc")
    assert (box.toPlainText(), box.problem.isVisible()) == (user.scene.problem.formula, False)


def test_one_variable_is_a_curve(launch):
    user = launch()
    user.choose(user.panel.problem.function, "Parabola")
    assert list(user.window.board.cards) == ["surface", "loss", "step"]
    card = user.card("surface")
    user.click(card, spot(card, 0.5, 0.5))
    assert user.runs[0].path[0] == pytest.approx([1.5], abs=0.03)


def test_dragging_alpha_bends_the_path_under_the_hand_and_undoes_as_one(launch):
    user = launch()
    slider, first, seen = user.panel.method.lr.slider, user.scene, set()
    user.drag(
        slider, QPoint(130, 9), QPoint(60, 9), 20, lambda: seen.add(user.studio.stage.traces[1].plan.lr)
    )
    assert len(seen) > 8
    assert user.runs[1].params["lr"] == float(user.panel.method.lr.entry.text()) < first.runs[1].lr
    last = user.scene
    user.press("Ctrl+Z")
    assert (user.scene, user.studio.store.can_undo) == (first, False)
    user.press("Ctrl+Shift+Z")
    assert user.scene == last


def test_a_drag_shows_results_even_when_runs_are_long(launch, qtbot):
    user = launch("rosenbrock", methods=["adam:lr=0.1"], steps=1_000_000, epsilon=0)
    seen = set()
    user.drag(
        user.panel.method.lr.slider,
        QPoint(130, 9),
        QPoint(30, 9),
        80,
        lambda: seen.add(user.studio.stage.traces[0].plan.lr),
    )
    assert len(seen) > 2
    assert (user.runs[0].params["lr"], user.runs[0].steps) == (user.scene.runs[0].lr, 1_000_000)


def test_stale_results_never_show(launch, qtbot):
    user = launch("rosenbrock", methods=["adam", "nadam", "amsgrad"], epsilon=0)
    shown, entry = [], user.panel.stop.steps.entry
    user.studio.staged.connect(lambda: shown.append(user.studio.stage.result.scene.steps))
    for text in ("1000000", "7"):
        entry.setText(text)
        qtbot.keyClick(entry, Qt.Key.Key_Return)
    user.settle()
    qtbot.wait(200)
    assert (set(shown), shown[-1]) == ({5000, 7}, 7)


def test_closing_mid_run_is_clean(launch, qtbot):
    user = launch(
        generate={"shape": "classes", "rows": 200_000}, methods=["gd:lr=0.001"], steps=1_000_000, wait=False
    )
    qtbot.waitUntil(lambda: user.studio.stage is not None, timeout=60_000)
    assert not user.studio.stage.result.complete
    user.window.close()
    assert "engine" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(("text", "words"), [("fast", "not a number"), ("-1", "above 0")])
def test_a_bad_number_is_refused_beside_its_box(launch, text, words):
    user = launch()
    before, dial = user.scene, user.panel.method.lr
    user.type(dial.entry, text)
    assert user.scene == before
    assert dial.problem.isVisible()
    assert words in dial.problem.text()


def test_a_scene_that_cannot_run_says_why_and_can_be_undone(launch):
    user = launch("engel")
    user.click(user.panel.problem.more.button)
    user.type(user.panel.problem.start.entry, "1, 2, 3")
    assert "one number for each" in user.window.notice.text.text()
    user.click(user.window.notice.button)
    assert not user.window.notice.isVisible()
    assert user.runs[0].path[0].tolist() == [0, 0]


def test_up_to_twelve_runs_which_keep_their_colours(launch):
    user = launch("bowl", methods=["gd"])
    for _more in range(13):
        user.click(user.panel.runs.copy)
    assert len(user.runs) == 12
    assert user.studio.stage.titles[-1] == "Gradient descent (12)"
    user.panel.runs.list.setCurrentRow(0)
    user.click(user.panel.runs.remove)
    assert user.studio.stage.colors == tuple(range(2, 13))


def test_the_panel_shows_the_selected_runs_own_controls(launch):
    user = launch()
    user.choose(user.panel.method.method, "Adam")
    dials = {parameter.key: dial for parameter, dial in user.panel.method.dials.items() if dial.isVisible()}
    assert set(dials) == {"beta1", "beta2"}
    user.type(dials["beta1"].entry, "0.5")
    user.click(user.panel.method.more.button)
    user.choose(user.panel.method.schedule, "Cosine")
    assert user.runs[1].params.items() >= {"beta1": 0.5, "schedule": "cosine"}.items()
    user.click(user.panel.runs.list.viewport(), QPoint(50, 10))
    assert user.panel.method.method.currentText() == "Gradient descent"


@pytest.mark.parametrize("name", ["surface", "contour"])
def test_clicking_and_dragging_move_the_start_and_not_the_ground(launch, name):
    user = launch(formula="x^2 + y^2", start=(-5, 1))
    card, landscape = user.card(name), user.studio.stage.landscape

    def on_ground(x, y):
        return spot(card, *landscape.plane.to_unit(np.array([x, y])), landscape.heights.of(x * x + y * y))

    user.click(card, on_ground(-2, 3))
    assert user.runs[0].path[0] == pytest.approx([-2, 3], abs=0.12)
    user.card(name)
    user.drag(card, on_ground(-2, 3), on_ground(1, 2))
    assert user.runs[0].path[0] == pytest.approx([1, 2], abs=0.12)
    assert user.studio.stage.landscape is landscape


def test_a_click_where_the_function_is_undefined_does_nothing(launch):
    user = launch(formula="sqrt(1 - x^2 - y^2)", range=(-2, 2))
    before = user.scene
    user.click(user.card("contour"), spot(user.card("contour"), 0.9, 0.9, 0))
    assert user.scene == before


def test_orbit_zoom_and_reset(launch):
    user = launch()
    user.press("End")
    card, first = user.card("surface"), user.scene
    user.drag(card, QPoint(100, 400), QPoint(200, 420))
    assert user.scene.view.camera.azimuth < first.view.camera.azimuth
    assert user.scene.problem == first.problem
    at, none = QPointF(300, 300), Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(
        card,
        QWheelEvent(
            at,
            at,
            QPoint(),
            QPoint(0, 240),
            Qt.MouseButton.NoButton,
            none,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        ),
    )
    assert user.scene.view.camera.zoom > 1
    user.click(card.controls.findChild(QToolButton))
    assert user.scene == first


@pytest.mark.parametrize(("keys", "name"), [("G", "contour"), ("S", "loss")])
def test_view_switches_change_the_picture(launch, keys, name):
    user = launch()
    user.press("End")
    before = user.sees(name)
    user.press(keys)
    assert (np.abs(user.sees(name) - before).max(axis=-1) > 40).mean() > 0.02
    user.press("1")
    assert list(user.window.board.cards) == ["contour", "loss", "step"]


def test_the_dark_theme_is_remembered(launch):
    launch().press("Ctrl+Shift+D")
    assert coloured(launch().sees("loss"), DARK.paper).mean() > 0.7


@pytest.mark.parametrize("source", [None, "penguins", "line-points"])
def test_everything_fits_a_small_screen(launch, source):
    user = launch(source)
    assert user.window.size().toTuple() == (1280, 690)
    assert user.panel.verticalScrollBar().maximum() == 0
    assert user.panel.widget().minimumSizeHint().width() <= user.panel.widget().width()


def test_runs_of_one_method_are_named_by_what_differs(launch):
    user = launch("parabola")
    user.type(user.panel.method.lr.entry, "1.1")
    assert user.studio.stage.titles == ("α = 1.1", "α = 0.9")
    user.click(user.panel.runs.add)
    assert user.studio.stage.titles == ("Gradient descent, α = 1.1", "Gradient descent, α = 0.9", "Momentum")


def test_a_range_of_three_numbers_is_refused_beside_its_box(launch):
    user = launch()
    user.click(user.panel.problem.more.button)
    user.type(user.panel.problem.range.entry, "0, 1, 2")
    assert "two numbers, or four" in user.panel.problem.range.problem.text()


@pytest.mark.parametrize("text", ["0.02", "0.0o1"])
def test_escape_takes_back_what_was_typed(launch, text):
    user = launch("bowl", methods="gd:lr=0.1")
    entry = user.panel.method.lr.entry
    entry.setFocus()
    entry.selectAll()
    user.bot.keyClicks(entry, text)
    user.press("Esc")
    assert (entry.text(), user.scene.runs[0].lr, entry.hasFocus()) == ("0.1", 0.1, False)


def test_refused_text_does_not_pass_for_another_runs_value(launch):
    user = launch("bowl", methods=["gd:lr=0.1", "momentum:lr=0.1"])
    dial, runs = user.panel.method.lr, user.panel.runs.list
    user.type(dial.entry, "0.0o1")
    assert dial.problem.isVisible()
    user.click(runs.viewport(), runs.visualRect(runs.model().index(1, 0)).center())
    assert (user.scene.selected, dial.entry.text(), dial.problem.isVisible()) == (1, "0.1", False)
