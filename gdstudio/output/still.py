"""Pictures as PNG and PDF."""

from collections.abc import Iterable
from typing import BinaryIO

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from gdstudio.output.options import Options
from gdstudio.output.shoot import Shot

_POINTS = 72
_SHARPNESS = 1.5  # the mountain is a bitmap, and gets this many pixels for each of the page's


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG", 60)  # type: ignore[call-overload]  # the stubs ask for bytes, which PySide refuses
    return bytes(buffer.data().data())


def shot_as_png(shot: Shot, inches: float) -> bytes:
    image = shot.page.image(shot.frame)
    if not shot.page.design.clear:
        image.convertTo(QImage.Format.Format_RGB32)
    density = round(image.width() / inches / 0.0254)
    image.setDotsPerMeterX(density)
    image.setDotsPerMeterY(density)
    return png_of(image)


def write_pdf(shots: Iterable[Shot], options: Options, title: str, file: BinaryIO) -> None:
    buffer, (width, height), inches = QBuffer(), options.pixels, options.inches
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, points = QPdfWriter(buffer), round(inches * _POINTS)
    writer.setCreator("gdstudio")
    writer.setTitle(title)
    # A page is whole points, so the picture is drawn to the nearest that holds it.
    paper = QSizeF(points, round(points * height / width))
    writer.setPageSize(QPageSize(paper, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(max(_POINTS, round(min(_SHARPNESS * width, max(width, 4_000)) / inches)))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for index, (page, frame) in enumerate(shots):
            if index:
                writer.newPage()
            page.draw(painter, frame, max(writer.width() / width, writer.height() / height))
    file.write(buffer.data().data())
