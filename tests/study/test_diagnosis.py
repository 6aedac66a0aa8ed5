"""Faults are planted from the maths, and each fix is applied through the command line."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import one_run

import gdstudio
from gdstudio.cli import main
from gdstudio.engine.methods import METHODS
from gdstudio.study.stability import stability_limit

HOUSES = {"data": ([1, 2], [300, 500]), "normalize": False}
SEEDS = st.integers(0, 10**6)


class Bowl:
    """A tilted quadratic with curvatures `least` and `most`, and a start some way from its bottom."""

    def __init__(self, seed, condition=None):
        self.random = random = np.random.default_rng(seed)
        self.least = 10 ** random.uniform(-2, 2)
        self.most = self.least * (condition or random.uniform(1, 5))
        cos, sin = np.cos(turn := random.uniform(0, np.pi)), np.sin(turn)
        self.bottom = x, y = random.uniform(2, 5, 2) * random.choice([-1, 1], 2)
        along, across = f"({cos}(x - {x}) + {sin}(y - {y}))", f"({cos}(y - {y}) - {sin}(x - {x}))"
        self.options = {
            "formula": f"{self.least / 2}{along}^2 + {self.most / 2}{across}^2 + {random.uniform(-3, 3)}",
            "start": self.bottom + random.uniform(2, 4, 2) @ [[cos, sin], [-sin, cos]],
        }


def line(seed, spread=1.0, rows=60):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 2))
    return x * [1, spread] + [0, 3 * spread], 4 + x @ random.uniform(1, 3, 2) + random.normal(size=rows)


def too_large(seed):
    bowl = Bowl(seed)
    return bowl.options | {"methods": f"gd:lr={bowl.random.uniform(2.05, 20) / bowl.most}"}


def too_small(seed):
    bowl = Bowl(seed)
    return bowl.options | {"methods": f"gd:lr={10 ** bowl.random.uniform(-8, -3) / bowl.most}", "steps": 300}


def stopped_early(seed):
    bowl = Bowl(seed)
    return bowl.options | {"methods": f"gd:lr={0.05 / bowl.most}", "epsilon": bowl.random.uniform(0.1, 9)}


def unscaled(seed):
    return {
        "data": line(seed, 10 ** np.random.default_rng(seed).uniform(1.7, 5)),
        "normalize": False,
        "steps": 500,
    }


def ill_conditioned(seed):
    bowl = Bowl(seed, 10 ** np.random.default_rng(seed).uniform(2.5, 6))
    return bowl.options | {"methods": f"gd:lr={bowl.random.uniform(0.5, 1.99) / bowl.most}", "steps": 150}


def decayed(seed):
    bowl = Bowl(seed)
    methods = [
        f"adagrad:lr={bowl.random.uniform(0.001, 0.02)}",
        f"gd:lr={0.004 / bowl.most},schedule=exponential",
    ]
    return bowl.options | {"methods": methods[seed % 2], "steps": 500}


def noisy(seed):
    return {"data": line(seed), "methods": f"gd:batch={1 + seed % 4},lr=0.1", "steps": 3_000, "seed": seed}


def local(seed):
    random = np.random.default_rng(seed)
    formula = f"(x^2 - 1)^2 + {random.uniform(0.1, 0.6)}x + {random.uniform(0.5, 3)}y^2"
    return {
        "formula": formula,
        "start": random.uniform(0.5, 1.8, 2),
        "methods": "gd:lr=0.02",
        "range": (-2, 2),
    }


def saddle(seed):
    random = np.random.default_rng(seed)
    formula = f"{random.uniform(0.5, 3)}x^2 + (y^2 - {random.uniform(0.5, 3)})^2"
    return {
        "formula": formula,
        "start": (random.uniform(0.5, 2), 0),
        "methods": ["gd:lr=0.03", "adam", "newton"][seed % 3],
    }


def plateau(seed):
    random = np.random.default_rng(seed)
    return {
        "formula": f"-exp(-x^2 - {random.uniform(1, 2)}y^2)",
        "start": random.uniform(3, 6, 2),
        "methods": "gd:lr=0.1",
    }


def unbounded(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(30, 2))
    separable = {"data": (x, x[:, 0] > np.median(x[:, 0])), "steps": 300}
    return (
        separable
        if seed % 2
        else {"formula": f"x^2 - {random.uniform(0.1, 2)}y^2", "start": random.uniform(0.5, 2, 2)}
    )


def left_domain(seed):
    random = np.random.default_rng(seed)
    return {
        "formula": "x - ln x",
        "start": (start := random.uniform(2, 6)),
        "methods": f"gd:lr={2.1 * start}",
    }


def weight_decay(seed):
    bowl = Bowl(seed)
    return bowl.options | {
        "methods": f"adamw:lr=0.05,weight_decay={bowl.random.uniform(0.7, 3)}",
        "steps": 2_000,
    }


def collinear(seed):
    x, y = line(seed)
    return {"data": (np.column_stack([x, x @ [2, -1]]), y)}


PLANTS = {
    "step-too-large": too_large,
    "step-too-small": too_small,
    "stopped-early": stopped_early,
    "unscaled-features": unscaled,
    "ill-conditioned": ill_conditioned,
    "step-decayed": decayed,
    "noise-floor": noisy,
    "local-minimum": local,
    "saddle": saddle,
    "plateau": plateau,
    "unbounded": unbounded,
    "left-domain": left_domain,
    "weight-decay": weight_decay,
    "collinear": collinear,
}


def with_options(options, fix):
    """The Python call with the fix's command-line options in place of its own."""
    changes, words = {}, iter(fix)
    for option in words:
        if option == "--method":
            changes.setdefault("methods", []).append(next(words))
        else:
            changes[option[2:]] = option == "--normalize" or np.array(next(words).split(","), float).squeeze()
    return options | changes


@pytest.mark.parametrize("code", PLANTS)
@settings(max_examples=12)
@given(seed=SEEDS)
def test_a_planted_fault_is_named_and_its_fix_cures_it(code, seed):
    options = PLANTS[code](seed)
    (found,) = gdstudio.run(**options).runs[0].diagnosis
    assert found.code == code
    assert (found.fix is None) == (code in ("plateau", "unbounded", "collinear"))
    if found.fix:
        cured = gdstudio.run(**with_options(options, found.fix))
        run = cured.runs[0]
        assert run.diagnosis == []
        if cured.optimum:
            assert run.loss < 1.05 * cured.optimum.loss
        elif "^2 +" in options["formula"] and code not in ("local-minimum", "saddle"):
            assert run.theta == pytest.approx(
                Bowl(seed, 1 if code == "ill-conditioned" else None).bottom, abs=0.2
            )


@settings(max_examples=80)
@given(
    SEEDS,
    st.sampled_from([name for name, method in METHODS.items() if not method.batch and name != "adamw"]),
    st.booleans(),
)
def test_a_healthy_run_gets_no_message(seed, method, on_data):
    assert one_run(method, **({"data": line(seed)} if on_data else Bowl(seed).options)).diagnosis == []


@pytest.mark.parametrize(
    ("method", "options", "codes"),
    [
        ("gd:lr=0.01", HOUSES | {"steps": 1, "epsilon": 0}, []),
        ("gd:lr=0.01", HOUSES | {"epsilon": 0}, []),
        ("gd:lr=1", HOUSES | {"epsilon": 10}, ["step-too-large"]),
        ("gd:lr=0.01", HOUSES | {"epsilon": 10}, ["stopped-early"]),
        (
            "gd:lr=2e-5",
            {"data": (np.arange(400), 4 * np.arange(400) + 3), "normalize": False, "steps": 100},
            ["unscaled-features"],
        ),
        ("gd:lr=0.2", {"formula": "x^2", "start": 10, "steps": 10}, []),
        ("gd:lr=1", {"formula": "x^2", "start": 10, "steps": 10}, ["step-too-large"]),
        ("gd:lr=0.5", {"formula": "x^3 - 3x", "start": 2.5}, ["step-too-large"]),
        ("gd:lr=0.5", {"formula": "|x| + |y|", "start": (1.3, 2.2)}, ["step-too-large"]),
        ("newton", {"formula": "x^3", "start": 1}, ["saddle"]),
        ("momentum:lr=0.1", {"formula": "x^2 + y^2", "start": (3, 1), "steps": 12}, []),
        ({"rule": "θ = θ + αg", "lr": 0.1}, {"formula": "x^2", "start": 1}, ["uphill"]),
        ("newton", {"formula": "cos x", "start": 0.3}, ["saddle"]),
        ("gd", {"formula": "1/x", "start": 1}, ["unbounded"]),
        ("gd", {"formula": "exp x", "start": 1}, ["unbounded"]),
        ("gd", {"formula": "floor x", "start": 1.5}, ["plateau"]),
        ("gd", {"formula": "x^4"}, []),
        ("gd", {"formula": "(x + y - 1)^2"}, []),
        ("gd", {"formula": "-x^2 - y^2", "maximize": True}, []),
        ("gd:lr=0.02", {"formula": "x^3 - 3x", "start": 2, "range": (-4, 4)}, []),
        ("sgd:schedule=cosine", {"source": "line-points", "steps": 5_000}, []),
    ],
)
def test_known_cases(method, options, codes):
    assert [each.code for each in one_run(method, **options).diagnosis] == codes


def test_the_command_gives_the_sentence_and_restates_the_race(table_file, capsys):
    command = ["run", str(table_file("x,y\n1,300\n2,500\n")), "--no-normalize", "--steps", "10", "--json"]
    main([*command, "--method", "newton:label=Fast, and exact", "--method", "gd:lr=0.8"])
    healthy, wild = json.loads(capsys.readouterr().out)["runs"]
    (found,) = wild["diagnosis"]
    assert healthy["diagnosis"] == []
    assert (
        found["message"] == "α = 0.8 is above the limit 0.584 for this data, so each step overshoots further."
    )
    assert found["fix"] == ["--method", "newton:label=Fast, and exact", "--method", "gd:lr=0.29"]
    main([*command, *found["fix"]])
    assert [run["diagnosis"] for run in json.loads(capsys.readouterr().out)["runs"]] == [[], []]


def test_running_out_of_steps_before_the_edge_is_no_fix():
    (found,) = one_run("gd:lr=0.1", formula="sqrt x", start=5).diagnosis
    assert (found.code, found.fix) == ("left-domain", None)


def test_one_fix_cures_a_fault_that_hides_another():
    options = {"data": line(1, 1_000), "normalize": False, "methods": "gd:lr=0.01"}
    (found,) = gdstudio.run(**options).runs[0].diagnosis
    assert found.code == "step-too-large"
    assert gdstudio.run(**with_options(options, found.fix)).runs[0].status == "converged"


@given(SEEDS, st.floats(0, 0.99))
def test_the_limit_on_a_quadratic_is_the_textbooks(seed, beta):
    bowl = Bowl(seed)
    factors = {
        "gd": 2,
        f"momentum:beta={beta}": 2 + 2 * beta,
        f"nesterov:beta={beta}": (2 + 2 * beta) / (1 + 2 * beta),
    }
    for method, factor in factors.items():
        limit = stability_limit(one_run(method, steps=0, **bowl.options).trace.plan)
        assert (limit.lr, limit.exact) == (pytest.approx(factor / bowl.most, rel=1e-6), True)


def test_a_limit_found_by_trial_is_near_that_of_the_valley():
    limit = stability_limit(one_run("gd", formula="cosh x", start=0.5).trace.plan)
    assert (limit.lr, limit.exact) == (pytest.approx(2, rel=0.06), False)
