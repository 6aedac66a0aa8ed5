"""Basin maps beside jax, which must take as many steps as the slowest start needs."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from measure import by_turns, faster, seconds

import gdstudio

jax.config.update("jax_enable_x64", True)
SIZE, STEPS = 512, 500
SURFACES = {
    "a polynomial": (
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        5,
        0.004,
    ),
    "Rosenbrock, where no start stops early": (
        "(1 - x)^2 + 100(y - x^2)^2",
        lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
        1.5,
        0.0005,
    ),
    "sin and exp": (
        "sin(2x) cos(y) - exp(-x^2 - y^2) + (x^2 + y^2)/10",
        lambda x, y: jnp.sin(2 * x) * jnp.cos(y) - jnp.exp(-(x**2) - y**2) + (x**2 + y**2) / 10,
        4,
        0.1,
    ),
}


def jax_map(function, lr, epsilon):
    slopes = jax.grad(lambda x, y: function(x, y).sum(), argnums=(0, 1))

    def step(_index, state):
        x, y, count = state
        dx, dy = (lr * slope for slope in slopes(x, y))
        moving = (abs(dx) >= epsilon) | (abs(dy) >= epsilon)
        return jnp.where(moving, x - dx, x), jnp.where(moving, y - dy, y), count + moving

    def plain_step(_index, state):
        x, y, count = state
        dx, dy = slopes(x, y)
        return x - lr * dx, y - lr * dy, count

    return jax.jit(
        lambda x, y, steps: jax.lax.fori_loop(
            0, steps, step if epsilon else plain_step, (x, y, jnp.zeros(x.shape, jnp.int32))
        )
    )


def finished(peer, *arguments):
    return jax.block_until_ready(peer(*arguments))


def rows():
    for name, (text, function, half, lr) in SURFACES.items():
        for epsilon in (1e-6, 0):
            result = gdstudio.run(
                formula=text, range=(-half, half), methods=f"gd:lr={lr}", steps=STEPS, epsilon=epsilon
            )
            ours = gdstudio.basins(result, SIZE)
            x, y = map(jnp.asarray, np.meshgrid(*[np.linspace(-half, half, SIZE)] * 2))
            peer, most = jax_map(function, lr, epsilon), int(ours.steps.max())
            np.testing.assert_allclose(np.dstack(peer(x, y, most)[:2]), ours.theta, atol=1e-7)
            jobs = (partial(gdstudio.basins, result, SIZE), partial(finished, peer, x, y, most))
            time, theirs = by_turns([partial(seconds, lambda turn, job=job: job(), 1) for job in jobs], 9)
            yield faster(
                f"basin map, 512x512, {name}, ε = {epsilon:g}",
                time,
                f"jax, {most} steps",
                theirs,
                2 if epsilon else None,
            )
