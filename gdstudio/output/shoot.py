"""A result and the options of an export, settled into pages and the frames to draw on them."""

import math
import os
from functools import cached_property
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from gdstudio.errors import check_among, printable
from gdstudio.i18n import _
from gdstudio.output.options import PRESETS, Options
from gdstudio.output.page import Design, Page
from gdstudio.progress import Progress, unheard
from gdstudio.scene.model import PHASES, Look, ViewName
from gdstudio.study.frame import Frame
from gdstudio.study.maps import MapOrder, Maps
from gdstudio.study.pace import movie_times
from gdstudio.study.quantities import quantities_of
from gdstudio.study.result import Result
from gdstudio.study.stage import stage_of
from gdstudio.views.style import STYLES
from gdstudio.views.surface.camera import camera_of
from gdstudio.views.text import load_fonts

HEADLESS_NAME = "gdstudio-export"
_SWAY = 28  # degrees either way


class Shot(NamedTuple):
    page: Page
    frame: Frame


def ensure_application() -> None:
    """Qt needs one for its fonts, though not a display."""
    if QApplication.instance() is None:
        # On Windows the offscreen platform sees none of the system's fonts.
        QApplication([HEADLESS_NAME, "-platform", "windows" if os.name == "nt" else "offscreen"])
    load_fonts()


class Shoot:
    def __init__(
        self,
        result: Result,
        options: Options,
        progress: Progress = unheard,
        maps: Maps | None = None,
    ) -> None:
        """`maps` are used as they are, in place of new ones."""
        self.result, self.options, look = result, options, result.scene.view
        for name in options.views or ():
            check_among(_("There is no view {name}."), name, get_args(ViewName))
        self.look = replace(look, views=tuple(dict.fromkeys(options.views))) if options.views else look
        self.stage = stage = stage_of(result, self.look)
        for name in options.views or ():
            check_among(_("This scene has no view {name}."), name, stage.possible_views)
        if stage.quantity and options.views:
            check_among(
                _("There is no quantity {name}."),
                look.quantity_key,
                quantities_of(stage.traces),
            )
        self.names = stage.views(self.look)
        if not options.views:
            self.names = self.names[: PRESETS[options.preset].views]
        if options.phases and not options.views and "step" not in self.names:
            self.names = (*self.names[:2], "step")
        order = MapOrder.of(result, stage.landscape.plane, replace(self.look, views=self.names))
        self.maps = maps or order.fill(options.map_size, Maps(), progress)
        ensure_application()

    def frame_at(self, time: float, look: Look | None = None, horizon: float = 0) -> Frame:
        look = look or self.look
        return Frame(self.stage, look, time, horizon, self.maps if look.future else Maps())

    def time_of(self, step: float) -> float:
        return min(self.stage.clock.end, float(self.stage.clock.time(self.result.scene.selected, int(step))))

    @cached_property
    def time(self) -> float:
        """Of a still, and where a movie ends."""
        options, end = self.options, self.stage.clock.end
        return (
            self.time_of(options.step)
            if options.step is not None
            else min(end, end if options.time is None else options.time)
        )

    def page(self, **changes: Any) -> Page:
        options, preset = self.options, PRESETS[self.options.preset]
        design: dict[str, Any] = {
            "names": self.names,
            "size": options.pixels,
            "style": STYLES[options.theme],
            "clear": options.transparent,
            "share": preset.share,
            "title": printable(self.result.scene.title),
            "caption": printable(self.result.scene.caption),
            "counts": "step" not in changes.get("names", self.names)
            and (options.is_series or self.time < self.stage.clock.end),
        }
        return Page(Design(**design | changes), self.frame_at(0))

    @cached_property
    def frames(self) -> list[Frame]:
        """One still, or those of a build, which all have the same axes."""
        options = self.options
        times = list(dict.fromkeys(map(self.time_of, options.build))) if options.build else [self.time]
        looks = [replace(self.look, phase=phase) for phase in PHASES] if options.phases else [self.look]
        return [self.frame_at(time, look, max(times)) for time in times for look in looks]

    def shots(self, **changes: Any) -> list[Shot]:
        page = self.page(**changes)
        return [Shot(page, frame) for frame in self.frames]

    def movie(self, fps: float, begin: float = 0) -> "Reel":
        return Reel(
            self, movie_times(self.stage, begin, self.time, self.options.length, fps, self.look.log_loss)
        )


class Reel:
    """A movie's frames, made one at a time so that memory does not grow with its length."""

    def __init__(self, shoot: Shoot, times: list[float]) -> None:
        self._shoot, self._times = shoot, times

    def __len__(self) -> int:
        return len(self._times)

    def __getitem__(self, index: int) -> Frame:
        shoot, look = self._shoot, self._shoot.look
        if shoot.options.orbit and shoot.result.problem.size > 1:
            camera = camera_of(shoot.stage, look.camera)
            sway = (
                _SWAY * min(1, shoot.options.length / 10) * math.sin(2 * math.pi * index / len(self))
            )  # it loops
            look = replace(look, camera=replace(camera, azimuth=camera.azimuth + sway))
        return shoot.frame_at(self._times[index], look)
