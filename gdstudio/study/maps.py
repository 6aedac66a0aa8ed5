"""The basin map and the sweeps that a look asks for. They are slow, so they come after the stage."""

from dataclasses import dataclass

from gdstudio.engine.plan import Plan
from gdstudio.problems.base import Problem
from gdstudio.progress import Progress, unheard
from gdstudio.scene.model import Look
from gdstudio.study.basins import Basins, basins_of, map_plan
from gdstudio.study.plane import Plane
from gdstudio.study.result import Result
from gdstudio.study.sweep import Sweep, map_sweep_of, map_sweep_plan, momentum_of, sweep_of, sweep_plan


@dataclass(frozen=True)
class Maps:
    basins: Basins | None = None
    sweeps: tuple[Sweep | None, ...] = ()
    """For each run; None where it has no α."""
    sweep_map: Sweep | None = None

    def on(self, problem: Problem) -> "Maps":
        """Without those of an earlier problem, which must not pass for this one's."""
        plans = [each.plan for each in (self.basins, *self.sweeps, self.sweep_map) if each]
        return self if all(plan.problem is problem for plan in plans) else Maps()


@dataclass(frozen=True)
class MapOrder:
    """All that the maps depend on. Where two orders are equal, so are their maps."""

    basins: tuple[Plan, Plane] | None = None
    sweeps: tuple[Plan | None, ...] = ()
    sweep_map: Plan | None = None

    @staticmethod
    def of(result: Result, plane: Plane, look: Look) -> "MapOrder":
        plans, views = [run.trace.plan for run in result.runs], look.views or ()
        chosen = plans[look.selected_of(len(plans))]
        return MapOrder(
            (map_plan(chosen, plane), plane) if "basins" in views and len(plane.box) == 2 else None,
            tuple(
                sweep_plan(plan) if plan.method.has_step_size else None for plan in plans if "sweep" in views
            ),
            map_sweep_plan(chosen) if "sweep-map" in views and momentum_of(chosen) else None,
        )

    def fill(self, size: int, known: Maps, progress: Progress = unheard) -> Maps:
        """What is `known` already is not made again."""
        basins, sweep_map = known.basins, known.sweep_map
        sweeps = {each.plan: each for each in known.sweeps if each}
        if self.basins is None:
            basins = None
        elif basins is None or (basins.plan, basins.plane) != self.basins or len(basins.steps) < size:
            basins = basins_of(*self.basins, size, progress)
        if self.sweep_map is None:
            sweep_map = None
        elif sweep_map is None or sweep_map.plan != self.sweep_map:
            sweep_map = map_sweep_of(self.sweep_map, progress)
        made = tuple(sweeps.get(plan) or sweep_of(plan, progress) if plan else None for plan in self.sweeps)
        return Maps(basins, made, sweep_map)
