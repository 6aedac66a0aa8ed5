"""Every file is read back by a program that is not Qt."""

import csv
import io
import re
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import av
import numpy as np
import pypdfium2
import pytest
import resvg_py
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pptx import Presentation
from support import coloured, frames, green_share, headless

import gdstudio
from gdstudio.cli import main
from gdstudio.output import formats
from gdstudio.output.options import Options, build_text, read_build
from gdstudio.study.pace import movie_times
from gdstudio.study.stage import stage_of
from gdstudio.views.style import DARK, LIGHT

SIZE = (1280, 720)
SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "=1+1 <b>&θ 步长"


def seen(path):
    """A file's picture, or a movie's last, as rows of red, green and blue."""
    if path.suffix in (".mp4", ".gif"):
        return frames(path)[-1].astype(int)
    if path.suffix == ".pdf":
        page = pypdfium2.PdfDocument(path)[0]
        picture = page.render(scale=SIZE[0] / page.get_width()).to_pil()
    elif path.suffix == ".svg":
        picture = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(path)))))
    elif path.suffix == ".pptx":
        picture = Image.open(io.BytesIO(Presentation(path).slides[0].shapes[1].image.blob))
    else:
        picture = Image.open(path)
    return np.asarray(picture.convert("RGB")).astype(int)


def middles(flags):
    places = np.flatnonzero(flags)
    return [run.mean() for run in np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)]


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf", "mp4", "gif", "pptx"])
def test_a_known_point_lands_on_its_ticks(suffix, tmp_path):
    result = gdstudio.run(formula="(x-1)^2 + (y+2)^2", range=(-3, 3), start=(1, -2), steps=0)
    picture = seen(gdstudio.export(result, tmp_path / f"a.{suffix}", view="contour", size=SIZE, seconds=0.2))
    inked = picture.min(axis=-1) < 236
    columns, rows = (np.flatnonzero(inked.mean(axis=axis) > share) for axis, share in ((0, 0.6), (1, 0.25)))
    unit = len(columns) / 150
    dark = picture.max(axis=-1) < 200
    across = middles(dark[rows[-1] + round(unit), columns[0] - 3 : columns[-1] + 4])
    up = middles(dark[rows[0] - 3 : rows[-1] + 4, columns[0] - round(unit)])
    assert (len(across), len(up)) == (7, 7)
    ball = np.argwhere((picture[..., 0] > picture[..., 2] + 90) & (picture[..., 0] > picture[..., 1] + 50))
    x, y = columns[0] - 3 + across[4], rows[0] - 3 + up[5]
    near = ball[np.hypot(*(ball - (y, x)).T) < 4.6 * unit]  # its label is farther off
    assert near.mean(axis=0) == pytest.approx((y, x), abs=2)


@pytest.fixture(scope="module")
def labelled():
    return gdstudio.run(formula="θ^2 + 2w^2", methods=[{"label": HOSTILE}], title=HOSTILE, steps=30)


def test_svg_keeps_text_as_text_and_flat_plots_as_vectors(labelled, tmp_path):
    root = ElementTree.parse(
        gdstudio.export(labelled, tmp_path / "a.svg", view="contour,loss,step")
    ).getroot()
    assert {HOSTILE, "θ", "step"} < {text.text for text in root.iter(SVG + "text")}
    assert not list(root.iter(SVG + "image"))
    assert (root.get("width"), root.get("height")) == ("1920", "1080")


def test_pdf_keeps_text_as_text_and_flat_plots_as_vectors(labelled, tmp_path):
    (page,) = pypdfium2.PdfDocument(gdstudio.export(labelled, tmp_path / "a.pdf", view="contour,loss"))
    text = page.get_textpage().get_text_range()
    assert "".join(text.split()).count(HOSTILE.replace(" ", "")) == 2
    assert "θ" in "".join(text.split()).replace("&θ", "")
    assert not [each for each in page.get_objects() if isinstance(each, pypdfium2.PdfImage)]
    assert page.get_size() == (960, 540)


@pytest.mark.parametrize("suffix", ["svg", "pdf", "mp4", "gif"])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_format_shows_what_the_png_does(suffix, theme, tmp_path):
    result, options = gdstudio.run("two-valleys", steps=40), {"size": SIZE, "theme": theme, "seconds": 0.3}
    picture, expected = (
        seen(gdstudio.export(result, tmp_path / f"a.{each}", **options)) for each in (suffix, "png")
    )
    assert np.abs(picture[:720, :1280] - expected).mean() < 3.5
    assert coloured(picture, (DARK if theme == "dark" else LIGHT).runs[1], 14).sum() > 300


def test_type_keeps_its_share_of_the_picture(tmp_path):
    small, large = (
        Image.open(gdstudio.export(gdstudio.run(), tmp_path / f"{size[0]}.png", size=size)).resize((480, 270))
        for size in (SIZE, (7680, 4320))
    )
    assert np.abs(np.asarray(small).astype(int) - large).mean() < 1.5


def test_a_movie_is_as_players_need_it(tmp_path):
    path = gdstudio.export(gdstudio.run(), tmp_path / "a.mp4", size=(641, 360), seconds=2, fps=12)
    with av.open(str(path)) as movie:
        codec = movie.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, movie.duration) == ("h264", "yuv420p", 642, 2_000_000)
    pictures = frames(path)
    assert len(pictures) == 24
    assert np.abs(pictures[5].astype(int) - pictures[12]).max() > 100


def test_a_gif_loops_and_lasts_as_long_as_asked(tmp_path):
    with Image.open(
        gdstudio.export(gdstudio.run(), tmp_path / "a.gif", seconds=1, fps=10, orbit=True)
    ) as gif:
        durations = [gif.seek(index) or gif.info["duration"] for index in range(gif.n_frames)]
        assert (gif.info["loop"], sum(durations), gif.size) == (0, 1000, (960, 540))


@given(st.floats(1, 60), st.sampled_from([3, 50, 10_000]))
def test_the_pace_starts_slowly_and_gets_there(seconds, steps):
    result = gdstudio.run(formula="x^2", start=1, methods="gd:lr=0.1,noise=1", steps=steps, epsilon=0)
    times = np.array(movie_times(stage_of(result, result.scene.view), 0, steps, seconds, 30, False))
    assert (times[0], times[-1], (np.diff(times) >= 0).all()) == (0, steps, True)
    assert times[times > 0][0] < 0.15


def test_a_still_tail_is_hurried_over():
    result = gdstudio.run(formula="x^2", start=1, methods="gd:lr=0.1", epsilon=0)
    times = np.array(movie_times(stage_of(result, result.scene.view), 0, 10_000, 10, 30, False))
    assert (times < 30).mean() > 0.8


def test_a_build_holds_its_axes_still(tmp_path):
    result = gdstudio.run("rosenbrock", view={"log_loss": False})
    gdstudio.export(result, tmp_path / "a.svg", build="0-1,900", view="loss")
    assert [path.name for path in sorted(tmp_path.iterdir())] == ["a-01.svg", "a-02.svg", "a-03.svg"]
    ticks = [re.findall(r">([\d−.]+)</", path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()]
    assert ticks[0] == ticks[1] == ticks[2] != []
    pages = pypdfium2.PdfDocument(gdstudio.export(result, tmp_path / "a.pdf", build=range(2), phases=True))
    assert ["Step 1" in page.get_textpage().get_text_range() for page in pages] == [False] * 4 + [True] * 4


@given(st.lists(st.integers(0, 30), min_size=1, max_size=9))
def test_a_list_of_steps_reads_back(steps):
    assert read_build(build_text(tuple(steps))) == tuple(steps)


def test_a_deck_has_titles_notes_and_a_movie_that_plays(labelled, tmp_path):
    path = gdstudio.export(labelled, tmp_path / "a.pptx", seconds=0.3)
    deck = Presentation(path)
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert [slide.shapes.title.text.startswith(HOSTILE) for slide in deck.slides] == [True] * 5
    assert "θ ← θ − d" in deck.slides[2].notes_slide.notes_text_frame.text
    with zipfile.ZipFile(path) as parts:
        assert b"playFrom" in parts.read("ppt/slides/slide2.xml")
        assert sum(name.endswith(".mp4") for name in parts.namelist()) == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no LaTeX here")
def test_latex_compiles(tmp_path):
    from gdstudio.study.handout import step_as_latex

    result = gdstudio.run("line-points", methods=["adam:batch=3,label=5% α_1 & #2", "bfgs", "nesterov"])
    parts = [gdstudio.export(result, tmp_path / "t.tex").read_text(encoding="utf-8")]
    parts += [
        gdstudio.export(gdstudio.run("longley"), tmp_path / "u.tex", step=1).read_text(encoding="utf-8")
    ]
    parts += [step_as_latex(run.trace, 1, "β₁") for run in result.runs]
    document = "\n\n".join(
        [r"\documentclass{article}\usepackage{amsmath}\begin{document}", *parts, r"\end{document}"]
    )
    (tmp_path / "a.tex").write_text(document, encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, timeout=60
    )
    assert done.returncode == 0, done.stdout[-600:]
    assert b"Overfull" not in done.stdout


def test_the_numbers_of_two_houses(tmp_path):
    data = {"loss": [1, 2], "price": [300, 500]}
    result = gdstudio.run(
        data=data, normalize=False, methods=[{"lr": 0.01, "label": HOSTILE}, "newton"], steps=2
    )
    with gdstudio.export(result, tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["run"], row["step"]) for row in rows[2:4]] == [("'" + HOSTILE, "2"), ("Newton", "0")]
    first = [float(rows[1][key]) for key in ("intercept", "theta_loss", "loss", "gradient_intercept")]
    assert first == pytest.approx([4, 6.5, (289.5**2 + 483**2) / 4, -386.25])
    latex = gdstudio.export(result, tmp_path / "a.tex").read_text(encoding="utf-8")
    assert r"$0$ & $85000$ & $\theta _{0}$ & $0$ & $-400$ & $-4$ \\" in latex
    assert r" &  & $\theta _{1}$ & $0$ & $-650$ & $-6.5$ \\" in latex


@pytest.mark.parametrize("suffix", formats.FORMATS)
def test_no_export_tells_of_the_file_or_of_unused_columns(suffix, table_file, tmp_path):
    path = table_file("x,salary,y\n1,987654,2\n2,987655,5\n4,987699,6\n", "secret-name.csv")
    written = gdstudio.export(
        gdstudio.run(path, features="x", steps=9), tmp_path / f"a{suffix}", seconds=0.1, size=(320, 180)
    )
    content = written.read_bytes()
    if suffix == ".pptx":
        with zipfile.ZipFile(written) as parts:
            content = b"".join(map(parts.read, parts.namelist()))
    assert not re.search(rb"secret-name|salary|[^.\d]987654|pytest-|Canny", content)


class Stop(Exception):
    pass


@pytest.mark.parametrize("suffix", formats.FORMATS)
def test_a_cancelled_export_leaves_everything_as_it_was(suffix, tmp_path):
    def progress(share):
        if share > 0.5:
            raise Stop

    build = (0, 1, 2) if "build" in formats.FORMATS[suffix].uses else None
    old = {tmp_path / f"a{suffix}": b"old", tmp_path / f"a-01{suffix}": b"old too"}
    for path, content in old.items():
        path.write_bytes(content)
    with pytest.raises(Stop):
        formats.export(
            gdstudio.run(), next(iter(old)), Options(size=(320, 180), seconds=0.2, build=build), progress
        )
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == old


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o a.jpg", ".png, .svg"),
        ("-o a.mp4 --transparent", "clear background"),
        ("-o a.mp4 --seconds 1e9", "seconds"),
        ("-o a.gif --fps 0", "fps"),
        ("-o a.mp4 --size 8000x4000", "4,096"),
        ("-o a.pdf --build 0-99999999", "400"),
        ("-o a.pdf --build 5-1", "list of steps"),
        ("-o a.png --view quantity --quantity speed", "v.x"),
        ("-o nowhere/a.pptx", "Cannot write"),
    ],
)
def test_bad_options_are_named(options, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["export", *options.split()]) == 2
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_movie_needs_no_display(tmp_path):
    done = headless(
        "-m", "gdstudio", "export", "-o", tmp_path / "a.mp4", "--seconds", "0.2", "--size", "640x360"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert green_share(np.dstack([picture := seen(tmp_path / "a.mp4"), picture[..., 0]])) > 0.05


def test_a_long_title_and_every_name_of_a_large_race_are_written_whole(tmp_path):
    title = "Why momentum helps when the valley is narrow"
    runs = [{"lr": 0.01 * number, "label": f"Walker {number}"} for number in range(1, 13)]
    path = gdstudio.export(
        gdstudio.run("bowl", methods=runs, title=title), tmp_path / "a.pdf", preset="column"
    )
    text = " ".join(pypdfium2.PdfDocument(path)[0].get_textpage().get_text_range().split())
    assert [words for words in (title, *(run["label"] for run in runs)) if words not in text] == []


@pytest.mark.parametrize(("name", "option"), [("a.csv", {"step": 2}), ("a.gif", {"build": "0-3"})])
def test_an_option_that_would_be_ignored_is_refused(name, option, tmp_path):
    with pytest.raises(gdstudio.InputError, match="no use for"):
        gdstudio.export(gdstudio.run("bowl"), tmp_path / name, **option)
