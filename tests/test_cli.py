import json

import pytest
from support import green_share, headless, pixels

import gdstudio
from gdstudio.cli import main


@pytest.fixture
def command(capsys):
    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_run_prints_strict_json_and_nothing_else():
    words = [
        "--formula",
        "-y^2 - x^2",
        "--maximize",
        "--start",
        "-1.5,2",
        "--range",
        "-3,3",
        "--steps",
        "2",
        "--epsilon",
        "0",
    ]
    done = headless("-m", "gdstudio", "run", *words, "--method", "gd:lr=0.25", "--json", "--path")
    report = strict(done.stdout)
    assert (done.returncode, done.stderr, report["parameters"], report["epsilon"]) == (0, "", ["x", "y"], 0)
    assert "rows" not in report
    assert report["runs"][0].items() >= {
        "method": "gd", "params": {"lr": 0.25}, "status": "step-limit", "steps": 2,
        "theta": [-0.375, 0.5], "loss": -0.390625, "path": [[-1.5, 2], [-0.75, 1], [-0.375, 0.5]],
    }.items()  # fmt: skip


def test_data_is_reported_in_its_own_units(command, table_file):
    path = table_file("rooms,area,price\n1,10,26\n2,30,69\n4,20,55\n3,50,112\n")
    status, out, _err = command("run", path, "--features", "area,1", "--json", "--path")
    report = strict(out)
    run = report["runs"][0]
    assert (status, report["parameters"], report["rows"]) == (0, ["intercept", "area", "rooms"], 4)
    assert [run["theta"], report["optimum"]["theta"]] == [pytest.approx([3, 2, 3])] * 2
    assert (len(run["path"]), run["path"][-1][0]) == (run["steps"] + 1, pytest.approx(65.5))
    assert "Optimum: (3, 3, 2)" in command("run", path)[1]


def test_a_diverged_run_is_a_result(command, table_file):
    status, out, _err = command(
        "run", table_file("x,y\n1e-90,1\n2e-90,3\n"), "--method", "gd:lr=1e9", "--json", "--path"
    )
    assert (status, strict(out)["runs"][0]["status"]) == (0, "diverged")


def test_a_method_spec_takes_every_key(command):
    spec = "Adam: lr=0.1, beta1=0.8,schedule=cosine,noise=0.5,label=slow, steady"
    run = strict(command("run", "bowl", "--method", spec, "--json")[1])["runs"][0]
    assert run["params"] == {
        "lr": 0.1,
        "beta1": 0.8,
        "beta2": 0.999,
        "eps": 1e-8,
        "noise": 0.5,
        "schedule": "cosine",
    }
    assert run["label"] == "slow, steady"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "--formula", "x^2 +* y"], "       ^"),
        (["run", "--formula", "x+" * 400 + "?"], "no meaning"),
        (["run", "--formula", "x", "--start", "1,2"], "one number for each"),
        (["run", "--formula", "x", "--range", "1,2,3,4"], "just two"),
        (["run", "rosenbrok"], "rosenbrock"),
        (["run", "x^2+y^2"], "--formula"),
        (["run", "missing.csv"], "No such file"),
        (["run", "z" * 5000], "no file"),
        (["run", "."], "directory"),
        (["run", "--method", "adamm"], "adam"),
        (["run", "--method", "gd:0.1"], "key=value"),
        (["run", "--method", "gd:lr=" + "z" * 500], "not a number"),
        (["run", *["--method", "gd"] * 13], "1 to 12"),
        (["run", "--steps", "-1"], "from 0"),
        (["run", "--steps", "2.5"], "whole number"),
        (["run", "--steps", "--json"], "needs a value"),
        (["run", "--epsilon", "nan"], "not a number"),
        (["run", "--model", "z" * 500], "linear"),
        (["run", "--colour"], "Unknown option"),
        (["export"], "-o"),
        (["export", "-o", "a.bmp"], ".png"),
        (["export", "-o", "no/such/folder/a.png"], "Cannot write"),
        (["export", "-o", "a.png", "--view", "fit"], "surface"),
        (["export", "-o", "a.png", "--size", "99999x99999"], "8,192"),
    ],
)
def test_bad_input_gets_status_2_and_one_short_message(command, words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = command(*words)
    assert (status, out, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in err
    assert "z" * 81 not in err
    assert len(err) < 400


def test_list_names_everything(command):
    listing = command("list")[1]
    assert all(name in listing for name in ("adamax", "beta1=0.9", "cosine", "rosenbrock", "penguins"))


def test_export_needs_no_display(tmp_path):
    done = headless(
        "-m",
        "gdstudio",
        "export",
        "rosenbrock",
        "-o",
        "图.png",
        "--view",
        "surface,loss",
        "--size",
        "800x600",
        cwd=tmp_path,
    )
    picture = pixels(tmp_path / "图.png")
    assert (done.returncode, done.stderr, picture.shape[:2]) == (0, "", (600, 800))
    assert green_share(picture) > 0.04


def test_python_loads_no_qt_until_something_is_drawn():
    script = (
        "import sys, gdstudio; result = gdstudio.run('bowl'); assert 'PySide6' not in sys.modules;"
        r"assert result._repr_png_().startswith(b'\x89PNG'); assert callable(gdstudio.export)"
    )
    assert headless("-c", script).returncode == 0


def test_view_options_give_the_same_picture_as_python(command, tmp_path):
    words = [
        "--generate",
        "shape=classes,rows=50,noise=2",
        "--method",
        "sgd",
        "--steps",
        "99",
        "--clock",
        "epochs",
    ]
    assert command("export", *words, "--slice", "0,2", "--log-loss", "-o", tmp_path / "a.png")[0] == 0
    look = {"clock": "epochs", "slice": (0, 2), "log_loss": True}
    result = gdstudio.run(
        generate={"shape": "classes", "rows": 50, "noise": 2}, methods="sgd", steps=99, view=look
    )
    assert gdstudio.export(result, tmp_path / "b.png").read_bytes() == (tmp_path / "a.png").read_bytes()
