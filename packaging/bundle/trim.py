"""What PyInstaller would gather, but the app does better without."""

import re
import subprocess
import sys
from pathlib import Path, PurePath

Entry = tuple[str, str, str]
"""PyInstaller's record of a file: its place in the bundle, its source and its kind."""

UNUSED_MODULES = [
    *("_hashlib", "_ssl", "readline", "sqlite3", "ssl", "tkinter", "curses", "pydoc_data"),
    *("pip", "pkg_resources", "setuptools", "numpy.f2py"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("PySide6.QtDBus", "PySide6.QtNetwork"),
]
_UNUSED_FILES = re.compile(
    r"/plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|/plugins/platforms/libq(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)"
    r"|/plugins/.*(qgtk3|virtualkeyboard|qpdf|qtiff|qwebp)"
    r"|^PySide6/.*translations/(?!qtbase_zh)"
    r"|direct_url\.json$"
)
# Every Linux desktop has these. Its graphics drivers and font settings need its own, newer versions.
_DESKTOP_LIBRARIES = re.compile(
    r"lib(stdc\+\+|gcc_s|mvec|z|zstd|X11|X11-xcb|fontconfig|freetype|dbus-1|(glib|gthread|gio|gobject)-2\.0"
    r"|xcb-(glx|randr|shm|sync|xfixes))\.so"
)


def is_from_system(entry: Entry) -> bool:
    """A library that came neither in a wheel nor as one of Python's modules."""
    _place, source, kind = entry
    return kind == "BINARY" and not Path(source).resolve().is_relative_to(Path(sys.prefix).resolve())


def _linked_names(library: str) -> list[str]:
    headers = subprocess.run(["objdump", "-p", library], capture_output=True, text=True, check=True).stdout
    return re.findall(r"NEEDED\s+(\S+)", headers)


def _unlinked(entries: list[Entry]) -> set[str]:
    """The names of the Qt and system libraries that nothing left in the bundle needs."""
    binaries = [entry for entry in entries if entry[2] in ("BINARY", "EXTENSION")]
    spare = {
        PurePath(entry[0]).name: entry[1]
        for entry in binaries
        if (is_from_system(entry) and "libpython" not in entry[0]) or "/Qt/lib/" in entry[0]
    }
    needed = [source for place, source, _kind in binaries if PurePath(place).name not in spare]
    while needed:
        needed += [
            spare.pop(name)
            for name in _linked_names(needed.pop())
            if name in spare and not _DESKTOP_LIBRARIES.match(name)
        ]
    return set(spare)


def trimmed(entries: list[Entry]) -> list[Entry]:
    kept = [entry for entry in entries if not _UNUSED_FILES.search(PurePath(entry[0]).as_posix())]
    unlinked = _unlinked(kept) if sys.platform == "linux" else set()
    return [entry for entry in kept if PurePath(entry[0]).name not in unlinked]


def strip_symbols(contents: Path) -> None:
    """On Linux. Not of every library: strip can break those that a wheel's builder has relinked."""
    patterns = ("libpython*", "python3*/lib-dynload/*.so", "llvmlite/binding/*.so")
    subprocess.run(["strip", *(file for each in patterns for file in contents.glob(each))], check=True)
