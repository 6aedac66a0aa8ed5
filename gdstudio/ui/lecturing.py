"""The edits that build a lecture. Each is one step of the window's history."""

from typing import Any

from msgspec.structs import replace

from gdstudio.scene.edits import with_look
from gdstudio.scene.lecture import Lecture, beats_of, with_words_of
from gdstudio.scene.model import Scene
from gdstudio.ui.store import Binder, Store
from gdstudio.ui.studio import Studio
from gdstudio.ui.unsaved import Document

_MOST_PLOTS = 3


def _show(studio: Studio, binder: Binder) -> None:
    assert binder.place is not None
    scene = binder.lecture.scenes[binder.place]
    studio.store.edit(scene, document=Document(scene), binder=binder)
    studio.begin_at(beats_of(scene)[0].time)


def open_lecture(studio: Studio, lecture: Lecture, document: Document, index: int = 0) -> None:
    _show(studio, Binder(lecture, document, index))


def go_to_scene(studio: Studio, index: int) -> None:
    _show(studio, studio.store.kept._replace(place=index))


def keep_changes(store: Store) -> Lecture:
    """From now on, adding a scene does not take them back."""
    store.binder = store.kept
    return store.binder.lecture


def _as_slide(studio: Studio) -> Scene:
    """A scene that has played to its end is meant to be played again."""
    scene, playback = studio.scene_to_save(), studio.playback
    scene = with_words_of(scene, studio.store.slide or scene)
    scene = with_look(scene, playhead=None) if playback.time >= playback.end else scene
    return replace(scene, controls=scene.usable_controls)


def _put(studio: Studio, lecture: Lecture, index: int) -> None:
    """Its changes are the lecture's now, and no longer the scene's own."""
    store, scene = studio.store, lecture.scenes[index]
    if store.document.path is None:
        store.unsaved.drop(store.document)
    store.edit(scene, document=Document(scene), binder=store.binder._replace(lecture=lecture, place=index))


def add_scene(studio: Studio) -> None:
    """Changes made to one of the lecture's scenes go to the new one, and leave it as it was."""
    store, scene = studio.store, _as_slide(studio)
    index = len(store.binder.lecture.scenes) if store.binder.place is None else store.binder.place + 1
    if store.slide:
        scene = replace(scene, title="", question="", caption="", notes="")
    elif studio.stage:  # a slide has less room than the window
        look, plots = scene.view, studio.stage.plots(scene.view)
        if len(plots) > _MOST_PLOTS:
            plots = tuple(name for name in plots if name != "contour")[:_MOST_PLOTS]
        scene = with_look(
            scene,
            views=plots or look.views,
            worked_step=look.worked_step and (look.phase is not None or not plots),
        )
    scene = replace(scene, controls=scene.controls or scene.possible_controls[:1])
    _put(studio, store.binder.lecture.with_new_scene(index, scene), index)


def begin_scene_here(studio: Studio) -> None:
    binder = studio.store.binder
    if binder.place is not None:
        _put(studio, binder.lecture.with_scene(binder.place, _as_slide(studio)), binder.place)


def reword_scene(store: Store, gesture: object = None, **words: Any) -> None:
    """The words are about the scene as it now is, so that is kept with them."""
    lecture, document, place = store.kept
    if place is not None:
        binder = Binder(lecture.with_scene(place, replace(lecture.scenes[place], **words)), document, place)
        store.edit(replace(store.scene, **words), gesture, binder=binder)


def move_scene(store: Store, change: int) -> None:
    lecture, document, index = store.binder
    if index is not None and 0 <= index + change < len(lecture.scenes):
        store.edit(
            store.scene, binder=Binder(lecture.reordered(index, index + change), document, index + change)
        )


def delete_scene(studio: Studio) -> None:
    lecture, document, index = studio.store.binder
    if index is not None and (rest := lecture.without_scene(index)).scenes:
        _show(studio, Binder(rest, document, min(index, len(rest.scenes) - 1)))
    elif index is not None:
        studio.store.edit(studio.scene, binder=Binder(Lecture(), Document(Lecture())))
