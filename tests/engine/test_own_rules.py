import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import one_run

import gdstudio
from gdstudio.engine.methods import METHODS
from gdstudio.engine.own_rule import own_method
from gdstudio.study.handout import step_as_latex, step_as_text

VALLEY = {"formula": "x^2 + 5y^2 + x y", "start": (-2, 1.5), "steps": 40, "epsilon": 0}


def slope(point):
    return np.array([[2, 1], [1, 10]]) @ point


def heavy_ball(alpha=0.02, beta=0.7):
    path = [np.array([-2, 1.5])] * 2
    for _step in range(40):
        path.append(path[-1] - alpha * slope(path[-1]) + beta * (path[-1] - path[-2]))
    return np.array(path[1:])


def lion(rate=0.03, one=0.9, two=0.99, decay=0.1):
    path, m = [np.array([-2, 1.5])], 0
    for _step in range(40):
        g = slope(path[-1])
        path.append(path[-1] - rate * (np.sign(one * m + (1 - one) * g) + decay * path[-1]))
        m = two * m + (1 - two) * g
    return np.array(path)


@pytest.mark.parametrize(
    "rule",
    [
        "x_{k+1} = x_k − α∇f(x_k) + β(x_k − x_{k−1})",
        "xₖ₊₁ = xₖ − α∇f(xₖ) + β(xₖ − xₖ₋₁)",
        r"x^{n+1} = x^n - \alpha \nabla f(x^n) + \beta \left(x^n - x^{n-1}\right),",
        "x_k+1 = x_k - alpha*grad(x_k) + beta*(x_k - x_k-1)",
        "w[t+1] = w[t] - η g[t] + β (w[t] - w[t-1])",
        "d = lr*g - beta*(theta - theta_prev)",
        "d = lr*g - beta*(theta - before)\nbefore = theta  # for the next step",
        "v = beta * v - learning_rate * dx; x += v",
        "d = beta*d + lr*g",
        "Δw = βΔw − η∇Q（w）\r\nw := w + Δw",
    ],
)
def test_polyaks_heavy_ball_as_papers_and_programs_write_it(rule):
    assert one_run({"rule": rule, "lr": 0.02, "beta": 0.7}, **VALLEY).path == pytest.approx(heavy_ball())


@pytest.mark.parametrize(
    "rule",
    [
        "g_t ← ∇_θ f(θ_{t−1})\nc_t ← β₁m_{t−1} + (1 − β₁)g_t\nθ_t ← θ_{t−1} − η_t(sign(c_t) + λθ_{t−1})\n"
        "m_t ← β₂m_{t−1} + (1 − β₂)g_t",
        "c = beta1*m + (1 - beta1)*g\nd = lr*(sign(c) + lambda*theta)\nm = beta2*m + (1 - beta2)*g",
        r"m_0 \gets 0; m_t \gets \beta_2 m_{t-1} + (1-\beta_2) g_t; \theta_t \leftarrow \theta_{t-1} - "
        r"\eta (\operatorname{sign}(\beta_1 m_{t-1} + (1-\beta_1) g_t) + \lambda \theta_{t-1})",
    ],
)
def test_lion(rule):
    run = one_run({"rule": rule, "lr": 0.03, "beta2": 0.99, "lambda": 0.1}, **VALLEY)
    assert run.path == pytest.approx(lion())
    assert "sign(" in step_as_text(run.trace, 3, "Lion")


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("nesterov", "v_{t+1} = μv_t − ε∇f(θ_t + μv_t)\nθ_{t+1} = θ_t + v_{t+1}"),
        ("nesterov", "x_{k+1} = y_k − α∇f(y_k)\ny_{k+1} = x_{k+1} + β(x_{k+1} − x_k)"),
        (
            "adam",
            "t ← t + 1\ng_t ← ∇_θ f_t(θ_{t-1})\nm_t ← β₁·m_{t-1} + (1 − β₁)·g_t\n"
            "v_t ← β₂·v_{t-1} + (1 − β₂)·g_t²\nm̂_t ← m_t/(1 − β₁^t)\nv̂_t ← v_t/(1 − β₂^t)\n"
            "θ_t ← θ_{t-1} − α·m̂_t/(√v̂_t + ϵ)",
        ),
        ("gd", "θ_j := θ_j − α ∂/∂θ_j J(θ)"),
        ("gd", "w = w - η ∂L/∂w"),
        ("rmsprop", "E[g²]_t = 0.99E[g²]_{t-1} + 0.01g_t²; d = η g/(√E[g²]_t + ε)"),
        *((name, method.text) for name, method in METHODS.items() if not (method.search or method.batch)),
    ],
)
def test_a_built_in_typed_again_walks_the_same_path(name, rule):
    typed, built_in = (one_run(run | {"lr": 0.02}, **VALLEY) for run in ({"rule": rule}, {"method": name}))
    assert typed.path == pytest.approx(built_in.path, abs=1e-12)


def test_a_rule_may_give_g_and_t_meanings_of_its_own():
    def path(rule, **keys):
        return one_run({"rule": rule, "lr": 0.1, **keys}, formula="x^2", start=1, steps=3, epsilon=0)

    decayed = path("g = g + 0.5θ; d = αg")
    assert decayed.path[1] == pytest.approx(0.75)
    assert "g = ∇f(θ) = 2\n" in step_as_text(decayed.trace, 0, "")
    quasi_hyperbolic = "g_{t+1} ← βg_t + (1 − β)∇L(θ_t); θ_{t+1} ← θ_t − α[(1 − ν)∇L(θ_t) + νg_{t+1}]"
    assert path(quasi_hyperbolic, nu=0.5).path[1:3, 0] == pytest.approx([0.89, 0.89 - 0.05 * (1.78 + 0.358)])
    fista = (
        "t_1 = 1; y_1 = x_0; x_k = y_k - α∇f(y_k); t_{k+1} = (1 + sqrt(1 + 4t_k^2))/2;"
        "y_{k+1} = x_k + (t_k - 1)/t_{k+1} (x_k - x_{k-1})"
    )
    assert path(fista).path[:, 0] == pytest.approx([1, 0.8, 0.64, 0.476], abs=1e-3)


def test_a_number_on_its_own_line_is_a_default():
    run = one_run({"rule": "lr = 0.02\nkeep = 0.7\nd = keep*d + lr*g"}, **VALLEY)
    assert (run.params, run.path) == ({"lr": 0.02, "keep": 0.7}, pytest.approx(heavy_ball()))


@pytest.mark.parametrize("rule", ["d = 50lr*g", "d = lr*g/(|g| + 0.1)", "v = 0.5v + g; d = lr*v"])
@pytest.mark.parametrize("source", ["bowl", "auto-mpg"])
def test_a_chosen_step_size_suits_the_rule(rule, source):
    assert one_run({"rule": rule}, source=source, steps=10_000).status == "converged"


@pytest.mark.parametrize(
    ("rule", "spot", "words"),
    [
        ("v = g\nd = lr*(v", "(", "never closed"),
        ("d = lr*g\nv g", "v g", "sets nothing"),
        ("d_t = lr*v_t\nv_t = g", "v_t", "before the line"),
        ("v = g d = v", "=", "line of its own"),
        ("v + 1 = g", "v + 1 ", "one name"),
        ("d = lr*g*noise", "noise", "another name"),
        ("v = g\nat = theta - v\nd = g", "at", "one gradient"),
        ("d = __import__('os')", "_", "no meaning"),
        ("d = α g/||g||", "||g||", "no norm"),
        ("d = α sing(g)", "sing", "no function"),
        ("v = g", "g", "must give the distance"),
    ],
)
def test_an_error_points_at_the_spot(rule, spot, words):
    with pytest.raises(gdstudio.FormulaError, match=words) as caught:
        own_method(rule)
    assert rule[caught.value.start : caught.value.end] == spot


PIECES = [
    *"dgvxθαβt012=+-*/^()\n;, ←∇|#",
    "_t",
    "_{t-1}",
    "_{k+1}",
    "_0",
    "at",
    "d=",
    "=g",
    "sign",
    "^k",
    "+=",
]


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(PIECES), max_size=10).map("".join),
    st.sampled_from(["", "d=g", "x=x-g", "d=v*g;v="]),
)
def test_any_text_runs_and_is_explained_or_is_refused(text, frame):
    for rule in (frame + text, f"{text}\n{frame}"):
        try:
            run = one_run({"rule": rule, "lr": 0.1}, formula="x^2", start=1, steps=3, epsilon=0)
        except gdstudio.InputError:
            continue
        assert "Update" in step_as_latex(run.trace, 0, "")


def test_a_rule_is_saved_with_its_scene(tmp_path):
    rule = 'x_{k+1} = x_k − α \\nabla f(x_k) + β(x_k − x_{k−1})\n# Polyak\'s """ball"""\n'
    result = gdstudio.run(methods=[{"rule": rule, "lr": 0.02, "beta": 0.7}], **VALLEY)
    again = gdstudio.run(gdstudio.save(result, tmp_path / "a.toml"))
    assert again.scene.runs == result.scene.runs
    assert again.runs[0].path == pytest.approx(heavy_ball())
