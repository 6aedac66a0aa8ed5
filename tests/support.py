import os
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
from PySide6.QtGui import QColor, QImage

import gdstudio

ROOT = Path(__file__).resolve().parent.parent


def one_run(method="gd", **options):
    return gdstudio.run(methods=[method], **options).runs[0]


def headless(*command, cwd=None, **variables):
    """Run Python with no display."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "GDSTUDIO_COMMAND")
    environment = {key: value for key, value in os.environ.items() if key not in hidden} | variables
    arguments = [sys.executable, *map(str, command)]
    return subprocess.run(
        arguments, capture_output=True, encoding="utf-8", env=environment, cwd=cwd, timeout=180
    )


def pixels(image):
    """Rows of red, green, blue and alpha."""
    image = (image if isinstance(image, QImage) else QImage(str(image))).convertToFormat(
        QImage.Format.Format_RGBA8888
    )
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def frames(path):
    with av.open(str(path)) as movie:
        return [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]


def coloured(picture, color, tolerance=12):
    return (np.abs(picture[..., :3] - QColor(color).getRgb()[:3]) <= tolerance).all(axis=-1)


def green_share(picture):
    """How much of a picture is the terrain's green."""
    red, green, _blue, _alpha = np.moveaxis(picture, -1, 0)
    return float((green > red + 12).mean())
