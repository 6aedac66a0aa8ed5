import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

import gdstudio

LINE = "x,y\n0,1\n1,3\n2,5\n4,9\n"


def drop(user, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    rest = (Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(500, 300), *rest))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(500, 300), *rest))
    user.settle()


def test_a_dropped_table_is_fitted(launch, table_file):
    user = launch()
    drop(user, table_file(LINE))
    assert user.runs[0].theta == pytest.approx([1, 2])
    assert list(user.window.board.cards) == ["surface", "fit", "contour", "loss", "step"]
    assert user.window.windowTitle() == "table.csv — gdstudio"


def test_a_bad_file_is_explained_and_loses_nothing(launch, table_file):
    user = launch()
    before = user.scene
    drop(user, table_file("<b>no numbers</b>"))
    assert "holds no table" in user.window.notice.text.text()
    assert user.scene == before


def test_pasted_cells(launch):
    user = launch()
    QApplication.clipboard().setText(LINE.replace(",", "\t"))
    user.press("Ctrl+V")
    assert user.runs[0].theta == pytest.approx([1, 2])


def test_a_saved_scene_keeps_the_camera_the_views_and_the_playhead(launch, tmp_path):
    user = launch()
    user.type(user.window.transport.position, "17")
    user.drag(user.card("surface"), QPoint(100, 400), QPoint(160, 380))
    user.press("3")
    user.through_dialog("save", tmp_path / "talk")
    other = launch("bowl")
    other.through_dialog("open", tmp_path / "talk.toml")
    assert other.studio.scene_to_save() == user.studio.scene_to_save()
    assert (other.studio.playback.time, list(other.window.board.cards)) == (
        17,
        ["surface", "contour", "step"],
    )


def test_closing_over_a_changed_file_asks_first(launch, tmp_path, monkeypatch):
    user = launch()
    drop(user, path := gdstudio.save(gdstudio.run("bowl"), tmp_path / "talk.toml"))
    user.type(user.panel.method.lr.entry, "0.25")
    for answer, closes in (
        (QMessageBox.StandardButton.Cancel, False),
        (QMessageBox.StandardButton.Save, True),
    ):
        monkeypatch.setattr(QMessageBox, "question", lambda *_, answer=answer: answer)
        assert user.window.close() == closes
    assert gdstudio.run(path).runs[0].params["lr"] == 0.25


def test_save_does_not_write_another_problem_over_an_open_scene(launch, tmp_path):
    user = launch()
    drop(user, path := gdstudio.save(gdstudio.run("bowl"), tmp_path / "talk.toml"))
    user.choose(user.panel.problem.function, "Saddle")
    user.through_dialog("save", tmp_path / "other.toml")
    assert gdstudio.run(path).scene.problem.function == "bowl"


def test_the_preview_shows_what_was_read_and_chooses_columns(launch, table_file, qtbot):
    user = launch()
    drop(user, table_file("a,b,y\n0,5,1\n1,2,3\nNA,1,1\n2,7,5\n4,1,9\n"))
    dialog = user.window.documents.dialog
    assert dialog.isVisible()
    assert "4 of 5 rows" in dialog.notes.text()
    assert dialog.grid.model().index(3, 1).data() == "7"
    dialog.features.item(1).setCheckState(Qt.CheckState.Unchecked)
    qtbot.waitUntil(lambda: user.scene.problem.features == ("a",))
    assert user.runs[0].theta == pytest.approx([1, 2])
    user.choose(dialog.target, "a")
    assert user.studio.result.parameters == ["intercept", "b", "y"]


def test_reading_can_be_cancelled(launch, tmp_path, qtbot):
    (path := tmp_path / "big.csv").write_text(
        "a;b\n" + "1,5 €;2,5 €\n2,5 €;1,5 €\n" * 1_000_000, encoding="utf-8"
    )
    user = launch()
    before = user.scene
    user.window.documents.open(path)
    qtbot.waitUntil(lambda: "Reading" in user.window.notice.text.text())
    user.click(user.window.notice.button)
    user.window.documents.close()
    qtbot.wait(50)
    assert user.scene == before


def test_normalising_turns_the_valley_into_a_bowl_by_degrees(launch, qtbot):
    user = launch("engel", normalize=False)
    grounds = set()
    user.studio.framed.connect(lambda: grounds.add(user.studio.frame.stage.landscape))
    user.click(user.panel.problem.data.normalize)
    qtbot.waitUntil(lambda: user.studio.playback.playing)
    assert len(grounds) > 3
    assert user.studio.frame.stage.regression.condition_number == pytest.approx(1)
    assert "in the file's own units" in user.readout()
    user.press("W")
    assert "as walked, normalised" in user.readout()


def test_points_can_be_added_dragged_and_deleted(launch, table_file):
    user = launch(table_file(LINE))

    def at(x, y):
        return user.card("fit").view.plot.point(x, y).toPoint()

    def points():
        sample = user.studio.stage.regression.sample
        return np.column_stack([sample.x, sample.y])

    user.click(user.card("fit"), at(3, 2))
    assert points()[-1] == pytest.approx([3, 2], abs=0.1)
    user.drag(user.card("fit"), at(1, 3), at(1.5, 8))
    assert points()[1] == pytest.approx([1.5, 8], abs=0.1)
    user.click(user.card("fit"), at(0, 1), Qt.MouseButton.RightButton)
    assert len(points()) == 4
    assert user.runs[0].theta == pytest.approx(np.polyfit(*points().T, 1)[::-1])
    for _edit in range(3):
        user.press("Ctrl+Z")
    assert user.runs[0].theta == pytest.approx([1, 2])


def test_the_tabs_keep_their_scenes_and_the_generator_is_live(launch):
    user = launch("saddle")
    user.click(user.panel.problem.data_tab)
    user.type(user.panel.problem.data.noise.entry, "0")
    assert user.studio.result.optimum.theta == pytest.approx([3, 0.8], abs=1e-3)
    user.click(user.panel.problem.function_tab)
    assert user.scene.problem.function == "saddle"


def test_choosing_the_slice(launch):
    user = launch("auto-mpg")
    user.choose(user.panel.problem.slice.across, "θ₁ horsepower")
    assert user.studio.stage.landscape.plane.indices == (1, 2)
    user.choose(user.panel.problem.slice.across, "Plane of the paths")
    assert user.studio.stage.landscape.plane.indices is None


def test_a_changed_file_is_asked_about_even_after_another_scene_has_replaced_it(
    launch, tmp_path, monkeypatch
):
    user = launch()
    drop(user, path := gdstudio.save(gdstudio.run("bowl"), tmp_path / "talk.toml"))
    user.type(user.panel.method.lr.entry, "0.25")
    user.choose(user.panel.problem.function, "Saddle")
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Save)
    assert user.window.close()
    saved = gdstudio.run(path)
    assert (saved.scene.problem.function, saved.runs[0].params["lr"]) == ("bowl", 0.25)


def test_editing_a_point_keeps_the_tables_other_columns(launch):
    user = launch("auto-mpg", features=["weight"])
    user.click(user.card("fit"), user.card("fit").view.plot.point(4900, 44).toPoint())
    table = user.scene.problem.table
    assert (len(table.columns), table.rows, table.name) == (9, 407, "auto-mpg.csv (edited)")


def test_the_preview_chooses_the_sheet(launch, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"x": [0, 1, 3], "y": [1, 3, 7]}).to_excel(book, sheet_name="Large", index=False)
        pd.DataFrame({"u": [0, 2], "v": [5, 3]}).to_excel(book, sheet_name="Small", index=False)
    user = launch()
    drop(user, path)
    assert user.runs[0].theta == pytest.approx([1, 2])
    user.choose(user.window.documents.dialog.sheet, "Small")
    assert user.runs[0].theta == pytest.approx([5, -1])


def test_undoing_an_open_goes_back_to_the_earlier_file(launch, tmp_path):
    first, second = (gdstudio.save(gdstudio.run(formula=f"{k}x^2"), tmp_path / f"{k}.toml") for k in (2, 3))
    user = launch()
    drop(user, first)
    drop(user, second)
    user.press("Ctrl+Z")
    user.press("Ctrl+S")
    assert [gdstudio.run(path).scene.problem.formula for path in (first, second)] == ["2x^2", "3x^2"]


def test_typing_over_a_built_in_does_not_bring_back_an_earlier_file(launch, tmp_path):
    user = launch()
    drop(user, gdstudio.save(gdstudio.run(formula="x^2"), tmp_path / "talk.toml"))
    user.choose(user.panel.problem.function, "Saddle")
    user.type(user.panel.problem.formula, "x^2 + y^4")
    assert user.window.documents.path is None


def test_a_scene_keeps_its_file_through_undo_and_the_other_tab(launch, tmp_path):
    user = launch()
    user.type(user.panel.method.lr.entry, "0.01")
    user.through_dialog("save", tmp_path / "talk.toml")
    user.window.commands["undo"].trigger()
    user.click(user.panel.problem.data_tab)
    assert user.window.documents.path is None
    user.click(user.panel.problem.function_tab)
    assert (user.window.documents.path, user.window.documents.modified) == (tmp_path / "talk.toml", True)
