"""Pictures as SVG that other programs than Qt draw well."""

from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from gdstudio.output.shoot import Shot
from gdstudio.views.text import FAMILIES, Face, width_of

_SVG = "{http://www.w3.org/2000/svg}"
_SANS = "Inter, 'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', 'Noto Sans CJK SC', sans-serif"
_SERIF = "'STIX Two Text', Cambria, 'Times New Roman', 'Liberation Serif', serif"
_SPACES = str.maketrans("\u2003\u2005\u2009", "   ")


def _face(text: ElementTree.Element) -> Face:
    family = text.attrib["font-family"].split(",")[0].strip("' ")
    faces = [face for face, families in FAMILIES.items() if families[0] == family]
    return "bold" if int(text.get("font-weight", "400")) > 500 else faces[0] if faces else "plain"


def _width(text: ElementTree.Element) -> float:
    return width_of(text.text or "", round(float(text.attrib["font-size"])), _face(text))


def _rejoin(group: ElementTree.Element) -> None:
    """Qt cuts a label wherever its script changes, which would make it a chore to edit."""
    last = None
    for text in group.findall(_SVG + "text"):
        alike = last is not None and all(
            last.get(key) == text.get(key) for key in ("y", "fill", "font-size", "font-family")
        )
        if (
            last is not None
            and alike
            and abs(float(last.attrib["x"]) + _width(last) - float(text.attrib["x"])) < 0.5
        ):
            last.text = f"{last.text}{text.text}"
            group.remove(text)
        else:
            last = text


def _make_portable(text: ElementTree.Element) -> None:
    """The reader may lack our fonts. So name others, and hold the text to its width."""
    words, face = text.text or "", _face(text)
    if len(words) > 2:
        text.attrib |= {"textLength": f"{_width(text):.2f}", "lengthAdjust": "spacingAndGlyphs"}
    text.set("font-family", _SERIF if face in ("math", "variable") else _SANS)
    text.set("font-style", "italic" if face == "variable" else "normal")
    text.text = words.translate(_SPACES)


def _prune(element: ElementTree.Element) -> None:
    """Qt opens a group for every change of pen, and most of them stay empty."""
    for child in element:
        _prune(child)
    element[:] = [
        child
        for child in element
        if len(child) or child.tag not in (_SVG + "g", _SVG + "desc", _SVG + "defs")
    ]
    if element.tag == _SVG + "g":
        for key in [key for key in element.attrib if key.startswith("font-")]:
            del element.attrib[key]


def shot_as_svg(shot: Shot, title: str) -> bytes:
    buffer, size = QBuffer(), QSize(*shot.page.design.size)
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setTitle(title)
    generator.setDescription("")
    with QPainter(generator) as painter:
        shot.page.draw(painter, shot.frame)
    ElementTree.register_namespace("", _SVG[1:-1])
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(buffer.data().data())
    root.attrib |= {"width": str(size.width()), "height": str(size.height())}
    for group in root.iter(_SVG + "g"):
        _rejoin(group)
    for text in list(root.iter(_SVG + "text")):
        _make_portable(text)
    _prune(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
