"""What each lesson says, checked against its own runs."""

import numpy as np
import pytest
from msgspec.structs import replace

import gdstudio
from gdstudio.scene.course import course, lesson, lessons
from gdstudio.scene.edits import with_parameter, with_problem, with_run
from gdstudio.study.compute import compute

CLAIMS = {}


def claim(name):
    return lambda check: CLAIMS.setdefault(name, check)


def varied(result, run=0, **changes):
    return compute(with_run(result.scene, run, **changes)).runs[run]


def started_at(result, *start):
    return compute(with_problem(result.scene, start=start)).runs[0]


def assert_tuned(result, *runs):
    """No other α does more than a tenth better."""
    best = gdstudio.tune(result).runs
    for index in runs or range(len(result.runs)):
        own, other = result.runs[index], best[index]
        assert own.status == other.status
        assert own.steps <= 1.1 * other.steps
        assert own.status == "converged" or own.loss <= 1.1 * other.loss


def stays_on_map(run, scene):
    (left, right), (bottom, top) = np.reshape(scene.problem.range, (2, 2))
    return bool(((run.path >= [left, bottom]) & (run.path <= [right, top])).all())


@claim("slope")
def slope_is_minus_five_and_steps_shrink(result):
    moves = np.diff(result.runs[0].path[:, 0])
    assert moves[0] == pytest.approx(0.15 * 5)
    assert (moves > 0).all()
    assert (np.diff(moves) < 0).all()
    assert started_at(result, 2.0).path[1, 0] < 2


@claim("gradient")
def gradient_is_minus_four_and_six(result):
    assert result.problem.gradient(np.array(result.start)) == pytest.approx([-4, 6])


@claim("climbing")
def ascent_ends_on_the_summit(result):
    assert result.runs[0].theta == pytest.approx([1, 0], abs=0.01)


@claim("mountain")
def the_walkers_end_in_different_valleys(result):
    deep, shallow = sorted(result.runs, key=lambda run: run.loss)
    assert (deep.status, shallow.status) == ("converged", "converged")
    assert np.linalg.norm(deep.theta - shallow.theta) > 1
    assert deep.theta == pytest.approx(gdstudio.basins(result, 16).minima[0], abs=0.01)


@claim("hypothesis")
def the_bottom_is_the_least_squares_line(result):
    sample = result.problem.sample
    assert result.runs[0].theta == pytest.approx(np.polyfit(sample.x[:, 0], sample.y, 1)[::-1], abs=0.01)


@claim("by-hand")
def one_step_leads_to_four_and_six_and_a_half(result):
    assert result.runs[0].path[1] == pytest.approx([4, 6.5])
    assert -0.01 * result.problem.gradient(np.array([4.0, 0.0]))[1] == pytest.approx(6.44)


@claim("step-size")
def small_right_and_large(result):
    small, right, large = (np.abs(run.path[:, 0]) for run in result.runs)
    assert len(small) == 11
    assert small[-1] > small[0] / 2
    assert right[-1] < 1e-3
    assert (np.diff(large) > 0).all()
    assert varied(result, lr=0.5).path[1, 0] == 0
    assert (np.abs(varied(result, lr=1.0).path) == 2).all()


@claim("every-step-size")
def fewest_near_a_fifth_and_none_from_a_quarter(result):
    (sweep,) = gdstudio.sweep(result)
    assert sweep.best == pytest.approx(0.2, rel=0.15)
    assert not sweep.converged[sweep.lr >= 0.25].any()
    assert (np.diff(sweep.steps[sweep.converged & (sweep.lr <= sweep.best)]) <= 0).all()


@claim("stopping")
def it_stops_short_of_halfway(result):
    assert result.runs[0].status == "converged"
    assert result.runs[0].theta[0] < -3.5 / 2
    assert compute(replace(result.scene, epsilon=1e-4)).runs[0].theta[0] > -0.1


@claim("starts")
def over_a_quarter_end_in_the_shallow_valley(result):
    basins = gdstudio.basins(result, 64)
    assert len(basins.minima) == 2
    assert 0.25 < (basins.valley == 1).mean() < 0.5


@claim("unscaled")
def thirty_steps_will_not_do(result):
    run = result.runs[0]
    assert (run.status, run.steps) == ("step-limit", 30)
    assert run.loss > 1.5 * result.optimum.loss
    assert (np.diff(np.sign(np.diff(run.path[:10, 1]))) != 0).all()
    assert_tuned(result)


@claim("normalising")
def one_step_lands_on_the_same_line(result):
    assert result.runs[0].steps == 1
    assert result.runs[0].theta == pytest.approx(compute(lesson("unscaled")).optimum.theta)


@claim("batches")
def small_batches_lead_and_only_the_whole_batch_rests(result):
    whole, single, mini = result.runs
    assert result.rows == 200
    for run, step in ((single, 100), (mini, 100 // 16)):
        assert run.distance_at(step) < 0.1 * run.distance_at(0)
    assert [run.status for run in result.runs] == ["converged", "step-limit", "step-limit"]
    assert whole.steps == 1
    orders = [compute(replace(result.scene, seed=seed)) for seed in range(15)]  # one order can be lucky
    for index, step in ((1, 100), (2, 100 // 16)):
        own, *others = (
            np.median([varied(order, index, lr=lr).losses[step] for order in orders])
            for lr in (result.runs[index].params["lr"] * each for each in (1, 0.3, 0.6, 1.5, 2.5))
        )
        assert own <= 1.02 * min(others)


@claim("momentum")
def nesterov_then_momentum_in_under_half(result):
    plain, momentum, nesterov = result.runs
    assert nesterov.steps < momentum.steps < plain.steps / 2
    assert compute(with_parameter(result.scene, 1, "beta", 0.95)).runs[1].steps > 2 * momentum.steps
    assert_tuned(result)


@claim("adagrad")
def the_adaptive_pair_need_under_ten(result):
    plain, adagrad, adadelta = result.runs
    assert max(adagrad.steps, adadelta.steps) < 10
    assert plain.steps > 100
    across, up = np.abs(adagrad.path[1] - adagrad.path[0])
    assert across == pytest.approx(up)
    for index, run in enumerate(result.runs):
        assert stays_on_map(run, result.scene)
        for factor in np.geomspace(0.1, 10, 41):
            other = varied(result, index, lr=float(run.params["lr"] * factor))
            if other.status == "converged" and stays_on_map(other, result.scene):
                assert other.steps >= 0.85 * run.steps


@claim("adam")
def only_adam_arrives(result):
    assert [np.abs(run.theta - 1).max() < 0.01 for run in result.runs] == [False, False, True]
    assert_tuned(result)


@claim("saddles")
def it_lingers_and_slips_off(result):
    run = result.runs[0]
    assert (np.abs(run.path).max(axis=1) < 0.1).sum() > 20
    assert run.loss < run.losses[60] - 0.1
    assert started_at(result, -2.2, 0.0).theta == pytest.approx([0, 0], abs=0.01)


@claim("plateaus")
def adam_finds_the_hollow_first(result):
    lowest = min(run.loss for run in result.runs)
    plain, adam = (np.argmax(run.losses < (run.losses[0] + lowest) / 2) or np.inf for run in result.runs)
    assert adam < plain
    assert_tuned(result)


@claim("least-squares")
def newton_solves_it_in_one_step(result):
    sample, newton = result.problem.sample, result.runs[1]
    assert newton.steps == 1
    assert newton.theta == pytest.approx(np.polyfit(sample.x[:, 0], sample.y, 1)[::-1])
    assert_tuned(result, 0)


@claim("newton")
def under_ten_under_fifty_and_over_a_thousand(result):
    plain, newton, bfgs = result.runs
    assert (newton.steps < 10, bfgs.steps < 50, plain.status, plain.steps) == (True, True, "step-limit", 1000)
    assert [*newton.theta, *bfgs.theta] == pytest.approx([1] * 4, abs=1e-3)
    assert_tuned(result, 0)


@pytest.mark.parametrize("name", lessons())
def test_the_lesson_tells_the_truth(name):
    CLAIMS[name](compute(lesson(name)))


def test_thirteen_lessons_each_ask_before_they_answer():
    scenes = course().scenes
    numbers = [int(scene.title.partition(".")[0]) for scene in scenes]
    assert numbers == sorted(numbers)
    assert set(numbers) == set(range(1, 14))
    assert all("?" in scene.question and scene.caption and scene.notes for scene in scenes)
