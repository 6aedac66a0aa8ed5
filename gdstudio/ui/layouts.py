"""Widgets in rows and columns."""

from collections.abc import Iterable

from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)


def fill(
    layout: QBoxLayout, parts: Iterable[QWidget | None], spacing: int = 6, margin: int = 0
) -> QBoxLayout:
    """None stands for a stretch."""
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addStretch(1) if part is None else layout.addWidget(part)
    return layout


def row(*parts: QWidget | None, spacing: int = 6) -> QWidget:
    widget = QWidget()
    fill(QHBoxLayout(widget), parts, spacing)
    return widget


def column(*parts: QWidget | None, spacing: int = 6) -> QWidget:
    widget = QWidget()
    fill(QVBoxLayout(widget), parts, spacing)
    return widget
