"""Which rows each step sees. Any step's batch can be found again from the seed alone."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gdstudio.arrays import Ints
from gdstudio.engine.plan import Plan
from gdstudio.problems.regression import Regression

_ROWS_SHUFFLED_AT_ONCE = 1 << 14


@lru_cache(maxsize=4)
def _order(rows: int, epochs: int, seed: int | None, block: int) -> Ints:
    order = np.tile(np.arange(rows), (epochs, 1))
    if seed is not None:
        from gdstudio.engine.kernel.shuffle import shuffle  # loads numba, which takes a while

        # The raw stream is the one thing that numpy promises never to change, so saved scenes replay exactly.
        shuffle(order, np.random.PCG64([seed, block]).random_raw(order.size // 2 + 1).view(np.uint32))
    return order.ravel()


@dataclass(frozen=True)
class Batches:
    """Epochs are shuffled in blocks, so that a small table does not need a generator for each."""

    rows: int
    size: int
    seed: int | None
    """None takes the rows in file order."""

    @staticmethod
    def of(plan: Plan) -> "Batches | None":
        if not isinstance(plan.problem, Regression):
            return None
        rows = len(plan.problem.rows)
        return Batches(rows, plan.batch or rows, plan.seed if plan.shuffle else None)

    @property
    def steps_per_epoch(self) -> int:
        return -(-self.rows // self.size)

    @property
    def steps_per_block(self) -> int:
        return self.steps_per_epoch * max(1, _ROWS_SHUFFLED_AT_ONCE // self.rows)

    def order(self, block: int) -> Ints:
        return _order(self.rows, self.steps_per_block // self.steps_per_epoch, self.seed, block)

    def at(self, step: int) -> Ints:
        """The rows whose gradient makes the update after `step`."""
        block, within = divmod(step, self.steps_per_block)
        epoch, turn = divmod(within, self.steps_per_epoch)
        return self.order(block).reshape(-1, self.rows)[epoch, turn * self.size : (turn + 1) * self.size]

    def samples_seen(self, steps: Ints) -> Ints:
        epochs, turns = np.divmod(steps, self.steps_per_epoch)
        return np.asarray(epochs * self.rows + turns * self.size)
