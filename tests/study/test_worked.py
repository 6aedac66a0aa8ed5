import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import one_run

import gdstudio
from gdstudio.engine.methods import METHODS
from gdstudio.engine.replay import blocks, values_at
from gdstudio.study.handout import step_as_latex, step_as_text
from gdstudio.study.quantities import quantities_of, series_of
from gdstudio.study.rows import RowTable
from gdstudio.study.sketch import sketch_of
from gdstudio.study.stage import stage_of

HOUSES = {"data": ([1, 2], [300, 500]), "normalize": False}
FUNCTION_METHODS = [name for name, method in METHODS.items() if not method.batch]
RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def by_hand(text):
    """Work out a line of the worked step as a student would, from the text alone."""
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"**({found[0].translate(RAISED)})", text)
    text = text.translate(str.maketrans({"−": "-", "·": "*", "×": "*", "^": "**"}))
    text = re.sub(r"\|([^|]*)\|", r"abs(\1)", text)
    text = re.sub(r"√([\d.]+)", r"√(\1)", text).replace("√", " sqrt")
    text = re.sub(r"(?<=[\d)]) *(?=[(a-z])", "*", text)
    return eval(text, {"sqrt": np.sqrt, "max": max, "sign": np.sign})


@pytest.mark.parametrize("method", FUNCTION_METHODS)
@pytest.mark.parametrize("step", [0, 1, 2])
def test_every_line_checks_out_by_hand(method, step):
    run = one_run(method, formula="x^4 + x", start=1.5, steps=5, epsilon=0)
    lines = [
        line.split(" = ") for line in step_as_text(run.trace, step, "").splitlines() if line[:3] == "   "
    ]
    worked = [parts[-2:] for parts in lines if len(parts) == 4 or "←" in parts[0]]
    assert len(worked) >= 2
    for working, answer in worked:
        assert by_hand(working) == pytest.approx(by_hand(answer), rel=2e-3, abs=1e-5)
    assert by_hand(worked[-1][1]) == pytest.approx(run.path[step + 1, 0], rel=1e-5)


def test_the_first_step_on_two_houses():
    trace = one_run("gd:lr=0.01", steps=2, epsilon=0, **HOUSES).trace
    text, table = step_as_text(trace, 0, "Plain"), RowTable(trace, 0)
    assert "= (−400, −650)" in text
    assert "θ ← θ − d = (0, 0) − (−4, −6.5) = (4, 6.5)" in text
    assert table.numbers(0, 2).tolist() == [[1, 300, 0, -300, -150, -150], [2, 500, 0, -500, -250, -500]]
    assert r"0.01 \cdot (-400, -650)" in step_as_latex(trace, 0, "Plain")


@pytest.mark.parametrize("method", ["gd", "sgd", "nesterov:batch=7", "adam:batch=16"])
@pytest.mark.parametrize("source", ["line-points", "penguins"])
def test_the_rows_add_up_to_the_engines_gradient(method, source):
    run = one_run(method, source=source, steps=60, epsilon=0)
    for step in (0, 5, 60):
        table = RowTable(run.trace, step)
        shares = table.numbers(0, table.count)[:, -run.path.shape[1] :]
        assert shares.sum(axis=0) == pytest.approx(table.gradient, abs=1e-12)


@given(st.sampled_from(list(METHODS)), st.sampled_from([0, 0.3]), st.integers(0, 29_999))
def test_a_replay_gives_the_same_bits_as_the_run(method, noise, step):
    run = one_run({"method": method, "noise": noise}, source="line-points", steps=30_000, epsilon=0)
    step = min(step, run.steps - 1)
    values = values_at(run.trace, step)
    assert values["theta"].tolist() == run.path[step].tolist()
    assert (values["theta"] - values["d"]).tolist() == run.path[step + 1].tolist()


def test_costly_steps_are_kept_and_not_taken_twice():
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    run = one_run("adam", data=(x, x[:, 0] + x[:, 1] ** 3 > np.sin(50 * x[:, 0])), steps=20, epsilon=0)
    assert run.trace.details is not None
    landings = np.concatenate([block["landing"] for _first, block in blocks(run.trace)])
    assert landings[:-1].tolist() == run.path[1:].tolist()


@pytest.mark.parametrize(
    ("method", "options", "step", "words"),
    [
        ("gd:lr=0.25", {"start": 2, "epsilon": 1}, 0, "1 ≥ 1, so go on"),
        ("gd:lr=0.25", {"start": 2, "epsilon": 1}, 1, "0.5 < 1, so stop"),
        ("gd:lr=0.25", {"start": 2, "epsilon": 0}, 1, "ε = 0, so go on"),
        ("gd:lr=0.25,schedule=warmup", {"start": 2, "epsilon": 0.5}, 0, "but |αgᵢ| = 1: go on"),
        ("gd:lr=1e-9", {"start": 2}, 0, "but not yet level"),
        ("gd:lr=0.1", {"start": 2, "steps": 3}, 3, "out of steps"),
    ],
)
def test_the_stop_test_says_why(method, options, step, words):
    assert words in step_as_text(one_run(method, formula="x^2", **options).trace, step, "")


def test_a_label_is_no_markup_in_latex():
    latex = step_as_latex(one_run(formula="x^2").trace, 0, r"50% \input{a} $x_1$")
    assert r"50\% \textbackslash{}input\{a\} \$x\_1\$" in latex


def test_quantities_follow_the_maths():
    trace = one_run(
        "momentum:lr=0.1,beta=0.5,schedule=step", formula="x^2 + y^2", start=(3, 4), steps=8
    ).trace
    series = {key: series_of(trace, each)[1] for key, each in quantities_of([trace]).items()}
    assert series["gradient"] == pytest.approx(2 * np.linalg.norm(trace.path, axis=1))
    assert series["step"][:-1] == pytest.approx(np.linalg.norm(np.diff(trace.path, axis=0), axis=1))
    assert series["lr"][:5] == pytest.approx([0.1, 0.1, 0.05, 0.05, 0.025])
    assert series["v.y"][:2] == pytest.approx([8, 4 + 6.4])


def drawn(method, phase, step, curvature=False, **options):
    options = {"formula": "x^2 + 3y^2", "start": (-2, 1), "range": (-4, 4)} | options
    result = gdstudio.run(methods=[method], **options)
    stage = stage_of(result, result.scene.view)
    sketch = sketch_of(stage.traces[0], stage.landscape, step, phase, curvature)
    return sketch, {each.label: each.points[:, :2] * 4 for each in sketch.strokes}, result.runs[0].path


def test_the_gradient_phase_draws_slopes_and_a_right_angle():
    sketch, strokes, _path = drawn("gd", "gradient", 0)
    assert {"∂f/∂x = −4", "∂f/∂y = 6", "tangent plane"} < strokes.keys()
    across, up = np.diff(strokes["gradient"], axis=0)[0]
    assert up / across == pytest.approx(6 / -4)
    level = next(each.points[:, :2] * 4 for each in sketch.strokes if each.kind == "dashed")
    assert level**2 @ [1, 3] == pytest.approx(7, abs=0.01)


def test_nesterov_takes_its_slopes_at_the_look_ahead_point():
    _sketch, strokes, path = drawn("nesterov:lr=0.1,beta=0.5", "gradient", 1)
    assert strokes["look-ahead point"][0] == pytest.approx(path[1] + 0.5 * (path[1] - path[0]))


def test_momentums_step_is_a_sum_of_two_arrows():
    sketch, _strokes, path = drawn("momentum:lr=0.1,beta=0.5", "distance", 1)
    whole, speed, slope = (
        np.diff(each.points[:, :2], axis=0)[0] for each in sketch.strokes if each.kind == "arrow"
    )
    factor = whole[0] / (path[2] - path[1])[0]
    assert speed / factor == pytest.approx(0.5 * (path[1] - path[0]))
    assert slope / factor == pytest.approx(-0.1 * path[1] * [2, 6])
    assert f"{4 * factor:g} times" in sketch.remarks[0]


def test_adagrad_has_a_scale_for_each_axis():
    assert "x: 0.075, y: 0.05" in drawn("adagrad:lr=0.3", "distance", 0)[0].remarks[0]


def test_the_step_falls_into_the_box_just_when_the_run_stops():
    last = len(drawn("gd:lr=0.1", "stop", 0, epsilon=0.01)[2]) - 1
    for step in (last - 1, last):
        strokes = drawn("gd:lr=0.1", "stop", step, epsilon=0.01)[1]
        box, tip = strokes["ε box"], strokes["step −d"][-1]
        assert ((box.min(axis=0) < tip) & (tip < box.max(axis=0))).all() == (step == last)


def test_the_curvature_and_its_condition_number():
    assert drawn("gd", None, 3, True)[0].remarks == ["Curvature from 2 to 6, condition number 3"]


@pytest.mark.parametrize("normalize", [True, False])
def test_a_normalised_theta_says_so(normalize):
    result = gdstudio.run("line-points", normalize=normalize, steps=3)
    text = step_as_text(result.runs[0].trace, 3, "a run")
    assert ("normalised" in text) == normalize
    assert "go on" not in text
