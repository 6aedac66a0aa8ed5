"""A lecture as slides: one for each click."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from msgspec import structs

from gdstudio.errors import printable
from gdstudio.output.deck import FPS, Slide, paced, picture_size, write_deck
from gdstudio.output.options import Options
from gdstudio.output.shoot import Shoot, Shot, ensure_application
from gdstudio.output.still import write_pdf
from gdstudio.progress import Progress, in_turn
from gdstudio.scene.lecture import Lecture, beats_of
from gdstudio.scene.model import Scene
from gdstudio.study.compute import compute
from gdstudio.study.titles import scene_title
from gdstudio.views.style import STYLES

_SECONDS = 5.0
_WORTH_A_MOVIE = 4  # steps


def _slides(scene: Scene, options: Options, as_deck: bool, check: Callable[[], None]) -> list[Slide]:
    result = compute(scene, watch=lambda share, peek: check())
    shoot = Shoot(
        result,
        replace(options, views=None, build=None, phases=False, seconds=options.seconds or _SECONDS),
        lambda share: check(),
    )
    clock, title, slides, before = shoot.stage.clock, scene_title(scene), [], None
    names = shoot.stage.panes(scene.view)
    for beat in beats_of(scene):
        time, words = min(beat.time, clock.end), printable(beat.words(scene))
        if before and (time, beat.phase, beat.answered) == before:
            continue
        frame, reel = shoot.frame_at(time, beat.look(scene)), None
        design = {
            "names": names,
            "counts": "step" not in names and bool(clock.end),
            "title": title,
            "caption": words,
        }
        if as_deck:
            design |= {
                "size": picture_size(bool(scene.caption or scene.question)),
                "title": "",
                "caption": "",
                "share": 0.8,
                "clear": False,
            }
            if before and time - before[0] >= _WORTH_A_MOVIE * clock.tick:
                reel = Shoot(
                    replace(result, scene=structs.replace(scene, view=frame.look)),
                    replace(shoot.options, step=None, time=time),
                    maps=shoot.maps,
                ).movie(FPS, before[0])
        slides.append(
            Slide(
                title,
                "\n".join(map(printable, scene.notes.splitlines())),
                Shot(shoot.page(**design), frame),
                reel,
                words,
            )
        )
        before = time, beat.phase, beat.answered
    return slides


def write_lecture(
    lecture: Lecture, options: Options, as_deck: bool, file: BinaryIO, progress: Progress
) -> None:
    """In a deck the words are text boxes, and a click that plays some steps is a movie."""

    def slides() -> Iterator[tuple[Slide, Progress]]:
        """A scene at a time, so that the runs of only one are in memory."""
        for scene, part in in_turn(lecture.scenes, progress):
            yield from paced(_slides(scene, options, as_deck, partial(part, 0)), part)

    ensure_application()
    if as_deck:
        write_deck(slides(), STYLES[options.theme], printable(lecture.title), file)
    else:
        write_pdf((slide.shot for slide, _progress in slides()), options, printable(lecture.title), file)
