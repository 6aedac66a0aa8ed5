"""Mathematics set as in a book. It is quick enough for numbers that change at every frame, and stays text."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from gdstudio.expr.notation import Fenced, Fraction, Glyphs, Hat, Math, Piece, Root, Script
from gdstudio.views.marks import pen
from gdstudio.views.text import italic, put_text, width_of, write

SIZE = 17
_AXIS = 0.26  # the height of a fraction's bar, in ems
_SPACES = {"relation": "\u2005", "sign": "\u2005", "operator": "\u2009"}
_COMFORTABLE = 0.8  # below this scale a formula takes a second line
_MOST_LINES = 3
_MOST_TERMS = 24
_TALLEST = 46


@dataclass
class Box:
    """Lettering and rules, placed from the left end of a baseline."""

    width: float = 0.0
    above: float = 0.0
    below: float = 0.0
    texts: list[tuple[float, float, int, float, str]] = field(default_factory=list)
    """Each is x, y, size, vertical stretch and text."""
    rules: list[tuple[float, float, float, float]] = field(default_factory=list)

    def put(self, other: "Box", x: float, y: float = 0.0) -> None:
        self.texts += [(x + left, y + down, *rest) for left, down, *rest in other.texts]  # type: ignore[misc]
        self.rules += [(x + a, y + b, x + c, y + d) for a, b, c, d in other.rules]
        self.width = max(self.width, x + other.width)
        self.above, self.below = max(self.above, other.above - y), max(self.below, other.below + y)

    def draw(
        self, painter: QPainter, x: float, baseline: float, color: QColor | str, scale: float = 1
    ) -> None:
        painter.save()
        painter.translate(x, baseline)
        painter.scale(scale, scale)
        painter.setPen(pen(color, 0.9))
        for a, b, c, d in self.rules:
            painter.drawLine(QPointF(a, b), QPointF(c, d))
        for left, down, size, stretch, text in self.texts:
            if stretch != 1:
                painter.scale(1, stretch)
            put_text(painter, text, left, down / stretch, size, "math")
            if stretch != 1:
                painter.scale(1, 1 / stretch)
        painter.restore()


def _lettering(text: str, size: int, stretch: float = 1.0) -> Box:
    shift = _AXIS * size * (stretch - 1)
    above, below = 0.74 * size * stretch - shift, 0.24 * size * stretch + shift
    return Box(width_of(text, size, "math"), above, below, [(0, shift, size, stretch, text)])


def _is_tall(math: Math) -> bool:
    return any(
        isinstance(piece, Fraction) or (isinstance(piece, Fenced | Root) and _is_tall(piece.body))
        for piece in math
    )


def _flattened(math: Math, tight: bool) -> list[str | Piece]:
    """Neighbouring glyphs as one string, which is far quicker to measure and paint."""
    parts: list[str | Piece] = []
    for piece in math:
        new: list[str | Piece] = [piece]
        if isinstance(piece, Glyphs):
            space = (
                ""
                if tight
                else _SPACES.get(
                    "sign" if piece.text in "+−" and piece.kind == "operator" else piece.kind, ""
                )
            )
            new = [italic(piece.text) if piece.kind == "variable" else space + piece.text + space]
        elif isinstance(piece, Fenced) and not _is_tall(piece.body):
            new = [piece.marks[0], *_flattened(piece.body, tight), piece.marks[1]]
        for part in new:
            if parts and isinstance(part, str) and isinstance(parts[-1], str):
                parts[-1] += part
            else:
                parts.append(part)
    return parts


def _fraction(piece: Fraction, size: int) -> Box:
    top, bottom = (set_math(part, max(9, round(0.82 * size))) for part in (piece.top, piece.bottom))
    box, width, bar = Box(), max(top.width, bottom.width) + 5, -_AXIS * size
    box.put(top, (width - top.width) / 2, bar - 1 - top.below)
    box.put(bottom, (width - bottom.width) / 2, bar + 2 + bottom.above)
    box.rules.append((1.5, bar, width - 1.5, bar))
    box.width = width
    return box


def _root(piece: Root, size: int) -> Box:
    box, body, em = Box(), set_math(piece.body, size), size / 10
    top = -body.above - 0.8 * em
    if piece.cube:
        box.put(_lettering("3", max(7, size // 2)), em, -4.4 * em)
    box.put(body, 7.5 * em)
    corners = [(em, -2.2 * em), (2.4 * em, -3 * em), (4.2 * em, body.below - em), (7 * em, top)]
    box.rules += [(*start, *end) for start, end in pairwise([*corners, (box.width + em, top)])]
    box.width, box.above = box.width + 1.5 * em, 1 - top
    return box


def _set_piece(piece: Piece, size: int) -> Box:
    box = Box()
    if isinstance(piece, Fraction):
        return _fraction(piece, size)
    if isinstance(piece, Root):
        return _root(piece, size)
    if isinstance(piece, Fenced):
        body = set_math(piece.body, size)
        stretch = 2 * max(body.above - _AXIS * size, body.below + _AXIS * size) / size
        for part in (
            _lettering(piece.marks[0], size, stretch),
            body,
            _lettering(piece.marks[1], size, stretch),
        ):
            box.put(part, box.width)
    elif isinstance(piece, Hat):
        box.put(set_math(piece.body, size), 0)
        x, y, half = box.width / 2 + 0.06 * size, -0.56 * size, 0.15 * size
        box.rules += [(x - half, y, x, y - half), (x, y - half, x + half, y)]
    return box


@lru_cache(maxsize=256)
def set_math(math: Math, size: int = SIZE, tight: bool = False) -> Box:
    box, last, script_at = Box(), Box(), None
    for part in _flattened(math, tight):
        if isinstance(part, Script):
            body = set_math(part.body, max(7, round(0.72 * size)), True)
            rise = max(0.38 * size, last.above - 0.45 * size) if part.raised else -0.2 * size
            script_at = box.width + 0.03 * size if script_at is None else script_at
            box.put(body, script_at, -rise)
        else:
            last, script_at = (
                _lettering(part, size) if isinstance(part, str) else _set_piece(part, size),
                None,
            )
            box.put(last, box.width)
    return box


class Typeset:
    """A formula's terms broken into lines that fit `width`. What finds no room becomes an ellipsis."""

    def __init__(self, terms: tuple[Math, ...], width: float) -> None:
        pieces = [set_math(term) for term in terms[:_MOST_TERMS]]
        tallest = max(term.above for term in pieces) + max(term.below for term in pieces)
        fitting = max(_COMFORTABLE, width / sum(term.width for term in pieces) * 0.999)
        self._scale = min(1.0, fitting, _TALLEST / tallest, (width - 16) / max(term.width for term in pieces))
        self._lines: list[list[Box]] = [[]]
        for term in pieces:
            if sum(each.width for each in [*self._lines[-1], term]) * self._scale > width and self._lines[-1]:
                self._lines.append([])
            self._lines[-1].append(term)
        self._cut = len(self._lines) > _MOST_LINES or len(terms) > _MOST_TERMS
        del self._lines[_MOST_LINES:]
        if self._cut and len(self._lines[-1]) > 1:
            self._lines[-1].pop()
        self._above = max(term.above for term in pieces) * self._scale
        self.line_height = tallest * self._scale + 2
        self.height = self.line_height * len(self._lines)
        self.is_cramped = len(self._lines) > 1 or self._scale < min(_COMFORTABLE, _TALLEST / tallest)

    def draw(self, painter: QPainter, left: float, top: float, color: str) -> None:
        for row, line in enumerate(self._lines):
            x, baseline = left, top + row * self.line_height + self._above
            for term in line:
                term.draw(painter, x, baseline, color, self._scale)
                x += term.width * self._scale
        if self._cut:
            write(painter, "…", x + 3, baseline - 4, color)
