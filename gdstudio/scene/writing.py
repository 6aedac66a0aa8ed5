"""Scenes and lectures as TOML that a person can read."""

import json
import os
import re
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from gdstudio import limits
from gdstudio.errors import InputError
from gdstudio.files import write_file
from gdstudio.i18n import _
from gdstudio.problems.sample import choose_sample, find_column
from gdstudio.scene.file import FORMAT
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import Look, ProblemSpec, Run, Scene
from gdstudio.scene.spec import run_statement

_CELLS_CARRIED = 250_000
_SHORT_LIST = re.compile(r"= \[\n((?:    [-\d][^\n]*,\n)+)\]$", re.MULTILINE)


def _dumps(values: dict[str, Any]) -> str:
    """Text keeps its lines, where TOML can keep them exactly."""
    return tomli_w.dumps(values, multiline_strings=not any("\r" in str(value) for value in values.values()))


def _section(name: str, values: dict[str, Any], within: str) -> str:
    text = tomli_w.dumps({within: {name: values}} if within else {name: values})
    return _SHORT_LIST.sub(lambda found: f"= [{' '.join(found[1].split()).rstrip(',')}]", text)


def _scene_text(scene: Scene, folder: Path | None, within: str = "") -> str:
    """With no folder to name a file from, the table is carried however large it is."""
    top = msgspec.to_builtins(replace(scene, problem=ProblemSpec(), runs=(), view=Look()))
    top = {
        key: value
        for key, value in top.items()
        if key not in ("problem", "runs", "view", "controls", "stops")
    }
    lists = "".join(
        f"{key} = {_in_line(value)}\n"
        for key, value in (("controls", scene.usable_controls), ("stops", scene.stops))
        if value
    )
    look = {key: value for key, value in msgspec.structs.asdict(scene.view).items() if value is not None}
    problem = _problem_statement(scene.problem, folder)
    columns = problem.pop("columns", None)
    # Steps and runs are always written, so that the file does not change with a built-in.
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
