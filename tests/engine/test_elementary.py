"""The engine has its own sin, cos and exp, which run on many lanes at once."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import one_run

arguments = st.floats(-30, 30) | st.floats(-1e9, 1e9) | st.sampled_from([math.pi, math.pi / 2, 1e5 * math.pi])


def slope_of(formula, x):
    """As the engine has it: from y = 0, one step with α = 1 is minus the slope along y."""
    return -one_run("gd:lr=1", formula=f"y {formula}", start=(x, 0), steps=1, epsilon=0).path[1, 1]


@given(arguments, st.sampled_from(["sin", "cos"]))
@settings(max_examples=120)
def test_sine_and_cosine_match_the_c_library(x, name):
    assert slope_of(f"{name}(x)", x) == pytest.approx(getattr(math, name)(x), rel=1e-15, abs=1e-20)


@given(st.floats(-760, 25))
def test_the_exponential_matches_the_c_library(x):
    assert slope_of("exp(x)", x) == pytest.approx(math.exp(x), rel=1e-15, abs=1e-307)
