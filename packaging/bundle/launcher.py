"""What the bundle's executables run."""

import os
import sys
from pathlib import Path

import kernel_cache

from gdstudio.cli import main


def restore_library_path() -> None:
    """This process has read it already. A program that it starts must not load the bundle's libraries."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    restore_library_path()
    shipped = next(filter(Path.is_dir, (Path(__file__).parent / "kernels").iterdir()))
    kernel_cache.use(kernel_cache.writable_copy(shipped))
    os.environ["GDSTUDIO_COMMAND"] = sys.argv[0]
    sys.exit(main(opens_anyway=not (sys.stderr and sys.stderr.isatty())))
