import math
from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdstudio import FormulaError, InputError
from gdstudio.expr.transcribe import as_latex
from gdstudio.problems.formula import Formula
from gdstudio.views.typeset import set_math

x, y = 0.7, 1.9
READINGS = {
    "2x": 2 * x,
    "x²": x**2,
    "x**2": x**2,
    "x⁻¹ + y¹⁰": 1 / x + y**10,
    "2xy": 2 * x * y,
    "x(y+1)(y-1)": x * (y + 1) * (y - 1),
    "sin x cos y": sin(x) * cos(y),
    "sinxcosy": sin(x) * cos(y),
    "sin 2x": sin(2 * x),
    "sin x^2": sin(x**2),
    "sin(x)^2": sin(x) ** 2,
    "sin^2 x": sin(x) ** 2,
    "sin²x + cos^2(y)": sin(x) ** 2 + cos(y) ** 2,
    "sin^-1 x": math.asin(x),
    "sin x / 2": sin(x) / 2,
    "Sin(X)": sin(x),
    "|x|": x,
    "|x - y|^2 + 2|y|": (x - y) ** 2 + 2 * y,
    "||x| - |y||": y - x,
    "|x||y|": x * y,
    "e^-x": exp(-x),
    "xe^-x^2": x * exp(-(x**2)),
    "2e-3x + 2e": 0.002 * x + 2 * e,
    "ln x + log y": log(x) + log(y),
    "log10(x) + log_2 y + lg x": 2 * math.log10(x) + math.log2(y),
    "log(x, 3)": log(x, 3),
    "-x^2": -(x**2),
    "2^3^x": 2 ** (3**x),
    "1/2x": x / 2,
    "x/y/2": x / y / 2,
    "x - -y": x + y,
    "½x² + √y": x**2 / 2 + sqrt(y),
    "2πx + pi": 2 * pi * x + pi,
    "f(x,y) = x + 2y": x + 2 * y,
    "z = x - y": x - y,
    "y = x^3": x**3,
    "loss(w, b) = b - w": x - y,
    "J(θ0, θ1) = θ₀ - theta_1": x - y,
    "x_1 - x2": x - y,
    "x10 - x9": y - x,
    "ｆ（ｘ，ｙ）＝（ｘ－１）……２＋【y×2】÷0。5": (x - 1) ** 2 + 4 * y,
    "np.exp(-x**2) + math.sin(y)": exp(-(x**2)) + sin(y),
    r"\frac{x^{2}}{2} + \sin\left(y\right)": x**2 / 2 + sin(y),
    "max(x, y, 1) + min(x, y) + relu(-x)": x + y,
    "\u200bx\u00a0+\ty\n": x + y,
}


@pytest.mark.parametrize(("text", "value"), READINGS.items())
def test_reads_formulas_as_people_write_them(text, value):
    formula = Formula(text)
    assert formula.loss(np.array([x, y][: formula.size])) == pytest.approx(value, rel=1e-13)
    assert all(set_math(term).width > 0 for term in formula.written())


@pytest.mark.parametrize(
    ("text", "spot", "words"),
    [
        ("x^2 +", "+", "ends too soon"),
        ("(x + 1", "(", "never closed"),
        ("x + 1)", ")", "closes nothing"),
        ("x² + * y", "*", "missing"),
        ("x + y + z", "z", "third variable"),
        ("sqr(x) + y", "sqr", "sqrt"),
        ("x ? y", "?", "no meaning"),
        ("0,5x", ",", "decimals"),
        ("x^2 + y^2 = 1", "=", "equation"),
        ("f(x) = a x", "a", "not among"),
        ("x 2", "2", "operator"),
        ("max(x)", "max", "arguments"),
        ("3 + 4", "3 + 4", "no variable"),
        ("1e999x", "1e999", "too large"),
    ],
)
def test_an_error_points_at_the_spot(text, spot, words):
    with pytest.raises(FormulaError, match=words) as caught:
        Formula(text)
    assert text[caught.value.start : caught.value.end] == spot


def test_text_is_never_run(tmp_path):
    with pytest.raises(InputError):
        Formula(f"__import__('pathlib').Path('{tmp_path}/ran').touch()")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "text",
    ["x+" * 600 + "x", "(" * 400 + "x" + ")" * 400, "x^" * 400 + "x", "x/" * 400 + "x", "√" * 900 + "x"],
)
def test_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match="limit"):
        Formula(text)


def test_a_tower_of_powers_overflows_at_once():
    assert Formula("x + 9^9^9^9").loss(np.zeros(1)) == math.inf


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("1/2x", r"\frac{1}{2}x"),
        ("e^2x", "e^{2}x"),
        ("log x", r"\mathrm{ln}(x)"),
        ("(-x)^2", "(-x)^{2}"),
    ],
)
def test_the_echo_shows_the_reading(text, latex):
    assert [as_latex(term) for term in Formula(text).written()] == [f"f(x) = {latex}"]


PIECES = [*"xyeπθ0123456789.+-*/^()|,= ²_{}\\√", "sin", "log", "max", "frac", "log10", "f(x)=", "ς", "½"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=6))
def test_any_text_is_read_or_refused(text):
    try:
        formula = Formula(text)
    except FormulaError as error:
        start = error.start
    else:
        start = 0
        assert formula.hessian(np.ones(formula.size)).shape == (formula.size, formula.size)
        assert all(set_math(term).width > 0 for term in formula.written())
    assert 0 <= start <= len(text)
