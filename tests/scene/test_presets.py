"""Each built-in does what its summary says."""

import numpy as np
import pytest

import gdstudio
from gdstudio.scene.presets import presets


def runs(name):
    return gdstudio.run(name).runs


def arrival(run):
    """The first step with 99% of the fall behind it."""
    return int(np.argmax(run.losses - run.loss <= 0.01 * (run.losses[0] - run.loss)))


@pytest.mark.parametrize("name", presets("functions"))
def test_every_run_descends_and_stays_in_the_range(name):
    result = gdstudio.run(name)
    low, high = np.reshape(result.scene.problem.range, (-1, 2)).T
    for run in result.runs:
        assert run.status != "diverged"
        assert run.loss < run.losses[0]
        assert ((low <= run.path) & (run.path <= high)).all()


def test_there_are_a_dozen_functions():
    assert len(presets("functions")) == 12


def test_parabola():
    small, large = runs("parabola")
    assert (small.path < 0).all()
    assert (large.path[:-1] * large.path[1:] < 0).all()


def test_bowl():
    path = runs("bowl")[0].path
    assert path[:, 0] / path[:, 1] == pytest.approx(path[0, 0] / path[0, 1])


def test_narrow_valley():
    plain, momentum = runs("narrow-valley")
    assert (plain.path[:-1, 1] * plain.path[1:, 1] < 0).all()
    assert momentum.steps < plain.steps


@pytest.mark.parametrize("name", ["double-well", "two-valleys", "mountain-range"])
def test_momentum_reaches_a_deeper_valley(name):
    plain, momentum, *others = runs(name)
    assert plain.status == momentum.status == "converged"
    assert all(momentum.loss < run.loss - 0.5 for run in (plain, *others))


@pytest.mark.parametrize("name", ["saddle", "plateau"])
def test_plain_descent_lingers(name):
    plain, *others = runs(name)
    assert all(2 * arrival(run) < arrival(plain) for run in others)


@pytest.mark.parametrize(("name", "minimum"), [("rosenbrock", (1, 1)), ("beale", (3, 0.5))])
def test_the_known_minimum_is_slow_to_reach(name, minimum):
    plain, *others = runs(name)
    assert plain.status == "step-limit"
    assert all(run.theta == pytest.approx(minimum, abs=1e-3) for run in others)


def test_himmelblau():
    minima = [(3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)]
    assert np.array([run.theta for run in runs("himmelblau")]) == pytest.approx(np.array(minima), abs=1e-4)


def test_rastrigin():
    plain, noisy = runs("rastrigin")
    assert plain.theta == pytest.approx([-3, 3], abs=0.05)
    assert noisy.loss < plain.loss / 2


@pytest.mark.parametrize(
    ("name", "rows"), [("engel", 235), ("auto-mpg", 392), ("penguins", 333), ("longley", 16)]
)
def test_real_data_sets_are_whole_and_credited(name, rows):
    result = gdstudio.run(data=name)
    assert result.rows == rows
    assert presets("datasets")[name].credit
    assert any(run.status == "converged" for run in result.runs)


def test_longley_gives_nists_certified_values():
    certified = [-3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683]
    assert gdstudio.run("longley").optimum.theta[:4] == pytest.approx(certified, rel=1e-9)


def test_generated_classes_separate_with_little_noise():
    assert gdstudio.run("class-points").optimum is not None
    assert gdstudio.run(generate={"shape": "classes", "noise": 0.3}).optimum is None
