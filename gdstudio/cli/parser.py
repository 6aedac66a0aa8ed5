"""The command line's options."""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from gdstudio.errors import InputError, quote
from gdstudio.i18n import LANGUAGES, _
from gdstudio.numerals import read_number, read_numbers, read_size, read_whole_number
from gdstudio.output import formats
from gdstudio.output.options import MAP_SIZE, PRESETS, THEMES
from gdstudio.scene.model import PHASES, ViewName

LOOK_KEYS = ("clock", "slice", "log_loss", "gradient_field", "selected", "phase", "curvature", "quantity")
EXPORT_KEYS = (
    "view",
    "preset",
    "size",
    "step",
    "build",
    "phases",
    "seconds",
    "fps",
    "orbit",
    "theme",
    "transparent",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        message = re.sub(r"'([^']{60})[^']+'", r"'\1…'", message)
        raise InputError(
            _("{reason}. See “{command} --help”.").format(reason=message[:200], command=self.prog)
        )

    def read(self, words: Sequence[str]) -> dict[str, Any]:
        options, unknown = self.parse_known_args(list(self._joined(iter(words))))
        if unknown:
            self.error(_("Unknown option or extra word {word}").format(word=quote(unknown[0])))
        return vars(options)

    def _joined(self, words: Iterator[str]) -> Iterator[str]:
        """Tie each option to its value, which argparse would take for an option if it starts with a minus."""
        valued = {name for action in self._actions if action.nargs is None for name in action.option_strings}
        for word in words:
            value = next(words, None) if word in valued else None
            if value is not None and value.split("=")[0] in self._option_string_actions:
                self.error(_("{option} needs a value").format(option=word))
            yield word if value is None else f"{word}={value}"


def _argument(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """Keep our own message, which argparse would replace."""

    def checked(text: str) -> Any:
        try:
            return read(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error).rstrip(".。")) from error

    return checked


def _names(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,，]", text) if name.strip()]


def _slice(text: str) -> list[str] | str:
    return text if text == "paths" else _names(text)


def _pairs(text: str) -> dict[str, str]:
    return {
        key.strip(): value.strip() for key, _equals, value in (pair.partition("=") for pair in _names(text))
    }


def _add_scene_options(parser: _Parser) -> None:
    number, whole, numbers = map(_argument, (read_number, read_whole_number, read_numbers))
    parser.add_argument(
        "source", nargs="?", metavar="SOURCE", help=_("a scene file, a data file or a built-in's name")
    )
    add = parser.add_argument_group(_("scene options")).add_argument
    add("--formula", metavar="TEXT", help=_('a function of one or two variables: "x^2 + 25y^2"'))
    add("--range", metavar="A,B[,C,D]", type=numbers, help=_("the x and y range to draw"))
    add(
        "--method",
        metavar="SPEC",
        dest="methods",
        action="append",
        help=_("one run, such as adam:lr=0.1; repeat it for a race"),
    )
    add("--start", metavar="A,B,...", type=numbers, help=_("the first parameters, as walked"))
    add("--steps", metavar="N", type=whole, help=_("the most updates that a run may make"))
    add("--epsilon", metavar="E", type=number, help=_("the stop distance; 0 never stops early"))
    add("--maximize", action=argparse.BooleanOptionalAction, help=_("climb instead of descend"))
    add("--tune", action="store_true", default=None, help=_("give each run its best step size"))
    add("--scene", metavar="N", type=whole, help=_("one scene of a lecture, from 1"))
    add("--seed", metavar="N", type=whole, help=_("for the order of rows and for noise"))
    add = parser.add_argument_group(_("data options")).add_argument
    add("--features", metavar="A,B", type=_names, help=_("columns, by name or by number from 1"))
    add(
        "--generate", metavar="KEY=VALUE,...", type=_pairs, help=_("made-up points: shape, rows, noise, seed")
    )
    add("--target", metavar="Y", help=_("the column to predict"))
    add("--sheet", metavar="NAME", help=_("a workbook's sheet"))
    add("--model", choices=("linear", "logistic"), help=_("chosen from the target if left out"))
    add("--normalize", action=argparse.BooleanOptionalAction, help=_("z-score the features; on by default"))
    add(
        "--shuffle",
        action=argparse.BooleanOptionalAction,
        help=_("reshuffle the rows each epoch; on by default"),
    )


def _add_look_options(parser: _Parser) -> None:
    add = parser.add_argument_group(_("view options")).add_argument
    add(
        "--clock", choices=("steps", "epochs", "samples"), help=_("what the loss axis and the playhead count")
    )
    add(
        "--slice",
        metavar="I,J|paths",
        type=_slice,
        help=_("two parameter numbers from 0, or the plane of the paths"),
    )
    add("--log-loss", action=argparse.BooleanOptionalAction, help=_("a log scale for the loss"))
    add("--gradient-field", action=argparse.BooleanOptionalAction, help=_("arrows on the contour map"))
    add(
        "--selected",
        metavar="N",
        type=_argument(read_whole_number),
        help=_("the run, from 1, whose step is worked"),
    )
    add("--phase", choices=PHASES, help=_("draw this phase of the step on the ground"))
    add("--curvature", action=argparse.BooleanOptionalAction, help=_("draw the curvature at the ball"))
    add("--quantity", metavar="NAME", help=_("what the quantity view plots: gradient, step, lr, x, v.x, …"))


def _add_export_options(parser: _Parser, command: str) -> None:
    number, whole = map(_argument, (read_number, read_whole_number))
    add = parser.add_argument_group(_("picture options")).add_argument
    endings = {"basins": ".npz .png .svg .pdf", "sweep": ".csv .png .svg .pdf"}.get(
        command, " ".join(formats.FORMATS)
    )
    add("-o", "--output", metavar="FILE", required=command != "sweep", type=Path, help=endings)
    if command == "basins":
        add(
            "--size",
            metavar="N",
            dest="map_size",
            type=whole,
            default=MAP_SIZE,
            help=_("the starts along each side; 512 by default"),
        )
    add("--view", metavar="NAME[,NAME]", type=_names, help=", ".join(get_args(ViewName)))
    add("--preset", choices=PRESETS, help=_("the page's shape and the size of its type; slide by default"))
    add(
        "--pixels" if command == "basins" else "--size",
        dest="size",
        metavar="WxH",
        type=_argument(read_size),
        help=_("in pixels; 1920x1080 by default"),
    )
    add(
        "--step",
        metavar="N",
        type=whole,
        help=_("the step to show, or to end a movie on; the last by default"),
    )
    add("--build", metavar="STEPS", help=_("a picture or page for each of these steps, such as 0-5,10"))
    add("--phases", action="store_true", help=_("a picture or page for each phase of a step"))
    add("--seconds", metavar="S", type=number, help=_("a movie's length; 10 by default"))
    add("--fps", metavar="N", type=number, help=_("a movie's frames a second"))
    add("--orbit", action="store_true", help=_("sway the camera slowly in a movie"))
    add("--theme", choices=THEMES, help=_("light by default"))
    add("--transparent", action="store_true", help=_("leave the background clear"))


def stated_language(words: Sequence[str]) -> str | None:
    """It is needed before the options are read, for their own messages."""
    found = re.search(rf"(?:^|\0)--lang[=\0]({'|'.join(LANGUAGES)})(?:\0|$)", "\0".join(words))
    return found[1] if found else None


def parser_for(command: str | None) -> _Parser:
    descriptions = {
        None: _("Open the window and play. Other commands: run, export, basins, sweep and list."),
        "run": _("Compute the runs and print where they ended."),
        "export": _("Write a picture, a movie, a deck or a table. No display is needed."),
        "basins": _("Start the first run from every point of a grid, and write where each ends."),
        "sweep": _("Run each method at every step size."),
        "list": _("List the methods, schedules, functions, data sets and lessons."),
    }
    parser = _Parser(
        f"gdstudio {command or ''}".strip(), description=descriptions[command], allow_abbrev=False
    )
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language; the system's by default"))
    if command != "list":
        _add_scene_options(parser)
    if command not in ("run", "list"):
        _add_look_options(parser)
    if command is None:
        parser.add_argument("--present", action="store_true", help=_("start in presentation mode"))
        parser.add_argument("--version", action="store_true", help=_("print the version"))
    if command in ("run", "sweep"):
        parser.add_argument("--json", action="store_true", help=_("print JSON and nothing else"))
    if command == "run":
        parser.add_argument("--path", action="store_true", help=_("print every point of each path too"))
    if command in ("export", "basins", "sweep"):
        _add_export_options(parser, command)
    return parser
