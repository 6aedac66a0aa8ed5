"""One view in the window."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from gdstudio.study.stage import Frame
from gdstudio.ui import gestures
from gdstudio.ui.studio import Studio
from gdstudio.views.contour import ContourView
from gdstudio.views.marks import pen
from gdstudio.views.style import LIGHT, faded
from gdstudio.views.surface.view import SurfaceView
from gdstudio.views.view import HEADER, View

_SETTLE_AFTER = 150  # milliseconds without change, after which the ground's edges are smoothed


class Card(QWidget):
    def __init__(self, parent: QWidget, studio: Studio, view: View, controls: QWidget) -> None:
        super().__init__(parent, mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._studio, self.view, self.colors = studio, view, LIGHT
        self.veiled = False
        self._still, self._still_key = QPixmap(), object()
        self._drawn: Frame | None = None
        self._pointer: QPointF | None = None
        self._gesture: gestures.Gesture | None = None
        self._terrain = view.terrain if isinstance(view, SurfaceView | ContourView) else None
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_AFTER)
        self._settle.timeout.connect(self._smooth)
        self._smoothing = False
        self.controls = controls
        controls.setParent(self)
        controls.installEventFilter(self)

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
        self.view.controls_width = self.controls.width()
        self.update()

    def _draw_still(self, frame: Frame) -> None:
        ratio, box = self.devicePixelRatioF(), QRectF(self.rect())
        if self._still.size() != self.size() * ratio:
            self._still = QPixmap(self.size() * ratio)
        self._still.setDevicePixelRatio(ratio)
        self._still.fill(QColor(self.colors.desk))
        if self._terrain:
            self._terrain.hurried, self._smoothing = not self._smoothing, False
        with QPainter(self._still) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(self.colors.rule))
            painter.setBrush(QColor(self.colors.paper))
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            self.view.draw_still(painter, box, frame, self.colors)
        if self._terrain and self._terrain.rough:
            self._settle.start()

    def refresh(self) -> None:
        frame = self._studio.frame
        if (
            self.view.moves
            or not (frame and self._drawn)
            or self.view.still_key(frame) != self.view.still_key(self._drawn)
        ):
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self._drawn = self._studio.frame
        if frame is None:
            return
        key = (
            self.view.still_key(frame),
            self.size(),
            self.devicePixelRatioF(),
            self.colors,
            self.view.names_runs,
            self.view.controls_width,
        )
        if key != self._still_key:
            self._draw_still(frame)
            self._still_key = key
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.view.draw_moving(painter, frame, self.colors)
            if self._pointer is not None:
                self.view.draw_hover(painter, self._pointer, frame, self.colors)
            if self.veiled:
                painter.fillRect(self.rect(), faded(self.colors.desk, 0.7))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawn and self._gesture is None:
            self._gesture = gestures.begin(self._studio, self._drawn.stage, self.view, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._gesture:
            self._gesture.move(event.position())
        elif self._drawn:
            self.setCursor(gestures.cursor_at(self._drawn.stage, self.view, event.position()))
        if type(self.view).draw_hover is not View.draw_hover:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.finish(event.position())
            self._studio.store.end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._drawn and isinstance(self.view, SurfaceView):
            gestures.zoom(
                self._studio, self._drawn.stage, self.view, event.position(), 1.0012 ** event.angleDelta().y()
            )
