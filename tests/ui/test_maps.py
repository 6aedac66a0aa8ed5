import numpy as np
import pytest
from PySide6.QtCore import QPoint

from gdstudio.study.basins import DIVERGED


def test_a_click_on_the_basin_map_gives_the_run_that_it_promised(launch):
    user = launch("himmelblau", methods="gd:lr=0.004", steps=500)
    user.press("6")
    card = user.card("basins")
    basins = user.studio.frame.maps.basins
    assert len(basins.steps) >= 384
    reached = set()
    for place in ((-0.7, -0.7), (0.7, -0.7), (-0.7, 0.7), (0.7, 0.7)):
        user.click(card, QPoint(*card.view.project(np.array([*place, 0])).astype(int).tolist()))
        column, row = ((np.array(place) + 1) / 2 * len(basins.steps)).astype(int)
        reached.add(valley := basins.valley[row, column])
        assert user.runs[0].theta == pytest.approx(basins.minima[valley], abs=1e-3)
    assert len(reached) == 4


def test_the_map_follows_the_step_size_and_drapes_the_mountain(launch):
    options = {"methods": "gd:lr=0.1", "steps": 200}
    bare = launch("bowl", view={"views": ["surface", "contour"]}, **options).sees("surface")
    user = launch("bowl", view={"views": ["surface", "basins"]}, **options)
    assert (np.abs(user.sees("surface") - bare).max(axis=-1) > 20).mean() > 0.15
    user.type(user.panel.method.lr.entry, "1.2")
    assert (user.studio.frame.maps.basins.valley == DIVERGED).mean() > 0.999


def test_a_click_on_a_sweep_takes_that_setting_and_tune_the_best(launch):
    user = launch(
        formula="x^2 + 10y^2", start=(1, 1), methods=["gd:lr=0.001", "momentum:lr=0.001"], epsilon=1e-12
    )
    user.press("Ctrl+U")
    assert user.runs[0].params["lr"] == pytest.approx(2 / (2 + 20), rel=0.02)
    user.press("Ctrl+Down")
    user.press("8")
    card = user.card("sweep-map")
    setting = card.view.settings_at(card.rect().center().toPointF(), 1)
    user.click(card, card.rect().center())
    assert user.runs[1].params == setting
