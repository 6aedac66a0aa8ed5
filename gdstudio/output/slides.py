"""What a deck says of one scene: the figure, the movie, and the first steps worked out."""

from gdstudio.errors import printable
from gdstudio.i18n import _
from gdstudio.numerals import show
from gdstudio.output.deck import FPS, Slide, picture_size
from gdstudio.output.shoot import Shoot, Shot
from gdstudio.study.diagnosis.doctor import faults_of
from gdstudio.study.handout import step_as_text
from gdstudio.study.titles import outcome_text, scene_title
from gdstudio.study.worked import phase_title, worked_step

_STEPS_WORKED = (0, 1, 2)
_UNBROKEN = "\u00a0"


def _outcomes(shoot: Shoot) -> str:
    result, lines = shoot.result, []
    for run, title in zip(result.runs, shoot.stage.titles, strict=True):
        last = f"{result.problem.loss_symbol} = {show(run.loss, 6)}"
        rate = f" (α = {show(run.trace.plan.lr, 6)})" * (
            run.trace.plan.method.has_step_size and "α" not in title
        )
        lines.append(f"{title}{rate}: {outcome_text(run.trace)}, {last}.")
        lines += (each.message for each in faults_of(result.scene, run.trace))
    return "\n".join(lines)


def slides_of(shoot: Shoot) -> list[Slide]:
    stage, options, run = shoot.stage, shoot.options, shoot.result.scene.selected
    title, design = (
        scene_title(shoot.result.scene),
        {"size": picture_size(False), "title": "", "caption": "", "share": 0.85},
    )
    plots = tuple(name for name in shoot.names if name != "step") or stage.usual_views
    scene = shoot.result.scene
    said = [printable(line) for text in (scene.caption, scene.notes) for line in text.splitlines()]
    reel, notes = shoot.movie(FPS), "\n".join([*said, _outcomes(shoot)])
    slides = [
        Slide(
            title,
            notes,
            Shot(
                shoot.page(**design, names=plots, counts=shoot.time < stage.clock.end),
                shoot.frame_at(shoot.time),
            ),
        ),
        Slide(
            _("{title}: the descent").format(title=title),
            _("The movie starts by itself. It begins slowly, and gathers pace.") + "\n" + notes,
            Shot(shoot.page(**design, names=plots, counts=True, clear=False), reel[0]),
            reel,
        ),
    ]
    trace = stage.traces[run]
    steps = [step for step in options.build or _STEPS_WORKED if step <= trace.steps]
    frames = shoot.frames if options.is_series else [shoot.frame_at(shoot.time_of(step)) for step in steps]
    page = shoot.page(**design, names=(*plots[:2], "step") if options.phases else ("step",))
    for frame in frames:
        step = frame.balls[run].step
        heading = f"{stage.titles[run]}: {worked_step(trace, step).heading.replace(' ', _UNBROKEN)}"
        heading += f" · {phase_title(frame.look.phase)}" if frame.look.phase else ""
        slides.append(
            Slide(heading, step_as_text(trace, step, stage.titles[run], with_rows=False), Shot(page, frame))
        )
    return slides
