from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from support import one_run

import gdstudio

ROSENBROCK = "(1-x)^2 + 100(y-x^2)^2"


@given(st.floats(0.2, 50), st.floats(0.2, 50), st.floats(-0.9, 0.9))
def test_a_quadratic_takes_newton_one_step_and_conjugate_gradient_two(a, c, tilt):
    formula = f"{a}(x-1)^2 + {2 * tilt * (a * c) ** 0.5}(x-1)(y+2) + {c}(y+2)^2"
    assert one_run("newton", formula=formula, start=(3, 4), steps=1).theta == pytest.approx([1, -2])
    assert one_run("cg", formula=formula, start=(3, 4), steps=2).theta == pytest.approx([1, -2], abs=1e-3)


def test_newtons_steps_match_scipys_derivatives():
    path = one_run("newton:lr=0.7", formula=ROSENBROCK, start=(-1.2, 1), steps=10, epsilon=0).path
    for here, there in pairwise(path):
        assert there == pytest.approx(
            here - 0.7 * np.linalg.solve(optimize.rosen_hess(here), optimize.rosen_der(here))
        )


@pytest.mark.parametrize("formula", ["x^2 - y^2", "x y", "-x^2 - y^2"])
def test_newton_is_drawn_to_saddles_and_peaks(formula):
    assert one_run("newton", formula=formula, start=(1, 2)).theta == pytest.approx([0, 0])


def test_an_exact_line_search_turns_at_right_angles():
    steps = np.diff(one_run("linesearch", formula=ROSENBROCK, start=(-1.2, 1), steps=12).path, axis=0)
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    assert (steps[:-1] * steps[1:]).sum(axis=1) == pytest.approx(0, abs=1e-3)


def test_bfgs_meets_the_wolfe_conditions_and_keeps_up_with_scipy():
    run = one_run("bfgs", formula=ROSENBROCK, start=(-1.2, 1))
    theirs = optimize.minimize(optimize.rosen, [-1.2, 1], jac=optimize.rosen_der, method="BFGS")
    assert (run.status, run.theta) == ("converged", pytest.approx(theirs.x, abs=1e-4))
    assert run.steps <= 1.5 * theirs.nit
    for here, there in pairwise(run.path):
        slope = optimize.rosen_der(here) @ (there - here)
        assert optimize.rosen(there) <= optimize.rosen(here) + 1e-4 * slope
        assert abs(optimize.rosen_der(there) @ (there - here)) <= 0.9 * abs(slope)


def test_rejected_trials_are_kept_but_are_not_steps():
    run = one_run("linesearch:lr=0.1", formula="x^2", start=1)
    assert (run.steps, run.theta[0]) == (1, pytest.approx(0))
    assert run.trace.trials[0, 0] == pytest.approx(0.1 / 0.5)


def test_a_search_steps_back_from_where_the_function_is_undefined():
    assert one_run("bfgs:lr=100", formula="x ln x", start=3).theta[0] == pytest.approx(1 / np.e, abs=1e-5)


@pytest.mark.parametrize("method", ["newton", "bfgs", "cg", "linesearch"])
@pytest.mark.parametrize("logistic", [False, True])
def test_on_data_they_find_scipys_answer(method, logistic):
    random = np.random.default_rng(4)
    x = random.standard_normal((200, 5)) * [1, 10, 0.1, 3, 1] + 2
    y = x @ [1, 0.1, -5, 0, 1] + 3 * random.standard_normal(200)
    y, design = (y > np.median(y)) * 1.0 if logistic else y, np.column_stack([np.ones(200), x])

    def loss(theta):
        scores = design @ theta
        return np.mean(np.logaddexp(0, scores) - y * scores if logistic else (scores - y) ** 2 / 2)

    theirs = optimize.minimize(loss, np.zeros(6), jac="3-point", options={"gtol": 1e-9})
    result = gdstudio.run(data=(x, y), methods=[method])
    assert result.runs[0].status == "converged"
    assert result.runs[0].theta == pytest.approx(theirs.x, abs=1e-4)
    assert result.optimum.theta == pytest.approx(theirs.x, abs=1e-4)


def test_newton_copes_with_collinear_and_unscaled_columns():
    x = np.linspace(0, 1, 30)
    result = gdstudio.run(
        data=(np.column_stack([x, 2 * x, 1e6 * x**2]), np.sin(x)),
        normalize=False,
        methods=["newton"],
        steps=2,
    )
    assert result.runs[0].loss == pytest.approx(np.polyfit(x, np.sin(x), 2, full=True)[1][0] / 60, rel=1e-6)
