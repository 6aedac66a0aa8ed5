import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import one_run

from gdstudio.expr.functions import FUNCTIONS
from gdstudio.problems.formula import Formula

SMOOTH = st.recursive(
    st.sampled_from(["x", "y", "2", "0.3"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*"), inner).map(lambda parts: f"({' '.join(parts)})")
        | st.tuples(st.sampled_from(["sin", "cos", "tanh", "atan", "sigmoid"]), inner).map(
            lambda p: f"{p[0]}({p[1]})"
        )
        | st.tuples(inner, inner).map(lambda p: f"({p[0]}/(2 + ({p[1]})^2))")
        | st.tuples(inner, inner).map(lambda p: f"((2 + sin({p[0]}))^sin({p[1]}))")
    ),
    max_leaves=8,
)


def differences(function, point, step=1e-5):
    return np.array(
        [(function(point + step * axis) - function(point - step * axis)) / (2 * step) for axis in np.eye(2)]
    )


def check_against_differences(text, point):
    formula = Formula(f"f(x, y) = {text}")
    gradient, hessian = formula.gradient(point), formula.hessian(point)
    assert gradient == pytest.approx(differences(formula.loss, point), rel=1e-5, abs=1e-6)
    assert hessian == pytest.approx(differences(formula.gradient, point), rel=1e-5, abs=1e-5)
    # The compiled kernel and numpy are two players of one tape.
    run = one_run("gd:lr=0.001", formula=f"f(x, y) = {text}", start=point, steps=1, epsilon=0)
    assert run.losses[0] == pytest.approx(formula.loss(point), rel=1e-12, abs=1e-14)
    assert run.path[1] == pytest.approx(point - 0.001 * gradient, rel=1e-12, abs=1e-14)


@given(SMOOTH, st.floats(-1.5, 1.5), st.floats(-1.5, 1.5))
def test_derivatives_agree_with_differences(text, x, y):
    check_against_differences(text, np.array([x, y]))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_the_right_slopes(name):
    arguments = "x y" if 1 in FUNCTIONS[name].arguments else "x y, y^2"
    check_against_differences(f"{name}({arguments})", np.array([0.6, 0.9]))


def test_rosenbrocks_derivatives_are_exact():
    formula, point = Formula("(1-x)^2 + 100(y-x^2)^2"), np.array([2.0, 3.0])
    assert formula.gradient(point).tolist() == [802, -200]
    assert formula.hessian(point).tolist() == [[3602, -800], [-800, 200]]


@pytest.mark.parametrize("text", ["|x| + |y|", "sqrt(x^2 + y^2)", "x^2.5 + y^4"])
def test_the_bottom_of_a_cone_is_level(text):
    assert Formula(text).gradient(np.zeros(2)).tolist() == [0, 0]
