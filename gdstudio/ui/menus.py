"""What the menus hold, with their keys."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from gdstudio import i18n, limits
from gdstudio.engine.plan import Trace
from gdstudio.i18n import _
from gdstudio.scene.course import lessons
from gdstudio.scene.edits import as_own_rule, with_new_run, without_run
from gdstudio.scene.model import ViewName
from gdstudio.study.handout import step_as_latex, step_as_text
from gdstudio.ui import lecturing
from gdstudio.ui.actions import Command, Menu
from gdstudio.ui.documents import Documents
from gdstudio.ui.drawer.drawer import Page
from gdstudio.ui.help import show_about, show_keys
from gdstudio.ui.presenter import Presenter
from gdstudio.ui.studio import Studio
from gdstudio.views.board import VIEWS
from gdstudio.views.fit import has_residuals
from gdstudio.views.style import DARK
from gdstudio.views.surface.camera import camera_of, turned

if TYPE_CHECKING:
    from gdstudio.ui.window import Window


def _edit_menu(window: "Window") -> Menu:
    studio, documents, drawer, store = window.studio, window.documents, window.drawer, window.studio.store

    def has_room() -> bool:
        return len(store.scene.runs) < limits.RUNS

    def select(change: int) -> None:
        store.look(selected=(store.scene.selected + change) % len(store.scene.runs) + 1)

    def copy() -> None:
        store.edit(with_new_run(store.scene, store.scene.runs[store.scene.selected]))

    def remove() -> None:
        store.edit(without_run(store.scene, store.scene.selected))

    def may_write_rule() -> bool:
        run = store.scene.runs[store.scene.selected]
        return bool(run.rule) or (has_room() and not run.definition.search)

    def write_rule() -> None:
        scene, result = store.scene, studio.result
        if not (run := scene.runs[scene.selected]).rule:
            chosen = result.runs[scene.selected].trace.plan.lr if result else None
            store.edit(with_new_run(scene, as_own_rule(run, chosen)))
        drawer.show_page("rule")
        drawer.rule.box.setFocus()

    def copy_step(write: Callable[[Trace, int, str], str]) -> None:
        if stage := studio.stage:
            run = studio.selected
            QGuiApplication.clipboard().setText(write(stage.traces[run], studio.step, stage.titles[run]))
            documents.told.emit(_("Step {step:,} is on the clipboard.").format(step=studio.step), False)

    return [
        Command("undo", _("Undo"), "Ctrl+Z", store.undo, lambda: store.can_undo),
        Command("redo", _("Redo"), "Ctrl+Shift+Z Ctrl+Y", store.redo, lambda: store.can_redo),
        None,
        Command(
            "copy",
            _("Copy picture"),
            "Ctrl+C",
            window.exporter.copy_picture,
            lambda: window.exporter.is_ready,
        ),
        Command(
            "copy_step",
            _("Copy the step as text"),
            "Ctrl+Shift+C",
            partial(copy_step, step_as_text),
            short=_("Copy"),
        ),
        Command(
            "copy_latex",
            _("Copy the step as LaTeX"),
            "Ctrl+Shift+L",
            partial(copy_step, step_as_latex),
            short=_("LaTeX"),
        ),
        Command("paste", _("Paste a table"), "Ctrl+V", documents.paste),
        Command(
            "columns",
            _("Columns…"),
            "Ctrl+T",
            documents.show_table,
            lambda: store.scene.problem.table is not None,
        ),
        None,
        Command("add_run", _("Add a run"), "Ctrl+N", lambda: store.edit(with_new_run(store.scene)), has_room),
        Command("copy_run", _("Duplicate the run"), "Ctrl+D", copy, has_room),
        Command(
            "fork",
            _("Fork here"),
            "F",
            studio.fork,
            lambda: has_room() and studio.result is not None,
            tip=_("Keep this run, and try other settings from this step on."),
        ),
        Command(
            "own_rule",
            _("Edit as your own rule"),
            "Ctrl+R",
            write_rule,
            may_write_rule,
            short=_("Edit the rule"),
            tip=_("Race a copy of this method whose equations you can change."),
        ),
        Command(
            "tune",
            _("Tune every run"),
            "Ctrl+U",
            window.tuner.tune,
            lambda: studio.result is not None,
            short=_("Tune"),
            tip=_("Give each run its best step size, so that the race is fair."),
        ),
        Command("fix", _("Apply the fix"), "Ctrl+Return", window.banner.apply_fix),
        Command(
            "remove_run",
            _("Remove the run"),
            "Ctrl+Del Ctrl+Backspace",
            remove,
            lambda: len(store.scene.runs) > 1,
        ),
        Command("step_size", _("Go to the step size"), "A", lambda: window.panel.method.lr.slider.setFocus()),
        Command("next_run", _("Select the next run"), "Ctrl+Down", partial(select, 1)),
        Command("previous_run", _("Select the previous run"), "Ctrl+Up", partial(select, -1)),
    ]


def _view_menu(window: "Window") -> Menu:
    studio, drawer, store = window.studio, window.drawer, window.studio.store

    def shown() -> tuple[ViewName, ...]:
        return studio.stage.plots(store.scene.view) if studio.stage else ()

    def possible() -> tuple[ViewName, ...]:
        return studio.stage.possible_views if studio.stage else ()

    def toggle_view(name: ViewName, twin: ViewName | None) -> None:
        """A map takes its twin's place, and gives it back."""
        if twin and (name in shown()) != (twin in shown()):
            wanted = tuple({name: twin, twin: name}.get(each, each) for each in shown())
        else:
            wanted = tuple(each for each in possible() if (each in shown()) != (each == name))
        # A map of many runs is of no use unless it is large.
        wanted = tuple(sorted(wanted, key=lambda each: (not VIEWS[each].leads, each != "surface")))
        store.look(views=wanted if wanted and studio.stage and wanted != studio.stage.usual_views else None)
        if any(card.isHidden() for card in window.board.cards.values()):
            window.documents.told.emit(
                _("There is no room for every plot beside the drawer. Close it to see them."), False
            )

    def view(name: ViewName) -> Command:
        listing = VIEWS[name]
        return Command(
            name,
            _(listing.title),
            listing.key,
            partial(toggle_view, name, listing.twin),
            lambda: name in possible(),
            lambda: name in shown(),
            _(listing.short),
            _(listing.tip),
        )

    def flag(name: str, text: str, key: str, applies: Callable[[], bool], short: str = "") -> Command:
        def is_on() -> bool:
            return applies() and bool(getattr(store.scene.view, name))

        return Command(name, text, key, lambda: store.look(**{name: not is_on()}), applies, is_on, short)

    def page(name: Page, text: str, key: str, short: str) -> Command:
        return Command(
            name,
            text,
            key,
            partial(drawer.toggle, name),
            partial(drawer.offers, name),
            lambda: drawer.page == name,
            short,
        )

    def residuals_apply() -> bool:
        return bool(studio.stage and studio.stage.regression and has_residuals(studio.stage.regression))

    return [
        *sorted((view(name) for name in VIEWS if VIEWS[name].key), key=lambda command: command.keys),
        None,
        flag("worked_step", _("Worked step"), "W", lambda: True),
        page("steps", _("Table of steps"), "T", _("Steps")),
        page("rows", _("Rows of the gradient"), "Shift+T", _("Rows")),
        None,
        flag("curvature", _("Curvature at the ball"), "C", lambda: True),
        flag("gradient_field", _("Gradient field"), "G", lambda: "contour" in possible(), _("Field")),
        flag("log_loss", _("Log scale"), "S", lambda: True, _("Log")),
        flag("residuals", _("Residuals"), "E", residuals_apply),
        Command("reset_camera", _("Reset view"), "R", studio.reset_camera),
        None,
        Command(
            "dark",
            _("Dark theme"),
            "Ctrl+Shift+D",
            window.toggle_theme,
            checked=lambda: window.colors is DARK,
        ),
    ]


def _replay_menu(studio: Studio) -> Menu:
    playback = studio.playback
    return [
        Command("play", _("Play or pause"), "Space", lambda: playback.toggle(studio.selected)),
        Command("forward", _("One step forward"), "Right", lambda: playback.step(1, studio.selected)),
        Command("back", _("One step back"), "Left", lambda: playback.step(-1, studio.selected)),
        Command("phase_forward", _("One phase forward"), "Down", partial(studio.step_by_phase, 1), short="›"),
        Command("phase_back", _("One phase back"), "Up", partial(studio.step_by_phase, -1), short="‹"),
        Command(
            "no_phase",
            _("Leave the phases"),
            "Esc",
            lambda: studio.store.look(phase=None),
            lambda: studio.scene.view.phase is not None,
        ),
        Command("first", _("Go to the start"), "Home", lambda: playback.go_to(0, 0)),
        Command("last", _("Go to the end"), "End", lambda: playback.go_to(playback.end, 0)),
        None,
        Command("faster", _("Faster"), "] + =", partial(playback.change_speed, 1)),
        Command("slower", _("Slower"), "[ -", partial(playback.change_speed, -1)),
        Command(
            "loop",
            _("Loop"),
            "L",
            lambda: playback.set_loop(not playback.loop),
            checked=lambda: playback.loop,
        ),
    ]


def _in_both(menu: Menu, but: tuple[str, ...] = ()) -> Menu:
    return [each if each is None or each.name in but else replace(each, stage="both") for each in menu]


def _camera_commands(studio: Studio) -> Menu:
    def turn(azimuth: float = 0, elevation: float = 0, zoom: float = 1) -> None:
        if studio.stage and studio.stage.result.problem.size > 1:
            studio.store.look(
                camera=turned(camera_of(studio.stage, studio.scene.view.camera), azimuth, elevation, zoom)
            )

    return [
        Command("turn_left", _("Turn left"), "Shift+Left", partial(turn, 6)),
        Command("turn_right", _("Turn right"), "Shift+Right", partial(turn, -6)),
        Command("tilt_up", _("Look from higher"), "Shift+Up", partial(turn, 0, 4)),
        Command("tilt_down", _("Look from lower"), "Shift+Down", partial(turn, 0, -4)),
        Command("zoom_in", _("Zoom in"), "Ctrl+= Ctrl++", partial(turn, zoom=1.2)),
        Command("zoom_out", _("Zoom out"), "Ctrl+-", partial(turn, zoom=1 / 1.2)),
    ]


def _file_menu(window: "Window") -> Menu:
    documents, exporter = window.documents, window.exporter
    return [
        Command("open", _("Open…"), "Ctrl+O", documents.ask_to_open),
        Command("recover", _("Recover unsaved work"), "", documents.recover, lambda: bool(documents.orphans)),
        Command("save", _("Save"), "Ctrl+S", documents.save),
        Command("save_as", _("Save scene as…"), "Ctrl+Shift+S", documents.ask_to_save),
        None,
        Command(
            "export",
            _("Export…"),
            "Ctrl+E",
            exporter.ask,
            lambda: exporter.is_ready and not exporter.writing.doing,
            tip=_("Write a figure, a movie, a deck or a table."),
        ),
        None,
        Command("quit", _("Quit"), "Ctrl+Q", window.close, stage="both"),
    ]


def _lecture_menu(window: "Window") -> Menu:
    studio, store, drawer, exporter = window.studio, window.studio.store, window.drawer, window.exporter

    def add() -> None:
        if store.kept != store.binder:
            window.documents.told.emit(
                _("Your last changes went to the new scene, and not to the one before."), False
            )
        lecturing.add_scene(studio)
        drawer.show_page("lecture")

    def has_scenes() -> bool:
        return bool(store.binder.lecture.scenes)

    def may_write() -> bool:
        return has_scenes() and not exporter.writing.doing

    def on_slide() -> bool:
        return store.slide is not None

    return [
        Command(
            "present",
            _("Present"),
            "F5 Shift+F5",
            window.presenter.start,
            tip=_("Full screen, with large type. A clicker moves through the lecture."),
        ),
        Command(
            "lecture",
            _("Scenes of the lecture"),
            "Ctrl+L",
            partial(drawer.toggle, "lecture"),
            checked=lambda: drawer.page == "lecture",
        ),
        None,
        Command(
            "add_scene",
            _("Add this scene"),
            "Ctrl+M",
            add,
            lambda: len(store.binder.lecture.scenes) < limits.LECTURE_SCENES,
            short=_("Add"),
            tip=_("With its camera, its views and its playhead."),
        ),
        Command(
            "begin_here",
            _("Begin the scene at the playhead"),
            "Ctrl+Shift+M",
            partial(lecturing.begin_scene_here, studio),
            on_slide,
            short=_("Begin here"),
        ),
        Command(
            "scene_up",
            _("Move the scene up"),
            "Alt+Up",
            partial(lecturing.move_scene, store, -1),
            on_slide,
            short="↑",
        ),
        Command(
            "scene_down",
            _("Move the scene down"),
            "Alt+Down",
            partial(lecturing.move_scene, store, 1),
            on_slide,
            short="↓",
        ),
        Command(
            "delete_scene",
            _("Delete the scene"),
            "Ctrl+Shift+Del Ctrl+Shift+Backspace",
            partial(lecturing.delete_scene, studio),
            on_slide,
            short=_("Delete"),
        ),
        None,
        Command("save_lecture", _("Save lecture as…"), "", window.documents.ask_to_save_lecture, has_scenes),
        Command(
            "lecture_deck", _("Export as a deck…"), "", partial(exporter.ask_for_lecture, ".pptx"), may_write
        ),
        Command("lecture_pdf", _("Export as PDF…"), "", partial(exporter.ask_for_lecture, ".pdf"), may_write),
    ]


def _lessons_menu(documents: Documents) -> Menu:
    tip = _("Thirteen lessons on gradient descent, ready to present or to change.")
    return [
        Command("course", _("Open the course"), "F2", documents.open_course, short=_("Course"), tip=tip),
        None,
        *(
            Command(f"lesson {name}", _(scene["title"]), "", partial(documents.open_course, index))
            for index, (name, scene) in enumerate(lessons().items())
        ),
    ]


def _presenting_keys(presenter: Presenter) -> Menu:
    commands = [
        Command("next_click", _("Next"), "PgDown Return", presenter.forward),
        Command("last_click", _("Back"), "PgUp Backspace", presenter.back),
        Command("next_scene", _("Next scene"), "Ctrl+PgDown", partial(presenter.skip, 1)),
        Command("last_scene", _("Previous scene"), "Ctrl+PgUp", partial(presenter.skip, -1)),
        Command("blank", _("Blank the screen"), "B .", presenter.toggle_blank),
        Command("put_back", _("Put the scene back"), "R", presenter.reset),
        Command("notes", _("Show the notes"), "N", presenter.toggle_notes),
        Command("leave", _("Leave"), "Esc", presenter.stop),
    ]
    return [replace(each, stage="lectern") for each in commands]


def menus_of(window: "Window") -> dict[str, Menu]:
    languages = [
        Command(
            f"language {name}",
            title,
            "",
            partial(window.switch_language, name),
            checked=partial(operator.eq, name, i18n.language),
        )
        for name, title in i18n.LANGUAGES.items()
    ]
    view = [*_view_menu(window), None, *_camera_commands(window.studio)]
    menus: dict[str, Menu] = {
        _("&File"): _file_menu(window),
        _("&Edit"): _edit_menu(window),
        _("&View"): _in_both(view, but=("steps", "rows", "reset_camera")),
        _("&Replay"): _in_both(_replay_menu(window.studio), but=("no_phase",)),
        _("Le&cture"): _lecture_menu(window),
        _("&Lessons"): _lessons_menu(window.documents),
        _("While presenting"): _presenting_keys(window.presenter),
        _("&Help"): [
            Command("help", _("Mouse and keys"), "F1", lambda: show_keys(window, menus), stage="both"),
            None,
            *languages,
            None,
            Command("about", _("About gdstudio"), "", partial(show_about, window)),
        ],
    }
    return menus
