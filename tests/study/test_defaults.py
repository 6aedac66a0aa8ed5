import gc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import gdstudio
from gdstudio.engine.methods import METHODS
from gdstudio.scene.edits import with_columns, with_run
from gdstudio.study.compute import compute
from gdstudio.study.stage import stage_of


@pytest.mark.parametrize(
    ("formula", "minimum"),
    [
        ("(x - 3)^2", [3]),
        ("(x - 1000)^2 + (y + 2000)^2", [1000, -2000]),
        ("1e9(x - 0.5)^2", [0.5]),
        ("1e-9(x^2 + 4y^2)", [0, 0]),
        ("x ln x", [1 / np.e]),
        ("x + 1/x + ln(x)*0", [1]),
        ("e^x - 2x", [np.log(2)]),
        ("-exp(-1000((x - 0.01)^2 + y^2))", [0.01, 0]),
        ("ln(x - 100) + 1/(x - 100)", [101]),
        ("x^3 - 3x", [1]),
        ("x^2 + x y + y^2 - 3x", [2, -1]),
        ("-sqrt(1 - x^2 - y^2)", [0, 0]),
    ],
)
def test_with_nothing_given_three_methods_find_the_minimum_in_sight(formula, minimum):
    result = gdstudio.run(formula=formula, methods=["gd", "momentum", "adam"])
    low, high = np.transpose(stage_of(result, result.scene.view).landscape.plane.box)
    assert ((low < minimum) & (minimum < high)).all()
    assert ((low < result.start) & (result.start < high)).all()
    for run in result.runs:
        assert run.status == "converged"
        assert run.steps >= 5
        assert run.theta == pytest.approx(minimum, rel=1e-4, abs=1e-3)


@settings(max_examples=40)
@given(
    st.floats(-3, 3),
    st.floats(0, 3),
    st.floats(-50, 50),
    st.sampled_from([n for n, m in METHODS.items() if not m.batch]),
)
def test_a_default_step_size_is_stable(size, stretch, centre, method):
    formula = f"{10**size}((x - ({centre}))^2 + {10**stretch}y^2 + 0.1y^4)"
    run = gdstudio.run(formula=formula, methods=[method]).runs[0]
    assert run.status != "diverged"
    assert run.loss < 0.05 * run.losses[0]


@pytest.mark.parametrize(
    "formula", ["ln(1 + e^-x)", "ln(1 + e^(-x-y))", "tanh x", "sigmoid x", "(sigmoid(w) - 1)^2"]
)
def test_a_tail_lost_in_rounding_is_no_valley(formula):
    result = gdstudio.run(formula=formula)
    assert np.abs(result.start).max() < 3
    assert result.runs[0].status == "step-limit"


@pytest.mark.parametrize("formula", ["x^2 y^2", "(1-x)^2 + 100(y-x^2)^2", "x + 1/x"])
def test_awkward_valleys_are_reached_from_nearby(formula):
    result = gdstudio.run(formula=formula, methods=["momentum"])
    assert np.abs(result.start).max() < 5
    assert result.runs[0].loss == pytest.approx(2 if formula == "x + 1/x" else 0, abs=1e-4)


@pytest.mark.parametrize("method", ["adam", "rmsprop"])
def test_adaptive_defaults_are_stable_on_awkward_data(method):
    x = np.linspace(60, 75, 30)
    nearly_collinear = {"data": (np.column_stack([x, (2.54 * x).round(5)]), 3 * x + 9 * np.sin(x))}
    for options in (nearly_collinear, {"data": (1.7e9 + 60 * x, x), "normalize": False}):
        run = gdstudio.run(methods=[method], **options).runs[0]
        assert run.loss < 0.01 * run.losses[0]


def test_a_default_start_lies_in_the_given_range():
    start = gdstudio.run(formula="x^2 + y^2", range=(10, 11, -0.02, -0.01)).start
    assert 10 < start[0] < 11
    assert -0.02 < start[1] < -0.01


def test_a_function_that_is_nowhere_defined_is_refused():
    with pytest.raises(gdstudio.InputError, match="undefined"):
        gdstudio.run(formula="sqrt(-1 - x^2)")


def test_changing_one_step_size_reruns_one_run_and_leaves_the_ground():
    before = gdstudio.run()
    after = compute(with_run(before.scene, 1, lr=0.011), before)
    assert [new.trace is old.trace for new, old in zip(after.runs, before.runs, strict=True)] == [
        True,
        False,
        True,
    ]
    assert stage_of(after, after.scene.view).landscape is stage_of(before, before.scene.view).landscape
    assert compute(replace(before.scene, steps=3), before).runs[0].steps == 3


def test_too_much_to_record_is_refused_at_once():
    with pytest.raises(gdstudio.InputError, match="limit is 98,039 steps"):
        gdstudio.run(data=np.random.default_rng(0).random((60, 50)), methods=["gd"] * 12, steps=1_000_000)


def test_trying_other_columns_of_a_large_table_does_not_pile_up_copies():
    scene = gdstudio.run(data=np.random.default_rng(0).random((120_000, 7)), methods=["adam"], steps=5).scene
    problems = []
    for feature in range(2, 7):
        result = compute(with_columns(scene, features=(1, feature)))
        stage_of(result, scene.view)
        problems.append(weakref.ref(result.problem))
    gc.collect()
    assert [problem() is None for problem in problems] == [True, True, True, True, False]
