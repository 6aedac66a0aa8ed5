"""The built-in functions and data sets. Each is a scene, kept in assets/ in the scene file's own form."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from gdstudio.assets_folder import ASSETS
from gdstudio.errors import InputError, quote, suggest
from gdstudio.i18n import _

Kind = Literal["functions", "datasets"]
OPENING = "two-valleys"


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    summary: str
    credit: str
    statement: dict[str, Any]


@cache
def presets(kind: Kind) -> dict[str, Preset]:
    entries = tomllib.loads((ASSETS / f"{kind}.toml").read_text(encoding="utf-8"))
    return {
        name: Preset(name, entry.pop("title"), entry.pop("summary"), entry.pop("credit", ""), entry)
        for name, entry in entries.items()
    }


def preset_name(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip().lower())


def find_preset(kind: Kind, name: object) -> Preset:
    preset = presets(kind).get(preset_name(str(name)))
    if preset is None:
        message = _("Nothing built in is called {name}.").format(name=quote(name))
        raise InputError(f"{message} {suggest(str(name), presets(kind))}")
    return preset
