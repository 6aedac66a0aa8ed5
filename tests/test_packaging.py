import re
import shlex
import sys
import zipfile

import pytest
from support import ROOT, green_share, headless, pixels

from gdstudio.cli import main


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
            (tmp_path / "scene.toml").write_text(code, encoding="utf-8")
            assert main(["run", "scene.toml"]) == 0
        elif language == "python":
            exec(re.sub(r"gdstudio\.show\(.*", "", code), {})
        elif language == "sh":
            for line in re.findall(
                r"^(?:gdstudio|python3 packaging/bootstrap.py) ((?:run|export|list).*)", code, re.MULTILINE
            ):
                assert main(shlex.split(line, comments=True)) == 0
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
