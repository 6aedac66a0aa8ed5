"""The loss of each run over time."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from gdstudio.arrays import Floats, Ints
from gdstudio.i18n import _
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.views import marks
from gdstudio.views.loss_axes import axes_of
from gdstudio.views.style import Style
from gdstudio.views.timeline import Scale, TimeView


class LossView(TimeView):
    def title(self) -> str:
        return _("Loss")

    def scale_of(self, frame: Frame) -> Scale:
        return axes_of(frame.stage, frame.look.log_loss)

    def span_of(self, frame: Frame) -> float:
        return axes_of(frame.stage, frame.look.log_loss).span(max(frame.time, frame.horizon))

    def series(self, stage: Stage, run: int) -> tuple[Ints, Floats]:
        return stage.curves[run], stage.traces[run].losses[stage.curves[run]]

    def values_at(self, stage: Stage, run: int, steps: Ints) -> Floats:
        return stage.traces[run].losses[steps]

    def nearest_known(self, stage: Stage, run: int, step: int) -> int:
        measured = stage.traces[run].measured
        return step if measured is None else int(measured[np.abs(measured - step).argmin()])

    def draw_landmarks(self, painter: QPainter, stage: Stage, style: Style) -> None:
        if optimum := stage.result.optimum:
            area, y = self.plot.area, self.plot.point(0, float(self.scale.of(np.array(optimum.loss)))).y()
            painter.setPen(marks.pen(style.muted, 1, dashed=True))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
            marks.draw_star(painter, QPointF(area.left(), y), 6)
