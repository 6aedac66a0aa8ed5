"""Type. The fonts ship with the product, so that a picture is the same on every machine."""

import unicodedata
from functools import lru_cache
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter

from gdstudio.files import ASSETS
from gdstudio.numerals import subscripted

Face = Literal["plain", "bold", "math"]
SMALL, NORMAL, SYMBOL = 12, 13, 17


def load_fonts() -> None:
    if "STIX Two Math" in QFontDatabase.applicationFontFamilies(2):
        return
    for path in sorted((ASSETS / "fonts").glob("*.[ot]tf")):
        QFontDatabase.addApplicationFont(str(path))
    font.cache_clear()


@lru_cache(maxsize=64)
def font(size: int = NORMAL, face: Face = "plain") -> QFont:
    result = QFont(["STIX Two Math", "Inter"] if face == "math" else ["Inter"])
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if face == "bold" else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # widths then hold at any scale
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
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


def text_box(
    text: str, x: float, y: float, size: int = NORMAL, face: Face = "plain", anchor: float = 0
) -> QRectF:
    width = width_of(text, size, face)
    return QRectF(x - anchor * width, y - 0.6 * size, width, 1.2 * size)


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
    painter.setFont(font(size, face))
    painter.setPen(QColor(color))
    painter.drawText(QPointF(box.left(), y + (0.26 if face == "math" else 0.36) * size), text)
    return box
