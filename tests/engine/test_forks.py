import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdstudio
from gdstudio.engine.methods import METHODS
from gdstudio.scene.edits import without_run
from gdstudio.scene.spec import read_spec, write_spec
from gdstudio.study.compute import compute
from gdstudio.study.handout import step_as_text
from gdstudio.study.stage import stage_of

BOWL = {"formula": "x^2 + 3y^2", "start": (-2, 1), "steps": 30, "epsilon": 0}


def paths(*methods, **options):
    return [run.path for run in gdstudio.run(methods=methods, **BOWL | options).runs]


@given(
    st.sampled_from(list(METHODS)), st.integers(0, 45), st.sampled_from([0, 0.2]), st.sampled_from([None, 7])
)
def test_an_unchanged_fork_is_its_parent(method, step, noise, batch):
    run = {"method": method, "noise": noise, "schedule": "cosine", **({"batch": batch} if batch else {})}
    forks = [run | {"fork": {"run": 1, "step": step}}, run | {"fork": {"run": 2, "step": 20}}]
    parent, *others = gdstudio.run("line-points", methods=[run, *forks], steps=40).runs
    for other in others:
        assert (other.status, other.path.tolist()) == (parent.status, parent.path.tolist())


def test_a_fork_keeps_its_velocity():
    parent, fork = paths("momentum:lr=0.05,beta=0.8", "momentum:lr=0.01,beta=0.8,fork=1@7")
    velocity = (parent[6] - parent[7]) / 0.05
    assert fork[:8].tolist() == parent[:8].tolist()
    assert fork[8] == pytest.approx(parent[7] - 0.01 * (0.8 * velocity + parent[7] * [2, 6]))


def test_another_method_starts_afresh_from_there():
    parent, fork = paths("momentum:lr=0.05", "adam:lr=0.1,fork=1@7")
    assert fork[7:] == pytest.approx(paths("adam:lr=0.1", start=parent[7], steps=23)[0], abs=1e-14)


def test_a_fork_of_a_fork_may_leave_before_its_parent_did():
    first, _second, third = paths("gd:lr=0.05", "adam:fork=1@10", "gd:lr=0.1,fork=2@4")
    assert third[5] == pytest.approx(first[4] * [0.8, 0.4])


def test_a_fork_past_the_end_leaves_from_the_end():
    parent, fork = paths("gd:lr=0.1", "newton:fork=1@25", epsilon=0.1)
    assert fork[:-1].tolist() == parent.tolist()
    assert fork[-1] == pytest.approx([0, 0])


def test_the_shared_past_is_explained_by_the_method_that_walked_it():
    trace = gdstudio.run(methods=["momentum", "adagrad:fork=1@7"], **BOWL).runs[1].trace
    assert "v = βv + g" in step_as_text(trace, 6, "")
    assert "s = s + g² = (0, 0) + " in step_as_text(trace, 7, "")


def test_the_clock_counts_each_legs_own_rows():
    result = gdstudio.run(
        "line-points", methods=["gd", "sgd:fork=1@3"], view={"clock": "samples", "selected": 1}
    )
    clock = stage_of(result, result.scene.view).clock
    assert clock.time(1, np.arange(6)).tolist() == [0, 40, 80, 120, 121, 122]
    assert [clock.step(1, time) for time in (60, 120, 122)] == [1.5, 3, 5]


@pytest.mark.parametrize("removed", [0, 1, 2])
def test_forks_outlive_their_parents_and_are_saved(removed, tmp_path):
    methods = [
        "adam",
        {"rule": 'd = lr*g*β\n# \x7f"', "beta": 0.5, "start": [1, 1]},
        "momentum:fork=2@5",
        "gd:fork=3@9",
    ]
    before = gdstudio.run(methods=methods, **BOWL)
    after = gdstudio.run(gdstudio.save(compute(without_run(before.scene, removed)), tmp_path / "a.toml"))
    kept = [run for index, run in enumerate(before.runs) if index != removed]
    assert [run.path.tolist() for run in after.runs] == [run.path.tolist() for run in kept]


@pytest.mark.parametrize(
    "spec", ["gd:fork=2@3", "gd:fork=0@3", "gd:fork=1", "gd:fork=1@-1", "gd:fork=1@3,start=1,1"]
)
def test_a_bad_fork_is_refused(spec):
    with pytest.raises(gdstudio.InputError, match="fork"):
        paths("gd", spec)


@given(st.text('ab ,="', max_size=8).map(str.strip), st.floats(1e-9, 9))
def test_a_run_survives_being_written_in_one_line(label, lr):
    run = {"rule": "v = max(g, v); d = lr*v", "label": label, "lr": lr, "start": [lr, -1]}
    scene = gdstudio.run(methods=[run], **BOWL | {"steps": 0}).scene
    assert gdstudio.run(methods=[read_spec(write_spec(scene.runs[0]))], **BOWL | {"steps": 0}).scene == scene
