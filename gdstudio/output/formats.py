"""Every format that a scene can be written in. To add one, add it here."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from gdstudio import limits
from gdstudio.errors import InputError, quote, suggest
from gdstudio.files import Drafts
from gdstudio.i18n import N_, _
from gdstudio.output.latex import latex_tables
from gdstudio.output.numbers import csv_excerpt, csv_lines
from gdstudio.output.options import Options
from gdstudio.progress import Progress, in_turn, unheard
from gdstudio.scene.lecture import Lecture
from gdstudio.study.result import Result

if TYPE_CHECKING:  # the writers import Qt and the encoders only when they are used
    from gdstudio.output.page import Page
    from gdstudio.output.shoot import Reel, Shoot, Shot

Kind = Literal["picture", "movie", "deck", "numbers"]


class Film(NamedTuple):
    rate: float
    most_rate: float = limits.MOVIE_RATE[1]
    shrink: int = 1
    """Of the preset's size."""
    block: int = 1
    """Its sides are multiples of this."""


class Order(NamedTuple):
    result: Result
    options: Options
    path: Path
    drafts: Drafts
    progress: Progress

    @property
    def movie(self) -> "tuple[Page, Reel, float]":
        film = format_of(self.path).film
        assert film is not None
        return plan_movie(self.shoot, film)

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
    numbered: bool = False
    """Whether a build takes a file for each page."""
    film: Film | None = None
    excerpt: Callable[[Result, Options], str] | None = None
    """The preview of a format that is text."""


def series_paths(path: Path, count: int) -> list[Path]:
    """`steps.png` becomes `steps-01.png`, and so on."""
    return [
        path.with_stem(f"{path.stem}-{number:0{max(2, len(str(count)))}}") for number in range(1, count + 1)
    ]


def _write_stills(order: Order, encode: "Callable[[Shot], bytes]") -> None:
    shots = order.shoot.shots()
    paths = series_paths(order.path, len(shots)) if order.options.is_series else [order.path]
    for (shot, _progress), path in zip(in_turn(shots, order.progress), paths, strict=True):
        with order.drafts.open(path) as file:
            file.write(encode(shot))


def _write_png(order: Order) -> None:
    from gdstudio.output.still import shot_as_png

    _write_stills(order, lambda shot: shot_as_png(shot, order.options.inches))


def _write_svg(order: Order) -> None:
    from gdstudio.output.svg import shot_as_svg

    _write_stills(order, lambda shot: shot_as_svg(shot, shot.page.design.title))


def _write_pdf(order: Order) -> None:
    from gdstudio.output.still import write_pdf

    shots = order.shoot.shots()
    with order.drafts.open(order.path) as file:
        pages = (shot for shot, _progress in in_turn(shots, order.progress))
        write_pdf(pages, order.options, shots[0].page.design.title, file)


def plan_movie(shoot: "Shoot", film: Film) -> "tuple[Page, Reel, float]":
    options = shoot.options
    if options.transparent:
        raise InputError(_("A movie cannot have a clear background. Choose the light or the dark theme."))
    size = options.size or tuple(side // film.shrink for side in options.pixels)
    if max(size) > limits.MOVIE_SIDE:
        raise InputError(
            _("A movie may be {count:,} pixels a side. Choose a smaller size.").format(
                count=limits.MOVIE_SIDE
            )
        )
    size, fps = (
        tuple(side + -side % film.block for side in size),
        min(options.fps or film.rate, film.most_rate),
    )
    return shoot.page(size=size, counts="step" not in shoot.names), shoot.movie(fps), fps


def _write_mp4(order: Order) -> None:
    from gdstudio.output.movie import write_mp4

    with order.drafts.open(order.path) as file:
        write_mp4(*order.movie, file, order.progress)


def _write_gif(order: Order) -> None:
    from gdstudio.output.movie import write_gif

    with order.drafts.open(order.path) as file:
        write_gif(*order.movie, file, order.progress)


def _write_deck(order: Order) -> None:
    from gdstudio.output.deck import paced, write_deck
    from gdstudio.output.slides import slides_of

    slides = slides_of(order.shoot)
    with order.drafts.open(order.path) as file:
        write_deck(paced(slides, order.progress), slides[0].shot.page.design.style, slides[0].title, file)


def _write_csv(order: Order) -> None:
    with order.drafts.open(order.path) as file:
        for share, text in csv_lines(order.result):
            order.progress(share)
            file.write(text.encode())


def _write_latex(order: Order) -> None:
    with order.drafts.open(order.path) as file:
        file.write(latex_tables(order.result, order.options).encode())


_PICTURE = ("page", "views", "look", "transparent", "step", "build", "phases")
_MOVIE = ("page", "views", "look", "step", "seconds", "fps", "orbit")
_DECK = ("views", "look", "step", "build", "phases", "seconds", "orbit")
FORMATS = {
    ".png": Format(N_("PNG picture"), "picture", _write_png, _PICTURE, numbered=True),
    ".svg": Format(N_("SVG drawing"), "picture", _write_svg, _PICTURE, numbered=True),
    ".pdf": Format(N_("PDF"), "picture", _write_pdf, _PICTURE),
    # H.264 needs even sides, and browsers slow a GIF of over 50 frames a second right down.
    ".mp4": Format(N_("MP4 movie"), "movie", _write_mp4, _MOVIE, film=Film(30, block=2)),
    ".gif": Format(N_("Looping GIF"), "movie", _write_gif, _MOVIE, film=Film(20, 50, shrink=2)),
    ".pptx": Format(N_("PowerPoint deck"), "deck", _write_deck, _DECK),
    ".csv": Format(N_("CSV of every step"), "numbers", _write_csv, (), excerpt=csv_excerpt),
    ".tex": Format(N_("LaTeX table"), "numbers", _write_latex, ("step", "build"), excerpt=latex_tables),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        message = _("The ending of {name} names no format.").format(name=quote(path.name))
        raise InputError(f"{message} {suggest('', FORMATS)}")
    return FORMATS[path.suffix.lower()]


def export(result: Result, path: Path, options: Options, progress: Progress = unheard) -> list[Path]:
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
    lecture: Lecture, path: Path, options: Options, progress: Progress = unheard
) -> list[Path]:
    if path.suffix.lower() not in (".pptx", ".pdf"):
        raise InputError(
            _("A whole lecture goes in a .pptx or a .pdf. For one scene of it, add --scene and its number.")
        )
    from gdstudio.output.lectures import write_lecture

    with Drafts() as drafts, drafts.open(path) as file:
        write_lecture(lecture, options, path.suffix.lower() == ".pptx", file, progress)
    return drafts.paths
