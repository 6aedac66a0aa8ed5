"""Use the built app as a user without Python would. What it writes stays in build/smoke, to be looked at."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import pptx
import xlsxwriter
from numpy.typing import NDArray
from places import FOLDER, ROOT
from PySide6.QtGui import QGuiApplication, QImage

OUTPUT = ROOT / "build" / "smoke"
_PATIENCE = 180  # seconds
_LEAST_GREEN = 0.01
_PASSED_ON = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR")
_PROGRAMS = {"win32": "gdstudio.exe", "darwin": "gdstudio.app/Contents/MacOS/gdstudio"}
# The words of NUMBA_DEBUG_CACHE, for a kernel that had to be compiled and for the painter without OpenGL.
_COMPILED, _OWN_PAINTER = "[cache] data saved", "triangles.fill"


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {fault}")


@dataclass(frozen=True)
class App:
    window_program: Path
    needs_opengl: bool

    @property
    def environment(self) -> dict[str, str]:
        home = str(OUTPUT / "home")
        passed = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        passed |= {"GDSTUDIO_SOFTWARE_OPENGL": "1"} if self.needs_opengl else {}
        homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home)
        return passed | homes | {"PATH": "", "NUMBA_DEBUG_CACHE": "1"}

    def says(self, *words: str, **variables: str) -> str:
        console = self.window_program.with_name("gdstudio-cli.exe")
        done = subprocess.run(
            [console if console.exists() else self.window_program, *words],
            env=self.environment | variables,
            cwd=OUTPUT,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
        )
        require(not done.returncode and "Traceback" not in done.stderr, f"{words}:\n{done.stderr}")
        require(_COMPILED not in done.stdout, f"a kernel did not come ready compiled:\n{done.stdout}")
        return "\n".join(line for line in done.stdout.splitlines() if not line.startswith("[cache]"))


def write_workbook(name: str, feature: str) -> None:
    """Its exact fit has no loss."""
    with xlsxwriter.Workbook(OUTPUT / name) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([(feature, "price"), *((area, 3 * area + 7) for area in range(20))]):
            sheet.write_row(number, 0, row)


def pixels(image: QImage) -> NDArray[np.int16]:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    flat = np.frombuffer(image.constBits(), np.uint8)
    return flat.reshape(image.height(), image.width(), 4).astype(np.int16)


def is_terrain(picture: NDArray[np.integer]) -> NDArray[np.bool_]:
    return np.asarray(picture[..., 1] > picture[..., 0] + 12)


def tells_its_version(app: App) -> None:
    require(app.says("--version").startswith("gdstudio "), "no version was printed")


def reads_a_workbook(app: App) -> None:
    write_workbook("houses.xlsx", "area")
    report = json.loads(app.says("run", "houses.xlsx", "--method", "newton", "--method", "sgd", "--json"))
    require(report["runs"][0]["loss"] < 1e-9, f"the workbook's line was not found: {report}")


def guesses_an_encoding(app: App) -> None:
    rows = "".join(f"{area},{3 * area}\n" for area in range(20))
    (OUTPUT / "houses.csv").write_bytes(f"房屋的建筑面积,房屋的销售价格\n{rows}".encode("gb18030"))
    app.says("run", "houses.csv", "--target", "房屋的销售价格")


def exports_a_movie(app: App) -> None:
    app.says("export", "houses.xlsx", "-o", "movie.mp4", "--seconds", "2", "--fps", "15", "--size", "960x540")
    with av.open(str(OUTPUT / "movie.mp4")) as movie:
        frames = [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]
    require(len(frames) == 30, f"the movie has {len(frames)} frames")
    require(is_terrain(frames[-1].astype(int)).mean() > _LEAST_GREEN, "the movie shows no mountain")


def exports_a_deck(app: App) -> None:
    app.says("export", "rosenbrock", "-o", "deck.pptx", "--build", "0-2")
    require(len(pptx.Presentation(str(OUTPUT / "deck.pptx")).slides) >= 3, "the deck lacks slides")


def exports_the_other_kinds(app: App) -> None:
    for name in ("figure.svg", "figure.pdf"):
        app.says("export", "penguins", "-o", name)
    app.says("export", "-o", "movie.gif", "--seconds", "1", "--size", "640x360")
    app.says("basins", "himmelblau", "-o", "basins.png")  # large enough for a loop of its own
    app.says("sweep", "line-points", "-o", "sweep.csv")


def writes_chinese(app: App) -> None:
    """Missing glyphs would draw any two names as the same boxes."""
    no_fonts, pictures = OUTPUT / "no-fonts.conf", []
    no_fonts.write_text("<fontconfig/>")
    for name, feature in (("chinese-other.png", "年龄"), ("chinese.png", "面积")):
        write_workbook("房价.xlsx", feature)
        app.says("export", "房价.xlsx", "--lang", "zh", "-o", name, FONTCONFIG_FILE=str(no_fonts))
        pictures.append(pixels(QImage(str(OUTPUT / name))))
    require((pictures[0] != pictures[1]).any(), "Chinese is drawn as boxes")


@contextmanager
def _terminal() -> Iterator[tuple[int, Callable[[], str]]]:
    """A stream, and a way to read it. On a pipe, the app's output would be lost when it is stopped."""
    if sys.platform != "linux":
        yield subprocess.DEVNULL, str
    else:
        reader, writer = os.openpty()
        os.set_blocking(reader, False)
        with os.fdopen(reader, "rb") as heard, os.fdopen(writer, "wb"):
            yield writer, lambda: (heard.read() or b"").decode(errors="replace")


def opens_the_window(app: App) -> None:
    screen, log = QGuiApplication.primaryScreen(), OUTPUT / "window.log"
    desktop = is_terrain(pixels(screen.grabWindow(0).toImage()))

    def shows_mountain() -> bool:
        shot = screen.grabWindow(0).toImage()
        shot.save(str(OUTPUT / "window.png"))
        return bool((is_terrain(pixels(shot)) & ~desktop).mean() > _LEAST_GREEN)

    with log.open("wb") as errors, _terminal() as (stream, heard):
        command, deadline = [app.window_program, OUTPUT / "houses.xlsx"], time.monotonic() + _PATIENCE
        window = subprocess.Popen(command, env=app.environment, stdout=stream, stderr=errors)
        try:
            while window.poll() is None and time.monotonic() < deadline and not shows_mountain():
                time.sleep(0.2)
            time.sleep(2)  # for errors that come with playing
            is_showing, said = window.poll() is None and shows_mountain(), heard()
        finally:
            window.kill()
            window.wait()
    complaints = log.read_text(errors="replace")
    require(is_showing and "Traceback" not in complaints, f"the window shows no mountain:\n{complaints}")
    require(_COMPILED not in said, f"a kernel did not come ready compiled:\n{said}")
    if app.needs_opengl and sys.platform == "linux":
        require("[cache]" in said and _OWN_PAINTER not in said, f"the window did without OpenGL:\n{said}")


CHECKS = (
    tells_its_version,
    reads_a_workbook,
    guesses_an_encoding,
    exports_a_movie,
    exports_a_deck,
    exports_the_other_kinds,
    writes_chinese,
    opens_the_window,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER, help="dist/gdstudio by default")
    parser.add_argument("--opengl", action="store_true", help="on Linux, fail if the window does without it")
    options = parser.parse_args()
    app = App(options.folder.resolve() / _PROGRAMS.get(sys.platform, "gdstudio"), options.opengl)
    require(app.window_program.is_file(), f"there is no {app.window_program}")
    shutil.rmtree(OUTPUT, ignore_errors=True)
    (OUTPUT / "home").mkdir(parents=True)
    _application = QGuiApplication([])  # for the screenshots
    for check in CHECKS:
        began = time.monotonic()
        check(app)
        print(f"ok {time.monotonic() - began:5.1f} s  {check.__name__.replace('_', ' ')}", flush=True)


if __name__ == "__main__":
    main()
