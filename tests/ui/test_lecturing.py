import shutil

import numpy as np
import pypdfium2
import pytest
from pptx import Presentation
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QWidget,
)
from support import frames, pixels

from gdstudio import cli
from gdstudio.scene.course import course, lesson
from gdstudio.scene.file import load
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.statement import state


def lecture_of(*names):
    return Lecture(tuple(map(lesson, names)))


def titles(user):
    rows = user.window.drawer.lecture.list
    return [rows.item(index).text() for index in range(rows.count())]


def present(user):
    user.press("F5")
    user.settle()
    return user.window.presenter


def click_on(user, key="PgDown"):
    """A second click cuts the playing short."""
    user.press(key)
    if user.studio.playback.playing:
        user.press(key)
    user.settle()


def caption(user):
    return "".join(user.window.lectern.caption.text().split())


def test_a_clicker_gives_the_whole_course(launch):
    user = launch()
    user.press("F2")
    presenter = present(user)
    for scene in course().scenes:
        assert (user.scene.title, caption(user)) == (scene.title, "".join(scene.question.split()))
        assert not user.scene.view.future
        assert len(user.window.lectern.dials) >= len(set(scene.controls) - {"normalize"})
        while not presenter.beat.answered:
            click_on(user)
        assert (user.scene.title, caption(user)) == (scene.title, "".join(scene.caption.split()))
        click_on(user)
    user.press("Esc")
    assert (presenter.active, user.window.panel.isVisible(), user.window.documents.modified) == (
        False,
        True,
        False,
    )


def test_back_retraces_the_clicks_and_b_blanks(launch):
    user = launch(lecture_of("slope", "climbing"))
    present(user)
    places = []
    for _click in range(5):
        places.append((user.scene.title, user.studio.step))
        click_on(user)
    assert [step for _title, step in places[:3]] == [0, 1, 2]
    for place in reversed(places):
        click_on(user, "PgUp")
        assert (user.scene.title, user.studio.step) == place
    user.press("B")
    assert pixels(user.window.grab().toImage())[..., :3].max() == 0
    user.press("PgDown")
    assert (user.window.curtain.isVisible(), user.studio.step) == (False, 0)


def test_a_what_if_is_tried_from_the_keys_and_put_back(launch):
    user = launch(lecture_of("step-size"))
    present(user)
    user.press("Tab")
    user.press("Right")
    user.settle()
    assert user.runs[1].params["lr"] > 0.3
    assert "Rputsthesceneback" in caption(user)
    user.press("R")
    assert user.runs[1].params["lr"] == 0.3


def test_the_worked_step_does_not_give_the_answer_away(launch):
    user = launch(lecture_of("by-hand"))
    present(user)
    inked = []
    for _click in range(5):
        inked.append((user.sees("step")[..., :3].max(axis=-1) < 70).sum())
        click_on(user)
    assert inked == sorted(set(inked))


def test_a_lecture_is_built_reordered_saved_and_exported(launch, tmp_path):
    user = launch("bowl")
    page = user.window.drawer.lecture
    user.press("Ctrl+M")
    user.type(page.title, "=First <b>")
    page.words["notes"].setFocus()
    user.bot.keyClicks(page.words["notes"], "Say hello")
    user.choose(user.panel.problem.function, "Saddle")
    user.window.commands["add_scene"].trigger()
    user.click(page.buttons["scene_up"])
    assert titles(user) == ["Saddle", "=First <b>"]
    user.click(page.buttons["delete_scene"])
    assert titles(user) == ["=First <b>"]
    user.window.commands["undo"].trigger()
    user.through_dialog("save_lecture", path := tmp_path / "talk.toml")
    assert load(path) == user.studio.store.binder.lecture

    assert cli.main(["export", str(path), "-o", str(tmp_path / "talk.pptx"), "--seconds", "1"]) == 0
    slides = list(Presentation(tmp_path / "talk.pptx").slides)
    assert [slide.shapes.title.text for slide in slides] == ["Saddle"] * 2 + ["=First <b>"] * 2
    assert slides[-1].notes_slide.notes_text_frame.text == "Say hello"
    assert cli.main(["export", str(path), "-o", str(tmp_path / "talk.pdf")]) == 0
    pages = pypdfium2.PdfDocument(tmp_path / "talk.pdf")
    assert "=First <b>" in pages[3].get_textpage().get_text_range()


def test_a_lecture_on_a_table_needs_no_other_file(launch, table_file, tmp_path):
    user = launch(table := table_file("x,y\n0,1\n1,3\n2,5\n"))
    user.press("Ctrl+M")
    user.through_dialog("save_lecture", tmp_path / "talk.toml")
    table.unlink()
    assert launch(load(tmp_path / "talk.toml")).runs[0].theta == pytest.approx([1, 2])


def test_the_language_switches_and_the_work_stays(launch):
    user = launch(lecture_of("slope", "momentum"))
    user.type(user.panel.method.lr.entry, "0.25")
    user.window.commands["language zh"].trigger()
    user = user.after_the_switch()
    assert (user.runs[0].params["lr"], user.window.commands["undo"].text()) == (0.25, "撤销")
    assert "导数" in titles(user)[0]
    user.window.commands["undo"].trigger()
    assert (user.runs[0].params["lr"], "导数" in user.scene.title) == (0.15, True)


@pytest.mark.parametrize("source", ["rosenbrock", "auto-mpg"])
def test_every_control_has_a_name_and_can_be_reached_without_a_mouse(launch, source):
    user = launch(source, methods="adam")
    user.press("Ctrl+M")
    kinds = QAbstractButton | QAbstractItemView | QAbstractSlider | QComboBox | QLineEdit
    controls = [
        each
        for each in user.window.findChildren(QWidget)
        if isinstance(each, kinds) and each.isVisible() and not each.inherits("QScrollBar")
    ]
    commands = {action.text() for action in user.window.commands.values()}
    assert len(controls) > 30
    assert [each for each in controls if not each.accessibleName()] == []
    untabbed = {
        each.accessibleName() for each in controls if not each.focusPolicy() & Qt.FocusPolicy.TabFocus
    }
    assert untabbed - commands == set()


def test_work_after_undoing_into_a_presentation_still_counts_as_unsaved(launch):
    user = launch("bowl")
    present(user)
    for keys in ("Tab", "Right", "Esc", "Ctrl+Z"):
        user.press(keys)
        user.settle()
    user.type(user.panel.problem.formula, "x^2 + 7y^2")
    assert user.window.documents.modified


def test_a_what_if_that_cannot_be_run_is_explained(launch):
    scene = state({"controls": ["start"], "problem": {"formula": "x ln x", "range": [-1, 2], "start": [1.5]}})
    user = launch(Lecture((scene,)))
    present(user)
    user.window.lectern.dials[0][0].slider.setValue(0)
    user.settle()
    assert "no finite value" in user.window.notice.text.text()


def test_the_sliders_follow_the_selected_run_from_slide_to_slide(launch):
    race = {"problem": {"function": "bowl"}, "runs": ["gd", "momentum"], "stops": [0]}
    user = launch(Lecture((state(race), state(race | {"controls": ["beta"], "view": {"selected": 2}}))))
    present(user)
    click_on(user)
    assert [knob.title for _dial, knob in user.window.lectern.dials] == ["Momentum β"]


def test_changes_to_a_scene_are_the_lectures_unless_it_is_added_again(launch, tmp_path):
    def step_sizes(lecture):
        return [scene.runs[0].lr for scene in lecture.scenes]

    user = launch(lecture_of("slope", "climbing"))
    user.type(user.panel.method.lr.entry, "0.7")
    assert user.window.documents.modified
    user.window.drawer.lecture.list.setCurrentRow(1)
    user.type(user.panel.method.lr.entry, "0.2")
    user.window.commands["add_scene"].trigger()
    user.type(user.panel.method.lr.entry, "0.1")
    user.through_dialog("save", path := tmp_path / "talk.toml")
    assert step_sizes(load(path)) == [0.7, 0.3, 0.1]
    assert user.studio.store.unsaved.work == {}
    user.type(user.panel.method.lr.entry, "0.05")
    present(user)
    assert user.runs[0].params["lr"] == 0.05
    user.press("Esc")
    assert not user.window.documents._save(user.studio.store.document, path)
    assert len(load(path).scenes) == 3


def test_the_focus_can_always_be_seen(launch):
    user = launch("engel")
    user.press("Home")
    unseen, first = [], None
    while (focused := user.press("Tab") or QApplication.focusWidget()) is not first:
        first, lit = first or focused, pixels(focused.grab().toImage())
        focused.clearFocus()
        if (pixels(focused.grab().toImage()) == lit).all():
            unseen.append(focused.accessibleName() or focused)
        focused.setFocus()
    assert unseen == []


def test_a_saved_lectures_camera_and_what_is_being_typed_are_work_too(launch, tmp_path):
    user = launch(lecture_of("climbing"))
    user.through_dialog("save", path := tmp_path / "talk.toml")
    user.window.commands["turn_left"].trigger()
    assert "•" in user.window.windowTitle()
    user.window.activateWindow()
    user.bot.waitUntil(user.window.isActiveWindow)
    (box := user.panel.method.lr.entry).setFocus()
    box.selectAll()
    user.bot.keyClicks(box, "0.077")
    user.press("Ctrl+S")
    (scene,) = load(path).scenes
    assert (scene.runs[0].lr, scene.view.camera.azimuth) == (0.077, -28 + 6)


def test_typing_the_next_formula_finishes_a_scene(launch):
    user = launch(formula="x^2 + 10y^2", methods="gd:lr=0.03")
    user.press("Ctrl+M")
    user.type(user.panel.method.lr.entry, "0.02")
    user.type(user.panel.problem.formula, "x^4 + y^2")
    user.window.commands["add_scene"].trigger()
    first, _second = user.studio.store.kept.lecture.scenes
    assert (first.problem.formula, first.runs[0].lr) == ("x^2 + 10y^2", 0.02)
    assert ["x⁴" in title for title in titles(user)] == [False, True]


def test_a_new_scene_keeps_three_plots_and_no_idle_worked_step(launch):
    user = launch("himmelblau", view={"views": ["basins", "surface", "contour", "loss"]})
    user.press("Ctrl+M")
    user.settle()
    assert list(user.window.board.cards) == ["basins", "surface", "loss"]


def first_frames(tmp_path, scene):
    """Of each movie in the deck of a lecture with this one scene."""
    (path := tmp_path / "talk.toml").write_text(f"format = 1\n[[scenes]]\n{scene}")
    assert cli.main(["export", str(path), "-o", str(tmp_path / "talk.pptx"), "--seconds", "1"]) == 0
    shutil.unpack_archive(tmp_path / "talk.pptx", tmp_path, "zip")
    return [frames(movie)[0] for movie in sorted(tmp_path.glob("ppt/media/*.mp4"))]


def test_a_decks_movie_does_not_give_the_answer_away(tmp_path):
    scene = """
        question = "Where to?"
        stops = [0, 5, "end"]
        problem = { formula = "x^2 + y^2", start = [-2, 1] }
        runs = [{ method = "gd", lr = 0.01 }]
        view = { views = ["loss"], worked_step = false }
    """
    asking, answering = (frame.astype(int) for frame in first_frames(tmp_path, scene))
    right = np.s_[:, asking.shape[1] // 2 :]
    assert [(frame[right][..., 0] > frame[right][..., 2] + 25).any() for frame in (asking, answering)] == [
        False,
        True,
    ]


def test_a_scene_with_a_map_has_its_movie_too(tmp_path):
    scene = 'problem = { function = "himmelblau" }\nview = { views = ["basins"], worked_step = false }'
    assert len(first_frames(tmp_path, scene)) == 1


def test_the_sliders_run_is_named_by_its_present_step_size(launch):
    user = launch("bowl", methods=["gd:lr=0.1", "gd:lr=0.3"])
    user.press("F5")
    user.settle()
    user.type(user.window.lectern.dials[0][0].entry, "0.25")
    assert user.window.lectern.run.text() == "α = 0.25"
