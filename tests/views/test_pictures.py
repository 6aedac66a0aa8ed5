import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF
from support import coloured, green_share, pixels

import gdstudio
from gdstudio.scene.model import Camera
from gdstudio.scene.presets import presets
from gdstudio.study.stage import stage_of
from gdstudio.views.loss_axes import LossAxes
from gdstudio.views.style import DARK, LIGHT
from gdstudio.views.surface.camera import Projection
from gdstudio.views.surface.choice import best_painter
from gdstudio.views.surface.raster import RasterPainter
from gdstudio.views.terrain import mesh_of
from gdstudio.views.ticks import linear_ticks


def stage(source=None, **options):
    result = gdstudio.run(source, **options)
    return stage_of(result, result.scene.view)


@pytest.fixture
def picture(tmp_path):
    return lambda result, **options: pixels(
        gdstudio.export(result, tmp_path / "a.png", **{"size": (1100, 620)} | options)
    )


@pytest.mark.parametrize("name", [*presets("functions"), *presets("datasets")])
def test_every_built_in_shows_its_ground_and_each_run(name, picture):
    result = gdstudio.run(name)
    image = picture(result, step=6)
    assert green_share(image) > 0.02
    assert all(coloured(image, LIGHT.runs[run]).sum() > 30 for run in range(len(result.runs)))


HARD = [
    {"formula": "1/(x y)"},
    {"formula": "tan x"},
    {"formula": "ln(x^2 + y^2)"},
    {"formula": "x^2 - y^2", "view": {"log_loss": True}},
    {"formula": "0x + 0y + 5"},
    {"formula": "floor x + sign y"},
    {"formula": "sin(200x y)"},
    {"formula": "exp(x^2 + y^2)", "range": (-30, 30), "start": (1, 1)},
    {"formula": "1e300x^2", "start": 1, "methods": ["gd:lr=1"]},
    {"formula": "1e-300(x^2 + y^2)", "view": {"log_loss": True, "gradient_field": True}},
    {"formula": "sqrt(x) + y^2", "range": (-9, -8), "start": (1, 1)},
    {"formula": "x^2 + y^2", "start": (1e90, 0), "range": (-1, 1), "methods": ["gd:lr=5", "newton", "bfgs"]},
    {"formula": "x^2", "start": 0, "view": {"log_loss": True}},
    {"formula": "+".join(f"sin({k}x)/{k}" for k in range(1, 60)), "steps": 0},
    {"data": ([1, 2], [300, 500]), "methods": ["gd:lr=9", "sgd:lr=9"], "normalize": False},
    {"data": ([1, 2, 3], [0, 0, 0]), "model": "linear"},
    {"data": ([1, 2, 3, 4], [0, 0, 1, 1]), "methods": ["newton", "sgd"]},
    {"data": ([[1, 1], [2, 2], [3, 3], [4, 4]], [0, 1, 0, 1]), "methods": ["newton", "gd:lr=1e300"]},
    {"data": ([1], [2]), "features": [1]},
    {"source": "longley", "normalize": False, "methods": ["gd:lr=1", "newton"], "view": {"slice": "paths"}},
    {"source": "engel", "maximize": True},
]


@pytest.mark.parametrize("options", HARD, ids=lambda options: str(options)[:50])
@pytest.mark.parametrize("step", [0, 1, None])
def test_hard_cases_draw(options, step, picture):
    assert coloured(picture(gdstudio.run(**options), step=step, size=(900, 500)), LIGHT.ink, 60).sum() > 100


def test_a_known_point_lands_in_its_place_on_the_map(picture):
    result = gdstudio.run(
        formula="(x-1)^2 + (y+2)^2", range=(-4, 4), start=(1, -2), methods=["gd", "gd"], view={"selected": 1}
    )
    image = picture(result, view="contour")
    ground = image[..., :3].min(axis=-1) < 240
    columns, rows = (np.flatnonzero(ground.mean(axis=axis) > 0.4) for axis in (0, 1))
    assert len(columns) == pytest.approx(len(rows), abs=2)
    x, y = round(columns[0] + len(columns) * 5 / 8), round(rows[0] + len(rows) * 6 / 8)
    assert coloured(image, LIGHT.runs[0], 45)[y, x - 5 : x + 6].any()
    assert coloured(image, LIGHT.runs[1], 45)[y, x - 5 : x + 6].any()


def test_size_theme_and_transparency(picture):
    result = gdstudio.run()
    assert picture(result, size=(640, 900)).shape[:2] == (900, 640)
    assert coloured(picture(result, theme="dark"), DARK.paper, 0)[0, 0]
    clear = picture(result, transparent=True)[..., 3]
    assert (clear[0, 0], clear.max()) == (0, 255)


@pytest.mark.parametrize("log", [False, True])
def test_a_diverging_run_does_not_set_the_loss_axis(log):
    calm, wild = (stage("narrow-valley", methods=["gd:lr=0.03", *more]) for more in ([], ["gd:lr=0.05"]))
    (low, high), (wild_low, wild_high) = LossAxes(calm, log).range, LossAxes(wild, log).range
    assert wild_low == low
    assert high <= wild_high < high + (high - low) / 2


def test_a_lone_diverging_run_is_seen_to_climb():
    axes = LossAxes(stage(formula="x^2", start=10, methods=["gd:lr=1.1"], steps=10), log=False)
    assert (axes.range[1] > 100 * 1.2**20, axes.span(10)) == (True, 10)
    assert LossAxes(stage(formula="x^2 - y^2"), log=False).span(2000) < 200


@given(st.floats(-1e12, 1e12), st.floats(-6, 3))
def test_tick_labels_read_as_their_places(low, size):
    width = max(abs(low), 1e-9) * 10**size
    ticks = linear_ticks(low, low + width, 6)
    assert 2 <= len(ticks) <= 7
    for place, label in ticks:
        text = label.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
        if not label.isascii() and set(label) & set("⁰¹²³⁴⁵⁶⁷⁸⁹"):
            text = text.replace("×10", "e") if "×" in text else text.replace("10", "1e", 1)
        assert float(text) == pytest.approx(place, abs=width * 1e-6)


@given(st.floats(-180, 180), st.floats(65, 90), st.floats(-0.8, 0.8), st.floats(-0.8, 0.8))
def test_picking_finds_the_point_that_is_drawn_there(azimuth, elevation, x, y):
    staged = stage("bowl")
    projection = Projection(Camera(azimuth, elevation), staged, QRectF(0, 0, 800, 600), (0, 0, 0, 0))
    at = projection.pixels(np.array([x, y, (x * x + y * y) / 2]))
    assert projection.pick(QPointF(*at)) == pytest.approx([x, y], abs=0.02)


def test_both_painters_draw_the_same_mountain():
    painter = best_painter()
    if isinstance(painter, RasterPainter):
        pytest.skip("there is no OpenGL here")
    staged = stage("mountain-range")
    matrix = Projection(Camera(30, 35), staged, QRectF(0, 0, 700, 500), (0, 0, 0, 0)).clip_matrix
    ours, theirs = (
        pixels(each.paint(mesh_of(staged.landscape, LIGHT, lit=True), matrix, 700, 500, 1))
        for each in (RasterPainter(), painter)
    )
    assert green_share(theirs) > 0.15
    assert np.abs(ours - theirs).mean() < 1
