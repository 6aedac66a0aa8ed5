"""Tune, in the background."""

from functools import partial

from msgspec.structs import replace

from gdstudio.i18n import _
from gdstudio.scene.model import Scene
from gdstudio.study.sweep import tuned
from gdstudio.ui.studio import Studio
from gdstudio.ui.task import Task


class Tuner(Task):
    def __init__(self, studio: Studio) -> None:
        super().__init__("tuner")
        self._studio = studio

    def tune(self) -> None:
        scene = self._studio.scene
        self.start(_("Tuning…"), partial(tuned, scene), partial(self._apply, scene))

    def _apply(self, before: Scene, after: Scene) -> None:
        """Unless the scene has been edited meanwhile."""
        now = self._studio.scene
        if replace(before, view=now.view) == now:
            self._studio.edit_and_replay(replace(after, view=now.view))
