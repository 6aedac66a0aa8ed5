"""What a fix changes, for the command line and for a button."""

from gdstudio.engine.schedules import SCHEDULES
from gdstudio.i18n import _
from gdstudio.numerals import show, show_point
from gdstudio.scene.model import Scene
from gdstudio.scene.spec import numbers_text, write_spec
from gdstudio.study.planning import plan_of


def change_as_options(old: Scene, new: Scene) -> list[str] | None:
    """None where the command line cannot state the runs."""
    options = ["--normalize"] if new.problem.normalize != old.problem.normalize else []
    for run in new.runs if new.runs != old.runs else ():
        if (spec := write_spec(run)) is None:
            return None
        options += ["--method", spec]
    if new.problem.start != old.problem.start:
        options += ["--start", numbers_text(new.problem.start)]
    if new.epsilon != old.epsilon:
        options += ["--epsilon", numbers_text([new.epsilon])]
    return options


def change_in_words(old: Scene, new: Scene, index: int) -> str:
    before, after = plan_of(old, index), plan_of(new, index)
    moved = after.start != before.start and after.problem is before.problem
    same_method = after.method.works_like(before.method) and after.method.title == before.method.title
    symbols = {each.key: each.symbol for each in after.method.parameters}
    settings = {
        f"α = {show(after.lr)}": after.lr != before.lr and same_method and not moved,
        **{
            f"{symbols[key]} = {show(value)}": same_method and (key, value) not in before.parameters
            for key, value in after.parameters
        },
        f"ε = {show(after.stop.epsilon)}": new.epsilon != old.epsilon,
        _("batch") + f" = {after.batch or _('all rows')}": after.batch != before.batch and same_method,
    }
    steps = [_("Normalise")] * (new.problem.normalize != old.problem.normalize)
    steps += [_("Use {method}").format(method=_(after.method.title))] * (not same_method)
    steps += [_("Start at {point}").format(point=show_point(after.start, 4))] * moved
    if changed := [text for text, applies in settings.items() if applies]:
        steps.append(_("Set {settings}").format(settings=", ".join(changed)))
    if after.schedule != before.schedule and same_method:
        steps.append(_("Schedule: {name}").format(name=_(SCHEDULES[after.schedule].title)))
    return " · ".join(steps)
