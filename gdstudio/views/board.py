"""Which view draws what, and where each goes on a page or in the window."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gdstudio.i18n import N_, _
from gdstudio.scene.model import ViewName
from gdstudio.study.frame import Frame
from gdstudio.study.stage import Stage
from gdstudio.views.basins import BasinView
from gdstudio.views.contour import ContourView
from gdstudio.views.curve import CurveView
from gdstudio.views.fit import FitView
from gdstudio.views.loss import LossView
from gdstudio.views.quantity import QuantityView
from gdstudio.views.step import StepView, strip_height
from gdstudio.views.surface.view import SurfaceView
from gdstudio.views.sweep import SweepView
from gdstudio.views.sweep_map import SweepMapView
from gdstudio.views.terrain import TerrainPainter
from gdstudio.views.view import View

_TALL = 0.8  # times as high as wide, from which the first view stands above the others
_STRETCHED = 2.3  # times as wide as high, from which the views go in one row


class Listing(NamedTuple):
    kind: type[View]
    title: str
    key: str = ""
    """Shows or hides it."""
    buttons: tuple[str, ...] = ()
    """The commands in its corner."""
    twin: ViewName | None = None
    """The view whose place it takes."""
    short: str = ""
    tip: str = ""
    leads: bool = False
    """Whether it takes the largest place when it is switched on."""


VIEWS: dict[ViewName, Listing] = {
    "surface": Listing(SurfaceView, N_("Surface"), "1", ("reset_camera",)),
    "contour": Listing(ContourView, N_("Contour"), "2", ("gradient_field", "basins")),
    "basins": Listing(
        BasinView,
        N_("Basins"),
        "6",
        ("basins",),
        "contour",
        tip=N_("Run the selected method from every start, and colour each by where it ends."),
        leads=True,
    ),
    "loss": Listing(LossView, N_("Loss"), "3", ("log_loss", "sweep")),
    "sweep": Listing(
        SweepView,
        N_("Step-size sweep"),
        "7",
        ("tune", "sweep-map", "sweep"),
        "loss",
        N_("Sweep"),
        N_("Run each method at every step size."),
        leads=True,
    ),
    "quantity": Listing(QuantityView, N_("Quantity"), "5"),
    "fit": Listing(FitView, N_("Fit"), "4", ("residuals",)),
    "sweep-map": Listing(
        SweepMapView,
        N_("α by β"),
        "8",
        ("sweep-map",),
        "sweep",
        N_("α × β"),
        N_("Run the selected method at every step size and momentum."),
        leads=True,
    ),
    "step": Listing(
        StepView,
        N_("Worked step"),
        buttons=("rows", "steps", "copy_step", "copy_latex", "phase_back", "phase_forward"),
    ),
}
"""In the order in which they are asked to label the runs."""


def view_kind(name: ViewName, stage: Stage) -> type[View]:
    return CurveView if name == "surface" and stage.result.problem.size == 1 else VIEWS[name].kind


def view_title(name: ViewName) -> str:
    return _(VIEWS[name].title)


def make_view(kind: type[View], terrain: TerrainPainter, for_print: bool = False) -> View:
    if kind is ContourView:
        return ContourView(None if for_print else terrain)
    return kind(terrain) if issubclass(kind, SurfaceView) else kind()


def naming_view(names: Sequence[ViewName]) -> ViewName:
    """The view that labels the runs."""
    return next(name for name in VIEWS if name in names)


def _divide(room: QRectF, share: float, gap: float, stacked: bool) -> tuple[QRectF, QRectF]:
    if stacked:
        cut = round((room.height() - gap) * share)
        return room.adjusted(0, 0, 0, cut - room.height()), room.adjusted(0, cut + gap, 0, 0)
    cut = round((room.width() - gap) * share)
    return room.adjusted(0, 0, cut - room.width(), 0), room.adjusted(cut + gap, 0, 0, 0)


def _in_a_row(weights: list[float], room: QRectF, gap: float) -> list[QRectF]:
    edges = (room.left() + np.cumsum([0, *weights]) / sum(weights) * (room.width() + gap)).round().tolist()
    return [QRectF(left, room.top(), right - left - gap, room.height()) for left, right in pairwise(edges)]


def arrange(names: Sequence[ViewName], room: QRectF, gap: float) -> list[QRectF]:
    """The first view is the largest."""
    tall = room.height() > _TALL * room.width()
    if len(names) == 1:
        return [room]
    if 2 < len(names) < 6 and room.width() > _STRETCHED * room.height():
        return _in_a_row([1.55, *[1.0] * (len(names) - 1)], room, gap)
    if len(names) == 2:
        return list(_divide(room, 0.6 if names[0] == "surface" else 0.55, gap, tall))
    if len(names) == 3:
        hero, rest = _divide(room, 0.655, gap, tall)
        return [hero, *_divide(rest, 0.53, gap, not tall)]
    if len(names) > 5:
        rows = _divide(room, 0.5, gap, True)
        count = -(-len(names) // 2)
        return [
            *_in_a_row([1.0] * count, rows[0], gap),
            *_in_a_row([1.0] * (len(names) - count), rows[1], gap),
        ]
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
