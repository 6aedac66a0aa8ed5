"""Translation. Call `_` where text is shown, never at import, so that the language can change."""

import gettext
import io
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from gdstudio.assets_folder import ASSETS
from gdstudio.caches import forget

LANGUAGES = {"en": "English", "zh": "简体中文"}

catalog: gettext.NullTranslations = gettext.NullTranslations()
language = "en"


def _(message: str) -> str:
    return catalog.gettext(message) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return catalog.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for extraction; `_` translates it when it is shown."""
    return message


@cache
def catalog_of(name: str) -> gettext.NullTranslations:
    """Compiled here, so that there is no second file to fall out of date."""
    if name == "en":
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(
        io.BytesIO(polib.pofile(str(ASSETS / "locale" / f"{name}.po")).to_binary())
    )


def language_of(locale_name: str) -> str:
    return "zh" if locale_name.lower().startswith(("zh", "chinese")) else "en"


def system_language() -> str:
    stated = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of(next(filter(None, stated), None) or locale.getlocale()[0] or "")


def set_language(name: str) -> None:
    global catalog, language
    if name != language:
        catalog, language = catalog_of(name), name
        forget()  # much of what is remembered has words in it


@contextmanager
def speaking(name: str | None) -> Iterator[None]:
    before = language
    set_language(name or before)
    try:
        yield
    finally:
        set_language(before)
