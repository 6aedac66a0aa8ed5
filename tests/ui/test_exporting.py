import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from support import green_share, pixels

from gdstudio.ui.export_dialog import ExportDialog


@pytest.fixture
def exporting(launch, tmp_path, monkeypatch):
    def open_dialog(user):
        monkeypatch.setattr(
            user.window.documents,
            "ask_where",
            lambda _title, _kind, suffix, _parent: tmp_path / f"a.{suffix}",
        )
        user.window.activateWindow()
        user.bot.waitUntil(user.window.isActiveWindow)
        user.press("Ctrl+E")
        dialog = next(each for each in user.window.findChildren(ExportDialog) if each.isVisible())
        user.bot.waitUntil(lambda: not dialog.busy, timeout=60_000)
        return dialog

    return open_dialog


def write(user, dialog):
    user.bot.waitUntil(lambda: not dialog.busy, timeout=60_000)
    user.click(dialog.accept_button)


def test_the_preview_is_what_is_written_and_settings_are_kept(launch, exporting, tmp_path):
    user = launch()
    user.studio.playback.go_to(12, 0)
    dialog = exporting(user)
    user.choose(dialog.theme, "Dark")
    user.click(dialog.views["contour"])
    user.bot.waitUntil(lambda: not dialog.busy)
    preview = dialog.canvas.image
    user.type(dialog.pixels.entry, f"{preview.width()}x{preview.height()}")
    write(user, dialog)
    user.bot.waitUntil(lambda: "Saved" in user.window.notice.text.text(), timeout=30_000)
    assert np.abs(pixels(tmp_path / "a.png") - pixels(preview)).mean() < 0.5
    assert exporting(user).options.theme == "dark"


def test_a_long_export_runs_behind_the_window_and_can_be_cancelled(launch, exporting, tmp_path):
    user = launch()
    dialog = exporting(user)
    user.choose(dialog.format, "MP4 movie")
    user.type(dialog.seconds.entry, "600")
    write(user, dialog)
    user.bot.waitUntil(lambda: bool(list(tmp_path.iterdir())), timeout=30_000)
    user.window.activateWindow()
    user.bot.waitUntil(user.window.isActiveWindow)
    user.press("Home")
    user.press("Right")
    assert user.studio.step == 1
    user.bot.waitUntil(lambda: "Writing" in user.window.notice.text.text())
    user.click(user.window.notice.button)
    user.bot.waitUntil(lambda: not list(tmp_path.iterdir()), timeout=30_000)


@pytest.mark.parametrize(
    ("name", "words"), [("CSV of every step", "run,step,x,y"), ("LaTeX table", "tabular")]
)
def test_tables_are_previewed_as_text(launch, exporting, name, words):
    dialog = exporting(user := launch())
    user.choose(dialog.format, name)
    user.bot.waitUntil(lambda: words in dialog.listing.toPlainText())


def test_one_key_copies_the_picture(launch):
    launch().press("Ctrl+C")
    picture = pixels(QGuiApplication.clipboard().image())
    assert picture.shape[:2] == (1080, 1920)
    assert green_share(picture) > 0.05
