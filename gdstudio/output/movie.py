"""Movies, encoded as their frames are drawn."""

from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PySide6.QtGui import QImage

from gdstudio.output.page import Page
from gdstudio.output.shoot import Reel
from gdstudio.progress import Progress

_BT709 = 1
_H264 = {"preset": "superfast", "crf": "19", "x264-params": "ipratio=1.1"}
_PALETTE_SAMPLES = 6


def _video_frame(image: QImage) -> av.VideoFrame:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return av.VideoFrame.from_ndarray(pixels, format="bgra")


def _pictures(page: Page, reel: Reel, progress: Progress) -> Iterator[av.VideoFrame | None]:
    """None stands for the last picture again."""
    last = None
    for index in range(len(reel)):
        progress(index / len(reel))
        frame = reel[index]
        yield None if (frame.time, frame.look) == last else _video_frame(page.image(frame))
        last = frame.time, frame.look


def write_mp4(page: Page, reel: Reel, fps: float, file: BinaryIO, progress: Progress) -> None:
    """H.264 in yuv420p, which PowerPoint, Keynote and browsers all play."""
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=Fraction(fps).limit_denominator(1001), options=_H264)
        codec = stream.codec_context
        codec.width, codec.height = page.design.size
        codec.pix_fmt, codec.thread_type = "yuv420p", "FRAME"
        # Unless the matrix is named, players guess it, and the runs change colour.
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        converter = VideoReformatter()
        for index, picture in enumerate(_pictures(page, reel, progress)):
            if picture is not None:
                converted = converter.reformat(
                    picture,
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
            converted.pts = index
            container.mux(stream.encode(converted))
        container.mux(stream.encode(None))


def _palette(page: Page, reel: Reel) -> av.VideoFrame:
    """One for the whole movie, or the mountain would flicker."""
    graph = Graph()
    width, height = page.design.size
    source = graph.add_buffer(width=width, height=height, format="bgra", time_base=Fraction(1, 100))
    graph.link_nodes(source, graph.add("palettegen"), graph.add("buffersink")).configure()
    for index in np.linspace(0, len(reel) - 1, _PALETTE_SAMPLES).astype(int).tolist():
        graph.vpush(_video_frame(page.image(reel[index])))
    graph.vpush(None)
    return graph.vpull()


def write_gif(page: Page, reel: Reel, fps: float, file: BinaryIO, progress: Progress) -> None:
    (width, height), hundredth = page.design.size, Fraction(1, 100)
    palette, graph = _palette(page, reel), Graph()
    pictures = graph.add_buffer(width=width, height=height, format="bgra", time_base=hundredth)
    colours = graph.add_buffer(width=16, height=16, format="bgra", time_base=hundredth)
    indexer = graph.add("paletteuse", "dither=none:diff_mode=rectangle")
    pictures.link_to(indexer, 0, 0)
    colours.link_to(indexer, 0, 1)
    graph.link_nodes(indexer, graph.add("buffersink")).configure()
    palette.pts = 0
    colours.push(palette)
    colours.push(None)
    with av.open(file, "w", format="gif", options={"final_delay": str(round(100 / fps))}) as container:
        stream = container.add_stream("gif", rate=100)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "pal8"
        shown = palette
        for index, picture in enumerate(_pictures(page, reel, progress)):
            shown = picture or shown
            shown.pts, shown.time_base = round(100 * index / fps), hundredth
            pictures.push(shown)
            container.mux(stream.encode(graph.vpull()))
        container.mux(stream.encode(None))
