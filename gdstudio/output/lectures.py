"""A lecture as slides: one for each click."""

from dataclasses import replace

from gdstudio.errors import printable
from gdstudio.files import Progress
from gdstudio.output.deck import FPS, Slide, picture_size
from gdstudio.output.options import Options
from gdstudio.output.shoot import Shoot, Shot
from gdstudio.scene.edits import with_look
from gdstudio.scene.lecture import Lecture, beats_of
from gdstudio.scene.model import Scene
from gdstudio.study.compute import compute
from gdstudio.study.maps import Maps
from gdstudio.study.titles import scene_title

_SECONDS = 5.0
_WORTH_A_MOVIE = 4  # steps


def _slides(scene: Scene, options: Options, as_deck: bool, progress: Progress) -> list[Slide]:
    result = compute(scene, watch=lambda share, peek: progress(0))
    shoot = Shoot(
        result,
        replace(options, views=None, build=None, phases=False, seconds=options.seconds or _SECONDS),
        progress,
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
            if before and time - before[0] >= _WORTH_A_MOVIE * clock.tick and shoot.maps == Maps():
                reel = Shoot(
                    replace(result, scene=with_look(scene, phase=beat.phase)),
                    replace(shoot.options, step=None, time=time),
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


def slides_of_lecture(lecture: Lecture, options: Options, as_deck: bool, progress: Progress) -> list[Slide]:
    """In a deck the words are text boxes, and a click that plays some steps is a movie."""
    slides: list[Slide] = []
    for index, scene in enumerate(lecture.scenes):

        def part(share: float, done: int = index) -> None:
            progress((done + share) / len(lecture.scenes))

        slides += _slides(scene, options, as_deck, part)
    return slides
