import gettext
import re
import runpy
import string

import polib
import pytest
from PySide6.QtGui import QAction, QRawFont
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget
from support import ROOT, headless

import gdstudio
from gdstudio import i18n
from gdstudio.api import scene_from
from gdstudio.ui.window import Window
from gdstudio.views import text

CHINESE = polib.pofile(str(ROOT / "assets" / "locale" / "zh.po"))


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
    } == {"English"}

    assert catalog.asked - {entry.msgid for entry in CHINESE} == set()


def test_the_catalog_has_every_text_of_the_source():
    extract = runpy.run_path(ROOT / "packaging" / "translations.py")["texts"]
    assert {singular for singular, _plural, _file in extract()} == {entry.msgid for entry in CHINESE}


def test_every_text_is_translated_and_keeps_its_fields():
    def fields(text):
        return {(name, form) for _text, name, form, _how in string.Formatter().parse(text) if name}

    assert CHINESE.untranslated_entries() + CHINESE.fuzzy_entries() == []
    for entry in CHINESE:
        assert fields(entry.msgstr or entry.msgstr_plural[0]) == fields(entry.msgid_plural or entry.msgid)


def test_our_own_fonts_have_every_character():
    faces = [QRawFont(str(path), 12) for path in (ROOT / "assets" / "fonts").glob("*.?tf")]
    used = set("".join(entry.msgstr + entry.msgstr_plural.get(0, "") for entry in CHINESE)) - {"\n"}
    assert {each for each in used if not any(face.supportsCharacter(ord(each)) for face in faces)} == set()


def test_the_articles_terms_are_used():
    everything = "".join(entry.msgstr for entry in CHINESE)
    terms = [
        "步长",
        "终止距离",
        "假设函数",
        "损失函数",
        "归一化",
        "批量梯度下降",
        "随机梯度下降",
        "小批量梯度下降",
    ]
    assert [term for term in terms if term not in everything] == []


def test_the_command_follows_the_systems_language():
    arguments = ("-m", "gdstudio", "run", "--formula", "x^2", "--method", "gd:lr=1.1")
    assert "发散" in headless(*arguments, LANGUAGE="zh_CN", PYTHONUTF8="1").stdout
    assert "diverged" in headless(*arguments, "--lang", "en", LANGUAGE="zh_CN", PYTHONUTF8="1").stdout


def test_exported_figures_are_translated(tmp_path):
    figure = gdstudio.export(gdstudio.run("bowl", methods="momentum"), tmp_path / "a.svg", lang="zh")
    words = re.findall(r">([^<>]+)</text>", figure.read_text(encoding="utf-8"))
    assert "动量法" in words
    assert [each for each in words if re.search("[A-Za-z]{4}", each)] == []
