import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication
from support import coloured, pixels

from gdstudio.numerals import show
from gdstudio.scene.file import load
from gdstudio.views.style import LIGHT

HOUSES = {"data": ([1, 2], [300, 500]), "normalize": False}


def paused(launch, step, source=None, **options):
    user = launch(source, **options)
    user.press("Home")
    for _step in range(step):
        user.press("Right")
    return user


def place(user):
    return user.studio.step, user.scene.view.phase


def test_the_opening_scene_is_calm(launch):
    user = launch()
    assert list(user.window.board.cards) == ["surface", "contour", "loss", "step"]
    assert user.window.drawer.isHidden()
    assert user.studio.frame.sketch.strokes == []
    user.press("W")
    assert "step" not in user.window.board.cards


def test_stepping_by_phase_both_ways(launch):
    user = paused(launch, 3)
    seen = []
    for key in ["Down"] * 5 + ["Up"] * 2:
        user.press(key)
        seen.append((place(user), user.sees("surface").tobytes()))
    order = ["gradient", "distance", "stop", "update"]
    assert [at for at, _picture in seen] == [
        *((3, each) for each in order),
        (4, "gradient"),
        (3, "update"),
        (3, "stop"),
    ]
    assert len({picture for _at, picture in seen}) == 5
    user.press("Right")
    assert place(user) == (4, "stop")
    user.press("Esc")
    assert place(user) == (4, None)


def test_a_click_chooses_a_phase_and_lights_it(launch):
    user = paused(launch, 1)
    card = user.card("step")
    box = card.view.boxes[1].toRect()
    user.click(card, box.center())
    assert place(user) == (1, "distance")
    assert coloured(user.sees("step"), LIGHT.highlight, 1)[box.top() + 5, box.right() - 9]


def test_copying_the_step_and_reading_its_rows(launch):
    user = paused(launch, 1, methods=["gd:lr=0.01"], **HOUSES)
    user.press("Ctrl+Shift+C")
    assert "= (7.8625, 12.7775)" in QGuiApplication.clipboard().text()
    user.press("Ctrl+Shift+L")
    assert r"\begin{align*}" in QGuiApplication.clipboard().text()
    user.press("Shift+T")
    cells = user.window.drawer.rows.cells
    assert [cells.index(2, column).data() for column in range(7)] == [
        "2",
        "2",
        "500",
        "17",
        "−483",
        "−241.5",
        "−483",
    ]
    user.press("Left")
    assert cells.index(0, 6).data() == "−650"


def test_a_click_in_the_table_goes_to_that_step(launch):
    user = paused(launch, 0, formula="x^2", start=10, methods=["gd:lr=0.2"], steps=100_000, epsilon=0)
    user.press("T")
    grid = user.window.drawer.steps.grid
    user.click(grid.viewport(), QPoint(20, grid.rowViewportPosition(3) + 5))
    assert (user.studio.step, grid.model().index(3, 1).data()) == (3, "2.16")
    user.press("End")
    assert grid.currentIndex().row() == 100_000


def test_the_quantity_plot_follows_the_choice(launch):
    user = paused(launch, 2, formula="x^2", start=10, methods=["momentum:lr=0.1,beta=0.5"])
    user.press("5")
    user.settle()
    user.choose(user.window.board.quantity, "v  state, along x")
    assert user.studio.stage.series[0][1][:2] == pytest.approx([20, 26])
    assert coloured(user.sees("quantity"), LIGHT.runs[0]).sum() > 20


def test_forking_changing_undoing_and_saving(launch, tmp_path):
    user = paused(launch, 7, formula="x^2", start=10, methods=["gd:lr=0.1"])
    user.click(user.window.transport.fork)
    user.type(user.panel.method.lr.entry, "0.4")
    parent, fork = user.runs
    assert user.studio.step == 7
    assert (parent.path[8, 0], fork.path[8, 0]) == pytest.approx([10 * 0.8**8, 10 * 0.8**7 * 0.2])
    assert user.studio.stage.titles[1] == "α = 0.4 from step 7"
    user.window.documents.save(tmp_path / "a.toml")
    assert load(tmp_path / "a.toml").runs == user.scene.runs
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert len(user.runs) == 1


def test_a_diagnosis_its_fix_and_the_limit_on_the_slider(launch):
    user = launch(methods=["gd:lr=0.8"], **HOUSES)
    banner, dial = user.window.banner, user.panel.method.lr
    assert "above the limit 0.584" in banner.message.text()
    assert dial.aside.text() == "limit 0.584"
    assert coloured(pixels(dial.slider.grab().toImage()), "#f09a6c").sum() > 50
    user.click(banner.fix)
    assert (user.runs[0].status, banner.isHidden()) == ("converged", True)
    user.press("Ctrl+Z")
    user.settle()
    assert banner.isVisible()


def test_an_unfinished_rule_is_kept_while_another_run_is_looked_at(launch):
    user = launch("bowl")
    user.press("Ctrl+R")
    box = user.window.drawer.rule.box
    user.bot.keyClicks(box, "v = (")
    for row in (0, 2):
        user.panel.runs.list.setCurrentRow(row)
    assert box.toPlainText().startswith("v = (")


def test_writing_a_rule(launch):
    user = paused(launch, 1, formula="x^2", start=1, methods=["gd:lr=0.1"])
    user.click(user.panel.method.own_rule)
    box = user.window.drawer.rule.box
    assert box.toPlainText() == "d = lr*g"
    assert user.runs[1].path.tolist() == user.runs[0].path.tolist()
    box.moveCursor(box.textCursor().MoveOperation.End)
    user.bot.keyClicks(box, " + keep*(d")
    user.bot.waitUntil(box.problem.isVisible)
    assert box.extraSelections()[0].cursor.selectedText() == "("
    user.bot.keyClicks(box, ")")
    user.bot.waitUntil(lambda: "keep" in user.scene.runs[1].rule)
    user.bot.keyClick(box, Qt.Key.Key_Escape)
    (dial,) = user.panel.method.dials.values()
    user.type(dial.entry, "0.25")
    assert user.runs[1].path[2, 0] == pytest.approx(0.8 - 0.16 - 0.25 * 0.2)
    user.press("Ctrl+Shift+C")
    assert "0.1·1.6 + 0.25·0.2 = 0.21" in QGuiApplication.clipboard().text()


def test_the_table_of_steps_is_copied_for_a_spreadsheet_and_halves_round_up(launch):
    data = {"size": [1, 2], "price": [300, 500]}
    user = launch(data=data, normalize=False, methods="gd:lr=0.01", steps=3)
    user.press("T")
    user.window.drawer.steps.grid.setFocus()
    user.press("Ctrl+C")
    rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert len(rows) == 5
    assert {4, 6.5} <= set(map(float, rows[2]))
    assert [show(number, 4) for number in (386.25, 627.75, 0.01 * 627.75)] == ["386.3", "627.8", "6.278"]
