"""One picture of a result, drawn with no display and no OpenGL."""

import math
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from gdstudio import limits
from gdstudio.errors import InputError, printable, quote, suggest
from gdstudio.files import write_file
from gdstudio.i18n import _
from gdstudio.scene.checks import check_within
from gdstudio.scene.model import ViewName
from gdstudio.study.result import Result
from gdstudio.study.stage import Frame, Stage, stage_of
from gdstudio.views.board import arrange_page, make_view, naming_view, view_kind
from gdstudio.views.style import STYLES, Style
from gdstudio.views.surface.raster import RasterPainter
from gdstudio.views.text import elided, load_fonts, write

HEADLESS_NAME = "gdstudio-export"
_PAGE_AREA = 1100 * 620  # in logical pixels, so that type keeps its share of the picture at any size
_TITLE_SIZE = 22


@dataclass(frozen=True)
class Picture:
    views: tuple[str, ...] | None = None
    size: tuple[int, int] = (1920, 1080)
    step: float | None = None
    theme: str = "light"
    transparent: bool = False


def _ensure_application() -> None:
    if QApplication.instance() is None:
        QApplication([HEADLESS_NAME, "-platform", "offscreen"])
    load_fonts()


def _chosen_views(stage: Stage, names: tuple[str, ...] | None) -> tuple[ViewName, ...]:
    if not names:
        return stage.views(stage.result.scene.view)
    possible = {str(name): name for name in stage.possible_views}
    for name in names:
        if name not in possible:
            message = _("This scene has no view {name}.").format(name=quote(name))
            raise InputError(f"{message} {suggest(name, possible)}")
    return tuple(possible[name] for name in dict.fromkeys(names))


def draw_page(
    frame: Frame, names: tuple[ViewName, ...], size: tuple[int, int], style: Style, clear: bool = False
) -> QImage:
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor(0, 0, 0, 0) if clear else QColor(style.paper))
    scale = min(math.sqrt(size[0] * size[1] / _PAGE_AREA), min(size) / 400)
    page = QRectF(0, 0, size[0] / scale, size[1] / scale).adjusted(8, 6, -8, -6)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        if title := printable(frame.stage.result.scene.title):
            title = elided(title, page.width() - 24, _TITLE_SIZE, "bold")
            page.setTop(
                write(
                    painter, title, page.left() + 12, page.top() + 22, style.ink, _TITLE_SIZE, "bold"
                ).bottom()
            )
        for name, card in arrange_page(names, page, 4, frame).items():
            view = make_view(view_kind(name, frame.stage), RasterPainter())
            view.names_runs = name == naming_view(names)
            view.draw_still(painter, card, frame, style)
            view.draw_moving(painter, frame, style)
    return image


def encode_png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, which PySide refuses
    return bytes(buffer.data().data())


def png_bytes(result: Result, picture: Picture) -> bytes:
    for side in picture.size:
        check_within("size", side, *limits.PICTURE_SIDE)
    if picture.theme not in STYLES:
        raise InputError(
            _("There is no theme {name}.").format(name=quote(picture.theme))
            + " "
            + suggest(picture.theme, STYLES)
        )
    look = result.scene.view
    look = replace(look, views=picture.views) if picture.views else look
    stage = stage_of(result, look)
    names, time = _chosen_views(stage, picture.views), stage.clock.end
    if picture.step is not None:
        check_within("step", picture.step, 0, limits.STEPS)
        time = min(time, float(stage.clock.time(result.scene.selected, int(picture.step))))
    _ensure_application()
    size = (int(picture.size[0]), int(picture.size[1]))
    return encode_png(
        draw_page(Frame(stage, look, time), names, size, STYLES[picture.theme], picture.transparent)
    )


def write_picture(result: Result, path: Path, picture: Picture) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(
            _("{name} does not end in .png, the one format that is written.").format(name=quote(path.name))
        )
    write_file(path, png_bytes(result, picture))
