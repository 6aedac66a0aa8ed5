"""A 16:9 PowerPoint deck, with titles, captions and notes that can be edited."""

import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, BinaryIO, NamedTuple

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Inches, Pt

from gdstudio.output.movie import write_mp4
from gdstudio.output.shoot import Reel, Shot
from gdstudio.output.still import png_of
from gdstudio.progress import Progress, in_turn
from gdstudio.views.style import Style

FPS = 30
_WIDTH, _HEIGHT, _SIDE = Inches(40 / 3), Inches(7.5), Inches(0.45)
_TITLE_HEIGHT, _CAPTION_HEIGHT = Inches(0.95), Inches(0.95)
_PIXELS = 1920
_TITLE_ONLY = 5  # among the template's layouts
_MOVIE_WEIGHT = 12  # pictures, in the time that it takes

# python-pptx embeds a movie that waits for a click. This starts it with its slide.
_AUTOPLAY = """
<p:seq {names} concurrent="1" nextAc="seek"><p:cTn id="2" dur="indefinite" nodeType="mainSeq"><p:childTnLst>
<p:par><p:cTn id="3" fill="hold"><p:stCondLst><p:cond delay="indefinite"/>
<p:cond evt="onBegin" delay="0"><p:tn val="2"/></p:cond></p:stCondLst><p:childTnLst>
<p:par><p:cTn id="4" fill="hold"><p:stCondLst><p:cond delay="0"/></p:stCondLst><p:childTnLst>
<p:par><p:cTn id="5" presetID="1" presetClass="mediacall" presetSubtype="0" fill="hold"
nodeType="afterEffect">
<p:stCondLst><p:cond delay="0"/></p:stCondLst><p:childTnLst><p:cmd type="call" cmd="playFrom(0.0)"><p:cBhvr>
<p:cTn id="6" dur="{duration}" fill="hold"/><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl></p:cBhvr></p:cmd>
</p:childTnLst></p:cTn></p:par></p:childTnLst></p:cTn></p:par></p:childTnLst></p:cTn></p:par>
</p:childTnLst></p:cTn>
<p:prevCondLst><p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>
<p:nextCondLst><p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst></p:seq>
"""


class Slide(NamedTuple):
    title: str
    notes: str
    shot: Shot
    """For a movie, its poster."""
    reel: Reel | None = None
    caption: str = ""


def picture_size(with_caption: bool) -> tuple[int, int]:
    """In pixels, of the room that a slide leaves for its picture."""
    height = _HEIGHT - _TITLE_HEIGHT - (_CAPTION_HEIGHT if with_caption else Inches(0.1))
    return _PIXELS, 2 * round(_PIXELS * height / (_WIDTH - _SIDE) / 2)


def _blank_deck(style: Style, title: str) -> Any:
    """The look is set on the master, so that slides added by hand have it too."""
    deck = Presentation()
    master, layout = deck.slide_master, deck.slide_layouts[_TITLE_ONLY]
    for other in [each for each in deck.slide_layouts if each is not layout and each.name != layout.name]:
        deck.slide_layouts.remove(other)
    for shape in master.placeholders:
        shape.left, shape.width = shape.left * 4 // 3, shape.width * 4 // 3
    deck.slide_width, deck.slide_height = _WIDTH, _HEIGHT
    del deck.element.find(qn("p:sldSz")).attrib["type"]
    heading = master.placeholders[0]
    heading.left, heading.top = _SIDE - Inches(0.1), Inches(0.15)
    heading.width, heading.height = _WIDTH - 2 * heading.left, _TITLE_HEIGHT - heading.top
    level = master.element.find(f".//{qn('p:titleStyle')}/{qn('a:lvl1pPr')}")
    level.set("algn", "l")
    level.find(qn("a:defRPr")).attrib.update({"sz": "3000", "b": "1"})
    if style.name == "dark":
        master.element.find(qn("p:clrMap")).attrib.update(
            {"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"}
        )
    master.background.fill.solid()
    master.background.fill.fore_color.rgb = RGBColor.from_string(style.paper[1:])  # type: ignore[no-untyped-call]
    facts = deck.core_properties
    facts.title, facts.author, facts.last_modified_by, facts.comments = title[:250], "", "", ""
    facts.created = facts.modified = datetime.now(UTC)
    return deck


def _add_movie(shapes: Any, slide: Slide, poster: BinaryIO, box: tuple[int, ...], progress: Progress) -> Any:
    assert slide.reel is not None
    write_mp4(slide.shot.page, slide.reel, FPS, movie := io.BytesIO(), progress)
    movie.seek(0)
    shape = shapes.add_movie(movie, *box, poster, "video/mp4")
    video = shapes.element.getparent().getparent().find(f".//{qn('p:video')}")
    video.find(f".//{qn('p:cTn')}").set("id", "7")
    duration = round(1000 * len(slide.reel) / FPS)
    video.addprevious(
        parse_xml(_AUTOPLAY.format(names=nsdecls("p"), duration=duration, shape=shape.shape_id))
    )
    return shape


def _add_slide(deck: Any, slide: Slide, progress: Progress) -> None:
    page = deck.slides.add_slide(deck.slide_layouts[0])
    page.shapes.title.text = slide.title
    if len(slide.title) > 60:
        page.shapes.title.text_frame.paragraphs[0].runs[0].font.size = Pt(
            22 if len(slide.title) < 150 else 18
        )
    page.notes_slide.notes_text_frame.text = slide.notes
    width, height = slide.shot.page.design.size
    box = (_SIDE // 2, _TITLE_HEIGHT, _WIDTH - _SIDE, (_WIDTH - _SIDE) * height // width)
    picture = io.BytesIO(png_of(slide.shot.page.image(slide.shot.frame)))
    shape = (
        _add_movie(page.shapes, slide, picture, box, progress)
        if slide.reel
        else page.shapes.add_picture(picture, *box)
    )
    shape.element.find(f".//{qn('p:cNvPr')}").set("descr", slide.caption or slide.title)
    if slide.caption:
        left = _SIDE - Inches(0.1)
        text = page.shapes.add_textbox(
            left, _HEIGHT - _CAPTION_HEIGHT, _WIDTH - 2 * left, _CAPTION_HEIGHT - Inches(0.1)
        ).text_frame
        text.text, text.word_wrap = slide.caption, True
        text.auto_size, text.vertical_anchor = MSO_AUTO_SIZE.NONE, MSO_ANCHOR.MIDDLE
        for paragraph in text.paragraphs:
            for run in paragraph.runs:
                run.font.size = Pt(20 if len(slide.caption) < 200 else 16)


def paced(slides: Sequence[Slide], progress: Progress) -> Iterator[tuple[Slide, Progress]]:
    return in_turn(slides, progress, [_MOVIE_WEIGHT if slide.reel else 1 for slide in slides])


def write_deck(slides: Iterable[tuple[Slide, Progress]], style: Style, title: str, file: BinaryIO) -> None:
    deck = _blank_deck(style, title)
    for slide, progress in slides:
        _add_slide(deck, slide, progress)
        slide.shot.page.rest()
    deck.save(file)
