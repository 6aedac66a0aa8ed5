"""gdstudio from Python. Nothing here imports Qt until something is drawn."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.numerals import read_size
from gdstudio.problems.table.read import Progress, unheard
from gdstudio.scene.file import is_scene_file, open_source, save_scene
from gdstudio.scene.model import Scene
from gdstudio.scene.presets import OPENING, preset_name, presets
from gdstudio.scene.statement import PROBLEM_KEYS, SOURCE_KEYS, named_columns, state
from gdstudio.study import result as results
from gdstudio.study.compute import compute

Source = str | os.PathLike[str]


class Result(results.Result):
    """What `run` gives. In a notebook it shows itself as a picture."""

    def _repr_png_(self) -> bytes:
        from gdstudio.output.still import Picture, png_bytes

        return png_bytes(self, Picture(size=(1280, 720)))


def _plain(value: Any) -> Any:
    """numpy's arrays and numbers as the lists and numbers that a scene file would hold."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [_plain(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _whole(result: object) -> results.Result:
    if not isinstance(result, results.Result):
        raise InputError(
            _("Give the whole result of gdstudio.run, not a {kind}.").format(kind=type(result).__name__)
        )
    return result


def scene_from(source: Source | None, options: Mapping[str, Any], progress: Progress = unheard) -> Scene:
    """`source` with the options laid over it. An option that is None is left out."""
    if source is not None and not isinstance(source, str | os.PathLike):
        source, options = None, {**options, "data": source}
    given = {
        key: value if key == "data" else _plain(value) for key, value in options.items() if value is not None
    }
    if "methods" in given:
        methods = given.pop("methods")
        given["runs"] = methods if isinstance(methods, list) else [methods]
    if "range" in given and isinstance(given["range"], list):
        given["range"] = np.ravel(np.array(given["range"], dtype=object)).tolist()
    if isinstance(given.get("data"), str) and preset_name(given["data"]) in presets("datasets"):
        given["dataset"] = given.pop("data")
    # A data frame's columns may be named by numbers, and then a number is a name.
    numbered = {name for name in getattr(given.get("data"), "columns", ()) if isinstance(name, int)}
    if numbered and isinstance(given.get("features"), list):
        given["features"] = [str(key) if key in numbered else key for key in given["features"]]
    if isinstance(given.get("target"), int) and given["target"] in numbered:
        given["target"] = str(given["target"])
    problem = {key: given.pop(key) for key in PROBLEM_KEYS if key in given}
    if source is None and problem.keys().isdisjoint(SOURCE_KEYS):
        source = OPENING
    sheet = problem.pop("sheet", None) if source is not None and not is_scene_file(Path(source)) else None
    scene = None if source is None else open_source(source, sheet or named_columns(problem), progress)
    return state({**given, "problem": problem}, scene, progress=progress)


def run(
    source: Source | None = None,
    *,
    formula: str | None = None,
    function: str | None = None,
    data: Any = None,
    methods: str | Sequence[str | Mapping[str, Any]] | None = None,
    start: Any = None,
    range: Any = None,
    steps: int | None = None,
    epsilon: float | None = None,
    maximize: bool | None = None,
    features: Sequence[str | int] | None = None,
    target: str | int | None = None,
    sheet: str | None = None,
    model: str | None = None,
    normalize: bool | None = None,
    generate: Mapping[str, Any] | None = None,
    seed: int | None = None,
    shuffle: bool | None = None,
    title: str | None = None,
    view: Mapping[str, Any] | None = None,
) -> Result:
    """Run a scene, stated in the words of the scene file. What is left out is chosen.

    `source` is a scene file, a data file or a built-in's name. `data` is a path, a data frame, a mapping
    of columns, a tuple `(X, y)` or a 2D array. Each of `methods` is a string such as `"adam:lr=0.1"`, or
    a mapping with the keys of a `[[runs]]` table. Bad input raises `InputError`.
    """
    options = dict(locals())
    done = compute(scene_from(options.pop("source"), options))
    return Result(done.scene, done.problem, done.start, done.epsilon, done.runs)


def export(
    result: results.Result,
    path: Source,
    *,
    view: str | Sequence[str] | None = None,
    size: tuple[int, int] | str = (1920, 1080),
    step: float | None = None,
    theme: str = "light",
    transparent: bool = False,
) -> Path:
    """Write a picture of `result` as PNG. It needs no display. `step` is the last by default."""
    from gdstudio.output.still import Picture, write_picture

    views = (
        None
        if view is None
        else tuple(name.strip() for name in (view.split(",") if isinstance(view, str) else view))
    )
    write_picture(_whole(result), Path(path), Picture(views, read_size(size), step, theme, transparent))
    return Path(path)


def save(result: results.Result, path: Source) -> Path:
    """Write the scene that gave `result`, as a `.toml` file that the window and the command line open."""
    if not is_scene_file(Path(path)):
        raise InputError(_("A scene file's name ends in .toml."))
    save_scene(_whole(result).scene, Path(path))
    return Path(path)


def show(result: results.Result | None = None) -> None:
    """Open the window on `result`, or on the opening scene, and return when it is closed."""
    from gdstudio.ui.app import open_window

    open_window(_whole(result).scene if result else scene_from(None, {}))
