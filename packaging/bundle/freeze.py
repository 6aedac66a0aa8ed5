"""What PyInstaller gathers, and the executables that it makes."""

import sys
from importlib import metadata
from pathlib import Path

from licences import write_licences
from places import HERE, ICONS, KERNELS, LICENCES
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from trim import UNUSED_MODULES, is_from_system, trimmed

from gdstudio.assets_folder import ASSETS

# Each executable's name, and whether it has a console. On Windows one program cannot serve both ways.
_EXECUTABLES = {"win32": {"gdstudio": False, "gdstudio-cli": True}, "darwin": {"gdstudio": False}}
_ICON_FILES = {"win32": str(ICONS / "gdstudio.ico"), "darwin": str(ICONS / "gdstudio.icns")}
# The driver's cache key is a hash of its sources, and pptx finds its templates through its modules' folders.
_NEEDED_AS_FILES = ("gdstudio.engine", "pptx")


def freeze() -> None:
    analysis = Analysis(
        [str(HERE / "launcher.py")],
        datas=[(str(ASSETS), "gdstudio/assets"), (str(KERNELS), "kernels")],
        excludes=UNUSED_MODULES,
        module_collection_mode=dict.fromkeys(_NEEDED_AS_FILES, "pyz+py"),
    )
    files = trimmed([*analysis.binaries, *analysis.datas])
    system_libraries = [Path(entry[1]) for entry in files if is_from_system(entry)]
    write_licences(LICENCES, system_libraries, tools=("pyinstaller", "pyinstaller-hooks-contrib"))
    modules, icon = PYZ(analysis.pure), _ICON_FILES.get(sys.platform)
    executables = [
        EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
        for name, console in _EXECUTABLES.get(sys.platform, {"gdstudio": True}).items()
    ]
    folder = COLLECT(*executables, files, name="gdstudio")
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name="gdstudio.app",
            icon=icon,
            bundle_identifier="org.gdstudio.gdstudio",
            version=metadata.version("gdstudio"),
        )
