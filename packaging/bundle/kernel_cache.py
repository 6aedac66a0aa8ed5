"""Lets the bundle carry its kernels ready compiled.

numba ties its cache to the source's path, the executable and the exact processor, so left alone it would
compile again on every machine, and after every move of the folder.
"""

import atexit
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self

from llvmlite import binding

_X86_64_V3 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")


class Locator:
    """What numba asks of a cache's place. A folder belongs to one build, so nothing in it goes stale."""

    folder: ClassVar[Path]

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._line, self._py_file = function.__code__.co_firstlineno, file  # numba's warnings read the file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        return cls(function, file)

    def ensure_cache_path(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return str(self._line)


def common_processor() -> str | None:
    """A widespread instruction set that this machine has. None leaves numba to compile for the machine."""
    if platform.machine().lower() in ("arm64", "aarch64"):
        return "generic"
    with suppress(RuntimeError):  # LLVM cannot tell
        if all(map(binding.get_host_cpu_features().get, _X86_64_V3)):
            return "x86-64-v3"
    return None


def use(folder: Path) -> None:
    """Call this before numba is imported."""
    Locator.folder = folder
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.{Locator.__name__}"
    if "NUMBA_CPU_NAME" not in os.environ and (processor := common_processor()):
        os.environ.update(NUMBA_CPU_NAME=processor, NUMBA_CPU_FEATURES="")


def _user_caches() -> Path:
    variable, usual = {
        "win32": ("LOCALAPPDATA", "AppData/Local"),
        "darwin": ("XDG_CACHE_HOME", "Library/Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", ".cache"))
    return Path(os.environ.get(variable) or Path.home() / usual)


def _fill(folder: Path, shipped: Path) -> Path:
    """File by file, each whole or absent, since another start may be reading the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as drafts:  # this also proves that numba can write here
        for file in shipped.iterdir():
            if not (folder / file.name).exists():
                shutil.copyfile(file, Path(drafts, file.name)).replace(folder / file.name)
    return folder


def writable_copy(shipped: Path) -> Path:
    """numba adds to it on an older processor, and the app's own folder may be read-only."""
    try:
        return _fill(_user_caches() / "gdstudio" / shipped.name, shipped)
    except (OSError, RuntimeError):  # no home, or one that cannot be written to
        folder = tempfile.mkdtemp(prefix="gdstudio-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return _fill(Path(folder), shipped)
