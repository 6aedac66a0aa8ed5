"""Which view draws what, and where each goes on a page or in the window."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from gdstudio.i18n import _
from gdstudio.scene.model import ViewName
from gdstudio.study.stage import Frame, Stage
from gdstudio.views.contour import ContourView
from gdstudio.views.curve import CurveView
from gdstudio.views.fit import FitView
from gdstudio.views.loss import LossView
from gdstudio.views.quantity import QuantityView
from gdstudio.views.step import StepView, strip_height
from gdstudio.views.surface.view import SurfaceView
from gdstudio.views.terrain import TerrainPainter
from gdstudio.views.view import View

_STRETCHED = 2.3  # times as wide as high, from which the views go in one row


def view_kind(name: ViewName, stage: Stage) -> type[View]:
    if name == "surface" and stage.result.problem.size == 1:
        return CurveView
    kinds: dict[str, type[View]] = {
        "surface": SurfaceView,
        "contour": ContourView,
        "loss": LossView,
        "fit": FitView,
        "quantity": QuantityView,
        "step": StepView,
    }
    return kinds[name]


def view_title(name: ViewName) -> str:
    titles = {
        "surface": _("Surface"),
        "contour": _("Contour"),
        "loss": _("Loss"),
        "fit": _("Fit"),
        "quantity": _("Quantity"),
        "step": _("Worked step"),
    }
    return titles[name]


def make_view(kind: type[View], terrain: TerrainPainter, for_print: bool = False) -> View:
    if issubclass(kind, ContourView):
        return kind(None if for_print else terrain)
    return kind(terrain) if issubclass(kind, SurfaceView) else kind()


def naming_view(names: Sequence[ViewName]) -> ViewName:
    """The view that labels the runs."""
    return next(name for name in ("surface", "contour", "loss", "quantity", "fit", "step") if name in names)


def _divide(room: QRectF, share: float, gap: float, stacked: bool) -> tuple[QRectF, QRectF]:
    if stacked:
        cut = round((room.height() - gap) * share)
        return room.adjusted(0, 0, 0, cut - room.height()), room.adjusted(0, cut + gap, 0, 0)
    cut = round((room.width() - gap) * share)
    return room.adjusted(0, 0, cut - room.width(), 0), room.adjusted(cut + gap, 0, 0, 0)


def arrange(names: Sequence[ViewName], room: QRectF, gap: float) -> list[QRectF]:
    """The first view is the largest."""
    tall = room.height() > 1.1 * room.width()
    if len(names) == 1:
        return [room]
    if len(names) > 2 and room.width() > _STRETCHED * room.height():
        shares = np.cumsum([0, 1.55, *[1.0] * (len(names) - 1)]) / (len(names) + 0.55)
        edges = (room.left() + shares * (room.width() + gap)).round().tolist()
        return [
            QRectF(left, room.top(), right - left - gap, room.height()) for left, right in pairwise(edges)
        ]
    if len(names) == 2:
        return list(_divide(room, 0.6 if names[0] == "surface" else 0.5, gap, tall))
    if len(names) == 3:
        hero, rest = _divide(room, 0.655, gap, tall)
        return [hero, *_divide(rest, 0.53, gap, not tall)]
    left, right = _divide(room, 0.57, gap, False)
    if len(names) == 5:
        (first, below), (second, third) = _divide(left, 0.62, gap, True), _divide(right, 0.53, gap, True)
        return [first, second, third, *_divide(below, 0.5, gap, False)]
    (first, fourth), (second, third) = _divide(left, 0.69, gap, True), _divide(right, 0.53, gap, True)
    return [first, second, third, fourth]


def arrange_page(names: Sequence[ViewName], room: QRectF, gap: float, frame: Frame) -> dict[ViewName, QRectF]:
    """Among other views, the worked step is a strip along the foot."""
    plots = [name for name in names if name != "step"]
    if not plots or len(plots) == len(names):
        return dict(zip(names, arrange(names, room, gap), strict=True))
    share = 1 - strip_height(frame.stage.traces[frame.selected]) / (room.height() - gap)
    above, strip = _divide(room, share, gap, True)
    return {**dict(zip(plots, arrange(plots, above, gap), strict=True)), "step": strip}
