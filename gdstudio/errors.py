"""Errors that the user can cure."""

from collections.abc import Iterable
from difflib import get_close_matches

from gdstudio.i18n import _

QUOTE_LENGTH = 60


class InputError(ValueError):
    """Bad input. The message names the cause and the cure."""


class FormulaError(InputError):
    """A fault in the characters `start` to `end` of a typed formula."""

    def __init__(self, reason: str, text: str, start: int, end: int) -> None:
        self.reason, self.start, self.end = reason, start, max(end, start + 1)
        above = text.rfind("\n", 0, start) + 1  # of a rule, only the faulty line is quoted
        text, start = text[above:].partition("\n")[0], start - above
        first = max(0, min(start - QUOTE_LENGTH // 2, len(text) - QUOTE_LENGTH))
        excerpt = printable(text[first : first + QUOTE_LENGTH])
        marker = " " * (start - first) + "^" * min(self.end - self.start, QUOTE_LENGTH // 2)
        super().__init__(f"{reason}\n  {excerpt}\n  {marker}")


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def quote(value: object, length: int = QUOTE_LENGTH) -> str:
    """The user's text, short and on one line, for use in a message."""
    text = str(value)
    return "“" + printable(text if len(text) <= length else text[: length - 1] + "…") + "”"


def suggest(word: str, choices: Iterable[str]) -> str:
    """The cure for an unknown name: the one that was probably meant, or all of them."""
    names = list(choices)
    if close := get_close_matches(word[:QUOTE_LENGTH].lower(), names, n=1, cutoff=0.75):
        return _("Did you mean {name}?").format(name=quote(close[0]))
    return _("Choose from: {names}.").format(names=", ".join(names))


def out_of_memory() -> str:
    return _("There is not enough memory for this. Take fewer steps, rows or pixels.")


def check_among(message: str, name: str, known: Iterable[str]) -> None:
    """`message` has a place for the {name}."""
    if name not in (choices := list(known)):
        raise InputError(f"{message.format(name=quote(name))} {suggest(str(name), choices)}")
