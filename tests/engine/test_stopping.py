import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import one_run

import gdstudio

HOUSES = {"data": ([1, 2], [300, 500]), "normalize": False}


@pytest.mark.parametrize(
    ("lr", "steps", "theta", "tolerance"),
    [
        (0.01, 1, (4, 6.5), 1e-12),
        (0.01, 10_000, (100.0116, 199.9929), 1e-4),
        (0.8, 10, (-29956.67, -48453.65), 0.01),
    ],
)
def test_two_houses(lr, steps, theta, tolerance):
    run = one_run(f"gd:lr={lr}", steps=steps, epsilon=0, **HOUSES)
    assert run.theta == pytest.approx(theta, abs=tolerance)
    assert run.status == ("diverged" if lr == 0.8 else "step-limit")


def test_the_articles_example_values():
    assert one_run("gd:lr=1", epsilon=10, **HOUSES).status == "diverged"
    early = one_run("gd:lr=0.01", epsilon=10, **HOUSES)
    assert (early.status, early.steps, early.path.tolist()) == ("converged", 0, [[0, 0]])


def test_ngs_first_exercise(shared):
    result = gdstudio.run(
        shared / "data/ex1data1.txt", normalize=False, methods=["gd:lr=0.01"], steps=1500, epsilon=0
    )
    assert result.runs[0].theta == pytest.approx([-3.630291, 1.166362], abs=1e-6)
    assert result.runs[0].losses[0] == pytest.approx(32.0727, abs=1e-4)
    assert result.optimum.theta == pytest.approx([-3.8958, 1.1930], abs=1e-4)


def test_ngs_house_prices(shared):
    run = gdstudio.run(shared / "data/ex1data2.txt").runs[0]
    assert run.status == "converged"
    assert run.path[-1] == pytest.approx([340412.66, 109447.80, -6578.35], abs=0.01)
    assert run.theta == pytest.approx([89597.91, 139.2107, -8738.02], rel=1e-6)


def test_a_long_feature_needs_normalising():
    data = (np.arange(400), 4 * np.arange(400) + 3)
    raw = one_run("gd:lr=2e-5", data=data, normalize=False, steps=100, epsilon=0)
    assert raw.theta == pytest.approx([0.016559, 4.011202], abs=1e-6)
    assert one_run("gd:lr=1", data=data, steps=1, epsilon=0).theta == pytest.approx([3, 4])


@pytest.mark.parametrize(
    ("lr", "end", "status"),
    [(0.2, 0.0604662, "step-limit"), (1, 10, "step-limit"), (1.1, 61.9174, "diverged")],
)
def test_ten_steps_on_a_parabola(lr, end, status):
    for extent in (None, (-1000, 1000)):
        run = one_run(f"gd:lr={lr}", formula="x^2", start=10, steps=10, epsilon=0, range=extent)
        assert (run.theta[0], run.status) == (pytest.approx(end, rel=1e-6), status)


@given(st.floats(0.01, 0.45), st.floats(1e-6, 1))
def test_it_stops_at_the_first_small_step_and_makes_no_update(lr, epsilon):
    run = one_run({"lr": lr}, formula="x^2 + 2y^2", start=(3, -1), epsilon=epsilon)
    small = (np.abs(lr * (run.path * [2, 4])) < epsilon).all(axis=1)
    assert run.status == "converged"
    assert small.tolist() == [False] * run.steps + [True]


def test_a_step_of_exactly_epsilon_goes_on():
    assert one_run("gd:lr=0.25", formula="x^2", start=2, epsilon=1).steps == 1


def test_momentum_does_not_stop_at_the_top_of_a_swing():
    run = one_run("momentum:lr=0.01,beta=0.99", formula="x^2", start=5, epsilon=0.01)
    assert (np.abs(np.diff(run.path[:, 0])) < 0.01).any()
    assert abs(0.01 * 2 * run.theta[0]) < 0.01


def test_a_decayed_step_is_no_arrival():
    run = one_run("gd:lr=0.001,schedule=cosine", formula="x^2", start=5, steps=100, epsilon=1e-3)
    assert run.status == "step-limit"


@pytest.mark.parametrize("method", ["gd:lr=1e-12", "adam:lr=1e-12", "momentum:lr=1e-300"])
@pytest.mark.parametrize("problem", [{"formula": "x^2 + y^2"}, HOUSES])
def test_a_tiny_step_size_never_converges_on_the_spot(method, problem):
    assert one_run(method, steps=50, **problem).status == "step-limit"


@pytest.mark.parametrize(
    ("formula", "start"),
    [("-exp(-x^2)", 7), ("exp(x^2)", 4), ("x^2 + 1e9y^2", (1, 1)), ("1e-9x + y^2", (0, 1))],
)
def test_slow_going_is_no_arrival(formula, start):
    assert one_run("gd:lr=1e-10", formula=formula, start=start).status == "step-limit"


def test_a_level_trough_is_an_arrival():
    run = one_run(formula="(x + y - 1)^2")
    assert (run.status, run.theta.sum()) == ("converged", pytest.approx(1, abs=1e-4))


def test_a_diverged_run_keeps_its_finite_past():
    run = one_run("gd:lr=5.5", formula="x^2", start=1)
    assert (run.status, run.steps) == ("diverged", 154)  # x = (−10)ᵏ, and x² overflows past 1e308
    assert np.isfinite(run.losses).all()


def test_leaving_the_domain_ends_at_the_last_point_inside():
    run = one_run("gd:lr=1", formula="ln x", start=2)
    assert run.status == "diverged"
    assert run.path[:, 0] == pytest.approx([2, 1.5, 5 / 6])


def test_a_noisy_explosion_is_divergence_and_a_noisy_floor_is_not():
    x = np.linspace(0, 3, 20)
    options = {"data": (x, 2 * x + np.sin(9 * x)), "normalize": False, "steps": 300, "epsilon": 0}
    assert one_run("sgd:lr=1.5", **options).status == "diverged"
    assert one_run("sgd:lr=0.1", **options).status == "step-limit"
    assert one_run("gd:lr=0.1,noise=1", formula="x^2", start=0, steps=300).status == "step-limit"


@pytest.mark.parametrize(("formula", "start"), [("ln x", -1), ("1/x", 0), ("sqrt x", 0)])
def test_a_start_with_no_value_or_slope_is_bad_input(formula, start):
    with pytest.raises(gdstudio.InputError, match="another start"):
        one_run(formula=formula, start=start)


def test_traces_are_read_only():
    with pytest.raises(ValueError, match="read-only"):
        one_run(formula="x^2").path[0] = 1
