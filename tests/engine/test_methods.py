import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import one_run

import gdstudio
from gdstudio.engine.methods import METHODS
from gdstudio.engine.pack import Pack


def test_equal_to_torch(shared):
    cases = json.loads((shared / "reference" / "torch.json").read_text())["cases"]
    assert len({case["method"] for case in cases}) == 11
    for case in cases:
        method = {"method": case["method"], **case["params"]}
        path = one_run(method, formula=case["formula"], start=case["start"], steps=200, epsilon=0).path
        for step, theta in case["theta"].items():
            np.testing.assert_allclose(path[int(step)], theta, rtol=0, atol=1e-10, err_msg=str(method))


# On x² from 1, where g = 2, worked by hand.
@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("gd:lr=0.1", [0.8, 0.64]),
        ("momentum:lr=0.1,beta=0.5", [0.8, 0.54]),
        ("nesterov:lr=0.1,beta=0.5", [0.8, 0.56]),
        ("adagrad:lr=0.5,eps=0", [0.5, 0.5 - 0.5 / math.sqrt(5)]),
        ("adadelta:rho=0.5,eps=2", [1 - math.sqrt(2)]),
        ("rmsprop:lr=0.1,rho=0.75,eps=0", [0.8]),
        ("adam:lr=0.1,eps=0", [0.9]),
        ("adamw:lr=0.1,eps=0,weight_decay=0.5", [0.85]),
        ("amsgrad:lr=0.1,eps=0", [0.9]),
        ("nadam:lr=0.1,beta1=0,eps=0", [0.9]),
        ("adamax:lr=0.1,eps=2", [0.95]),
    ],
)
def test_first_steps_by_hand(method, expected):
    run = one_run(method, formula="x^2", start=1, steps=len(expected), epsilon=0)
    assert run.path[1:, 0] == pytest.approx(expected, rel=1e-13)


SCHEDULES = {
    "constant": lambda k, t: 1,
    "step": lambda k, t: 0.5 ** (4 * k // t),
    "exponential": lambda k, t: 0.01 ** (k / t),
    "inverse": lambda k, t: 1 / (1 + 10 * k / t),
    "cosine": lambda k, t: (1 + math.cos(math.pi * k / t)) / 2,
    "warmup": lambda k, t: min(1, 10 * (k + 1) / t),
}


@pytest.mark.parametrize("name", SCHEDULES)
def test_schedules_scale_the_step(name):
    run = one_run(f"gd:lr=0.5,schedule={name}", formula="x", start=0, steps=40, epsilon=0)
    assert -np.diff(run.path[:, 0]) == pytest.approx([0.5 * SCHEDULES[name](k, 40) for k in range(40)])


def test_noise_is_seeded_and_has_its_stated_spread():
    first, again, other = (
        one_run("gd:lr=1,noise=3", formula="x + y", start=(0, 0), steps=400_000, epsilon=0, seed=seed).path
        for seed in (5, 5, 6)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    steps = -np.diff(first, axis=0)
    assert steps.mean(axis=0) == pytest.approx([1, 1], abs=0.02)
    assert np.cov(steps.T) == pytest.approx(9 * np.eye(2), abs=0.08)


FOR_FUNCTIONS = [name for name, method in METHODS.items() if not method.batch]


@pytest.mark.parametrize("name", FOR_FUNCTIONS)
def test_climbing_mirrors_descent_and_reports_the_function(name):
    options = {"start": (1.5, -1), "steps": 30, "epsilon": 0}
    down = one_run(f"{name}:lr=0.05", formula="x^4 + 3y^2 + x y", **options)
    up = one_run(f"{name}:lr=0.05", formula="-(x^4 + 3y^2 + x y)", maximize=True, **options)
    assert up.path == pytest.approx(down.path)
    assert up.losses == pytest.approx(-down.losses)


@given(st.sampled_from(FOR_FUNCTIONS), st.lists(st.floats(1e-3, 0.6), min_size=2, max_size=9))
def test_runs_in_step_end_where_they_would_alone(name, step_sizes):
    methods = [{"method": name, "lr": lr} for lr in step_sizes]
    alone = gdstudio.run(
        formula="x^2 + 3y^2 + sin x", start=(2, 1), methods=methods, steps=150, epsilon=1e-300
    ).runs
    pack = Pack(alone[0].trace.plan, np.array(step_sizes))
    while not pack.finished:
        pack.advance()
    if all(run.status != "converged" for run in alone):
        assert pack.steps.tolist() == [run.steps for run in alone]
    assert pack.ends == pytest.approx(np.array([run.path[-1] for run in alone]), abs=1e-12)


@given(st.floats(0.5, 50), st.floats(0, 0.95), st.sampled_from(["gd", "momentum", "nesterov"]))
def test_stability_ends_at_the_theoretical_limit(bend, beta, name):
    limit = {"gd": 2, "momentum": 2 * (1 + beta), "nesterov": 2 * (1 + beta) / (1 + 2 * beta)}[name] / bend
    extra = {} if name == "gd" else {"beta": beta}
    for factor, status in ((0.95, "converged"), (1.05, "diverged")):
        assert (
            one_run({"method": name, "lr": factor * limit, **extra}, formula=f"{bend / 2}x^2", start=1).status
            == status
        )
