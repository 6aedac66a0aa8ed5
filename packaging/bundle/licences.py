"""Gathers the licences of everything in the bundle."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from places import HERE

from gdstudio.assets_folder import ASSETS

_TEXTS = HERE / "licence_texts"
_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|cyclonedx\.json|cdx\.json", re.IGNORECASE)
_UNDER_QT_LICENCE = ("pyside6-essentials", "shiboken6")  # their wheels hold no text of it


def runtime_closure(root: str) -> dict[str, metadata.Distribution]:
    """A distribution and all that it needs on this platform, by canonical name."""
    visited: set[tuple[str, str]] = set()
    waiting = [(root, "")]
    while waiting:
        name, extra = waiting.pop()
        if (name, extra) not in visited:
            visited.add((name, extra))
            for need in map(Requirement, metadata.requires(name) or ()):
                if not need.marker or need.marker.evaluate({"extra": extra}):
                    waiting += [(canonicalize_name(need.name), each) for each in ("", *need.extras)]
    return {name: metadata.distribution(name) for name, _extra in sorted(visited)}


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _licence_name(package: metadata.Distribution) -> str:
    fields = package.metadata.json
    classified = [each.split(" :: ")[-1] for each in fields.get("classifier", ()) if each[:7] == "License"]
    stated = str(fields.get("license_expression") or fields.get("license") or "")
    return stated if stated and "\n" not in stated else ", ".join(classified) or "see its folder"


def _add_package(name: str, package: metadata.Distribution, folder: Path) -> str:
    notices = [
        file
        for file in package.files or ()
        if file.suffix not in (".py", ".pyc")
        and _NOTICE.search(str(file) if file.parts[0].endswith(".dist-info") else file.name)
    ]
    if not notices and name not in _UNDER_QT_LICENCE:
        sys.exit(f"gdstudio: {name} has no licence file, so it cannot be bundled.")
    for file in notices:
        _copy(Path(file.locate()), folder.joinpath(name, *(file.parts[1:] or file.parts)))
    return f"{package.name} {package.version}: {_licence_name(package)}"


def _add_python(folder: Path) -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = [text for place in places for text in place.glob("LICENSE*")]
    if not texts:
        sys.exit("gdstudio: this Python has no licence file, so it cannot be bundled.")
    _copy(texts[0], folder / "python" / "LICENSE.txt")
    return f"Python {platform.python_version()}: PSF-2.0"


def _add_system_library(library: Path, folder: Path) -> str:
    """Debian and its kin keep a notice for each package."""
    if shutil.which("dpkg-query"):
        # The package may know it under /lib or under /usr/lib.
        query = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
        owner = subprocess.run(query, capture_output=True, text=True).stdout.partition(":")[0]
        if owner and (notice := Path("/usr/share/doc", owner, "copyright")).exists():
            _copy(notice, folder / "system" / f"{owner}.txt")
            return f"{library.name}: system/{owner}.txt"
    if library.resolve().is_relative_to(Path(sys.base_prefix).resolve()):
        return f"{library.name}: came with Python"
    print(f"gdstudio: no licence was found for {library}", file=sys.stderr)
    return f"{library.name}: no notice was found on the machine that built this"


def _data_credits() -> list[str]:
    sets = tomllib.loads((ASSETS / "datasets.toml").read_text(encoding="utf-8"))
    return [f"{each['title']}: {each['credit']}" for each in sets.values() if "credit" in each]


def write_licences(folder: Path, system_libraries: list[Path], tools: Iterable[str]) -> None:
    """README.txt is the index. `tools` are build tools that leave code of their own in the bundle."""
    shutil.copytree(_TEXTS, folder)
    _copy(ASSETS / "fonts" / "LICENSE.txt", folder / "fonts" / "LICENSE.txt")
    bundled = runtime_closure("gdstudio") | {name: metadata.distribution(name) for name in tools}
    packages = [_add_package(name, package, folder) for name, package in bundled.items()]
    sections = {
        "Python and its packages, each with a folder here": [_add_python(folder), *packages],
        "Libraries from the system that built this": [
            _add_system_library(library, folder) for library in sorted(system_libraries)
        ],
        "Data sets": _data_credits(),
    }
    with (folder / "README.txt").open("a", encoding="utf-8") as index:
        for heading, lines in sections.items():
            print(f"\n{heading}\n{'-' * len(heading)}", *lines, sep="\n", file=index)
