"""Scene and lecture files: TOML that a teacher can read and write by hand."""

import re
import tomllib
from pathlib import Path
from typing import Any

from gdstudio import limits
from gdstudio.errors import InputError, quote
from gdstudio.files import as_text, read_file
from gdstudio.i18n import _
from gdstudio.progress import Progress, unheard
from gdstudio.scene.checks import check_controls, check_text
from gdstudio.scene.lecture import Lecture, too_many_scenes
from gdstudio.scene.model import Scene
from gdstudio.scene.statement import state, typed

FORMAT = 1


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _read(path: Path) -> dict[str, Any]:
    text = as_text(read_file(path, limits.SCENE_BYTES), path.name).read()
    try:
        statement = tomllib.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        message = _(
            '{name} is not valid TOML: {reason}. Write text as "gd", numbers as 0.05 and paths with /.'
        )
        reason = re.sub(r"(.{50}).*( \(at )", r"\1…\2", str(error))
        raise InputError(message.format(name=quote(path.name, 30), reason=reason)) from error
    version = statement.pop("format", FORMAT)
    if str(version) != str(FORMAT):
        message = _(
            "This scene has format = {version}, and this gdstudio reads format {known}. Update gdstudio."
        )
        raise InputError(message.format(version=repr(version)[:20], known=FORMAT))
    return statement


def is_lecture_file(path: Path) -> bool:
    return is_scene_file(path) and "scenes" in _read(path)


def load(path: Path, progress: Progress = unheard) -> Scene | Lecture:
    statement = _read(path)
    if "scenes" not in statement:
        return state(statement, folder=path.parent, progress=progress)
    if stray := next((key for key in statement if key not in Lecture.__struct_fields__), None):
        message = _("Unknown key {key} at the top of a lecture. A scene's keys go under its [[scenes]].")
        raise InputError(message.format(key=quote(stray)))
    stated, scenes = typed(statement["scenes"], list[dict[str, Any]], "[[scenes]]"), list[Scene]()
    if not 1 <= len(stated) <= limits.LECTURE_SCENES:
        raise too_many_scenes()
    for number, each in enumerate(stated, 1):
        try:
            scenes.append(state(each, folder=path.parent, progress=progress))
            check_controls(scenes[-1])
        except InputError as error:
            raise InputError(_("Scene {number}: {reason}").format(number=number, reason=error)) from error
    check_text("title", title := typed(statement.get("title", ""), str, "title"))
    return Lecture(tuple(scenes), title)
