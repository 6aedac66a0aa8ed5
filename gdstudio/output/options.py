"""What can be asked of an export. It needs no Qt, so the command line can check it at once."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from gdstudio import limits
from gdstudio.errors import InputError, check_among, quote
from gdstudio.i18n import N_, _
from gdstudio.numerals import plain_marks
from gdstudio.scene.checks import check_within

THEMES = ("light", "dark")
MAP_SIZE = 512


class Preset(NamedTuple):
    title: str
    size: tuple[int, int]
    inches: float
    """Its width on paper."""
    share: float
    """Of a whole slide, which its type is sized for."""
    views: int | None = None
    """The most that it has room for."""


PRESETS = {
    "slide": Preset(N_("Slide, 16:9"), (1920, 1080), 40 / 3, 1.0),
    "4:3": Preset(N_("Slide, 4:3"), (1440, 1080), 10.0, 0.8),
    "half": Preset(N_("Half a slide"), (960, 1080), 20 / 3, 0.5, 2),
    "column": Preset(N_("Paper column"), (1400, 1200), 3.5, 0.4, 1),
}


@dataclass(frozen=True)
class Options:
    views: tuple[str, ...] | None = None
    preset: str = "slide"
    size: tuple[int, int] | None = None
    """In place of the preset's."""
    step: float | None = None
    time: float | None = None
    """The playhead, in place of a step."""
    build: tuple[int, ...] | None = None
    phases: bool = False
    theme: str = "light"
    transparent: bool = False
    seconds: float | None = None
    fps: float | None = None
    orbit: bool = False
    map_size: int = MAP_SIZE
    """The starts along each side of a basin map."""

    def __post_init__(self) -> None:
        check_among(_("There is no theme {name}."), self.theme, THEMES)
        check_among(_("There is no preset {name}."), self.preset, PRESETS)
        for side in self.size or ():
            check_within("size", side, *limits.PICTURE_SIDE)
        for step in (self.step or 0, *(self.build or ())):
            check_within("step", step, 0, limits.STEPS)
        check_within("seconds", 1 if self.seconds is None else self.seconds, *limits.MOVIE_SECONDS)
        check_within("fps", 1 if self.fps is None else self.fps, *limits.MOVIE_RATE)
        check_within("size", self.map_size, *limits.MAP_SIDE)
        if len(self.build or ()) * (4 if self.phases else 1) > limits.BUILD_PAGES:
            raise _too_many_pages()

    @property
    def pixels(self) -> tuple[int, int]:
        return self.size or PRESETS[self.preset].size

    @property
    def inches(self) -> float:
        return PRESETS[self.preset].inches

    @property
    def length(self) -> float:
        return self.seconds or 10.0

    @property
    def is_series(self) -> bool:
        return bool(self.build or self.phases)


def _too_many_pages() -> InputError:
    message = _("A build may have {count} pages, and this one has more. Choose fewer steps.")
    return InputError(message.format(count=limits.BUILD_PAGES))


def read_build(text: str) -> tuple[int, ...]:
    """Steps such as `0-5, 10, 20`, or `0-100:10` for every tenth."""
    steps: list[int] = []
    for part in plain_marks(text).split(","):
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:(?:-|\.\.)\s*(\d{1,9})\s*(?::\s*([1-9]\d{0,8})\s*)?)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(
                _("{text} is not a list of steps. Write one like 0-5,10,20.").format(text=quote(text))
            )
        span = range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))
        if len(steps) + len(span) > limits.BUILD_PAGES:
            raise _too_many_pages()
        steps += span
    return tuple(steps)


def build_text(steps: tuple[int, ...]) -> str:
    """What `read_build` takes back."""
    runs = (
        [step for _index, step in run]
        for _key, run in groupby(enumerate(steps), lambda pair: pair[1] - pair[0])
    )
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
