"""What every view is."""

from abc import ABC, abstractmethod
from collections.abc import Hashable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.i18n import _
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.views.style import Style
from gdstudio.views.text import SMALL, elided, width_of, wrapped, write

HEADER = 34
MARGIN = 12
_LINE = 16


class View(ABC):
    """Draws a frame in layers, so that the window can keep those that have not changed.

    The still layer is the ground and the axes. Over it lie the runs' futures, then what the playhead moves.

    Lengths are in logical pixels; an export scales its painter. `draw_still` lays the view out, and the
    other methods use that layout.
    """

    controls_width = 0.0
    """Room to leave free in the header's right corner."""
    moves = True
    """Whether it has a moving layer at all."""
    names_runs = False
    """Whether the runs are labelled here. One view on a page is enough."""
    hurried = False
    """While set, finish is left out, since the picture will change again before it could be seen."""
    has_legend = False
    """Whether the page names the runs in a key, which leaves only remarks to be written at the balls."""

    def name_of(self, stage: Stage, run: int) -> str:
        return "" if self.has_legend else stage.titles[run]

    @abstractmethod
    def still_key(self, frame: Frame) -> Hashable:
        """Changes whenever the still layer would."""

    @abstractmethod
    def draw_still(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> None: ...

    def futures_key(self, frame: Frame) -> Hashable:
        """None where the view has no such layer."""
        return None

    def draw_futures(self, painter: QPainter, frame: Frame, style: Style) -> None:
        return

    def resting_key(self, frame: Frame) -> Hashable:
        return self.still_key(frame), self.futures_key(frame)

    @abstractmethod
    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None: ...

    def draw_hover(self, painter: QPainter, at: QPointF, frame: Frame, style: Style) -> None:
        """Values under the pointer, in the views that have any."""
        return

    def draw_header(
        self, painter: QPainter, card: QRectF, title: str, style: Style, remark: str = ""
    ) -> QRectF:
        """Gives the room that is left in the header line."""
        y, right = card.top() + HEADER / 2 + 1, card.right() - MARGIN - self.controls_width
        title = elided(title, max(40, right - card.left() - MARGIN), face="bold")
        left = write(painter, title, card.left() + MARGIN, y, style.ink, face="bold").right() + 12
        if remark:
            left = (
                write(painter, elided(remark, right - left, SMALL), left, y, style.muted, SMALL).right() + 12
            )
        return QRectF(left, card.top(), right - left, HEADER)


def draw_footer(painter: QPainter, card: QRectF, remarks: list[str], color: str, most: int = 1) -> float:
    """Short remarks along the card's foot, on as few lines as fit and `most` each. Gives their height."""
    lines: list[str] = []
    room = card.width() - 2 * MARGIN
    for remark in remarks:
        if lines and width_of(f"{lines[-1]} · {remark}", SMALL) < room:
            lines[-1] += f" · {remark}"
        else:
            lines += wrapped(remark, room, SMALL, most)
    for row, line in enumerate(reversed(lines)):
        write(painter, line, card.left() + MARGIN, card.bottom() - 14 - _LINE * row, color, SMALL)
    return _LINE * len(lines)


def body_of(card: QRectF) -> QRectF:
    return card.adjusted(MARGIN - 4, HEADER, -MARGIN, -6)


def pixel_ratio(painter: QPainter) -> float:
    """Device pixels for each logical one."""
    return painter.deviceTransform().m11()


_RIDDLE, _RIDDLE_SIZE = "?", 64


def say_instead(painter: QPainter, card: QRectF, text: str, style: Style) -> None:
    size = _RIDDLE_SIZE if text == _RIDDLE else SMALL
    write(
        painter,
        elided(text, card.width() - 24, size),
        *card.center().toTuple(),
        style.muted,
        size,
        anchor=0.5,
    )


def waiting_text(frame: Frame) -> str:
    return _("Computing…") if frame.look.future else _RIDDLE
