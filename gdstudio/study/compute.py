"""Run a scene."""

from collections.abc import Callable

from gdstudio.caches import forget
from gdstudio.engine.descent import Descent
from gdstudio.engine.plan import Status
from gdstudio.scene.model import Scene
from gdstudio.study.planning import check_size, epsilon_of, plan_run, problem_of, start_of, stated_box
from gdstudio.study.result import Result, RunResult

_LARGE_RUN = 1_000_000  # numbers
Watcher = Callable[[float, Callable[[], Result] | None], None]
"""Called between stretches of work with the share done and, once every run has begun, a way to get the
result so far. It may raise, to cancel."""


def compute(
    scene: Scene, previous: Result | None = None, watch: Watcher = lambda share, peek: None
) -> Result:
    """A run that `previous` has finished with the same plan is not run again."""
    problem = problem_of(scene.problem)
    check_size(scene, problem)
    stated_box(scene.problem, problem)
    start = start_of(scene, problem)
    earlier = previous.runs if previous else ()
    known = {run.trace.plan: run.trace for run in earlier if run.trace.status != Status.RUNNING}
    plans = []
    for run in scene.runs:
        watch(0, None)
        plans.append(plan_run(scene, run, problem, start))
    if scene.steps * (problem.size + 1) > _LARGE_RUN:
        forget(only_runs=True)  # or every move of a slider would leave one behind
    descents = {plan: Descent(plan) for plan in plans if plan not in known}

    def result() -> Result:
        traces = known | {plan: descent.trace() for plan, descent in descents.items()}
        runs = tuple(RunResult(traces[plan], scene, index) for index, plan in enumerate(plans))
        return Result(scene, problem, start, epsilon_of(scene, problem, start), runs)

    total, begun = len(descents), False
    while descents:
        for plan, descent in list(descents.items()):
            descent.advance()
            if descent.finished:
                known[plan] = descents.pop(plan).trace()
            left = sum(1 - each.done / (scene.steps + 1) for each in descents.values())
            begun = begun or all(each.done for each in descents.values())
            watch(1 - left / total, result if begun and descents else None)
    return result()
