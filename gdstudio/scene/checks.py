"""The values that a scene may hold, whichever way it was stated."""

import math

from gdstudio import limits
from gdstudio.engine.methods import METHODS, NOISE, Method, Parameter
from gdstudio.engine.own_rule import OWN
from gdstudio.engine.schedules import SCHEDULES
from gdstudio.errors import InputError, quote, suggest
from gdstudio.i18n import _
from gdstudio.numerals import editable
from gdstudio.problems.points import Recipe
from gdstudio.scene.lecture import read_stop
from gdstudio.scene.model import Look, Run, Scene

RUN_KEYS = ("lr", "batch", "schedule", "noise", "label")


def _find_method(run: Run) -> Method:
    if run.method not in (*METHODS, OWN):
        message = _("There is no method {name}.").format(name=quote(run.method))
        raise InputError(f"{message} {suggest(run.method, METHODS)}")
    if (run.method == OWN) != bool(run.rule.strip()):
        raise InputError(_('A run has either a method or a rule of your own, such as rule = "d = lr*g".'))
    return run.definition


def check_within(key: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        message = _("{key} is {value}, but must be from {low} to {high}.")
        low_text, high_text = (f"{end:,}" if isinstance(end, int) else editable(end) for end in (low, high))
        shown = str(value)[:30] if isinstance(value, int) else editable(value)
        raise InputError(message.format(key=key, value=shown, low=low_text, high=high_text))


def _check_parameter(parameter: Parameter, value: float) -> None:
    if math.isinf(parameter.below):
        check_within(parameter.key, value, 0, limits.COORDINATE)
    elif not 0 <= value < parameter.below:
        message = _("{key} is {value}, but must be at least 0 and below {high}.")
        raise InputError(
            message.format(key=parameter.key, value=editable(value), high=editable(parameter.below))
        )


def check_text(key: str, text: str, most: int = limits.LABEL_LENGTH) -> None:
    if len(text) > most:
        message = _("The {key} is longer than the limit of {count} characters. Shorten it.")
        raise InputError(message.format(key=key, count=most))
    if any("\ud800" <= letter <= "\udfff" for letter in text):
        raise InputError(_("The {key} holds bytes that are not text. Type it again.").format(key=key))


def _check_fork(run: Run, earlier: int, depth: int) -> None:
    assert run.fork is not None
    check_within("fork step", run.fork.step, 0, limits.STEPS)
    if run.start is not None:
        raise InputError(_("A fork starts where the run that it leaves does. Leave out its start."))
    if depth >= limits.RUNS:
        raise InputError(_("Forks of forks go deeper than the limit of {count}.").format(count=limits.RUNS))
    if isinstance(run.fork.run, Run):
        _check_run(run.fork.run, earlier, depth + 1)
    elif not 1 <= run.fork.run <= earlier:
        raise InputError(_("A fork must name a run that comes before it, by its number from 1."))


def _check_run(run: Run, earlier: int, depth: int = 0) -> None:
    method = _find_method(run)
    if run.fork:
        _check_fork(run, earlier, depth)
    own = {parameter.key: parameter for parameter in method.parameters}
    for key, value in run.parameters:
        if key not in own:
            message = _("{method} has no key {key}.").format(method=method.name, key=quote(key))
            raise InputError(f"{message} {suggest(key, [*own, *RUN_KEYS])}")
        _check_parameter(own[key], value)
    if run.lr is not None and not 0 < run.lr < math.inf:
        raise InputError(
            _("lr is {value}, but the step size must be above 0.").format(value=editable(run.lr))
        )
    if run.schedule not in SCHEDULES:
        message = _("There is no schedule {name}.").format(name=quote(run.schedule))
        raise InputError(f"{message} {suggest(run.schedule, SCHEDULES)}")
    _check_parameter(NOISE, run.noise)
    check_within("batch", 1 if run.batch is None else run.batch, 1, 10**9)
    check_within("color", 1 if run.color is None else run.color, 1, limits.RUNS)
    check_text("label", run.label)


def check_recipe(recipe: Recipe) -> None:
    check_within("rows", recipe.rows, 2, limits.GENERATED_ROWS)
    check_within("noise", recipe.noise, 0, 1_000_000)
    check_within("seed", recipe.seed, 0, limits.SEED)


def _check_look(look: Look) -> None:
    check_within("selected", look.selected, 1, limits.RUNS)
    check_within("playhead", look.playhead or 0, 0, 1e18)
    if look.views is not None and not 0 < len(look.views) == len(set(look.views)):
        raise InputError(_("views must name at least one view, and none twice."))
    check_text("quantity", look.quantity)
    if look.camera:
        check_within("azimuth", look.camera.azimuth, -360, 360)
        check_within("elevation", look.camera.elevation, *limits.ELEVATION)
        check_within("zoom", look.camera.zoom, *limits.ZOOM)
        for shift in look.camera.pan:
            check_within("pan", shift, -limits.ZOOM[1], limits.ZOOM[1])


def _check_range(ends: tuple[float, ...]) -> None:
    if len(ends) not in (2, 4):
        raise InputError(_("The range needs two numbers, or four: low and high for x, then for y."))
    for low, high in zip(ends[::2], ends[1::2], strict=True):
        if not high - low > max(1e-9 * max(abs(low), abs(high)), 1 / limits.COORDINATE):
            message = _(
                "The range goes from {low} to {high}. Put the lower end first, clearly below the other."
            )
            raise InputError(message.format(low=editable(low), high=editable(high)))


def _check_words(scene: Scene) -> None:
    for key, most in (
        ("title", limits.LABEL_LENGTH),
        ("name", limits.LABEL_LENGTH),
        ("question", limits.CAPTION_LENGTH),
        ("caption", limits.CAPTION_LENGTH),
        ("notes", limits.NOTES_LENGTH),
    ):
        check_text(key, getattr(scene, key), most)
    check_within("stops", len(scene.stops), 0, limits.STOPS)
    for stop in scene.stops:
        read_stop(stop)


def check_controls(scene: Scene) -> None:
    for key in scene.controls:
        if key not in scene.possible_controls:
            message = _("The selected run has no control {name}.").format(name=quote(key))
            raise InputError(f"{message} {suggest(key, scene.possible_controls)}")


def check(scene: Scene) -> Scene:
    """The scene itself, if all that can be checked without computing is right."""
    if not 1 <= len(scene.runs) <= limits.RUNS:
        message = _("There are {count} runs, but a scene holds from 1 to {limit}.")
        raise InputError(message.format(count=len(scene.runs), limit=limits.RUNS))
    for index, run in enumerate(scene.runs):
        _check_run(run, index)
    check_within("steps", scene.steps, 0, limits.STEPS)
    check_within("epsilon", scene.epsilon or 0, 0, limits.COORDINATE)
    check_within("seed", scene.seed, 0, limits.SEED)
    _check_words(scene)
    starts = [
        ("start", start) for start in (scene.problem.start, *(scene.root(run).start for run in scene.runs))
    ]
    for key, numbers in (*starts, ("range", scene.problem.range)):
        for number in numbers or ():
            check_within(key, number, -limits.COORDINATE, limits.COORDINATE)
    if scene.problem.range is not None:
        _check_range(scene.problem.range)
    _check_look(scene.view)
    return scene
