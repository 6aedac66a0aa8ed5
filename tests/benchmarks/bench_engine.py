import jax
import jax.numpy as jnp
import numpy as np
import optax
import torch
from measure import faster, seconds, within
from msgspec.structs import replace
from sklearn.linear_model import SGDRegressor

import gdstudio
from gdstudio.study.compute import compute

jax.config.update("jax_enable_x64", True)
STEPS = 10_000
# Each has a constant that changes at every turn, so that no cache can answer.
SURFACES = {
    "Rosenbrock": ("(1-x)^2 + {}(y-x^2)^2", lambda on, c, x, y: (1 - x) ** 2 + c * (y - x**2) ** 2),
    "sin and exp": (
        "sin(3x) cos y + exp(-x^2 - y^2) + (x^2 + y^2)/{}",
        lambda on, c, x, y: on.sin(3 * x) * on.cos(y) + on.exp(-(x**2) - y**2) + (x**2 + y**2) / c,
    ),
}


def torch_path(function, constant):
    theta = torch.tensor([-1.2, 1.0], dtype=torch.float64, requires_grad=True)
    optimizer, path = torch.optim.Adam([theta], lr=0.02), torch.empty(STEPS + 1, 2, dtype=torch.float64)
    path[0] = theta.detach()
    for step in range(STEPS):
        optimizer.zero_grad()
        function(torch, constant, theta[0], theta[1]).backward()
        optimizer.step()
        path[step + 1] = theta.detach()
    return path.numpy()


def optax_path(function, constant):
    optimizer = optax.adam(0.02)

    def step(state, _nothing):
        theta, memory = state
        change, memory = optimizer.update(jax.grad(lambda at: function(jnp, constant, *at))(theta), memory)
        return (theta + change, memory), theta

    start = jnp.array([-1.2, 1.0])
    return np.asarray(
        jax.jit(lambda: jax.lax.scan(step, (start, optimizer.init(start)), length=STEPS + 1)[1])()
    )


def our_path(text, constant, epsilon=0, method="adam:lr=0.02"):
    result = gdstudio.run(
        formula=text.format(constant), start=(-1.2, 1), methods=[method], steps=STEPS, epsilon=epsilon
    )
    return result.runs[0].path


def formula_rows(name, text, function):
    np.testing.assert_allclose(our_path(text, 50)[:100], torch_path(function, 50)[:100], atol=1e-9)
    theirs = seconds(lambda turn: torch_path(function, 100 + turn), 3)
    ours = seconds(lambda turn: our_path(text, 100 + turn), 31)
    job = f"changed formula to a 10,000-step Adam path: {name}"
    yield faster(job, ours, "torch.optim", theirs, 300)
    np.testing.assert_allclose(our_path(text, 50)[:100], optax_path(function, 50)[:100], atol=1e-9)
    yield faster(job, ours, "optax", seconds(lambda turn: optax_path(function, 100 + turn), 9), 20)


def numpy_loop(x, y, epochs):
    """Records the path and, from the rows' triangular factor, the loss."""
    rows, random = np.column_stack([np.ones(len(x)), x]), np.random.default_rng(0)
    path = np.zeros((epochs * len(x) + 1, rows.shape[1]))
    theta, step = path[0].copy(), 0
    for _epoch in range(epochs):
        for index in random.permutation(len(x)):
            theta -= 0.001 * (rows[index] @ theta - y[index]) * rows[index]
            step += 1
            path[step] = theta
    triangle = np.linalg.qr(np.column_stack([rows, y]), mode="r")
    return ((path @ triangle[:, :-1].T - triangle[:, -1]) ** 2).sum(axis=1) / (2 * len(x))


def stochastic_rows():
    random = np.random.default_rng(1)
    x = random.standard_normal((100_000, 10))
    y = x @ random.standard_normal(10) + random.standard_normal(len(x))

    def ours(turn):
        run = gdstudio.run(
            data=(x, y), methods=["sgd:lr=0.001"], steps=5 * len(x), epsilon=0, normalize=False, seed=turn
        )
        assert run.runs[0].loss < 1.02 * run.optimum.loss

    def theirs(turn):
        SGDRegressor(
            penalty=None, learning_rate="constant", eta0=0.001, max_iter=5, tol=None, random_state=turn
        ).fit(x, y)

    scene = gdstudio.run(
        data=(x, y), methods=["sgd:lr=0.001"], steps=5 * len(x), epsilon=0, normalize=False
    ).scene
    time = seconds(lambda turn: compute(replace(scene, seed=turn + 1)), 15)
    job, peer = "five epochs of stochastic descent on 100,000 x 10", seconds(theirs, 15)
    yield faster(job, time, "numpy loop", seconds(lambda turn: numpy_loop(x, y, 5), 3), 20)
    yield within(job, time, "SGDRegressor", peer, 2)
    yield within(
        "the same from bare arrays, with the least-squares optimum too",
        seconds(ours, 15),
        "SGDRegressor",
        peer,
    )


def rows():
    for name, (text, function) in SURFACES.items():
        yield from formula_rows(name, text, function)
    yield from stochastic_rows()
