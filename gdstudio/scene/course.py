"""The built-in course. It is a lecture file like any other, but for being translated."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec.structs import replace

from gdstudio import i18n
from gdstudio.assets_folder import ASSETS
from gdstudio.caches import remembered
from gdstudio.i18n import _
from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import Scene
from gdstudio.scene.statement import state

COURSE = "course"
_TEXT_KEYS = ("title", "question", "caption", "notes")


@cache
def _statement() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "course.toml").read_text(encoding="utf-8"))


def lessons() -> dict[str, dict[str, Any]]:
    """Each scene's statement, by its name."""
    return {scene["name"]: scene for scene in _statement()["scenes"]}


def course_texts() -> Iterator[str]:
    yield _statement()["title"]
    for scene in lessons().values():
        yield from (scene[key] for key in _TEXT_KEYS if key in scene)
        yield from (run["label"] for run in scene.get("runs", ()) if "label" in run)


def _reworded(scene: Scene, words: dict[str, str]) -> Scene:
    runs = tuple(replace(run, label=words.get(run.label, run.label)) for run in scene.runs)
    return replace(
        scene, runs=runs, **{key: words.get(text := getattr(scene, key), text) for key in _TEXT_KEYS}
    )


@remembered(2)
def _dictionary(language: str) -> dict[str, str]:
    """From the course's words in a language to those in the present one."""
    return {i18n.catalog_of(language).gettext(text): _(text) for text in course_texts()}


def lesson(name: str) -> Scene:
    return _reworded(state(lessons()[name]), _dictionary("en"))


def course() -> Lecture:
    return Lecture(tuple(map(lesson, lessons())), _(_statement()["title"]))


def translated(lecture: Lecture, language: str) -> Lecture:
    """Whatever still has the course's own words in `language` gets them in the present one."""
    words = _dictionary(language)
    scenes = tuple(_reworded(scene, words) if scene.name in lessons() else scene for scene in lecture.scenes)
    return Lecture(scenes, words.get(lecture.title, lecture.title))
