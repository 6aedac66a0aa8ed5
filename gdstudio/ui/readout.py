"""The selected run's numbers at the playhead."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from gdstudio.engine.plan import Status
from gdstudio.i18n import _
from gdstudio.numerals import show, show_point, subscripted
from gdstudio.study.frame import Frame
from gdstudio.study.report import shortfall
from gdstudio.study.titles import outcome_text
from gdstudio.ui.controls import plain_tip
from gdstudio.ui.studio import Studio
from gdstudio.views.style import LIGHT
from gdstudio.views.text import NORMAL, SMALL, elided, width_of, write

_LINE = 19


class Readout(QWidget):
    """Painted by hand, since a label that changes at every frame would lay the window out again each time."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio, self.colors = studio, LIGHT
        self.setFixedHeight(_LINE)
        studio.framed.connect(self.update)
        studio.staged.connect(self._fit)

    def _fit(self) -> None:
        if stage := self._studio.stage:
            self.setFixedHeight(
                _LINE * (2 if stage.regression and not self._studio.scene.view.worked_step else 1)
            )

    def lines(self, frame: Frame) -> list[tuple[str, str]]:
        """On each line, the numbers and a remark."""
        result, step = frame.stage.result, frame.balls[frame.selected].step
        run, problem = result.runs[frame.selected], result.problem
        trace, exact = run.trace, self._studio.exact_loss
        loss, relation = trace.losses[step], "=" if trace.knows_loss(step) else "≈"
        if exact and exact[0] == (trace, step):
            loss, relation = exact[1], "="
        loss_text = f"{problem.loss_symbol} {relation} {show(loss, 7 if relation == '=' else 3)}"
        ended = step == trace.steps and trace.status != Status.RUNNING
        outcome = outcome_text(trace) if ended else ""
        regression = frame.stage.regression
        if regression is None:
            names = ", ".join(map(subscripted, problem.symbols))
            names = names if problem.size == 1 else f"({names})"
            return [(f"{loss_text}     {names} = {show_point(trace.path[step])}", outcome)]
        walked = _("as walked, normalised: θ = {theta}").format(theta=show_point(trace.path[step]))
        second = walked if regression.normalize else _("walked in the file's own units")
        own = show_point(problem.in_own_units(trace.path[step]))
        short = shortfall(result, run) if ended else ""
        if frame.look.worked_step:  # which gives θ as it is walked
            units = _(", in the file's own units") * regression.normalize
            return [(f"{loss_text}     θ = {own}{units}", short or outcome)]
        return [(f"{loss_text}     θ = {own}", outcome), (second, short)]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (frame := self._studio.frame):
            problem, ball = frame.stage.result.problem, frame.balls[frame.selected]
            theta = problem.in_own_units(frame.stage.traces[frame.selected].path[ball.step])
            lines = [
                f"{subscripted(symbol)} = {show(value, 10)}" + f"  ({name})" * (name != symbol)
                for symbol, name, value in zip(problem.symbols, problem.names, theta, strict=True)
            ]
            QToolTip.showText(event.globalPos(), plain_tip("\n".join(lines)), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, style = self._studio.frame, self.colors
        if frame is None:
            return
        with QPainter(self) as painter:
            title = elided(frame.stage.titles[frame.selected], max(170, self.width() / 4), NORMAL, "bold")
            color = style.run_color(frame.stage.colors[frame.selected])
            left = write(painter, title, 4, _LINE / 2, color, face="bold").right() + 16
            for row, (numbers, remark) in enumerate(self.lines(frame)):
                y, size = _LINE * (row + 0.5), SMALL if row else NORMAL
                write(
                    painter,
                    remark,
                    self.width() - 4,
                    y,
                    style.warning if row else style.muted,
                    SMALL,
                    anchor=1,
                )
                room = self.width() - left - width_of(remark, SMALL) - 20
                write(painter, elided(numbers, room, size), left, y, style.muted if row else style.ink, size)
