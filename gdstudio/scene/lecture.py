"""A lecture: scenes in order, and the clicks that walk through each."""

import math
import re
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from gdstudio import limits
from gdstudio.errors import InputError, quote
from gdstudio.i18n import _
from gdstudio.numerals import plain_marks
from gdstudio.scene.model import PHASES, Look, Phase, Scene

_STOP = re.compile(rf"(\d{{1,9}}|end)(?::({'|'.join(PHASES)}))?")


class Lecture(Struct, frozen=True):
    scenes: tuple[Scene, ...] = ()
    title: str = ""

    def with_scene(self, index: int, scene: Scene) -> "Lecture":
        return replace(self, scenes=(*self.scenes[:index], scene, *self.scenes[index + 1 :]))

    def with_new_scene(self, index: int, scene: Scene) -> "Lecture":
        if len(self.scenes) >= limits.LECTURE_SCENES:
            raise too_many_scenes()
        return replace(self, scenes=(*self.scenes[:index], replace(scene, name=""), *self.scenes[index:]))

    def without_scene(self, index: int) -> "Lecture":
        return replace(self, scenes=(*self.scenes[:index], *self.scenes[index + 1 :]))

    def reordered(self, index: int, place: int) -> "Lecture":
        scenes = list(self.scenes)
        scenes.insert(place, scenes.pop(index))
        return replace(self, scenes=tuple(scenes))


def too_many_scenes() -> InputError:
    return InputError(_("A lecture holds from 1 to {count} scenes.").format(count=limits.LECTURE_SCENES))


class Beat(NamedTuple):
    """What the audience sees between two clicks."""

    time: float
    """Infinite for the end."""
    phase: Phase | None
    answered: bool
    """Until then the question stands, and what is to come is hidden."""

    def look(self, scene: Scene) -> Look:
        return replace(scene.view, phase=self.phase, future=scene.view.future and self.answered)

    def words(self, scene: Scene) -> str:
        return scene.caption if self.answered else scene.question


def read_stop(stop: int | str) -> tuple[float, Phase | None]:
    """`7`, `end`, or with a phase, `7:distance`."""
    found = _STOP.fullmatch("".join(plain_marks(str(stop)).lower().split()))
    if not found:
        message = _("{text} is not a stop. Write a step, a step with its phase, or end: 0, 1:gradient, end.")
        raise InputError(message.format(text=quote(stop, 30)))
    phase = next((each for each in PHASES if each == found[2]), None)
    return math.inf if found[1] == "end" else float(found[1]), phase


def beats_of(scene: Scene) -> list[Beat]:
    """Left out, the stops are the playhead and the end. A question always has a beat before its answer."""
    look = scene.view
    stops = list(map(read_stop, scene.stops)) or [(look.playhead or 0.0, look.phase), (math.inf, None)]
    stops = stops * 2 if scene.question and len(stops) == 1 else stops
    return [Beat(*stop, not scene.question or index == len(stops) - 1) for index, stop in enumerate(stops)]


def with_words_of(scene: Scene, other: Scene) -> Scene:
    """The scene with all that a lecture says about the other."""
    return replace(scene, **{key: getattr(other, key) for key in Scene.SPOKEN})
