"""Colours. Strong ones belong to the runs, and the ground stays quiet."""

from dataclasses import dataclass

from PySide6.QtGui import QColor


@dataclass(frozen=True)
class Style:
    name: str
    paper: str
    desk: str
    """Behind the cards."""
    ink: str
    muted: str
    rule: str
    accent: str
    highlight: str
    warning: str
    warning_paper: str
    terrain: tuple[str, ...]
    """From the lowest ground to the highest."""
    runs: tuple[str, ...]
    """The first seven follow Okabe and Ito's hues, which colour-blind readers can tell apart."""

    def run_color(self, number: int) -> QColor:
        return QColor(self.runs[(number - 1) % len(self.runs)])


def faded(color: QColor | str, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


LIGHT = Style(
    name="light",
    paper="#ffffff",
    desk="#f2f4f7",
    ink="#1f2733",
    muted="#616d7f",
    rule="#dde2e9",
    accent="#0072b2",
    highlight="#e6f0f8",
    warning="#b3400a",
    warning_paper="#fdf1e7",
    terrain=("#37657c", "#5b9b9a", "#93bfa2", "#c3d3a8", "#e2ddb4", "#e0d0b0", "#f3ebdc"),
    runs=(
        *("#d55e00", "#0072b2", "#a3499a", "#00805c", "#b98200", "#2a9fd8"),
        *("#22272e", "#c8234a", "#5a47c2", "#7d5230", "#687a00", "#e0679f"),
    ),
)
DARK = Style(
    name="dark",
    paper="#1a2029",
    desk="#11151b",
    ink="#e8ecf2",
    muted="#9aa6b6",
    rule="#313a47",
    accent="#56b4e9",
    highlight="#22374a",
    warning="#ffab7a",
    warning_paper="#3a271c",
    terrain=("#1b3a52", "#2a6070", "#46807a", "#6d957c", "#97a27f", "#aaa287", "#d4cebf"),
    runs=(
        *("#ff8b3d", "#56b4e9", "#e48fd6", "#35d0a0", "#f5c542", "#b4e4ff"),
        *("#f2f2f2", "#ff6b88", "#a99bff", "#d2a37a", "#bfd630", "#ffc2dd"),
    ),
)
STYLES = {style.name: style for style in (LIGHT, DARK)}
