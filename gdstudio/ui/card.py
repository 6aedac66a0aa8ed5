"""One view in the window."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPixmap,
    QRegion,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from gdstudio.study.frame import Frame
from gdstudio.ui import gestures
from gdstudio.ui.studio import Studio
from gdstudio.views.contour import ContourView
from gdstudio.views.marks import pen
from gdstudio.views.style import LIGHT, Style, faded
from gdstudio.views.surface.view import SurfaceView
from gdstudio.views.view import HEADER, View

_CORNER = 8
_SETTLE_AFTER = 150  # milliseconds without change, after which the ground's edges are smoothed


def _draw_frame(painter: QPainter, box: QRect, style: Style) -> None:
    """Only the corners need smoothing, and a plain fill is many times quicker."""
    path = QPainterPath()
    path.addRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), _CORNER, _CORNER)
    inner = QRegion(box.adjusted(1, _CORNER, -1, -_CORNER))
    painter.fillRect(inner.boundingRect(), QColor(style.paper))
    painter.setClipRegion(QRegion(box) - inner)
    painter.fillPath(path, QColor(style.paper))
    painter.strokePath(path, pen(style.rule))
    painter.setClipping(False)


class Card(QWidget):
    def __init__(self, parent: QWidget, studio: Studio, view: View, controls: QWidget) -> None:
        super().__init__(parent, mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._studio, self.view, self.colors = studio, view, LIGHT
        self.veiled = self.bare = False
        self.zoom = 1.0
        self._still, self._still_key = QPixmap(), object()
        self._resting: QPixmap | None = None
        self._futures_key: object = None
        self.drawn: Frame | None = None
        self._pointer: QPointF | None = None
        self._gesture: gestures.Gesture | None = None
        self._terrain = view.terrain if isinstance(view, SurfaceView | ContourView) else None
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_AFTER)
        self._settle.timeout.connect(self._smooth)
        self._finish = QTimer(self, singleShot=True, interval=_SETTLE_AFTER)
        self._finish.timeout.connect(self.update)
        self._smoothing = False
        self.controls = controls
        controls.setParent(self)
        controls.installEventFilter(self)

    def _place_of(self, event: QSinglePointEvent) -> QPointF:
        return event.position() / self.zoom

    def dress(self, zoom: float, bare: bool) -> None:
        """A bare card has no frame and no buttons."""
        self.zoom, self.bare = zoom, bare
        self.controls.setVisible(not bare)
        self._place_controls()

    def _smooth(self) -> None:
        self._smoothing, self._still_key = True, object()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_controls()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place_controls()
        return False

    def _place_controls(self) -> None:
        self.controls.adjustSize()
        self.controls.move(
            self.width() - self.controls.width() - 7, (HEADER - self.controls.height()) // 2 + 1
        )
        self.view.controls_width = 0 if self.bare else self.controls.width() / self.zoom
        self.update()

    def _prepare(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(self.zoom, self.zoom)

    def _draw_still(self, frame: Frame) -> None:
        ratio, box = (
            self.devicePixelRatioF(),
            QRectF(0, 0, self.width() / self.zoom, self.height() / self.zoom),
        )
        pixels = self.size() * ratio + QSize(1, 1)  # at a fractional scale the edge may round either way
        if self._still.size() != pixels:
            self._still = QPixmap(pixels)
        self._still.setDevicePixelRatio(ratio)
        self._still.fill(QColor(self.colors.paper if self.bare else self.colors.desk))
        if self._terrain:
            self._terrain.hurried, self._smoothing = not self._smoothing, False
        with QPainter(self._still) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.bare:
                _draw_frame(painter, self.rect(), self.colors)
            painter.scale(self.zoom, self.zoom)
            self.view.draw_still(painter, box, frame, self.colors)
        if self._terrain and self._terrain.rough:
            self._settle.start()

    def refresh(self) -> None:
        frame = self._studio.frame
        if (
            self.view.moves
            or not (frame and self.drawn)
            or self.view.resting_key(frame) != self.view.resting_key(self.drawn)
        ):
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.drawn = self._studio.frame
        if frame is None:
            return
        key = (
            self.view.still_key(frame),
            self.size(),
            self.devicePixelRatioF(),
            self.colors,
            self.view.names_runs,
            self.view.controls_width,
            self.zoom,
            self.bare,
        )
        if key != self._still_key:
            self._draw_still(frame)
            self._still_key, self._resting, self._futures_key = key, None, object()
        futures = self.view.futures_key(frame)
        changing, self._futures_key = futures != self._futures_key, futures
        # Futures that change at every frame, as in a drag, are not worth a picture of their own.
        if changing or futures is None:
            self._resting, self.view.hurried = None, True
            if futures is not None:
                self._finish.start()
        elif self._resting is None:
            self._resting, self.view.hurried = self._still.copy(), False
            with QPainter(self._resting) as painter:
                self._prepare(painter)
                self.view.draw_futures(painter, frame, self.colors)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._resting or self._still)
            self._prepare(painter)
            if self._resting is None:
                self.view.draw_futures(painter, frame, self.colors)
            self.view.draw_moving(painter, frame, self.colors)
            if self._pointer is not None:
                self.view.draw_hover(painter, self._pointer, frame, self.colors)
            if self.veiled:
                painter.fillRect(self.rect(), faded(self.colors.desk, 0.7))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.drawn and self._gesture is None:
            self._gesture = gestures.begin(
                self._studio, self.drawn.stage, self.view, event, self._place_of(event)
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = self._place_of(event)
        if self._gesture:
            self._gesture.move(self._place_of(event))
        elif self.drawn:
            self.setCursor(gestures.cursor_at(self.drawn.stage, self.view, self._place_of(event)))
        if type(self.view).draw_hover is not View.draw_hover:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.finish(self._place_of(event))
            self._studio.store.end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.drawn and isinstance(self.view, SurfaceView):
            gestures.zoom(
                self._studio,
                self.drawn.stage,
                self.view,
                self._place_of(event),
                1.0012 ** event.angleDelta().y(),
            )
