"""Formulas set as in a book."""

from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from gdstudio.views.text import write

_SIZE = 17
_INK = "#010203"
_COMFORTABLE = 0.8  # below this scale a formula takes a second line
_MOST_LINES = 3
_MOST_TERMS = 24
_TALLEST = 46


class _Term(NamedTuple):
    svg: str
    width: float
    above: float
    below: float


@lru_cache(maxsize=16)
def outlines(terms: tuple[str, ...]) -> tuple[_Term, ...]:
    """This takes tens of milliseconds, so the window asks for it in its worker first."""
    import ziamath

    ziamath.config.svg2 = False  # Qt reads SVG Tiny only
    set_terms = []
    for latex in terms[:_MOST_TERMS]:
        drawing = ziamath.Latex(latex, size=_SIZE, color=_INK).svgxml()
        _left, top, width, height = map(float, drawing.attrib["viewBox"].split())
        set_terms.append(_Term(ElementTree.tostring(drawing, encoding="unicode"), width, -top, height + top))
    return tuple(set_terms)


class Typeset:
    """A formula's terms broken into lines that fit `width`. What finds no room becomes an ellipsis."""

    def __init__(self, terms: tuple[str, ...], width: float) -> None:
        pieces = outlines(terms)
        tallest = max(term.above for term in pieces) + max(term.below for term in pieces)
        fitting = max(_COMFORTABLE, width / sum(term.width + 3 for term in pieces) * 0.999)
        self._scale = min(1.0, fitting, _TALLEST / tallest, (width - 16) / max(term.width for term in pieces))
        self._lines: list[list[_Term]] = [[]]
        for term in pieces:
            if (
                sum(each.width + 3 for each in [*self._lines[-1], term]) * self._scale > width
                and self._lines[-1]
            ):
                self._lines.append([])
            self._lines[-1].append(term)
        self._cut = len(self._lines) > _MOST_LINES or len(terms) > _MOST_TERMS
        del self._lines[_MOST_LINES:]
        if self._cut and len(self._lines[-1]) > 1:
            self._lines[-1].pop()
        self._above = max(term.above for term in pieces) * self._scale
        self.line_height = tallest * self._scale + 2
        self.height = self.line_height * len(self._lines)

    def draw(self, painter: QPainter, left: float, top: float, color: str) -> None:
        for row, line in enumerate(self._lines):
            x, baseline = left, top + row * self.line_height + self._above
            for term in line:
                size = (term.width * self._scale, (term.above + term.below) * self._scale)
                renderer = QSvgRenderer(QByteArray(term.svg.replace(_INK, color).encode()))
                renderer.render(painter, QRectF(x, baseline - term.above * self._scale, *size))
                x += (term.width + 3) * self._scale
        if self._cut:
            write(painter, "…", x, baseline - 4, color)
