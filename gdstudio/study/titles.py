"""What a scene is called, where it has not been given a title."""

from gdstudio.errors import printable
from gdstudio.i18n import _
from gdstudio.scene.model import Scene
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
        return printable(message.format(formula=spec.formula[:90]))
    return _("Fitting a model by gradient descent")
