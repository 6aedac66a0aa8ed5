"""The map, coloured by where the selected run would end from each start."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.problems.boxes import grid_over
from gdstudio.study.basins import DIVERGED, ELSEWHERE, UNFINISHED, Basins
from gdstudio.study.frame import Frame
from gdstudio.views import marks
from gdstudio.views.bands import outlines_above, path_of
from gdstudio.views.contour import ContourView
from gdstudio.views.fates import DARKEST, SHADES, colors_of, fate_color, image_of, shades_of
from gdstudio.views.key import Entry, draw_key
from gdstudio.views.labels import draw_tag
from gdstudio.views.style import Style, faded
from gdstudio.views.text import SMALL, draws_vectors, text_box

_NAMED = 6


def _letter(index: int) -> str:
    return chr(ord("A") + index)


def _key(basins: Basins, style: Style) -> list[Entry]:
    points, reached, entries, symbol = basins.points, basins.reached, [], basins.plan.problem.loss_symbol
    for index in (each for each in reached if each < min(_NAMED, points.valleys)):
        loss = (
            0
            if abs(points.losses[index]) < 1e-12 * np.abs(points.losses).max(initial=1)
            else points.losses[index]
        )
        entries.append(Entry(f"{_letter(index)}: {symbol} = {show(loss, 3)}", fate_color(index, style)))
    if points.valleys > _NAMED:
        entries = [*entries[:3], Entry(_("{count} in all").format(count=points.valleys))]
    if others := [index for index in reached if index >= points.valleys]:
        entries.append(
            Entry(
                _("× no minimum, but level") if not basins.plan.maximize else _("× no peak, but level"),
                fate_color(others[0], style) if len(others) == 1 else None,
            )
        )
    names = {ELSEWHERE: _("stopped elsewhere"), UNFINISHED: _("unfinished"), DIVERGED: _("diverged")}
    entries += (
        Entry(name, fate_color(fate, style)) for fate, name in names.items() if (basins.valley == fate).any()
    )
    if span := shades_of(basins)[1]:
        entries.append(Entry(_("darker: {few:,} to {many:,} steps").format(few=span[0], many=span[1])))
    return entries


class BasinView(ContourView):
    def __init__(self) -> None:
        super().__init__(None)

    def still_key(self, frame: Frame) -> Hashable:
        return (
            super().still_key(frame),
            frame.maps.basins,
            frame.look.future,
            frame.stage.titles[frame.selected],
        )

    def heading(self, frame: Frame) -> tuple[str, list[str]]:
        return _("Basins"), [frame.stage.titles[frame.selected], *super().heading(frame)[1]]

    def draw_key(self, painter: QPainter, card: QRectF, frame: Frame, style: Style) -> float:
        basins = frame.maps.basins
        return draw_key(
            painter,
            card,
            _key(basins, style) if basins else [Entry(_("Computing…"))] * frame.look.future,
            style,
            2,
        )

    def draw_ground(self, painter: QPainter, frame: Frame, style: Style) -> None:
        basins, self.lettering = frame.maps.basins, ()
        if basins is None or basins.plane != frame.stage.landscape.plane:
            super().draw_ground(painter, frame, style)
            return
        painter.save()
        painter.setClipRect(self.room)
        if draws_vectors(painter):
            self._draw_regions(painter, basins, style)
        else:
            half = 0.5 / (len(basins.steps) - 1)  # each start is in the middle of its pixel
            x, y = half * self.room.width(), half * self.room.height()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.room.adjusted(-x, -y, x, y), image_of(colors_of(basins, style)))
        painter.restore()
        self._mark_ends(painter, basins, style)

    def _draw_regions(self, painter: QPainter, basins: Basins, style: Style) -> None:
        units, half = grid_over(((-1.0, 1.0),) * 2, len(basins.steps)), np.array([0.4])
        painter.setPen(Qt.PenStyle.NoPen)
        for fate in np.unique(basins.valley).tolist():
            painter.setBrush(fate_color(fate, style))
            painter.drawPath(
                path_of(outlines_above(units, (basins.valley == fate) * 1.0, half)[0], self.room)
            )
        lights = 1 - DARKEST * np.arange(SHADES) / (SHADES - 1)
        for shade, rings in enumerate(
            outlines_above(
                units, shades_of(basins)[0].astype(float), np.linspace(0.5, SHADES - 1.5, SHADES - 1)
            ),
            1,
        ):
            painter.setBrush(faded("black", 1 - lights[shade] / lights[shade - 1]))
            painter.drawPath(path_of(rings, self.room))

    def _mark_ends(self, painter: QPainter, basins: Basins, style: Style) -> None:
        points, ink, lettering = basins.points, QColor("#1f2733"), []
        for index, (x, y) in enumerate(self.project(points.units).tolist()):
            if not self.room.adjusted(-1, -1, 1, 1).contains(x, y):
                continue
            if index < points.valleys:
                marks.draw_dots(painter, np.array([[x, y]]), ink, 2.2)
            elif index in basins.reached:
                marks.draw_cross(painter, QPointF(x, y), 3, ink, style)
            if index < min(points.valleys, _NAMED if points.valleys <= _NAMED else 3):
                x, y = min(x + 12, self.room.right() - 15), max(y - 14, self.room.top() + 8)
                lettering.append(text_box(_letter(index), x, y, SMALL, "bold"))
        self.lettering = lettering

    def draw_moving(self, painter: QPainter, frame: Frame, style: Style) -> None:
        super().draw_moving(painter, frame, style)
        for index, box in enumerate(self.lettering):  # over the paths, which all lead to them
            draw_tag(painter, box.adjusted(-5, 0, 5, 0), _letter(index), style.ink, style, SMALL, "bold")
