"""Build the self-contained app and its archive. `bootstrap.py bundle` runs this in a clean environment."""

import os
import platform
import secrets
import shutil
import sys
import tarfile
from importlib import metadata
from pathlib import Path

import kernel_cache
import PyInstaller.__main__
from icons import write_icons
from places import DIST, FOLDER, FROZEN, HERE, ICONS, KERNELS, LICENCES, WORK
from trim import strip_symbols

import gdstudio
from gdstudio.assets_folder import ASSETS

_LOGO = ASSETS / "icons" / "gdstudio.svg"


def say(message: str) -> None:
    print(f"gdstudio: {message}", file=sys.stderr, flush=True)


def compile_kernels() -> None:
    # The folder's name keeps this build's kernels apart from any other's on a user's machine.
    kernel_cache.use(KERNELS / secrets.token_hex(8))
    for source in ("rosenbrock", "line-points"):
        gdstudio.export(gdstudio.run(source), WORK / f"{source}.png")


def assemble_folder() -> None:
    DIST.mkdir(exist_ok=True)
    if sys.platform == "darwin":
        FOLDER.mkdir()
        shutil.move(FROZEN / "gdstudio.app", FOLDER)
    else:
        shutil.move(FROZEN / "gdstudio", FOLDER)
    shutil.copytree(LICENCES, FOLDER / "licences")
    if sys.platform == "linux":
        strip_symbols(FOLDER / "_internal")
        for file in (HERE / "gdstudio.desktop", HERE / "add-to-menu.sh", _LOGO):
            shutil.copy(file, FOLDER)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def write_archive() -> Path:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    stem = DIST / f"gdstudio-{metadata.version('gdstudio')}-{system}-{platform.machine().lower()}"
    if os.name == "nt":
        return Path(shutil.make_archive(str(stem), "zip", DIST, FOLDER.name))
    # Python's zip files would lose the symbolic links.
    path = Path(f"{stem}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(FOLDER, FOLDER.name, filter=_without_owner)
    return path


def main() -> None:
    for stale in filter(Path.exists, (WORK, FOLDER)):
        shutil.rmtree(stale)
    write_icons(_LOGO, ICONS)
    say("compiling the engine")
    compile_kernels()
    say("gathering the app")
    folders = [f"--workpath={WORK / 'pyinstaller'}", f"--distpath={FROZEN}"]
    PyInstaller.__main__.run([str(HERE / "gdstudio.spec"), *folders, "--log-level=WARN"])
    assemble_folder()
    say("writing the archive")
    archive = write_archive()
    say(f"built {FOLDER} and {archive} ({archive.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
