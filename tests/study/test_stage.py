import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from msgspec.structs import replace

import gdstudio
from gdstudio.study.curves import extremes
from gdstudio.study.frame import Frame
from gdstudio.study.heights import choose_heights
from gdstudio.study.stage import stage_of
from gdstudio.study.tracks import cut_to_box


def stage(source=None, **options):
    result = gdstudio.run(source, **options)
    return stage_of(result, result.scene.view)


def frame(staged, time, **look):
    return Frame(staged, replace(staged.result.scene.view, **look), time)


def test_a_long_step_is_one_straight_jump():
    staged = stage(formula="x^2 + y^2", range=(-2, 2), start=(1, 1), methods=["gd:lr=0.9"], steps=2)
    assert staged.tracks[0].segments[..., 0] == pytest.approx(np.array([[0.5, -0.4], [-0.4, 0.32]]))
    assert frame(staged, 0.5).balls[0].position[0] == pytest.approx(0.05)


@given(arrays(float, (5, 2, 3), elements=st.floats(-4, 4, width=16)))
def test_cutting_keeps_just_what_is_over_the_box(segments):
    cut, inside = cut_to_box(segments[:, 0], segments[:, 1])
    assert (np.abs(cut[..., :2]) <= 1 + 1e-9).all()
    along = segments[:, :1, :2] + np.linspace(0, 1, 50)[:, None] * (segments[:, 1:, :2] - segments[:, :1, :2])
    assert set(np.flatnonzero((np.abs(along) < 1).all(axis=2).any(axis=1))) <= set(inside)


@given(arrays(float, 60, elements=st.floats(-9, 9)))
def test_thinning_a_curve_keeps_each_peak_and_trough(values):
    kept = extremes(values, np.arange(0, 60, 10))
    for bucket in range(6):
        some, whole = values[kept[kept // 10 == bucket]], values[10 * bucket : 10 * bucket + 10]
        assert (some.min(), some.max()) == (whole.min(), whole.max())


@pytest.mark.parametrize("method", ["gd:lr=0.01,noise=20", "gd:lr=0.04", "gd:lr=0.04001"])
def test_a_long_wild_run_is_little_to_draw(method):
    staged = stage("narrow-valley", methods=[method], steps=300_000)
    assert staged.traces[0].steps == 300_000
    assert len(staged.tracks[0].segments) < 1_100
    assert len(staged.curves[0]) < 5_000


def test_a_diverging_run_changes_nothing_for_the_ground():
    calm, wild = (stage(formula="x^2 + y^2", methods=methods) for methods in (["gd"], ["gd", "gd:lr=9"]))
    assert wild.landscape is calm.landscape
    ball = frame(wild, wild.clock.end).balls[1]
    assert ball.diverged
    assert np.abs(ball.position[:2]).max() == pytest.approx(1)


def test_the_ground_ends_on_the_domains_edge():
    landscape = stage(formula="sqrt(1 - x^2 - y^2)", range=(-2, 2)).landscape
    radii = 2 * np.linalg.norm(landscape.units, axis=-1)[~np.isnan(landscape.losses)]
    assert radii.max() <= 1
    assert (radii > 1 - 1e-6).sum() > 200


def test_only_a_steep_function_gets_a_compressed_scale():
    assert stage("bowl").landscape.heights.softness is None
    assert stage("beale").landscape.heights.softness is not None


@given(arrays(float, (6, 6), elements=st.floats(-1e200, 1e200) | st.just(np.nan)))
def test_any_ground_gets_a_rising_height_scale(losses):
    heights = choose_heights(losses)
    assert heights.of(np.array([heights.low, heights.high])) == pytest.approx([0, 1])


@pytest.mark.parametrize("choice", [None, [1, 3], "paths"])
def test_a_slice_passes_through_the_optimum(choice):
    staged = stage("longley", view={"slice": choice} if choice else None)
    plane, problem = staged.landscape.plane, staged.result.problem
    assert plane.point(plane.place(problem.optimum)) == pytest.approx(problem.optimum)
    assert np.array(plane.directions) @ np.array(plane.directions).T == pytest.approx(np.eye(2))
    assert np.abs(staged.optimum[:2]).max() < 1


def test_the_plane_of_the_paths_holds_a_flat_path_exactly():
    x = np.linalg.qr(np.column_stack([np.ones(40), np.random.default_rng(0).random((40, 4))]))[0][:, 1:] * 3
    staged = stage(data=(x, 5 + x @ [1, 2, 3, 4]), normalize=False, view={"slice": "paths"})
    plane, path = staged.landscape.plane, staged.traces[0].path
    assert plane.point(plane.place(path)) == pytest.approx(path, abs=1e-8)


def test_a_large_logistic_ground_is_close_to_the_true_one():
    staged = stage(generate={"shape": "classes", "rows": 40_000, "noise": 2})
    landscape = staged.landscape
    true = staged.result.problem.loss(
        landscape.plane.point(landscape.plane.from_unit(landscape.units[::20, ::20]))
    )
    assert landscape.losses[::20, ::20] == pytest.approx(true, rel=0.03)


def test_counting_samples_makes_the_race_fair():
    methods = ["gd", "minibatch:batch=16", "sgd"]
    for name, epoch in (("samples", 40), ("epochs", 1)):
        clock = stage("line-points", methods=methods, view={"clock": name}).clock
        assert [clock.step(run, 2 * epoch) for run in range(3)] == [2, 6, 80]
        assert clock.neighbour(epoch * 0.8, 1, 1) == epoch
        assert clock.neighbour(epoch, 1, -1) == pytest.approx(epoch * 0.8)


def test_newtons_model_of_a_quadratic_lies_on_the_ground():
    staged = stage(formula="x^2 + 3y^2 + x y", range=(-4, 4), start=(1, 1), methods=["newton"])
    points = frame(staged, 0).guides.model.reshape(-1, 3)
    x, y = 4 * points[:, :2].T
    assert staged.landscape.heights.loss_at(points[:, 2]) == pytest.approx(x**2 + 3 * y**2 + x * y)


def test_the_batchs_arrow_is_the_step_that_follows():
    staged = stage("line-points")
    guides = frame(staged, 3, selected=2).guides
    step = np.diff(staged.traces[1].path[3:5], axis=0)[0] / np.ptp(staged.landscape.plane.box, axis=1)
    assert len(guides.batch) == 8
    assert guides.slopes[0] / np.linalg.norm(guides.slopes[0]) == pytest.approx(step / np.linalg.norm(step))
