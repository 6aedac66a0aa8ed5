import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from support import one_run

import gdstudio
from gdstudio.engine.batches import Batches


def sample(rows, logistic=False, seed=0):
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, 2))
    y = x @ [1, -2] + 2 * random.standard_normal(rows)
    return x, (np.arange(rows) % 2.0 if logistic else y)


@given(
    st.integers(4, 30),
    st.integers(1, 35),
    st.booleans(),
    st.booleans(),
    st.sampled_from([0, 0.5]),
    st.sampled_from(["constant", "inverse"]),
)
def test_each_step_uses_its_batch_and_the_loss_uses_all_rows(rows, batch, logistic, shuffle, beta, schedule):
    x, y = sample(rows, logistic)
    method = {"method": "momentum", "beta": beta} if beta else {"method": "gd"}
    method |= {"lr": 0.05, "batch": batch, "schedule": schedule}
    run = one_run(method, data=(x, y), normalize=False, shuffle=shuffle, steps=70, epsilon=0)
    design, batches, link = (
        np.column_stack([np.ones(rows), x]),
        Batches.of(run.trace.plan),
        expit if logistic else np.array,
    )
    theta, velocity = np.zeros(3), 0
    for step in range(70):
        some = batches.at(step)
        velocity = beta * velocity + (link(design[some] @ theta) - y[some]) @ design[some] / len(some)
        theta = theta - 0.05 / (1 + (schedule == "inverse") * step / 7) * velocity
    assert run.path[-1] == pytest.approx(theta, abs=1e-12)
    h = link(design @ theta)
    assert run.loss == pytest.approx(
        np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h) if logistic else (h - y) ** 2 / 2)
    )


@given(st.integers(2, 40), st.integers(1, 40), st.integers(0, 5000))
def test_an_epoch_sees_every_row_once(rows, size, epoch):
    batches = Batches(rows, min(size, rows), seed=3)
    steps = range(epoch * batches.steps_per_epoch, (epoch + 1) * batches.steps_per_epoch)
    assert sorted(np.concatenate([batches.at(step) for step in steps])) == list(range(rows))
    assert batches.samples_seen(np.array(steps.stop)) == (epoch + 1) * rows


def test_every_order_is_equally_likely():
    orders = np.vstack([Batches(3, 1, seed=0).order(block).reshape(-1, 3) for block in range(4)])
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert counts / len(orders) == pytest.approx([1 / 6] * 6, abs=0.01)


def test_without_shuffling_rows_come_in_file_order():
    assert [Batches(5, 2, None).at(step).tolist() for step in range(4)] == [[0, 1], [2, 3], [4], [0, 1]]


def test_the_batches_hold_across_blocks_of_epochs():
    x, y = sample(7)
    run = one_run("minibatch:lr=0.01,batch=3", data=(x, y), normalize=False, steps=20_000, epsilon=0)
    design, batches = np.column_stack([np.ones(7), x]), Batches.of(run.trace.plan)
    for step in (*range(batches.steps_per_block - 4, batches.steps_per_block + 4), 19_999):
        some = batches.at(step)
        gradient = (design[some] @ run.path[step] - y[some]) @ design[some] / len(some)
        assert run.path[step + 1] == pytest.approx(run.path[step] - 0.01 * gradient)


def test_a_seed_fixes_the_replay():
    first, again, other = (one_run("sgd", data=sample(50), steps=200, seed=seed).path for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_one_row_that_fits_exactly_is_no_arrival():
    run = one_run("sgd:lr=0.1", data=([1, 2, 3], [0, 5, 4]), shuffle=False, epsilon=1e-6, steps=30)
    assert run.path[1].tolist() == [0, 0]
    assert run.status == "step-limit"


def test_stochastic_descent_converges_where_all_rows_can_fit():
    run = one_run("sgd", data=(np.arange(20), 3 * np.arange(20) - 1))
    assert (run.status, run.theta) == ("converged", pytest.approx([-1, 3], abs=1e-5))


def test_a_costly_loss_is_exact_where_it_says_so():
    x, y = sample(30_000, logistic=True)
    trace = one_run("sgd:lr=0.01", data=(x, y), normalize=False, steps=5_000).trace
    assert 100 <= len(trace.measured) < 5_000
    for step in trace.measured[[0, 57, -1]]:
        scores = trace.path[step, 0] + x @ trace.path[step, 1:]
        assert trace.losses[step] == pytest.approx(np.mean(np.logaddexp(0, scores) - y * scores))
    assert trace.measured[-1] == 5_000


def test_a_function_has_no_batches():
    with pytest.raises(gdstudio.InputError, match="noise"):
        one_run("sgd", formula="x^2")
