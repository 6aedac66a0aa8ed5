"""The scene file: TOML that a teacher can read and write by hand."""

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
from gdstudio.errors import InputError, quote, suggest
from gdstudio.files import Progress, as_text, read_file, write_file
from gdstudio.i18n import _
from gdstudio.problems.sample import choose_sample, find_column
from gdstudio.problems.table.read import Sheet, read_table, unheard
from gdstudio.scene.model import ProblemSpec, Run, Scene
from gdstudio.scene.presets import preset_name, presets
from gdstudio.scene.spec import run_statement
from gdstudio.scene.statement import state

FORMAT = 1
_CELLS_CARRIED = 250_000
_SHORT_LIST = re.compile(r"= \[\n((?:    [-\d][^\n]*,\n)+)\]$", re.MULTILINE)


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def open_source(source: str | os.PathLike[str], sheet: Sheet = None, progress: Progress = unheard) -> Scene:
    """A scene file, a data file, or the name of something built in."""
    path, name = Path(source), preset_name(str(source))
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        if name in presets("functions"):
            return state({"problem": {"function": name}})
        if name in presets("datasets"):
            return state({"problem": {"dataset": name}})
        if not re.search(r"\.[A-Za-z]\w*$|^[~./\\]", str(source)):
            cure = suggest(name, [*presets("functions"), *presets("datasets")])
            cure = (
                _("A formula goes after --formula, or in Python after formula=.")
                if re.search(r"[\^+*(²]", name)
                else cure
            )
            raise InputError(
                _("There is no file or built-in called {name}.").format(name=quote(source)) + " " + cure
            )
    if is_scene_file(path):
        return load_scene(path, progress)
    return Scene(ProblemSpec(table=read_table(path, sheet, progress), file=path.absolute()))


def load_scene(path: Path, progress: Progress = unheard) -> Scene:
    text = as_text(read_file(path, limits.SCENE_BYTES), path.name).read()
    try:
        statement = tomllib.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        message = _('{name} is not valid TOML: {reason}. Write text as "gd" and numbers as 0.05.')
        raise InputError(
            message.format(
                name=quote(path.name, 30), reason=re.sub(r"(.{50}).*( \(at )", r"\1…\2", str(error))
            )
        ) from error
    version = statement.pop("format", FORMAT)
    if str(version) != str(FORMAT):
        message = _(
            "This scene has format = {version}, and this gdstudio reads format {known}. Update gdstudio."
        )
        raise InputError(message.format(version=repr(version)[:20], known=FORMAT))
    return state(statement, folder=path.parent, progress=progress)


def save_scene(scene: Scene, path: Path) -> None:
    top = msgspec.to_builtins(replace(scene, problem=ProblemSpec(), runs=()))
    del top["problem"], top["runs"]
    top.pop("view", None)
    look = {key: value for key, value in msgspec.structs.asdict(scene.view).items() if value is not None}
    # What a built-in would fill in is always written, so that the file does not change with it.
    parts = [tomli_w.dumps({"format": FORMAT, **top, "steps": scene.steps})]
    problem = _problem_statement(scene.problem, path.absolute().parent)
    columns = problem.pop("columns", None)
    parts.append(tomli_w.dumps({"problem": problem}))
    parts += map(_run_text, scene.runs)
    parts.append(tomli_w.dumps({"view": msgspec.to_builtins(look)}))
    if columns:
        parts.append(tomli_w.dumps({"problem": {"columns": columns}}))
    text = _SHORT_LIST.sub(lambda found: f"= [{' '.join(found[1].split()).rstrip(',')}]", "\n".join(parts))
    content = text.encode()
    if len(content) > limits.SCENE_BYTES:
        raise _too_large()
    write_file(path, content)


def _too_large() -> InputError:
    return InputError(_("The table is too large to go in a scene file. Save it as CSV, and open that."))


def _run_text(run: Run) -> str:
    """A rule keeps its lines, and a fork is written in line, where it cannot be taken for a section."""
    statement = run_statement(run)
    fork = statement.pop("fork", None)
    text = "[[runs]]\n" + tomli_w.dumps(statement, multiline_strings="\r" not in run.rule + run.label)
    return text + (f"fork = {_in_line(fork)}\n" if fork else "")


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


def _problem_statement(spec: ProblemSpec, folder: Path) -> dict[str, Any]:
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
    elif spec.file and sample.x.size + sample.y.size > _CELLS_CARRIED:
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
