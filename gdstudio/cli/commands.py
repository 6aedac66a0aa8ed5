"""What each command does."""

import json
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

from gdstudio import api
from gdstudio.cli.parser import EXPORT_KEYS, LOOK_KEYS
from gdstudio.engine.methods import METHODS
from gdstudio.engine.schedules import SCHEDULES
from gdstudio.errors import InputError
from gdstudio.files import Drafts, write_file
from gdstudio.i18n import _
from gdstudio.output import formats, map_numbers
from gdstudio.output.options import Options
from gdstudio.progress import Progress
from gdstudio.scene.course import lessons
from gdstudio.scene.edits import with_look
from gdstudio.scene.file import is_scene_file
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import Scene
from gdstudio.scene.presets import presets
from gdstudio.scene.source import open_lecture
from gdstudio.study.compute import compute
from gdstudio.study.report import as_json, as_text
from gdstudio.study.sweep import tuned

Given = dict[str, Any]


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """On a terminal, once the work has taken half a second."""
    from tqdm import tqdm

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a killed command clears up too
    layout = "{percentage:3.0f}%|{bar}| {remaining}"
    with tqdm(total=1.0, delay=0.5, leave=False, disable=None, bar_format=layout) as bar:

        def advance(share: float) -> None:
            bar.update(share - bar.n)

        yield advance


def _scene(given: Given) -> Scene:
    look = {key: value for key in LOOK_KEYS if (value := given.pop(key, None)) is not None}
    del given["lang"]
    source, tune = given.pop("source"), given.pop("tune")
    scene = api.scene_from(source, given | {"view": look})
    return tuned(scene) if tune else scene


def _whole_lecture(given: Given) -> Lecture | None:
    """Scene options make it one scene of the lecture."""
    stated = [key for key, value in given.items() if value is not None and key not in ("source", "lang")]
    return None if stated or given["source"] is None else open_lecture(given["source"])


def _wishes(given: Given) -> Options:
    return api.export_options(**{key: given.pop(key, None) for key in EXPORT_KEYS})


def _run(given: Given) -> None:
    in_json, with_paths = given.pop("json"), given.pop("path")
    result = compute(_scene(given))
    print(
        json.dumps(as_json(result, with_paths), allow_nan=False) if in_json else as_text(result, with_paths)
    )


def _export(given: Given) -> None:
    path, wishes = given.pop("output"), _wishes(given)
    formats.format_of(path)
    with _progress_bar() as progress:
        if lecture := _whole_lecture(given):
            formats.export_lecture(lecture, path, wishes, progress)
        else:
            formats.export(compute(_scene(given)), path, wishes, progress)


def _check_ending(path: Path, numbers: str) -> None:
    if path.suffix.lower() not in (
        numbers,
        *(suffix for suffix, each in formats.FORMATS.items() if not each.excerpt),
    ):
        raise InputError(
            _("The file's name must end in {numbers}, or as a picture's does, such as .png.").format(
                numbers=numbers
            )
        )


def _basins(given: Given) -> None:
    path, size, wishes = given.pop("output"), given.pop("map_size"), _wishes(given)
    _check_ending(path, ".npz")
    result = compute(with_look(_scene(given), selected=1))
    with _progress_bar() as progress:
        if path.suffix.lower() == ".npz":
            with Drafts() as drafts, drafts.open(path) as file:
                map_numbers.write_basins(api.basins(result, size, progress=progress), file)
        else:
            api.basins(result, 2)  # refuses a function of one variable in its own words
            formats.export(
                result, path, replace(wishes, views=wishes.views or ("basins",), map_size=size), progress
            )


def _sweep(given: Given) -> None:
    path, in_json, wishes = given.pop("output"), given.pop("json"), _wishes(given)
    if path:
        _check_ending(path, ".csv")
    result, text = compute(_scene(given)), ""
    with _progress_bar() as progress:
        as_picture = path and path.suffix.lower() != ".csv"
        sweeps = api.sweep(result, progress=progress) if in_json or not as_picture else ()
        if as_picture:
            formats.export(result, path, replace(wishes, views=wishes.views or ("sweep",)), progress)
        elif path:
            write_file(path, map_numbers.sweeps_as_csv(result, sweeps).encode())
    if in_json:
        text = json.dumps(map_numbers.sweeps_as_json(result, sweeps), allow_nan=False)
    elif not path:
        text = map_numbers.sweeps_as_text(result, sweeps)
    print(text, end="\n" * bool(text))


def _list(_given: Given) -> None:
    lines = [_("Methods (each also takes lr, batch, schedule, noise and label):")]
    for method in METHODS.values():
        keys = " ".join(f"{each.key}={each.default:g}" for each in method.parameters)
        lines.append(f"  {method.name:<15}{_(method.summary)}" + (f"\n{'':17}{keys}" if keys else ""))
    lines += ["", _("Schedules (a factor on lr at step k of T):")]
    lines += (f"  {name:<15}{schedule.equation}" for name, schedule in SCHEDULES.items())
    for heading, group in ((_("Functions:"), presets("functions")), (_("Data sets:"), presets("datasets"))):
        lines += ["", heading, *(f"  {name:<15}{_(preset.summary)}" for name, preset in group.items())]
    lines += ["", _("Lessons (“course” is all of them, as one lecture):")]
    lines += (f"  {name:<15}{_(lesson['title'])}" for name, lesson in lessons().items())
    print("\n".join(lines))


def open_in_window(given: Given, opens_anyway: bool) -> None:
    if given.pop("version"):
        print("gdstudio", metadata.version("gdstudio"))
        return
    source, language, present = given["source"], given["lang"], given.pop("present")
    try:
        opened, complaint = _whole_lecture(given) or _scene(given), ""
    except InputError as error:
        if not opens_anyway:
            raise
        opened, source, complaint = api.scene_from(None, {}), None, str(error)
    from gdstudio.ui.app import open_window

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would keep Ctrl+C from reaching Python
    # One scene of a lecture must never be saved over the whole of it.
    is_own_file = (
        source and is_scene_file(Path(source)) and (isinstance(opened, Lecture) or not open_lecture(source))
    )
    open_window(opened, Path(source) if is_own_file else None, language, present, complaint)


COMMANDS: dict[str, Callable[[Given], None]] = {
    "run": _run,
    "export": _export,
    "basins": _basins,
    "sweep": _sweep,
    "list": _list,
}
