import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from PIL import Image
from support import ROOT, green_share, headless, pixels

from gdstudio.cli import main

BUNDLE = ROOT / "packaging" / "bundle"


@pytest.fixture
def bundle_module(monkeypatch):
    monkeypatch.syspath_prepend(BUNDLE)
    return importlib.import_module


def test_the_wheel_works_outside_the_checkout(tmp_path):
    built = headless("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = (
        "import gdstudio; print(gdstudio.assets_folder.ASSETS);"
        "gdstudio.export(gdstudio.run('penguins'), 'a.png')"
    )
    done = headless("-c", script, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert done.stdout.strip() == str(tmp_path / "site" / "gdstudio" / "assets"), done.stderr
    assert green_share(pixels(tmp_path / "a.png")) > 0.03


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are quoted for a POSIX shell")
@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_the_manuals_examples_run_and_its_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "houses.csv").write_text(
        "area,rooms,price\n50,2,150\n80,3,230\n65,2,190\n120,5,330\n95,3,280\n"
    )
    text = page.read_text(encoding="utf-8")
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "toml":
            name = "lecture.toml" if "[[scenes]]" in code else "scene.toml"
            (tmp_path / name).write_text(code, encoding="utf-8")
            assert main(["run", name]) == 0
        elif language == "python":
            exec(re.sub(r"gdstudio\.show\(.*", "", code), {})
        elif language == "sh":
            for line in re.findall(
                r"^(?:gdstudio|python3 packaging/bootstrap.py) ((?:run|export|basins|sweep|list).*)",
                code,
                re.MULTILINE,
            ):
                assert main(shlex.split(line, comments=True)) == 0
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()


def test_the_bundles_licences_cover_what_runs_and_nothing_else(bundle_module, tmp_path):
    licences = bundle_module("licences")
    assert {"lxml", "pillow", "python-pptx"} <= set(licences.runtime_closure("python-pptx"))
    licences.write_licences(tmp_path / "licences", [], tools=())
    folders = {each.name for each in (tmp_path / "licences").iterdir()}
    assert {"fonts", "llvmlite", "numba", "numpy", "python", "GPL-3.txt", "LGPL-3.txt"} <= folders
    assert not {"pandas", "pytest", "scipy"} & folders
    index = (tmp_path / "licences" / "README.txt").read_text(encoding="utf-8")
    assert all(words in index for words in ("x264", "PySide6", "Auto MPG", "CC BY 4.0"))


def test_the_icons_show_the_drawing(bundle_module, tmp_path):
    bundle_module("icons").write_icons(ROOT / "assets" / "icons" / "gdstudio.svg", tmp_path)
    for name in ("gdstudio.ico", "gdstudio.icns"):
        with Image.open(tmp_path / name) as file:
            icon = file.convert("RGBA").resize((64, 64))
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((27, 27))[0] > 240  # the ball


def test_shipped_kernels_serve_from_another_place_and_with_no_writable_home(tmp_path):
    def cache_log(folder, caches):
        script = (
            f"import pathlib, kernel_cache as cache; path = pathlib.Path; cache.use({folder});"
            "import numpy; from gdstudio.engine.kernel.shuffle import shuffle;"
            "shuffle(numpy.zeros((1, 2), int), numpy.zeros(2, 'uint32'))"
        )
        homes = dict.fromkeys(("XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path / caches))
        search = os.pathsep.join(map(str, (BUNDLE, ROOT)))
        done = headless("-c", script, cwd=tmp_path, PYTHONPATH=search, NUMBA_DEBUG_CACHE="1", **homes)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "data saved" in cache_log("path('built')", "caches")
    (tmp_path / "built").rename(tmp_path / "moved")
    (tmp_path / "a file").touch()
    for caches in ("caches", "a file"):
        assert "data loaded" in cache_log("cache.writable_copy(path('moved'))", caches)
    assert [each.name for each in (tmp_path / "caches" / "gdstudio").iterdir()] == ["moved"]


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_desktop_entry_is_added_and_removed(tmp_path):
    folder, data = tmp_path / "my $apps 100%", tmp_path / "data"
    folder.mkdir()
    for file in (BUNDLE / "add-to-menu.sh", BUNDLE / "gdstudio.desktop", ROOT / "assets/icons/gdstudio.svg"):
        shutil.copy(file, folder)
    environment = os.environ | {"XDG_DATA_HOME": str(data)}
    subprocess.run([folder / "add-to-menu.sh"], env=environment, check=True)
    entry = (data / "applications" / "gdstudio.desktop").read_text(encoding="utf-8")
    assert re.findall("^Exec=(.*)", entry, re.MULTILINE) == [rf'"{tmp_path}/my \\$apps 100%%/gdstudio" %f']
    subprocess.run([folder / "add-to-menu.sh", "--remove"], env=environment, check=True)
    assert not list(data.rglob("gdstudio.*"))
