"""What the menus hold, with their keys."""

from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox

from gdstudio import limits
from gdstudio.engine.plan import Trace
from gdstudio.i18n import _
from gdstudio.scene.edits import as_own_rule, with_new_run, without_run
from gdstudio.scene.model import ViewName
from gdstudio.study.handout import step_as_latex, step_as_text
from gdstudio.ui.actions import Command, Menu
from gdstudio.ui.drawer.drawer import Page
from gdstudio.ui.studio import Studio
from gdstudio.ui.unsaved import draft_file
from gdstudio.views.board import view_title
from gdstudio.views.fit import has_residuals
from gdstudio.views.style import DARK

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
        Command("fix", _("Apply the fix"), "Ctrl+Return", window.banner.apply_fix),
        Command("remove_run", _("Remove the run"), "Ctrl+Del", remove, lambda: len(store.scene.runs) > 1),
        Command("next_run", _("Select the next run"), "Ctrl+Down", partial(select, 1)),
        Command("previous_run", _("Select the previous run"), "Ctrl+Up", partial(select, -1)),
    ]


def _view_menu(window: "Window") -> Menu:
    studio, drawer, store = window.studio, window.drawer, window.studio.store

    def shown() -> tuple[ViewName, ...]:
        return studio.stage.plots(store.scene.view) if studio.stage else ()

    def possible() -> tuple[ViewName, ...]:
        return studio.stage.possible_views if studio.stage else ()

    def toggle_view(name: ViewName) -> None:
        wanted = tuple(each for each in possible() if (each in shown()) != (each == name))
        store.look(views=wanted if wanted and studio.stage and wanted != studio.stage.usual_views else None)

    def view(name: ViewName, key: str) -> Command:
        return Command(
            name,
            view_title(name),
            key,
            partial(toggle_view, name),
            lambda: name in possible(),
            lambda: name in shown(),
        )

    def flag(name: str, text: str, key: str, applies: Callable[[], bool]) -> Command:
        def is_on() -> bool:
            return applies() and bool(getattr(store.scene.view, name))

        return Command(name, text, key, lambda: store.look(**{name: not is_on()}), applies, is_on)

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
        view("surface", "1"),
        view("contour", "2"),
        view("loss", "3"),
        view("fit", "4"),
        view("quantity", "5"),
        None,
        flag("worked_step", _("Worked step"), "W", lambda: True),
        page("steps", _("Table of steps"), "T", _("Steps")),
        page("rows", _("Rows of the gradient"), "Shift+T", _("Rows")),
        None,
        flag("curvature", _("Curvature at the ball"), "C", lambda: True),
        flag("gradient_field", _("Gradient field"), "G", lambda: "contour" in possible()),
        flag("log_loss", _("Log scale"), "S", lambda: True),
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


def _explain_mouse(window: QMainWindow) -> None:
    lines = [
        _("Surface: drag to orbit, scroll to zoom, right-drag to pan."),
        _("Click the surface, the map or the curve to move the start, or drag the start's ring."),
        _("Worked step: click a phase to draw it on the ground, and click it again to leave it."),
        _("Loss: hover for exact values; click or drag to move the playhead."),
        _("Fit, with one feature: click to add a point, drag to move one, right-click to delete one."),
        _("Drop a scene or a data file anywhere on the window to open it."),
        _("The menus list every key."),
    ]
    QMessageBox.about(window, _("Mouse and keys"), "\n\n".join(lines))


def _about(window: QMainWindow) -> None:
    text = _("gdstudio {version} shows gradient descent walking down the mountain. MIT licence.")
    QMessageBox.about(window, _("About gdstudio"), text.format(version=metadata.version("gdstudio")))


def menus_of(window: "Window") -> dict[str, Menu]:
    documents = window.documents
    return {
        _("&File"): [
            Command("open", _("Open…"), "Ctrl+O", documents.ask_to_open),
            Command(
                "restore",
                _("Reopen the last unsaved scene"),
                "",
                documents.restore_draft,
                draft_file().exists,
            ),
            Command("save", _("Save scene"), "Ctrl+S", documents.save),
            Command("save_as", _("Save scene as…"), "Ctrl+Shift+S", documents.ask_to_save),
            None,
            Command(
                "export",
                _("Export…"),
                "Ctrl+E",
                window.ask_to_export,
                lambda: window.exporter.is_ready and not window.exporter.writing,
            ),
            None,
            Command("quit", _("Quit"), "Ctrl+Q", window.close),
        ],
        _("&Edit"): _edit_menu(window),
        _("&View"): _view_menu(window),
        _("&Replay"): _replay_menu(window.studio),
        _("&Help"): [
            Command("help", _("Mouse and keys"), "F1", partial(_explain_mouse, window)),
            Command("about", _("About gdstudio"), "", partial(_about, window)),
        ],
    }
