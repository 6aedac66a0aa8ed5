import gettext
import re

import pytest
from babel.messages.extract import extract_from_dir
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget
from support import ROOT

from gdstudio import i18n
from gdstudio.api import scene_from
from gdstudio.scene.presets import presets
from gdstudio.ui.window import Window
from gdstudio.views import text


class Bracketing(gettext.NullTranslations):
    def __init__(self):
        super().__init__()
        self.asked = set()

    def gettext(self, message):
        self.asked.add(message)
        return f"⟦{message}⟧"

    def ngettext(self, singular, plural, count):
        return self.gettext(singular)


def texts_of(window):
    for widget in window.findChildren(QWidget):
        if not widget.objectName().startswith("qt_") and "Scroll" not in widget.objectName():
            yield from (widget.accessibleName(), re.sub("</?p>|<br>.*", "", widget.toolTip()))
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        if isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
    yield from (action.text() for action in window.findChildren(QAction))


@pytest.mark.parametrize("source", ["rosenbrock", "parabola", "line-points"])
def test_every_visible_string_is_marked_and_can_be_extracted(source, qtbot, monkeypatch):
    monkeypatch.setattr(i18n, "catalog", catalog := Bracketing())
    painted, measure = [], text.text_box
    monkeypatch.setattr(
        text, "text_box", lambda words, *rest: (painted.append(words), measure(words, *rest))[1]
    )
    qtbot.addWidget(window := Window(scene_from(source, {"methods": ["adam", "newton"]})))
    window.show()
    qtbot.waitUntil(lambda: window.studio.progress is None, timeout=60_000)
    window.documents.show_table()
    window.grab()
    assert len(painted) > 20
    assert {
        words
        for words in (*texts_of(window), *painted)
        if re.search("[A-Za-z]{3}", words) and "⟦" not in words
    } == set()

    keywords = {"_": None, "N_": None, "ngettext": (1, 2)}
    found = [entry[2] for entry in extract_from_dir(ROOT / "gdstudio", keywords=keywords)]
    known = {message if isinstance(message, str) else message[0] for message in found}
    known |= {
        words
        for kind in ("functions", "datasets")
        for each in presets(kind).values()
        for words in (each.title, each.summary)
    }
    assert catalog.asked - known == set()
