import json
import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import one_run

import gdstudio
from gdstudio import cli
from gdstudio.engine.methods import METHODS
from gdstudio.study.sweep import MOMENTA, map_sweep_of

HIMMELBLAU = "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"
# From Himmelblau's Applied Nonlinear Programming (1972).
MINIMA = [(-3.779310, -3.283186), (-2.805118, 3.131312), (3, 2), (3.584428, -1.848126)]
LION = "c = 0.9*m + 0.1*g\nd = lr*sign(c)\nm = 0.99*m + 0.01*g"
ON_FORMULAS = [name for name, method in METHODS.items() if not method.batch]
formulas = st.sampled_from([HIMMELBLAU, "sin(2x) cos y - exp(-x^2 - y^2)", "abs(x) + y^4", "ln(x) + x y"])
extras = st.sampled_from([{}, {"schedule": "cosine"}, {"noise": 0.3}])
rules = st.sampled_from([*({"method": name} for name in ON_FORMULAS), {"rule": LION}])


def assert_same_end(run, status, steps):
    assert (run.status, run.steps) == (status, steps)


@given(formulas, rules, extras, st.sampled_from([0.003, 0.05, 0.9]), st.sampled_from([0, 1e-3]))
@settings(max_examples=50)
def test_each_start_of_a_basin_map_ends_as_a_single_run_does(formula, rule, extra, lr, epsilon):
    method = {**rule, "lr": lr, **extra}
    options = {"formula": formula, "range": (-4, 4), "steps": 60, "epsilon": epsilon}
    basins = gdstudio.basins(gdstudio.run(methods=[method], start=(1, 1), **options), 18)
    for place in ((0, 17), (5, 11), (16, 12)):
        run = one_run(method, start=basins.starts[place], **options)
        assert_same_end(run, basins.status[place], basins.steps[place])
        assert run.status == "diverged" or (run.path[-1] == basins.theta[place]).all()


@given(
    st.sampled_from([HIMMELBLAU, "x^2 y^2", "x^3 - 3x y^2", "sqrt(x + 3) + y^2/x", "x^2 + 1e300 y^4"]),
    st.sampled_from(["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adadelta"]),
    st.sampled_from([0.003, 0.05, 0.9]),
    st.sampled_from([0, 1e-3]),
    st.integers(3, 40),
)
@settings(max_examples=40)
def test_a_map_that_leaps_ends_as_one_that_takes_each_step_on_the_tape(formula, method, lr, epsilon, size):
    options = {"formula": formula, "range": (-4, 4), "start": (1, 1), "steps": 300, "epsilon": epsilon}
    result, maps = gdstudio.run(methods=f"{method}:lr={lr}", **options), []
    for worth_it in (0, math.inf):
        with mock.patch("gdstudio.engine.crowd._WORTH_A_LEAP", worth_it):
            maps.append(gdstudio.basins(result, size))
    for name in ("status", "steps", "theta"):
        np.testing.assert_array_equal(*(getattr(each, name) for each in maps))


def test_a_large_map_of_a_bowl_takes_the_steps_that_the_geometric_series_says():
    options = {"formula": "x^2 + y^2", "range": (-4, 4), "steps": 50_000, "epsilon": 1e-9}
    basins = gdstudio.basins(gdstudio.run(methods="gd:lr=0.001", **options), 50)
    first_distance = 0.002 * np.abs(basins.starts).max(axis=-1)
    assert (basins.steps == np.ceil(np.log(1e-9 / first_distance) / np.log(0.998))).all()
    assert basins.theta == pytest.approx(basins.starts * 0.998 ** basins.steps[..., None], rel=1e-9)


@given(formulas, rules, extras, st.integers(0, 1000))
@settings(max_examples=40)
def test_each_step_size_of_a_sweep_ends_as_a_single_run_does(formula, rule, extra, pick):
    options = {"formula": formula, "start": (1.5, -0.5), "steps": 80, "epsilon": 1e-3}
    (sweep,) = gdstudio.sweep(gdstudio.run(methods=[rule | extra], **options))
    for index in () if sweep is None else (pick % len(sweep.lr), len(sweep.lr) - 1):
        run = one_run({**rule, **extra, "lr": sweep.lr[index]}, **options)
        assert_same_end(run, sweep.status[index], sweep.steps[index])
        assert run.status == "diverged" or run.loss == pytest.approx(sweep.loss[index])


@pytest.mark.parametrize("method", ["gd", "sgd", "adam:batch=16"])
@pytest.mark.parametrize("source", ["engel", "penguins"])
def test_maps_of_data_agree_with_single_runs_too(source, method):
    options = {"source": source, "steps": 40, "epsilon": 1e-3}
    result = gdstudio.run(methods=method, **options)
    (sweep,), basins = gdstudio.sweep(result), gdstudio.basins(result, 5)
    name, _colon, settings_given = method.partition(":")
    at_lr = ",".join(filter(None, [f"{name}:lr={{}}", settings_given]))
    assert_same_end(one_run(at_lr.format(sweep.lr[30]), **options), sweep.status[30], sweep.steps[30])
    run = one_run(at_lr.format(result.runs[0].params["lr"]), start=basins.starts[1, 3], **options)
    assert run.path[-1] == pytest.approx(basins.theta[1, 3])


def test_the_four_minima_are_found_and_keep_their_numbers():
    maps = [
        gdstudio.basins(gdstudio.run(formula=HIMMELBLAU, range=(-5, 5), methods=method), 32)
        for method in ("gd:lr=0.004", "adam:lr=0.2")
    ]
    assert np.array(sorted(maps[0].minima.round(6).tolist())) == pytest.approx(np.array(MINIMA), abs=2e-6)
    assert (maps[0].minima == maps[1].minima).all()
    assert maps[0].theta == pytest.approx(maps[0].minima[maps[0].valley], abs=0.01)


def test_newtons_basins_of_the_cube_roots_of_one_mirror_each_other():
    formula = "(x^3 - 3x y^2 - 1)^2 + (3x^2 y - y^3)^2"
    basins = gdstudio.basins(gdstudio.run(formula=formula, range=(-2, 2), methods="newton", steps=100), 40)
    roots = np.sort_complex(basins.minima.round(8) @ [1, 1j])
    assert roots == pytest.approx(np.sort_complex(np.roots([1, 0, 0, -1]).round(8)))
    assert basins.theta[::-1] * [1, -1] == pytest.approx(basins.theta, abs=1e-3)


def test_the_sweep_of_a_quadratic_has_the_textbook_limit_and_best():
    result = gdstudio.run(formula="x^2 + 10y^2", start=(1, 1), methods="gd", steps=5000, epsilon=1e-12)
    (sweep,) = gdstudio.sweep(result)
    assert sweep.limit == pytest.approx(2 / 20)
    assert not sweep.converged[sweep.lr >= sweep.limit].any()
    assert gdstudio.tune(result).runs[0].params["lr"] == pytest.approx(2 / (2 + 20), rel=0.02)


def test_the_map_of_step_size_and_momentum_has_the_heavy_balls_border():
    result = gdstudio.run(formula="x^2 + 10y^2", start=(1, 1), methods="momentum", steps=3000)
    swept = map_sweep_of(result.runs[0].trace.plan)
    share = swept.lr / (2 * (1 + MOMENTA[:, None]) / 20)
    assert (swept.status[share > 1.05] == "diverged").all()
    assert (swept.status[share < 0.95] != "diverged").all()


def test_the_commands_write_their_numbers(tmp_path, capsys):
    options = ["--formula", "x^2 + y^2", "--range=-1,1,-2,2", "--method", "gd:lr=0.5", "--start", "1,1"]
    assert cli.main(["basins", *options, "--size", "8", "-o", str(tmp_path / "map.npz")]) == 0
    saved = np.load(tmp_path / "map.npz")
    assert (saved["theta"] == np.zeros((8, 8, 2))).all()
    assert (saved["steps"] == 1).all()
    assert cli.main(["sweep", *options, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["runs"][0]["limit"] == pytest.approx(1)
    assert cli.main(["basins", *options, "--size", "99999", "-o", str(tmp_path / "big.npz")]) == 2
    assert "2,048" in capsys.readouterr().err


@pytest.mark.parametrize("view", ["basins", "sweep", "sweep-map"])
def test_maps_export_as_vectors(view, tmp_path):
    result = gdstudio.run("himmelblau", methods="momentum", steps=200)
    text = gdstudio.export(result, tmp_path / "map.svg", view=view).read_text(encoding="utf-8")
    assert "<image" not in text
    assert "Computing" not in text
    assert "steps" in text


@pytest.mark.parametrize("method", ["minibatch:batch=8", "adam:noise=0.1"])
def test_a_crowd_too_long_to_draw_for_at_once_ends_the_same(method, monkeypatch):
    result = gdstudio.run("line-points", methods=method, steps=50)
    usual = gdstudio.basins(result, 20), *gdstudio.sweep(result)
    monkeypatch.setattr("gdstudio.engine.crowd._MOST_DRAWS", 0)
    assert (gdstudio.basins(result, 20).theta == usual[0].theta).all()
    assert (gdstudio.sweep(result)[0].steps == usual[1].steps).all()


def test_tuning_never_leaves_a_run_in_a_worse_valley_or_slower_in_the_same():
    for name in ("two-valleys", "narrow-valley"):
        before = gdstudio.run(name)
        for old, new in zip(before.runs, gdstudio.tune(before).runs, strict=True):
            assert new.loss < old.loss - 0.1 or (new.loss < old.loss + 0.01 and new.steps <= old.steps)
