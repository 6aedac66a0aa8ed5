import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

import gdstudio
from gdstudio.ui import mishaps

WORK = """
from PySide6.QtCore import QTimer
from gdstudio.api import scene_from
from gdstudio.scene.edits import with_formula
from gdstudio.ui.app import prepare_application
from gdstudio.ui.window import Window

application = prepare_application()
window = Window(scene_from("bowl", {}))
window.commands["add_scene"].trigger()
window.studio.store.edit(with_formula(window.studio.scene, "x^2 + 7y^2"))
application.exec()
"""


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("elsewhere the user's own data folder would be used")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "gdstudio"


def test_work_is_offered_back_after_a_kill_but_not_while_its_window_lives(launch, qtbot, data_folder):
    other = subprocess.Popen([sys.executable, "-c", WORK])
    try:
        qtbot.waitUntil(lambda: any(data_folder.glob("recovery/*/files.json")), timeout=60_000)
        assert not launch().window.commands["recover"].isEnabled()
    finally:
        other.send_signal(signal.SIGKILL)
        other.wait()
    user = launch()
    assert "unsaved work" in user.window.notice.text.text()
    user.click(user.window.notice.button)
    assert user.scene.problem.formula == "x^2 + 7y^2"
    assert [scene.problem.formula for scene in user.studio.store.binder.lecture.scenes] == ["x^2 + 7y^2"]
    assert user.window.close()
    assert not launch().window.commands["recover"].isEnabled()


def test_the_draft_of_the_first_release_is_offered_too(launch, data_folder):
    data_folder.mkdir(parents=True)
    gdstudio.save(gdstudio.run(formula="x^4 + y^2"), data_folder / "unsaved.toml")
    user = launch()
    user.click(user.window.notice.button)
    assert user.scene.problem.formula == "x^4 + y^2"


def test_opening_or_closing_over_a_typed_formula_asks_first(launch, tmp_path, monkeypatch):
    user, asked = launch(), []
    user.type(user.panel.problem.formula, "x^2 + 7y^2")
    monkeypatch.setattr(
        QMessageBox, "question", lambda *words: asked.append(words[2]) or QMessageBox.StandardButton.Cancel
    )
    user.through_dialog("open", gdstudio.save(gdstudio.run("bowl"), tmp_path / "bowl.toml"))
    assert not user.window.close()
    assert (user.scene.problem.formula, len(asked)) == ("x^2 + 7y^2", 2)


def test_a_full_disk_harms_neither_the_file_nor_the_work(launch, tmp_path):
    import resource

    user = launch()
    (folder := tmp_path / "talks").mkdir()
    user.through_dialog("save", path := folder / "talk.toml")
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    user.type(user.panel.method.lr.entry, "0.01")
    resource.setrlimit(resource.RLIMIT_FSIZE, (50, limits[1]))
    try:
        user.window.commands["save"].trigger()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Cannot write “talk.toml”" in user.window.notice.text.text()
    assert (path.read_bytes(), list(folder.iterdir()), user.window.documents.modified) == (
        before,
        [path],
        True,
    )


def test_a_folder_that_cannot_be_written_is_named(launch):
    user = launch()
    assert not user.window.documents.save(Path("/proc/talk.toml"))
    assert "Cannot write “talk.toml”" in user.window.notice.text.text()


def test_a_data_file_that_has_moved_is_named(launch, tmp_path):
    np.savetxt(table := tmp_path / "large.csv", np.random.default_rng(0).random((130_000, 2)), "%.3f", ",")
    scene = gdstudio.save(gdstudio.run(table, steps=1), tmp_path / "talk.toml")
    table.rename(tmp_path / "elsewhere.csv")
    user = launch()
    before = user.scene
    user.through_dialog("open", scene)
    assert "large.csv" in user.window.notice.text.text()
    assert user.scene == before


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_gets_a_dialog_that_a_clicker_closes(launch, qtbot, monkeypatch):
    user, seen = launch(), []
    monkeypatch.setattr(sys, "excepthook", mishaps.report)

    def dismiss():
        if (box := QApplication.activeModalWidget()) and box.isActiveWindow():
            seen.append((box.text(), box.detailedText()))
            qtbot.keySequence(box, "PgDown")

    (timer := QTimer(interval=50, timeout=dismiss)).start()
    QTimer.singleShot(0, lambda: 1 / 0)
    qtbot.waitUntil(lambda: bool(seen) and not QApplication.activeModalWidget())
    timer.stop()
    assert "Your work is still here" in seen[0][0]
    assert "ZeroDivisionError" in seen[0][1]
    user.type(user.panel.method.lr.entry, "0.01")
    assert user.runs[user.studio.selected].params["lr"] == 0.01
