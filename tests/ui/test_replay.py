import numpy as np
import pytest
from PySide6.QtCore import QPoint
from support import coloured, green_share

from gdstudio.views.style import LIGHT


def test_the_opening_scene_plays_by_itself(launch, qtbot):
    user = launch()
    before = {name: user.sees(name) for name in ("surface", "contour", "loss")}
    qtbot.waitUntil(lambda: user.studio.playback.time > 4)
    for name, old in before.items():
        new = user.sees(name)
        assert not np.array_equal(old, new)
        assert all(coloured(new, color, 30).any() for color in LIGHT.runs[:3])
    assert green_share(user.sees("surface")) > 0.1


def test_keys_step_exactly_forward_and_back(launch):
    user = launch(formula="x^2", start=8, methods=["gd:lr=0.25"], steps=10, epsilon=0)
    user.press("Home")
    for keys, x in (
        ("Right", "4"),
        ("Right", "2"),
        ("Left", "4"),
        ("Left", "8"),
        ("Left", "8"),
        ("End", "0.0078125"),
    ):
        user.press(keys)
        assert f"x = {x} " in user.readout()
    assert "step limit after 10 steps" in user.readout()
    assert not user.studio.playback.playing


def test_space_pauses_on_a_whole_step_and_a_paused_window_rests(launch, qtbot):
    user = launch()
    qtbot.waitUntil(lambda: user.studio.playback.time > 1.2)
    user.press("Space")
    assert user.studio.playback.time % 1 == 0
    with qtbot.assertNotEmitted(user.studio.framed, wait=150):
        pass
    user.click(user.window.transport.buttons["play"])
    assert user.studio.playback.playing


def test_scrubbing_typing_a_step_and_clicking_the_loss_plot(launch):
    user = launch("rosenbrock")
    scrubber = user.window.transport.scrubber
    user.drag(scrubber, QPoint(20, 9), QPoint(scrubber.width() - 1, 9))
    assert user.studio.playback.time == 5000
    user.type(user.window.transport.position, "1234")
    assert [ball.step for ball in user.studio.frame.balls] == [min(1234, run.steps) for run in user.runs]
    card = user.card("loss")
    plot = card.view.plot
    user.click(card, plot.point(plot.x_range[1] / 2, np.mean(plot.y_range)).toPoint())
    assert user.studio.playback.time == pytest.approx(plot.x_range[1] / 2, rel=0.02)


def test_speed_and_loop(launch, qtbot):
    user = launch("bowl", steps=4)
    for keys in ("]", "]", "L"):
        user.press(keys)
    assert user.window.transport.speed.currentText() == "4×"
    qtbot.waitUntil(lambda: user.studio.playback.time == 4)
    qtbot.waitUntil(lambda: user.studio.playback.time < 4)
    user.press("L")
    qtbot.waitUntil(lambda: not user.studio.playback.playing)
    assert user.studio.playback.time == 4


def test_hovering_gives_exact_values(launch, qtbot):
    user = launch(formula="x^2", start=8, methods=["gd:lr=0.25"], steps=10, epsilon=0)
    user.press("End")
    card, before = user.card("loss"), user.sees("loss")
    at = card.view.plot.point(3, 30)
    qtbot.mouseMove(card, at.toPoint())
    assert [row[:2] for row in card.view.hover_rows(at, user.studio.stage, LIGHT)] == [
        ("step 3", ""),
        ("Gradient descent", "1"),
    ]
    qtbot.waitUntil(lambda: not np.array_equal(user.sees("loss"), before))


def test_the_playhead_keeps_its_place_through_an_edit(launch):
    user = launch("bowl", methods=["gd:lr=0.01"])
    user.type(user.window.transport.position, "200")
    user.type(user.panel.method.lr.entry, "0.5")
    assert user.studio.playback.time == 1
    user.press("Ctrl+Z")
    user.settle()
    assert user.studio.playback.time == 200


def test_ngs_exercise_replays_to_the_printed_answer(launch, shared):
    user = launch(
        shared / "data/ex1data1.txt", normalize=False, methods=["gd:lr=0.01"], steps=1500, epsilon=0
    )
    user.press("End")
    assert "θ = (−3.630291, 1.166362)" in user.readout()


def test_the_playhead_can_count_epochs(launch):
    user = launch("line-points")
    user.choose(user.window.transport.clock, "epoch")
    user.type(user.window.transport.position, "2")
    assert [ball.step for ball in user.studio.frame.balls] == [2, 10, 80]


def test_a_costly_loss_becomes_exact_where_it_is_paused(launch, qtbot):
    user = launch(generate={"shape": "classes", "rows": 50_000, "noise": 2}, methods=["sgd:lr=0.1"])
    trace = user.runs[0].trace
    step = next(step for step in range(5000, 6000) if not trace.knows_loss(step))
    user.type(user.window.transport.position, str(step))
    rows = trace.plan.problem.rows
    scores = rows[:, :-1] @ trace.path[step]
    qtbot.waitUntil(
        lambda: f"J = {np.mean(np.logaddexp(0, scores) - rows[:, -1] * scores):.7g}" in user.readout()
    )
