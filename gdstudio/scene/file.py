"""Scene and lecture files: TOML that a teacher can read and write by hand."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from gdstudio import limits
from gdstudio.errors import InputError, quote
from gdstudio.files import Progress, as_text, read_file, write_file
from gdstudio.i18n import _
from gdstudio.problems.sample import choose_sample, find_column
from gdstudio.problems.table.read import unheard
from gdstudio.scene.checks import check_controls, check_text
from gdstudio.scene.lecture import Lecture, too_many_scenes
from gdstudio.scene.model import Look, ProblemSpec, Run, Scene
from gdstudio.scene.spec import run_statement
from gdstudio.scene.statement import state, typed

FORMAT = 1
_CELLS_CARRIED = 250_000
_SHORT_LIST = re.compile(r"= \[\n((?:    [-\d][^\n]*,\n)+)\]$", re.MULTILINE)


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


def _dumps(values: dict[str, Any]) -> str:
    """Text keeps its lines, where TOML can keep them exactly."""
    return tomli_w.dumps(values, multiline_strings=not any("\r" in str(value) for value in values.values()))


def _section(name: str, values: dict[str, Any], within: str) -> str:
    text = tomli_w.dumps({within: {name: values}} if within else {name: values})
    return _SHORT_LIST.sub(lambda found: f"= [{' '.join(found[1].split()).rstrip(',')}]", text)


def _scene_text(scene: Scene, folder: Path | None, within: str = "") -> str:
    """With no folder to name a file from, the table is carried however large it is."""
    top = msgspec.to_builtins(replace(scene, problem=ProblemSpec(), runs=(), view=Look()))
    controls = [key for key in scene.controls if key in scene.possible_controls]
    top = {
        key: value
        for key, value in top.items()
        if key not in ("problem", "runs", "view", "controls", "stops")
    }
    lists = "".join(
        f"{key} = {_in_line(value)}\n"
        for key, value in (("controls", controls), ("stops", scene.stops))
        if value
    )
    look = {key: value for key, value in msgspec.structs.asdict(scene.view).items() if value is not None}
    problem = _problem_statement(scene.problem, folder)
    columns = problem.pop("columns", None)
    # What a built-in would fill in is always written, so that the file does not change with it.
    parts = [_dumps({**top, "steps": scene.steps}) + lists, _section("problem", problem, within)]
    parts += (f"[[{within}{'.' * bool(within)}runs]]\n{_run_text(run)}" for run in scene.runs)
    parts.append(_section("view", msgspec.to_builtins(look), within))
    parts += [_section("problem", {"columns": columns}, within)] if columns else []
    return "\n".join(parts)


def as_bytes(content: Scene | Lecture, folder: Path) -> bytes:
    if isinstance(content, Scene):
        text = _scene_text(content, folder)
    else:
        scenes = (f"\n[[scenes]]\n{_scene_text(scene, None, 'scenes')}" for scene in content.scenes)
        text = _dumps({"title": content.title}) + "".join(scenes)
    encoded = f"format = {FORMAT}\n{text}".encode()
    if len(encoded) > limits.SCENE_BYTES:
        raise _too_large()
    return encoded


def save(content: Scene | Lecture, path: Path) -> None:
    write_file(path, as_bytes(content, path.absolute().parent))


def _too_large() -> InputError:
    return InputError(_("The table is too large to go in a scene file. Save it as CSV, and open that."))


def _run_text(run: Run) -> str:
    """A rule keeps its lines, and a fork is written in line, where it cannot be taken for a section."""
    statement = run_statement(run)
    fork = statement.pop("fork", None)
    return _dumps(statement) + (f"fork = {_in_line(fork)}\n" if fork else "")


def _in_line(value: object) -> str:
    if isinstance(value, dict):
        return (
            "{ "
            + ", ".join(
                f"{_in_line(key) if not key.isascii() else key} = {_in_line(each)}"
                for key, each in value.items()
            )
            + " }"
        )
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _problem_statement(spec: ProblemSpec, folder: Path | None) -> dict[str, Any]:
    if spec.start is None or spec.range is None:
        spec = replace(spec, function=None)  # the built-in would bring back its own
    plain = replace(spec, table=None, file=None, formula=None if spec.function else spec.formula)
    statement: dict[str, Any] = msgspec.to_builtins(plain)
    if spec.table is None:
        return statement
    sample = choose_sample(spec.table, spec.features, spec.target, spec.model)
    statement |= {"features": list(sample.features), "target": sample.target, "model": sample.model}
    if spec.generate:
        statement["generate"] = msgspec.structs.asdict(spec.generate)
        statement.pop("dataset", None)
    elif folder and spec.file and sample.x.size + sample.y.size > _CELLS_CARRIED:
        same_drive = spec.file.drive == folder.drive
        statement["data"] = Path(os.path.relpath(spec.file, folder) if same_drive else spec.file).as_posix()
        statement |= {"sheet": spec.table.sheet} if spec.table.sheet else {}
    elif not spec.dataset:
        if sample.x.size + sample.y.size > limits.SCENE_BYTES // len("0.0, "):
            raise _too_large()
        statement["data"], statement["columns"] = spec.table.name, {}
        for name in (*sample.features, sample.target):
            column = find_column(spec.table, name)
            values = column.values[sample.kept].tolist()
            statement["columns"][name] = [column.labels[int(v)] for v in values] if column.labels else values
    return statement
