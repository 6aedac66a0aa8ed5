"""Keeps track of work that closing the window would lose."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from gdstudio.scene.lecture import Lecture
from gdstudio.scene.model import Look, Scene

Content = Scene | Lecture


@dataclass(eq=False)
class Document:
    """What something was opened as. Edits and undo carry it along, so Save never writes another's file."""

    saved: Content | None
    path: Path | None = None
    passing: bool = False
    """Changes to it are a presenter's what-ifs, and no loss."""


def _gist(content: Content | None) -> Content | None:
    """Without how it is looked at."""
    if isinstance(content, Lecture):
        return replace(
            content,
            scenes=tuple(replace(each, view=Look(playhead=each.view.playhead)) for each in content.scenes),
        )
    return content and replace(content, view=Look())


def _differs(content: Content, document: Document) -> bool:
    """In a lecture of one's own, the camera and the views are part of the work."""
    if isinstance(content, Lecture) and document.path:
        return content != document.saved
    return _gist(content) != _gist(document.saved)


def _is_own_making(content: Content) -> bool:
    """Moving a built-in's sliders is play. Typing a formula or a rule, or forking, is work."""
    if isinstance(content, Lecture):
        return bool(content.scenes)
    return not (content.problem.function or content.problem.dataset) or any(
        run.rule or run.fork for run in content.runs
    )


class Unsaved:
    """It remembers changes even after another scene has taken their place on the screen."""

    def __init__(self) -> None:
        self._changed: dict[Document, Content] = {}

    def note(self, content: Content, document: Document) -> None:
        self._changed.pop(document, None)  # the latest goes last
        if (
            _differs(content, document)
            and not document.passing
            and (document.path or _is_own_making(content))
        ):
            self._changed[document] = content

    def drop(self, document: Document) -> None:
        self._changed.pop(document, None)

    @property
    def work(self) -> dict[Document, Content]:
        """Every changed file and lecture. Of the scenes that never had a file, only the latest."""
        nameless = [
            each for each, content in self._changed.items() if not each.path and isinstance(content, Scene)
        ]
        return {
            document: content for document, content in self._changed.items() if document not in nameless[:-1]
        }
