"""What an export will hold, made by the code that will write it."""

from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from gdstudio.output.formats import FORMATS, plan_movie
from gdstudio.output.options import Options
from gdstudio.output.shoot import Shoot, Shot
from gdstudio.progress import Progress
from gdstudio.study.result import Result


class Glimpse(NamedTuple):
    content: QImage | str
    title: str = ""
    """A slide's."""


class Preview:
    def __init__(self, result: Result, suffix: str, options: Options, progress: Progress) -> None:
        chosen = FORMATS[suffix]
        self._text, self._titles, self._reel = "", list[str](), None
        self._shots: list[Shot] = []
        if chosen.excerpt:
            self._text = chosen.excerpt(result, options)
        elif chosen.film:
            page, self._reel, _fps = plan_movie(Shoot(result, options, progress), chosen.film)
            self._shots = [Shot(page, self._reel[0])]
        elif chosen.kind == "deck":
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
