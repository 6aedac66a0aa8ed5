"""What scenes, runs and their outcomes are called."""

from collections import Counter
from itertools import count

from gdstudio.engine.methods import METHODS
from gdstudio.engine.plan import Status, Trace
from gdstudio.engine.schedules import SCHEDULES
from gdstudio.errors import printable
from gdstudio.expr.notation import written_definition
from gdstudio.expr.parse import parse_formula
from gdstudio.expr.transcribe import as_text
from gdstudio.i18n import _, ngettext
from gdstudio.numerals import show
from gdstudio.scene.model import Run, Scene
from gdstudio.scene.presets import presets


def scene_title(scene: Scene) -> str:
    """Never a file's name, which is the user's own business."""
    spec = scene.problem
    if scene.title:
        return printable(scene.title)
    if name := spec.function or spec.dataset:
        return _(presets("functions" if spec.function else "datasets")[name].title)
    if spec.formula:
        message = _("Climbing {formula}") if scene.maximize else _("Descending {formula}")
        return printable(
            message.format(
                formula="".join(map(as_text, written_definition(parse_formula(spec.formula))))[:90]
            )
        )
    return _("Fitting a model by gradient descent")


def _method_title(run: Run) -> str:
    """Plain descent on batches goes by the name of the entry for that batch size."""
    method = run.definition
    kin = [
        each
        for each in METHODS.values()
        if each.batch and each.equations == method.equations and not run.rule
    ]
    if run.batch and kin:
        method = next((each for each in kin if each.batch == run.batch), kin[-1])
    return _(method.title)


def _settings(run: Run) -> dict[str, str]:
    """What was given for the run, in a few characters each."""
    symbols = {parameter.key: parameter.symbol for parameter in run.definition.parameters}
    numbers = {
        "α": run.lr,
        **{symbols[key]: value for key, value in run.parameters},
        _("batch"): run.batch,
        _("noise"): run.noise or None,
    }
    texts = {name: f"{name} = {show(value, 6)}" for name, value in numbers.items() if value is not None}
    return texts if run.schedule == "constant" else texts | {"schedule": _(SCHEDULES[run.schedule].title)}


def run_titles(scene: Scene) -> list[str]:
    """Each run's label or its method's name. Runs of one name add the settings in which they differ."""
    names = [printable(run.label).strip() or _method_title(run) for run in scene.runs]
    settings, titles = list(map(_settings, scene.runs)), []

    def shares_method(run: Run) -> bool:
        return (parent := scene.parent(run)) is not None and _method_title(parent) == _method_title(run)

    for run, name, own in zip(scene.runs, names, settings, strict=True):
        namesakes = [other for other, other_name in zip(settings, names, strict=True) if other_name == name]
        differing = [text for key, text in own.items() if any(other.get(key) != text for other in namesakes)]
        goes_without_saying = differing and len(set(names)) == 1
        title = ", ".join(differing if goes_without_saying else [name, *differing])
        if run.fork:
            change = ", ".join(differing) or _("Fork") if shares_method(run) else title
            title = _("{run} from step {step:,}").format(run=change, step=run.fork.step)
        titles.append(name if run.label else title)
    # Namesakes go by the numbers on their balls, unless they were given one colour.
    totals, balls = Counter(titles), scene.colors if len(set(scene.colors)) == len(titles) else count(1)
    return [
        title if totals[title] == 1 else f"{title} ({ball})"
        for title, ball in zip(titles, balls, strict=False)
    ]


def outcome_text(trace: Trace) -> str:
    message = ngettext("{status} after {steps:,} step", "{status} after {steps:,} steps", trace.steps)
    return message.format(status=status_text(trace.status), steps=trace.steps)


def status_text(status: Status) -> str:
    return {
        Status.CONVERGED: _("converged"),
        Status.STEP_LIMIT: _("step limit"),
        Status.DIVERGED: _("diverged"),
        Status.RUNNING: _("running"),
    }[status]
