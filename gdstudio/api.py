"""gdstudio from Python. Nothing here imports Qt until something is drawn."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from gdstudio.errors import InputError, check_among
from gdstudio.i18n import LANGUAGES, _, speaking
from gdstudio.numerals import read_size
from gdstudio.output import formats
from gdstudio.output.options import MAP_SIZE, Options, read_build
from gdstudio.progress import Progress, unheard
from gdstudio.scene import writing
from gdstudio.scene.checks import check_within
from gdstudio.scene.file import is_scene_file
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import Scene
from gdstudio.scene.presets import OPENING, preset_name, presets
from gdstudio.scene.source import Source, open_lecture, open_source
from gdstudio.scene.statement import PROBLEM_KEYS, SOURCE_KEYS, named_columns, state, typed
from gdstudio.study import result as results
from gdstudio.study.basins import Basins, basins_of
from gdstudio.study.compute import compute
from gdstudio.study.plane import choose_plane
from gdstudio.study.sweep import Sweep, sweep_of, tuned


class Result(results.Result):
    """What `run` gives. In a notebook it shows itself as a picture."""

    def _repr_png_(self) -> bytes:
        from gdstudio.output.shoot import Shoot
        from gdstudio.output.still import png_of

        page, frame = Shoot(self, Options(size=(1280, 720))).shots()[0]
        return png_of(page.image(frame))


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
    number = typed(given.pop("scene", 1), int, "scene")
    check_within("scene", number, 1, len(scene.scenes) if isinstance(scene, Lecture) else 1)
    scene = scene.scenes[number - 1] if isinstance(scene, Lecture) else scene
    return state({**given, "problem": problem}, scene, progress=progress)


def run(
    source: Source | None = None,
    *,
    scene: int | None = None,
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

    `source` is a scene file, a data file or a built-in's name; of a lecture, `scene` is the number from 1.
    `data` is a path, a data frame, a mapping
    of columns, a tuple `(X, y)` or a 2D array. Each of `methods` is a string such as `"adam:lr=0.1"`, or
    a mapping with the keys of a `[[runs]]` table. Bad input raises `InputError`.
    """
    options = dict(locals())
    return _computed(scene_from(options.pop("source"), options))


def _computed(scene: Scene) -> Result:
    done = compute(scene)
    return Result(done.scene, done.problem, done.start, done.epsilon, done.runs)


def basins(
    result: results.Result, size: int = MAP_SIZE, *, run: int = 1, progress: Progress = unheard
) -> Basins:
    """Start a run, by its number from 1, from every point of a `size` by `size` grid over the range."""
    check_within("run", typed(_plain(run), int, "run"), 1, len(_whole(result).runs))
    plane = choose_plane(result, result.scene.view.slice)
    return basins_of(result.runs[run - 1].trace.plan, plane, typed(_plain(size), int, "size"), progress)


def sweep(result: results.Result, *, progress: Progress = unheard) -> tuple[Sweep | None, ...]:
    """Each run at every step size. A method that has none gives None."""
    plans = [run.trace.plan for run in _whole(result).runs]
    return tuple(sweep_of(plan, progress) if plan.method.has_step_size else None for plan in plans)


def tune(result: results.Result) -> Result:
    """The same race, with each run's best step size."""
    return _computed(tuned(_whole(result).scene))


def export_options(
    view: str | Sequence[str] | None = None,
    size: tuple[int, int] | str | None = None,
    build: str | Iterable[int] | None = None,
    **others: Any,
) -> Options:
    names = view.split(",") if isinstance(view, str) else view
    steps = (
        read_build(build)
        if isinstance(build, str)
        else None
        if build is None
        else _plain(list(islice(build, 9_999)))
    )
    statement = {
        "views": None if names is None else [str(name).strip() for name in names],
        "size": None if size is None else read_size(size),
        "build": steps,
        **_plain(others),
    }
    given = {key: value for key, value in statement.items() if value is not None}
    return Options(**{key: typed(value, Options.__annotations__[key], key) for key, value in given.items()})


def export(
    result: results.Result | Source,
    path: Source,
    *,
    view: str | Sequence[str] | None = None,
    preset: str = "slide",
    size: tuple[int, int] | str | None = None,
    step: float | None = None,
    build: str | Iterable[int] | None = None,
    phases: bool = False,
    theme: str = "light",
    transparent: bool = False,
    seconds: float | None = None,
    fps: float | None = None,
    orbit: bool = False,
    lang: str | None = None,
) -> Path:
    """Write `result`, or the whole of a lecture file, in the format that `path` ends in. It needs no display.

    `step` is the last by default. With `build` or `phases`, a PNG or SVG becomes a numbered series, and the
    first of its files is returned.
    """
    options = dict(locals())
    wishes = export_options(
        **{key: value for key, value in options.items() if key not in ("result", "path", "lang")}
    )
    if lang is not None:
        check_among(_("There is no language {name}."), lang, LANGUAGES)
    with speaking(lang):
        if isinstance(result, str | os.PathLike) and (lecture := open_lecture(result)):
            return formats.export_lecture(lecture, Path(path), wishes)[0]
        return formats.export(_whole(result), Path(path), wishes)[0]


def save(result: results.Result, path: Source) -> Path:
    """Write the scene that gave `result`, as a `.toml` file that the window and the command line open."""
    if not is_scene_file(Path(path)):
        raise InputError(_("A scene file's name ends in .toml."))
    writing.save(_whole(result).scene, Path(path))
    return Path(path)


def show(result: results.Result | None = None) -> None:
    """Open the window on `result`, or on the opening scene, and return when it is closed."""
    from gdstudio.ui.app import open_window

    open_window(_whole(result).scene if result else scene_from(None, {}))
