"""The changes worth trying for each fault, likeliest first. None is offered before it has been run."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from gdstudio.engine.methods import METHODS
from gdstudio.numerals import round_numbers, round_to_scale
from gdstudio.scene.edits import each_run, with_method, with_own_start, with_parameter, with_problem, with_run
from gdstudio.scene.model import Scene
from gdstudio.study.bottoms import compass
from gdstudio.study.diagnosis.faults import Examination
from gdstudio.study.planning import plan_of
from gdstudio.study.tuning import step_size


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")


class Cures:
    def __init__(self, scene: Scene, index: int, case: Examination) -> None:
        self._scene, self._index, self._case, self._plan = scene, index, case, case.plan

    def _with(self, **changes: Any) -> Scene:
        """α stays as it was chosen, unless it is what changes."""
        return with_run(self._scene, self._index, **{"lr": self._plan.lr} | changes)

    def _with_chosen_step(self, scene: Scene) -> Scene:
        plan = plan_of(with_run(scene, self._index, lr=None), self._index)
        return with_run(scene, self._index, lr=None if plan.method.lr_unit == "trial" else plan.lr)

    def _starting_at(self, point: Any, precision: float) -> Scene:
        start = tuple(round_to_scale(value, precision) for value in point)
        scene = self._scene
        if scene.root(scene.runs[self._index]).start is None:
            return with_problem(scene, start=start)
        return with_own_start(scene, self._index, start)

    def smaller_step(self) -> Iterator[Scene]:
        plan, limit = self._plan, self._case.limit
        if not plan.method.has_step_size:
            return
        top = min(plan.lr, limit.lr) if limit else plan.lr
        usual = [_two_digits(top / 2), step_size(plan)]
        for key, value in plan.parameters if self._case.keeps_swinging else ():
            if key in self._plan.method.keys_for("momentum") and value > 0.9:
                yield with_parameter(self._with(lr=usual[0]), self._index, key, 0.9)
        for lr in dict.fromkeys([*usual, *round_numbers(top / 4, (3, 1), 3).tolist()]):
            if lr < plan.lr:
                yield self._with(lr=lr)
        # Steps of a fixed length do not die down with α alone.
        yield self._with(lr=min(usual), schedule="cosine")

    def larger_step(self) -> Iterator[Scene]:
        usual = step_size(self._plan)
        for lr in dict.fromkeys([*[usual] * (usual > 1.9 * self._plan.lr), *self._case.larger_step_sizes]):
            yield self._with(lr=lr)
        if (limit := self._case.limit) and limit.lr > 3 * self._plan.lr:
            yield self._with(lr=_two_digits(limit.lr / 2))
        if self._plan.schedule != "constant":
            yield self._with(schedule="constant")

    def smaller_epsilon(self) -> Iterator[Scene]:
        epsilon = self._plan.stop.epsilon
        for smaller in (min(self._case.scale.epsilon, epsilon / 100), 0.0):
            yield replace(self._scene, epsilon=_two_digits(smaller))

    def normalising(self) -> Iterator[Scene]:
        scene = each_run(self._scene, lambda run: replace(run, lr=None, start=None))
        start = None if scene.problem.start is None else (0.0,) * self._plan.problem.size
        yield self._with_chosen_step(with_problem(scene, normalize=True, start=start, range=None))

    def better_method(self) -> Iterator[Scene]:
        for name in ("momentum", "bfgs", "newton"):
            if not self._plan.method.works_like(METHODS[name]):
                scene = with_method(self._scene, self._index, name)
                if METHODS[name].search:  # these need the true gradient
                    scene = with_run(scene, self._index, batch=None, noise=0.0, schedule="constant")
                else:
                    scene = with_run(scene, self._index, batch=self._plan.batch)
                yield self._with_chosen_step(scene)

    def less_noise(self) -> Iterator[Scene]:
        plan = self._plan
        for lr in (plan.lr, _two_digits(plan.lr / 10)):
            for schedule in ("cosine", "exponential"):
                if (lr, schedule) != (plan.lr, plan.schedule):
                    yield self._with(lr=lr, schedule=schedule)
        if plan.noise:
            yield self._with(noise=_two_digits(plan.noise / 10), schedule="cosine")
        if self._case.regression and plan.batch:
            rows = len(self._case.regression.rows)
            yield from (self._with(batch=size) for size in dict.fromkeys((min(16 * plan.batch, rows), rows)))

    def other_start(self) -> Iterator[Scene]:
        """The higher up the better, so that there is still a walk to watch."""
        case, valley = self._case, self._case.valley
        if valley is None:
            return
        low, high = np.transpose(case.view)
        towards = np.array(self._plan.start) - valley.point
        ways = np.vstack([towards / (np.linalg.norm(towards) or 1), compass(len(towards), 4)[:2]])
        for share in (0.25, 0.12, 0.05, 0.02, 0.004):
            for point in valley.point + share * (high - low) * ways:
                if ((low <= point) & (point <= high)).all():
                    yield self._starting_at(point, share * float((high - low).min()) / 5)

    def nudged_start(self) -> Iterator[Scene]:
        start, reach = np.array(self._plan.start), self._case.scale.reach
        point = self._case.bottom.point
        ways = compass(len(start))
        down = ways[np.nanargmin(self._case.heights(point + 0.01 * reach * ways))]
        for share in (0.02, -0.02, 0.1):
            yield self._starting_at(start + share * reach * down, 0.01 * reach)
        yield from self.other_start()

    def less_decay(self) -> Iterator[Scene]:
        for key, value in self._plan.parameters:
            if key in self._plan.method.keys_for("decay") and value:
                for smaller in (_two_digits(value / 100), 0.0):
                    yield with_parameter(self._with(), self._index, key, smaller)

    def worth_trying(self, code: str) -> Iterator[Scene]:
        ways = {
            "step-too-large": self.smaller_step,
            "left-domain": self.smaller_step,
            "step-too-small": self.larger_step,
            "step-decayed": self.larger_step,
            "stopped-early": self.smaller_epsilon,
            "unscaled-features": self.normalising,
            "ill-conditioned": self.better_method,
            "noise-floor": self.less_noise,
            "local-minimum": self.other_start,
            "saddle": self.nudged_start,
            "weight-decay": self.less_decay,
        }
        return ways[code]() if code in ways else iter(())
