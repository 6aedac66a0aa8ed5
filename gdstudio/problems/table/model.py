"""A table that has been read."""

from dataclasses import dataclass
from typing import Literal

from gdstudio.arrays import Floats

Cell = str | float
Row = list[Cell]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Literal["number", "classes", "text"]
    values: Floats
    """NaN where there is no value. Two classes are 0 and 1."""
    labels: tuple[str, ...] = ()
    named: bool = True
    preview: tuple[str, ...] = ()
    """A text column's first cells."""
    notes: tuple[str, ...] = ()
    """What a user of this column should know about how it was read."""
    doubt: str = ""
    """Why the column cannot be read without guessing. It is an error only if the column is used."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    skipped: int = 0
    """How many lines among the rows were not data."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)
