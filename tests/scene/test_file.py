import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdstudio
from gdstudio import InputError
from gdstudio.engine.methods import METHODS
from gdstudio.scene.file import load
from gdstudio.scene.presets import presets
from gdstudio.scene.statement import state
from gdstudio.scene.writing import save

BY_HAND = """format = 1
title = "动量 helps"
steps = 2

[problem]
formula = "x^2 + 25y^2"   # a comment
start = [-4, 1.0]

[[runs]]
method = "gd"
lr = 0.038

[[runs]]
method = "momentum"
lr = 0.01
beta = 0.8
start = [-4.0, -1.0]
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_scene_written_by_hand(encoding, newline, table_file):
    result = gdstudio.run(table_file(BY_HAND.replace("\n", newline), "scene.toml", encoding))
    assert result.scene.title == "动量 helps"
    assert result.runs[0].theta == pytest.approx([-4 * 0.924**2, 0.81])
    assert result.runs[1].path[1] == pytest.approx([-3.92, -0.5])


def test_options_override_the_file_and_methods_replace_its_runs(table_file):
    result = gdstudio.run(table_file(BY_HAND, "scene.toml"), steps=1, start=(1, 0), methods=["gd:lr=0.1"])
    assert [run.theta.tolist() for run in result.runs] == [[0.8, 0]]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 1", "format = 2", "format = 2"),
        ("steps = 2", "stepz = 2", "stepz.*steps"),
        ("steps = 2", "steps = 2.5", "steps"),
        ("steps = 2", "steps = 10_000_000", "1,000,000"),
        ("steps = 2", "start = [1, 1]", r"belongs under \[problem\]"),
        ("# a comment", "\nepsilon = 0", "top of the file"),
        ("# a comment", '\nfunction = "bowl"', "one problem"),
        ("# a comment", "\nnormalize = false", "for data"),
        ("# a comment", "\nrange = [3, -3]", "lower end first"),
        ("lr = 0.038", "beta = 0.5", "gd has no key “beta”"),
        ("lr = 0.038", "lr = inf", "lr is inf"),
        ("lr = 0.038", "lr = nan", "lr is nan"),
        ("lr = 0.038", 'lr = "fast"', "lr cannot be"),
        ("beta = 0.8", "beta = 1", "below 1"),
        ('"momentum"', '"momentun"', "momentum"),
        ('"gd"', "gd", "line 10"),
        ("format = 1", "view.camera.tilt = 3", "tilt"),
    ],
)
def test_a_fault_is_refused_by_name(old, new, words, table_file):
    with pytest.raises(InputError, match=words):
        gdstudio.run(table_file(BY_HAND.replace(old, new), "scene.toml"))


RUNS = st.fixed_dictionaries(
    {"method": st.sampled_from(list(METHODS))},
    optional={
        "lr": st.floats(1e-300, 1e9),
        "label": st.text(max_size=12) | st.just("= [\n    1,\n]"),
        "noise": st.floats(0, 9),
        "schedule": st.just("cosine"),
        "start": st.tuples(st.floats(-9, 9), st.floats(-9, 9)),
    },
)
VIEWS = st.fixed_dictionaries(
    {},
    optional={
        "camera": st.just({"azimuth": -12.5, "elevation": 60, "zoom": 2}),
        "playhead": st.integers(0, 99),
        "views": st.just(["loss", "contour"]),
        "log_loss": st.booleans(),
    },
)


@given(st.lists(RUNS, min_size=1, max_size=12), VIEWS, st.text(max_size=20), st.booleans())
def test_a_saved_scene_opens_as_it_was(tmp_path_factory, runs, view, title, maximize):
    scene = state(
        {"problem": {"formula": "x² + |y|"}, "runs": runs, "view": view, "title": title, "maximize": maximize}
    )
    save(scene, path := tmp_path_factory.getbasetemp() / "scene.toml")
    assert load(path) == scene


@pytest.mark.parametrize("name", [*presets("functions"), *presets("datasets")])
def test_a_saved_built_in_gives_the_same_runs_and_look(name, tmp_path):
    before = gdstudio.run(name, view={"log_loss": False, "selected": 1})
    after = gdstudio.run(gdstudio.save(before, tmp_path / "scene.toml"))
    assert after.scene.view == before.scene.view
    assert all(np.array_equal(old.path, new.path) for old, new in zip(before.runs, after.runs, strict=True))


def test_a_saved_scene_carries_the_columns_it_uses_and_no_more(table_file, tmp_path):
    data = table_file("secret,hours,passed\nann,1.5,no\nbob,2,yes\ncy,NA,no\ndi,3,no\ned,4.25,yes\n")
    before = gdstudio.run(data)
    path = gdstudio.save(before, tmp_path / "scene.toml")
    data.unlink()
    assert np.array_equal(gdstudio.run(path).runs[0].path, before.runs[0].path)
    assert not any(word in path.read_text() for word in ("secret", "ann", str(tmp_path)))


def test_a_large_table_is_named_by_relative_path(tmp_path):
    (tmp_path / "talk").mkdir()
    np.savetxt(tmp_path / "big.csv", np.random.default_rng(0).random((130_000, 2)), "%.4f", ",")
    path = gdstudio.save(gdstudio.run(tmp_path / "big.csv"), tmp_path / "talk" / "scene.toml")
    assert tomllib.loads(path.read_text())["problem"]["data"] == "../big.csv"
    assert gdstudio.run(path).rows == 130_000


def test_a_failed_save_harms_nothing(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "scene.toml").write_text(BY_HAND, encoding="utf-8")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space"):
        gdstudio.save(gdstudio.run("bowl"), path)
    assert (list(tmp_path.iterdir()), path.read_text(encoding="utf-8")) == ([path], BY_HAND)


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.sampled_from(["gd", "x", "paths", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["lr", "rows", "x", "azimuth"]), inner, max_size=2)
    ),
    max_leaves=4,
)
KEYS = [
    *(
        "steps",
        "title",
        "runs",
        "view",
        "problem",
        "seed",
        "epsilon",
        "view.slice",
        "view.camera",
        "view.views",
    ),
    *(
        f"problem.{key}"
        for key in ("start", "range", "features", "target", "columns", "generate", "data", "dataset", "sheet")
    ),
]


@settings(max_examples=400)
@given(st.sampled_from(KEYS), VALUES)
def test_any_value_is_taken_or_refused(key, value):
    section, _dot, name = key.rpartition(".")
    try:
        scene = state(
            {section: {name: value}} if section else {name: value}, state({"problem": {"dataset": "engel"}})
        )
    except InputError:
        return
    assert 1 <= len(scene.runs) <= 12
