"""Made-up points: generated from a seed, or placed by hand."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np
from msgspec import Struct

from gdstudio.arrays import Floats, frozen
from gdstudio.i18n import _
from gdstudio.problems.sample import Sample, find_column
from gdstudio.problems.table.model import Column, Table


class Recipe(Struct, frozen=True, omit_defaults=True):
    shape: Literal["line", "classes"] = "line"
    rows: int = 40
    noise: float = 1.0
    seed: int = 1


@lru_cache(maxsize=4)
def generate(recipe: Recipe) -> Table:
    """Points about y = 3 + 0.8x, or two classes about (3, 4) and (6, 6). The noise only scales the draws."""
    random = np.random.default_rng(recipe.seed)
    draws = np.column_stack([random.standard_normal((recipe.rows, 2)), random.uniform(0, 10, recipe.rows)])
    if recipe.shape == "line":
        columns = {"x": draws[:, 2], "y": 3 + 0.8 * draws[:, 2] + recipe.noise * draws[:, 0]}
    else:
        second = (np.arange(recipe.rows) % 2).astype(np.float64)
        spread = recipe.noise * draws[:, :2].T
        columns = {"x1": 3 + 3 * second + spread[0], "x2": 4 + 2 * second + spread[1], "y": second}
    numbers = (Column(name, "number", frozen(values.round(4))) for name, values in columns.items())
    return Table(_("Generated points"), tuple(numbers))


def with_points(table: Table, sample: Sample, x: Floats, y: Floats) -> Table:
    """The sample's one feature and its target, with these points in place of its rows."""
    feature, target = (find_column(table, name) for name in (sample.features[0], sample.target))
    if sample.model == "logistic" and not target.labels:
        y = np.array([float(label) for label in sample.classes])[y.astype(int)]
    columns = (
        replace(column, values=frozen(values), notes=()) for column, values in ((feature, x), (target, y))
    )
    return Table(table.name, tuple(columns))
