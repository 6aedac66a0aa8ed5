"""Type. The fonts ship with the product, so that a picture is the same on every machine."""

import threading
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPaintEngine, QPainter, QTextLayout

from gdstudio.assets_folder import ASSETS
from gdstudio.numerals import subscripted

Face = Literal["plain", "bold", "math", "variable"]
SMALL, NORMAL, SYMBOL = 12, 13, 17
_MATH, _HAN = "STIX Two Math", "gdstudio Han"
FAMILIES: dict[Face, list[str]] = {
    "plain": ["Inter", _HAN, _MATH],
    "bold": ["Inter", _HAN, _MATH],
    "math": [_MATH, "Inter", _HAN],
    "variable": ["gdstudio Variables"],
}


def load_fonts() -> None:
    if not QFontDatabase.hasFamily(_HAN):
        for path in sorted((ASSETS / "fonts").glob("*.[ot]tf")):
            QFontDatabase.addApplicationFont(str(path))
        _font.cache_clear()


def font(size: int = NORMAL, face: Face = "plain") -> QFont:
    return _font(size, face, threading.get_ident())  # an export paints in a thread, and may share no QFont


@lru_cache(maxsize=256)
def _font(size: int, face: Face, _thread: int) -> QFont:
    result = QFont(FAMILIES[face])
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if face == "bold" else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # widths then hold at any scale
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    for feature in ("calt", "liga"):  # these would turn a label's -> into an arrow, and spoil a PDF's text
        result.setFeature(QFont.Tag(feature), 0)
    return result


def italic(name: str) -> str:
    """A variable in the letters that a maths font keeps for variables."""
    letters = []
    for letter in subscripted(name):
        script, _space, rest = unicodedata.name(letter, "").replace("LETTER ", "").partition(" ")
        known = script in ("LATIN", "GREEK") and letter.isalpha() and letter not in "hς"
        letters.append(
            unicodedata.lookup(f"MATHEMATICAL ITALIC {rest}") if known else letter.replace("h", "ℎ")
        )
    return "".join(letters)


@lru_cache(maxsize=2048)
def width_of(text: str, size: int = NORMAL, face: Face = "plain") -> float:
    return QFontMetricsF(font(size, face)).horizontalAdvance(text)


@lru_cache(maxsize=256)
def elided(text: str, width: float, size: int = NORMAL, face: Face = "plain") -> str:
    """A name that ends in a setting, such as "Momentum, β = 0.5", keeps that end."""
    where = Qt.TextElideMode.ElideMiddle if " = " in text[-16:] else Qt.TextElideMode.ElideRight
    return QFontMetricsF(font(size, face)).elidedText(text, where, width)


@lru_cache(maxsize=256)
def wrapped(text: str, width: float, size: int, most: int, face: Face = "plain") -> list[str]:
    """In at most this many lines, broken where the language allows."""
    if width_of(text, size, face) <= width:
        return [text] if text else []
    layout, lines = QTextLayout(text, font(size, face)), list[str]()
    units = text.encode("utf-16-le")
    layout.beginLayout()
    while len(lines) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        end = None if len(lines) == most - 1 else 2 * (line.textStart() + line.textLength())
        lines.append(
            elided(units[2 * line.textStart() : end].decode("utf-16-le").strip(), width + 1, size, face)
        )
    layout.endLayout()
    return lines


def text_box(
    text: str, x: float, y: float, size: int = NORMAL, face: Face = "plain", anchor: float = 0
) -> QRectF:
    width = width_of(text, size, face)
    return QRectF(x - anchor * width, y - 0.6 * size, width, 1.2 * size)


def _is_italic(letter: str) -> bool:
    return letter == "ℎ" or unicodedata.name(letter, "").startswith("MATHEMATICAL ITALIC")


def put_text(painter: QPainter, text: str, x: float, baseline: float, size: int, face: Face) -> None:
    """In a file a variable is its plain letter in a slanted font, so that it can be found and copied."""
    if face != "math" or not draws_vectors(painter):
        painter.setFont(font(size, face))
        painter.drawText(QPointF(x, baseline), text)
        return
    for slanted, letters in groupby(text, _is_italic):
        run = "".join(letters)
        if words := run.strip():
            painter.setFont(font(size, "variable" if slanted else face))
            left = x + width_of(run[: run.index(words)], size, face)
            painter.drawText(
                QPointF(left, baseline), unicodedata.normalize("NFKC" if slanted else "NFC", words)
            )
        x += width_of(run, size, face)


def write(
    painter: QPainter,
    text: str,
    x: float,
    y: float,
    color: QColor | str,
    size: int = NORMAL,
    face: Face = "plain",
    anchor: float = 0,
) -> QRectF:
    """One line with its middle at height `y`. An `anchor` of 0 starts it at `x`, and 1 ends it there."""
    box = text_box(text, x, y, size, face, anchor)
    if text:
        painter.setPen(QColor(color))
        put_text(painter, text, box.left(), y + (0.26 if face == "math" else 0.36) * size, size, face)
    return box


def draws_vectors(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster
