"""The app's icon, in the formats of Windows and macOS."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIDE = 1024


def write_icons(drawing: Path, folder: Path) -> None:
    canvas = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    picture = Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(canvas.constBits()))
    folder.mkdir(parents=True, exist_ok=True)
    for ending in ("ico", "icns"):
        picture.save(folder / f"gdstudio.{ending}")
