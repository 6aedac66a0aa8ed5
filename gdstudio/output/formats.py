"""Every format that a scene can be written in. To add one, add it here."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from gdstudio import limits
from gdstudio.errors import InputError, printable, quote, suggest
from gdstudio.files import Drafts, Progress
from gdstudio.i18n import N_, _
from gdstudio.output.numbers import csv_lines, latex_tables
from gdstudio.output.options import PRESETS, Options
from gdstudio.scene.lecture import Lecture
from gdstudio.study.result import Result

if TYPE_CHECKING:  # the writers import Qt and the encoders only when they are used
    from gdstudio.output.page import Page
    from gdstudio.output.shoot import Reel, Shoot

Kind = Literal["picture", "movie", "deck", "numbers"]
_HOMEWORK_STEPS = 5
_GIF_SHRINK = 2
RATES = {".mp4": 30, ".gif": 20}


class Order(NamedTuple):
    result: Result
    options: Options
    path: Path
    drafts: Drafts
    progress: Progress

    @property
    def shoot(self) -> "Shoot":
        from gdstudio.output.shoot import Shoot

        return Shoot(self.result, self.options, self.progress)


class Format(NamedTuple):
    title: str
    kind: Kind
    write: Callable[[Order], None]
    uses: tuple[str, ...]
    """The options, and the dialog's controls, that it has a use for."""


def series_paths(path: Path, count: int) -> list[Path]:
    """`steps.png` becomes `steps-01.png`, and so on."""
    return [
        path.with_stem(f"{path.stem}-{number:0{max(2, len(str(count)))}}") for number in range(1, count + 1)
    ]


def _write_stills(order: Order) -> None:
    from gdstudio.output.still import shot_as_png
    from gdstudio.output.svg import shot_as_svg

    shots, inches = order.shoot.shots(), PRESETS[order.options.preset].inches
    paths = series_paths(order.path, len(shots)) if order.options.is_series else [order.path]
    for index, (shot, path) in enumerate(zip(shots, paths, strict=True)):
        order.progress(index / len(shots))
        is_png = path.suffix.lower() == ".png"
        with order.drafts.open(path) as file:
            file.write(shot_as_png(shot, inches) if is_png else shot_as_svg(shot, shot.page.design.title))


def _write_pdf(order: Order) -> None:
    from gdstudio.output.still import write_pdf

    shots = order.shoot.shots()
    with order.drafts.open(order.path) as file:
        write_pdf(
            shots, PRESETS[order.options.preset].inches, shots[0].page.design.title, file, order.progress
        )


def plan_movie(shoot: "Shoot", suffix: str) -> "tuple[Page, Reel, float]":
    options = shoot.options
    if options.transparent:
        raise InputError(_("A movie cannot have a clear background. Choose the light or the dark theme."))
    size = options.size or tuple(
        side // (_GIF_SHRINK if suffix == ".gif" else 1) for side in PRESETS[options.preset].size
    )
    if max(size) > limits.MOVIE_SIDE:
        raise InputError(
            _("A movie may be {count:,} pixels a side. Choose a smaller size.").format(
                count=limits.MOVIE_SIDE
            )
        )
    size = tuple(side + side % 2 * (suffix == ".mp4") for side in size)  # H.264 needs even sides
    fps = options.fps or RATES[suffix]
    fps = min(fps, 50) if suffix == ".gif" else fps  # browsers slow a quicker GIF right down
    return shoot.page(size=size, counts="step" not in shoot.names), shoot.movie(fps), fps


def _write_movie(order: Order) -> None:
    from gdstudio.output.movie import write_gif, write_mp4

    suffix = order.path.suffix.lower()
    movie = plan_movie(order.shoot, suffix)
    with order.drafts.open(order.path) as file:
        (write_gif if suffix == ".gif" else write_mp4)(*movie, file, order.progress)


def _write_deck(order: Order) -> None:
    from gdstudio.output.deck import write_deck
    from gdstudio.output.slides import slides_of

    slides = slides_of(order.shoot)
    with order.drafts.open(order.path) as file:
        write_deck(slides, slides[0].title, file, order.progress)


def _write_csv(order: Order) -> None:
    with order.drafts.open(order.path) as file:
        for share, text in csv_lines(order.result):
            order.progress(share)
            file.write(text.encode())


def homework_steps(options: Options) -> tuple[int, ...]:
    last = _HOMEWORK_STEPS if options.step is None else min(int(options.step), limits.BUILD_PAGES)
    return options.build or tuple(range(last + 1))


def _write_latex(order: Order) -> None:
    with order.drafts.open(order.path) as file:
        file.write(latex_tables(order.result, homework_steps(order.options)).encode())


_PICTURE = ("page", "views", "look", "transparent", "step", "build", "phases")
_MOVIE = ("page", "views", "look", "step", "seconds", "fps", "orbit")
_DECK = ("views", "look", "step", "build", "phases", "seconds", "orbit")
FORMATS = {
    ".png": Format(N_("PNG picture"), "picture", _write_stills, _PICTURE),
    ".svg": Format(N_("SVG drawing"), "picture", _write_stills, _PICTURE),
    ".pdf": Format(N_("PDF"), "picture", _write_pdf, _PICTURE),
    ".mp4": Format(N_("MP4 movie"), "movie", _write_movie, _MOVIE),
    ".gif": Format(N_("Looping GIF"), "movie", _write_movie, _MOVIE),
    ".pptx": Format(N_("PowerPoint deck"), "deck", _write_deck, _DECK),
    ".csv": Format(N_("CSV of every step"), "numbers", _write_csv, ()),
    ".tex": Format(N_("LaTeX table"), "numbers", _write_latex, ("step", "build")),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        message = _("The ending of {name} names no format.").format(name=quote(path.name))
        raise InputError(f"{message} {suggest('', FORMATS)}")
    return FORMATS[path.suffix.lower()]


def export(
    result: Result, path: Path, options: Options, progress: Progress = lambda share: None
) -> list[Path]:
    """Gives the files that were written: all of them, or after a failure none."""
    chosen = format_of(path)
    for key, given in (
        ("step", options.step is not None),
        ("build", options.build),
        ("phases", options.phases),
    ):
        if given and key not in chosen.uses:
            raise InputError(
                _("A {ending} file has no use for “{key}”. Leave it out.").format(ending=path.suffix, key=key)
            )
    with Drafts() as drafts:
        chosen.write(Order(result, options, path, drafts, progress))
        progress(1)
    return drafts.paths


def export_lecture(
    lecture: Lecture, path: Path, options: Options, progress: Progress = lambda share: None
) -> list[Path]:
    if path.suffix.lower() not in (".pptx", ".pdf"):
        raise InputError(
            _("A whole lecture goes in a .pptx or a .pdf. For one scene of it, add --scene and its number.")
        )
    from gdstudio.output.deck import write_deck
    from gdstudio.output.lectures import slides_of_lecture
    from gdstudio.output.still import write_pdf

    as_deck, title = path.suffix.lower() == ".pptx", printable(lecture.title)
    with Drafts() as drafts, drafts.open(path) as file:
        slides = slides_of_lecture(lecture, options, as_deck, lambda share: progress(0.15 * share))
        if as_deck:
            write_deck(slides, title, file, lambda share: progress(0.15 + 0.85 * share))
        else:
            write_pdf(
                [each.shot for each in slides],
                PRESETS[options.preset].inches,
                title,
                file,
                lambda share: progress(0.15 + 0.85 * share),
            )
    return drafts.paths
