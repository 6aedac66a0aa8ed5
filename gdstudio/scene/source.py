"""What SOURCE may be: a scene, a lecture, a data file, or something built in."""

import os
import re
from pathlib import Path

from gdstudio.errors import InputError, quote, suggest
from gdstudio.i18n import _
from gdstudio.problems.table.read import Sheet, read_table
from gdstudio.progress import Progress, unheard
from gdstudio.scene.course import COURSE, course, lesson, lessons
from gdstudio.scene.file import is_lecture_file, is_scene_file, load
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import ProblemSpec, Scene
from gdstudio.scene.presets import preset_name, presets
from gdstudio.scene.statement import state

Source = str | os.PathLike[str]


def _is_file(source: Source) -> bool:
    return os.path.isfile(source)  # noqa: PTH113 (Path.is_file raises on a name that is too long)


def _built_in(source: Source) -> Scene | Lecture | None:
    name = preset_name(str(source))
    if name in presets("functions"):
        return state({"problem": {"function": name}})
    if name in presets("datasets"):
        return state({"problem": {"dataset": name}})
    if name == COURSE:
        return course()
    if name in lessons():
        return lesson(name)
    if re.search(r"\.[A-Za-z]\w*$|^[~./\\]", str(source)):
        return None
    cure = suggest(name, [*presets("functions"), *presets("datasets"), COURSE, *lessons()])
    if re.search(r"[\^+*(²]", name):
        cure = _("A formula goes after --formula, or in Python after formula=.")
    elif len(cure) > 100:
        cure = _("“gdstudio list” names what is built in.")
    raise InputError(_("There is no file or built-in called {name}.").format(name=quote(source)) + " " + cure)


def open_source(source: Source, sheet: Sheet = None, progress: Progress = unheard) -> Scene | Lecture:
    path = Path(source)
    if not _is_file(source) and (built_in := _built_in(source)):
        return built_in
    if is_scene_file(path):
        return load(path, progress)
    return Scene(ProblemSpec(table=read_table(path, sheet, progress), file=path.absolute()))


def open_lecture(source: Source) -> Lecture | None:
    """None if it is anything else, which is then not read."""
    is_lecture = is_lecture_file(Path(source)) if _is_file(source) else preset_name(str(source)) == COURSE
    opened = open_source(source) if is_lecture else None
    return opened if isinstance(opened, Lecture) else None
