"""What an export will hold, made by the code that will write it."""

from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from gdstudio.files import Progress
from gdstudio.output.formats import FORMATS, homework_steps, plan_movie
from gdstudio.output.numbers import csv_lines, latex_tables
from gdstudio.output.options import Options
from gdstudio.output.shoot import Shoot, Shot
from gdstudio.study.result import Result

_LINES = 60


class Glimpse(NamedTuple):
    content: QImage | str
    title: str = ""
    """A slide's."""


class Preview:
    def __init__(self, result: Result, suffix: str, options: Options, progress: Progress) -> None:
        kind = FORMATS[suffix].kind
        self._text, self._titles, self._reel = "", list[str](), None
        self._shots: list[Shot] = []
        if suffix == ".csv":
            lines = (
                "".join(text for _share, text in islice(csv_lines(result), 3)).lstrip("\ufeff").splitlines()
            )
            self._text = "\n".join(lines[:_LINES]) + "\n…" * (
                sum(run.steps + 1 for run in result.runs) >= _LINES
            )
        elif kind == "numbers":
            self._text = latex_tables(result, homework_steps(options))
        elif kind == "movie":
            page, self._reel, _fps = plan_movie(Shoot(result, options, progress), suffix)
            self._shots = [Shot(page, self._reel[0])]
        elif kind == "deck":
            from gdstudio.output.slides import slides_of  # loads the encoders

            slides = slides_of(Shoot(result, options, progress))
            self._shots, self._titles = [each.shot for each in slides], [each.title for each in slides]
        else:
            self._shots = Shoot(result, options, progress).shots()
        self.count = len(self._reel or self._shots) or 1
        self.size = self._shots[0].page.design.size if self._shots else None

    def glimpse(self, index: int, room: QSize) -> Glimpse:
        if not self._shots:
            return Glimpse(self._text)
        page, frame = (self._shots[0].page, self._reel[index]) if self._reel else self._shots[index]
        width, height = page.design.size
        image = page.image(frame, min(room.width() / width, room.height() / height))
        return Glimpse(image, self._titles[index] if self._titles else "")
