"""Bring assets/locale/zh.po up to date with the source: .venv/bin/python packaging/translations.py

New texts get an empty translation, which fails the tests until it is filled in.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

import polib

from gdstudio.scene.course import course_texts
from gdstudio.scene.presets import presets

ROOT = Path(__file__).resolve().parent.parent
CATALOG = ROOT / "assets" / "locale" / "zh.po"


def texts() -> Iterator[tuple[str, str, str]]:
    """Each with its plural, if it has one, and the file that it comes from."""
    for path in sorted((ROOT / "gdstudio").rglob("*.py")):
        calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            words = [each.value for each in call.args[:2] if isinstance(each, ast.Constant)]
            if ast.unparse(call.func) in ("_", "N_", "ngettext") and words:
                yield (
                    str(words[0]),
                    str(words[1]) if words[1:] else "",
                    path.relative_to(ROOT / "gdstudio").as_posix(),
                )
    for kind in ("functions", "datasets"):
        for preset in presets(kind).values():
            labels = [run["label"] for run in preset.statement.get("runs", ()) if "label" in run]
            yield from ((text, "", f"{kind}.toml") for text in (preset.title, preset.summary, *labels))
    yield from ((text, "", "course.toml") for text in course_texts())


def main() -> None:
    known = {entry.msgid: entry for entry in polib.pofile(str(CATALOG))} if CATALOG.exists() else {}
    catalog, seen = polib.POFile(wrapwidth=0), set()
    catalog.metadata = {
        "Language": "zh_CN",
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=1; plural=0;",
    }
    for singular, plural, source in texts():
        if singular not in seen:
            seen.add(singular)
            entry = known.get(singular) or polib.POEntry(
                msgid=singular, msgstr_plural={0: ""} if plural else {}
            )
            entry.msgid_plural, entry.occurrences = plural, [(source, "")]
            catalog.append(entry)
    catalog.save(str(CATALOG))


if __name__ == "__main__":
    main()
