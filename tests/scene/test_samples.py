"""Files as gdstudio wrote them. They are never rewritten: every later release must open them whole."""

import tomllib
from pathlib import Path

import pytest

import gdstudio
from gdstudio.scene.file import load
from gdstudio.scene.model import Camera, Run
from gdstudio.scene.writing import as_bytes

SAMPLES = Path(__file__).with_name("samples")


def assert_holds(whole, part):
    if isinstance(part, dict):
        for key, value in part.items():
            assert_holds(whole[key], value)
    elif isinstance(part, list):
        for pair in zip(whole, part, strict=True):
            assert_holds(*pair)
    else:
        assert whole == part


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_saving_again_keeps_every_key(path):
    again = tomllib.loads(as_bytes(load(path), SAMPLES).decode())
    assert_holds(again, tomllib.loads(path.read_text(encoding="utf-8")))


def test_a_function():
    result = gdstudio.run(SAMPLES / "format-1-function.toml")
    assert result.runs[0].theta == pytest.approx([-4 * 0.924**2, 0.9**2])
    assert result.scene.runs[1] == Run(
        "momentum", 0.01, (("beta", 0.8),), None, "cosine", 0.5, "", 5, (-4, -1)
    )
    assert (result.scene.title, result.scene.view.camera) == ("动量 and α", Camera(60, 30, 1.5))


def test_a_table():
    result = gdstudio.run(SAMPLES / "format-1-data.toml")
    # The first batch is a flat of size 1 and a house of size 2, both predicted at one half.
    assert result.runs[0].path[1] == pytest.approx([0, -0.1 * (0.5 * 1 - 0.5 * 2) / 2])


def test_a_lecture_with_a_fork_and_a_rule():
    runs = gdstudio.run(SAMPLES / "format-1-lecture.toml").runs
    assert [run.path[:, 0].tolist() for run in runs] == [
        [1, -2, 4, -8],
        [1, -2, -1, -0.5],
        [1, 0.75, 0.5, 0.25],
    ]
    assert gdstudio.run(SAMPLES / "format-1-lecture.toml", scene=2).rows == 235
