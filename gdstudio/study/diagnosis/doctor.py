"""Diagnose a run, and find a fix by running the scene with it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from gdstudio.engine.descent import Descent
from gdstudio.engine.plan import Status, Trace
from gdstudio.errors import InputError
from gdstudio.scene.model import Scene
from gdstudio.study.diagnosis.changes import change_as_options, change_in_words
from gdstudio.study.diagnosis.cures import Cures
from gdstudio.study.diagnosis.faults import Code, Examination, collinearity
from gdstudio.study.planning import plan_of, stated_box

_MOST_CHANGES = 3
_MOST_TRIALS = 24
_BY_HAND = 20  # steps, in which no run can be expected to arrive


@dataclass(frozen=True)
class Diagnosis:
    code: Code
    message: str
    cured: Scene | None = None
    """The scene with the fix applied."""
    fix: list[str] | None = None
    """The same as command-line options."""
    remedy: str = ""
    """And in a few words."""


def _examine(scene: Scene, trace: Trace, check: Callable[[], None]) -> Examination:
    return Examination(trace, stated_box(scene.problem, trace.plan.problem), check)


def _is_as_good_as_it_gets(code: str, after: Examination) -> bool:
    """What is left comes of the landscape and not of a setting, so the fix does not go on to it."""
    assert after.fault is not None
    if after.fault.code == "unbounded":
        return code == "saddle" or (code == "step-too-large" and after.trace.status != Status.DIVERGED)
    return after.fault.code in ("local-minimum", "saddle") and code != "local-minimum"


class _Search:
    def __init__(self, index: int, check: Callable[[], None]) -> None:
        self._index, self._check, self._trials = index, check, 0

    def _tried(self, scene: Scene) -> Examination:
        self._trials += 1
        descent = Descent(plan_of(scene, self._index))
        descent.run_to(check=self._check)
        return _examine(scene, descent.trace(), self._check)

    def cure(self, scene: Scene, case: Examination, seen: tuple[str, ...] = ()) -> Scene | None:
        """One fault may hide another, as too large an α hides unscaled features. Then both are fixed."""
        assert case.fault is not None
        seen = (*seen, case.fault.code)
        others: list[tuple[Scene, Examination]] = []
        unfinished: list[Scene] = []
        for changed in Cures(scene, self._index, case).worth_trying(case.fault.code):
            if self._trials >= _MOST_TRIALS * len(seen):
                break
            with suppress(InputError):  # a start may be off the function's domain
                after = self._tried(changed)
                if after.fault is None and (after.arrived or after.noisy or case.plan.steps < _BY_HAND):
                    return changed
                if after.fault is None:
                    unfinished.append(changed)
                elif after.fault.code not in seen:
                    others.append((changed, after))
        for changed, after in others:
            if _is_as_good_as_it_gets(seen[0], after):
                return changed
        for changed, after in others[:2] if len(seen) < _MOST_CHANGES else ():
            if further := self.cure(changed, after, seen):
                return further
        if unfinished and seen[0] != "left-domain":  # that would only run out of steps before the edge
            return unfinished[0]
        # The fault itself can still be cured where the run has a second that nothing cures.
        better = (
            changed
            for changed, after in others
            if after.trace.status != Status.DIVERGED and after.last < min(case.first, case.last)
        )
        return (
            next(better, None)
            if seen in (("step-too-large",), ("stopped-early",), ("unscaled-features",))
            else None
        )


def _as_diagnoses(case: Examination) -> list[Diagnosis]:
    return [Diagnosis(*fault) for fault in (case.fault, collinearity(case.problem)) if fault]


def faults_of(scene: Scene, trace: Trace, check: Callable[[], None] = lambda: None) -> list[Diagnosis]:
    """With no fixes, which take far longer to find."""
    return _as_diagnoses(_examine(scene, trace, check))


def diagnose(
    scene: Scene, index: int, trace: Trace, check: Callable[[], None] = lambda: None
) -> list[Diagnosis]:
    """`check` is called between stretches of work, and may raise to cancel."""
    diagnoses = _as_diagnoses(case := _examine(scene, trace, check))
    if case.fault and (cured := _Search(index, check).cure(scene, case)):
        fix, remedy = change_as_options(scene, cured), change_in_words(scene, cured, index)
        diagnoses[0] = Diagnosis(*case.fault, cured, fix, remedy)
    return diagnoses
