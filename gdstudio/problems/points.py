"""Made-up points: generated from a seed, or placed by hand."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np
from msgspec import Struct

from gdstudio.arrays import frozen
from gdstudio.caches import remembered
from gdstudio.i18n import _
from gdstudio.problems.sample import Sample, find_column
from gdstudio.problems.table.model import Column, Table


class Recipe(Struct, frozen=True, omit_defaults=True):
    shape: Literal["line", "classes"] = "line"
    rows: int = 40
    noise: float = 1.0
    seed: int = 1


@remembered(4)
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


def _edited(table: Table, columns: Iterable[Column]) -> Table:
    mark = _(" (edited)")
    return Table(table.name.removesuffix(mark) + mark, tuple(columns))


def with_point(table: Table, sample: Sample, row: int, x: float, y: float) -> Table:
    """The table with the sample's one feature and its target set in `row`, which may be a new last one."""
    if sample.model == "logistic":
        y = (
            float(y > 0.5)
            if find_column(table, sample.target).labels
            else float(sample.classes[int(y > 0.5)])
        )
    columns = []
    for column in table.columns:
        values = np.append(column.values, [np.nan] * (row == table.rows))
        values[row] = {sample.features[0]: x, sample.target: y}.get(column.name, values[row])
        columns.append(replace(column, values=frozen(values), notes=()))
    return _edited(table, columns)


def without_point(table: Table, row: int) -> Table:
    def shorter(column: Column) -> Column:
        preview = column.preview[:row] + column.preview[row + 1 :]
        return replace(column, values=frozen(np.delete(column.values, row)), preview=preview, notes=())

    return _edited(table, map(shorter, table.columns))
