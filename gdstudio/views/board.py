"""Which view draws what, and where each goes on a page or in the window."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from gdstudio.scene.model import ViewName
from gdstudio.study.stage import Stage
from gdstudio.views.contour import ContourView
from gdstudio.views.curve import CurveView
from gdstudio.views.fit import FitView
from gdstudio.views.loss import LossView
from gdstudio.views.surface.view import SurfaceView
from gdstudio.views.terrain import TerrainPainter
from gdstudio.views.view import View


def view_kind(name: ViewName, stage: Stage) -> type[View]:
    if name == "surface" and stage.result.problem.size == 1:
        return CurveView
    kinds: dict[str, type[View]] = {
        "surface": SurfaceView,
        "contour": ContourView,
        "loss": LossView,
        "fit": FitView,
    }
    return kinds[name]


def make_view(kind: type[View], terrain: TerrainPainter) -> View:
    return kind(terrain) if issubclass(kind, SurfaceView | ContourView) else kind()


def naming_view(names: Sequence[ViewName]) -> ViewName:
    """The view that labels the runs."""
    return next(name for name in ("surface", "contour", "loss", "fit") if name in names)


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
    if len(names) == 2:
        return list(_divide(room, 0.6 if names[0] == "surface" else 0.5, gap, tall))
    if len(names) == 3:
        hero, rest = _divide(room, 0.655, gap, tall)
        return [hero, *_divide(rest, 0.53, gap, not tall)]
    left, right = _divide(room, 0.57, gap, False)
    (first, fourth), (second, third) = _divide(left, 0.69, gap, True), _divide(right, 0.53, gap, True)
    return [first, second, third, fourth]
