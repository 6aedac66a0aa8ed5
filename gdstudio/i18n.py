"""Translation. Call `_` where text is shown, never at import, so that the language can change."""

import gettext

catalog: gettext.NullTranslations = gettext.NullTranslations()


def _(message: str) -> str:
    return catalog.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return catalog.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for extraction; `_` translates it when it is shown."""
    return message
