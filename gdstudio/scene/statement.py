"""Turn a statement of a scene into a scene.

A statement is a mapping laid out like the scene file. The command line and Python state scenes the same
way, so that every key has one meaning and one check.
"""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from gdstudio import limits
from gdstudio.assets_folder import ASSETS
from gdstudio.engine.own_rule import OWN
from gdstudio.errors import InputError, quote, suggest
from gdstudio.i18n import _
from gdstudio.numerals import plain_marks
from gdstudio.problems.formula import Formula
from gdstudio.problems.points import Recipe, generate
from gdstudio.problems.table.read import (
    is_pair,
    read_table,
    table_from_columns,
    table_from_data,
)
from gdstudio.progress import Progress, unheard
from gdstudio.scene.checks import check, check_recipe
from gdstudio.scene.model import Camera, Fork, Look, ProblemSpec, Run, Scene
from gdstudio.scene.presets import find_preset
from gdstudio.scene.spec import read_spec

Statement = Mapping[str, Any]
_Part = TypeVar("_Part", bound=msgspec.Struct)

SOURCE_KEYS = ("formula", "function", "data", "dataset", "generate")
_DATA_KEYS = ("features", "target", "model", "normalize", "sheet", "columns")
PROBLEM_KEYS = (*SOURCE_KEYS, *_DATA_KEYS, "start", "range")
_PLACES = {"[problem]": PROBLEM_KEYS, "[view]": Look.__struct_fields__, "[[runs]]": ("method", "lr")}


def _table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(_("{name} must be a table of keys and values.").format(name=name))
    return dict(value)


def refuse_unknown(statement: Statement, known: tuple[str, ...], place: str) -> None:
    for key in statement:
        if key not in known:
            cure = suggest(key, known)
            if key in Scene.__struct_fields__:
                cure = _("It belongs at the top of the file, above every [section].")
            elif home := next((home for home, keys in _PLACES.items() if key in keys), None):
                cure = _("It belongs under {section}.").format(section=home)
            raise InputError(
                _("Unknown key {key} in {place}.").format(key=quote(key), place=place) + " " + cure
            )


def typed(value: object, kind: Any, key: str) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        message = _("{key} cannot be {value}: {reason}.")
        reason = re.sub(r"(Invalid enum value|unknown field) .*", r"\1", str(error))
        raise InputError(message.format(key=key[:20], value=quote(value, 40), reason=reason)) from error


def _amended(part: _Part, statement: Statement) -> _Part:
    kinds = type(part).__annotations__
    return replace(part, **{key: typed(value, kinds[key], key) for key, value in statement.items()})


def _listed(statement: dict[str, Any], *keys: str) -> dict[str, Any]:
    """The statement, with a lone value taken as a list of one."""
    lone = {key for key in keys if isinstance(statement.get(key), str | int | float)}
    return {key: [value] if key in lone else value for key, value in statement.items()}


def _fork(stated: object, depth: int) -> Fork:
    statement = _table(stated, "fork")
    if statement.keys() != {"run", "step"} or depth > limits.RUNS:
        raise InputError(_("A fork needs a run's number and a step, as in fork = { run = 1, step = 7 }."))
    origin = statement["run"]
    return Fork(
        _run(origin, depth + 1) if isinstance(origin, Mapping) else typed(origin, int, "run"),
        typed(statement["step"], int, "step"),
    )


def _run(stated: object, depth: int = 0) -> Run:
    statement = _listed(read_spec(stated) if isinstance(stated, str) else _table(stated, "[[runs]]"), "start")
    method = typed(statement.pop("method", OWN if "rule" in statement else "gd"), str, "method")
    name = re.sub(r"[\s_-]", "", plain_marks(method).lower())
    fork = _fork(statement.pop("fork"), depth) if "fork" in statement else None
    common = {
        key: value for key, value in statement.items() if key in Run.__struct_fields__ and key != "parameters"
    }
    own = sorted((key, typed(value, float, key)) for key, value in statement.items() if key not in common)
    return _amended(Run(name, parameters=tuple(own), fork=fork), common)


def named_columns(problem: Statement) -> tuple[str, ...]:
    features = problem.get("features")
    keys = [*(features if isinstance(features, list) else [features]), problem.get("target")]
    return tuple(key for key in keys if isinstance(key, str) and not key.isdigit())


def _with_source(scene: Scene | None, stated: dict[str, Any], folder: Path, progress: Progress) -> Scene:
    """Take the keys that say what is descended out of `stated`."""
    sources = {key: stated.pop(key) for key in SOURCE_KEYS if key in stated}
    columns, sheet = stated.pop("columns", None), typed(stated.pop("sheet", None), str | None, "sheet")
    sheet = sheet or named_columns(stated)
    if columns is not None:
        sources.setdefault("data", _("Data"))
    if not sources and scene:
        if isinstance(sheet, str) and scene.problem.file:
            return replace(
                scene, problem=replace(scene.problem, table=read_table(scene.problem.file, sheet, progress))
            )
        return scene
    if len(sources) != 1:
        raise InputError(_("Give one problem: a formula, a built-in function, or data."))
    ((key, value),) = sources.items()
    if key in ("function", "dataset"):
        preset = find_preset("functions" if key == "function" else "datasets", value)
        built = state(preset.statement, folder=ASSETS / "datasets")
        built = replace(built, runs=tuple(replace(run, label=_(run.label)) for run in built.runs))
        return replace(built, problem=replace(built.problem, file=None, **{key: preset.name}))
    if key == "formula":
        spec = ProblemSpec(formula=typed(value, str, key))
    elif key == "generate":
        refuse_unknown(_table(value, key), Recipe.__struct_fields__, key)
        recipe = _amended(Recipe(), value)
        check_recipe(recipe)
        spec = ProblemSpec(table=generate(recipe), generate=recipe)
    elif columns is not None:
        spec = ProblemSpec(table=table_from_columns(str(value), _table(columns, "columns")))
    elif isinstance(value, str | PathLike):
        path = folder / value
        spec = ProblemSpec(table=read_table(path, sheet, progress), file=path.absolute())
    else:
        spec = ProblemSpec(table=table_from_data(value), target="y" if is_pair(value) else None)
    if scene is None:
        return Scene(spec)
    if (
        spec.formula
        and scene.problem.formula
        and Formula(spec.formula).size == Formula(scene.problem.formula).size
    ):
        spec = replace(spec, start=scene.problem.start, range=scene.problem.range)
    return replace(scene, problem=spec)


def _look(look: Look, stated: object) -> Look:
    statement = _listed(_table(stated, "[view]"), "views")
    refuse_unknown(statement, Look.__struct_fields__, "[view]")
    refuse_unknown(_table(statement.get("camera", {}), "camera"), Camera.__struct_fields__, "camera")
    return _amended(look, statement)


def state(
    statement: Statement, scene: Scene | None = None, folder: Path = Path(), progress: Progress = unheard
) -> Scene:
    """What `statement` says, laid over `scene`. A data file is looked for from `folder`."""
    refuse_unknown(statement, Scene.__struct_fields__, _("the scene"))
    rest = _listed(dict(statement), "controls", "stops")
    problem = _listed(_table(rest.pop("problem", {}), "[problem]"), "start", "features")
    refuse_unknown(problem, PROBLEM_KEYS, "[problem]")
    runs = rest.pop("runs", None)
    runs = None if runs is None else tuple(map(_run, typed(runs, list, "[[runs]]")))
    stray = next((key for key in _DATA_KEYS if key in problem), None)
    scene = _with_source(scene, problem, folder, progress)
    if stray and scene.problem.table is None:
        raise InputError(_("{key} is for data, and this is a function. Leave it out.").format(key=stray))
    look = _look(scene.view, rest.pop("view", {}))
    scene = replace(scene, problem=_amended(scene.problem, problem), view=look)
    return check(_amended(scene if runs is None else replace(scene, runs=runs), rest))
