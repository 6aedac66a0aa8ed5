"""Choose the features and the target from a table, and the rows that have them all."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdstudio import limits
from gdstudio.arrays import Flags, Floats, Ints, frozen
from gdstudio.errors import InputError, quote, suggest
from gdstudio.i18n import _, ngettext
from gdstudio.numerals import editable
from gdstudio.problems.table.model import Column, Table

_INDEX_NAME = re.compile(
    r"|#|no\.?|nr\.?|s\.? ?no\.?|sr\.? ?no\.?|serial.*|index|idx|obs\.?|observation|row.?(names?|number|id)?"
    r"|unnamed: ?\d+|(.*[\W_])?id|(?-i:.*[a-z]I[dD])|编号|序号|行号",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Sample:
    features: tuple[str, ...]
    target: str
    x: Floats
    y: Floats
    model: str
    classes: tuple[str, ...]
    """The labels that stand for 0 and 1, if the target has two."""
    kept: Flags
    """Which of the table's rows are used."""
    notes: tuple[str, ...]
    """What was left out, and why."""

    @cached_property
    def places(self) -> Ints:
        """Where each of its rows is in the table."""
        return np.flatnonzero(self.kept)


def find_column(table: Table, key: str | int) -> Column:
    """By name, or by number from 1."""
    word = str(key).strip()
    if isinstance(key, str):
        for spell in (str, str.casefold):
            for column in table.columns:
                if spell(column.name) == spell(word):
                    return column
    if re.fullmatch(r"[0-9]{1,9}", word) and 1 <= int(word) <= len(table.columns):
        return table.columns[int(word) - 1]
    if len(table.columns) > 8 or word.isdigit():
        cure = _("Give a name from its header, or a number from 1 to {count}.").format(
            count=len(table.columns)
        )
    else:
        cure = suggest(word, (column.name[:16] for column in table.columns))
    raise InputError(_("The table has no column {name}.").format(name=quote(word, 30)) + " " + cure)


def is_index(column: Column, table: Table) -> bool:
    if column.named and not _INDEX_NAME.fullmatch(column.name):
        return False
    values = column.values[~np.isnan(column.values)]
    if not column.named and column is table.columns[0] and table.columns[-1].named:
        # pandas leaves its index unnamed, and filtering or shuffling the rows breaks the count.
        return bool((values % 1 == 0).all()) and len(np.unique(values)) == len(values)
    return bool((np.diff(values) == 1).all())


def _well_filled(table: Table) -> list[Column]:
    """A column of odd remarks, or a note beside the table, would cost the fit most of its rows."""
    counts = [np.count_nonzero(column.values == column.values) for column in table.columns]
    return [column for column, count in zip(table.columns, counts, strict=True) if 2 * count >= max(counts)]


def default_target(table: Table, features: Sequence[Column] = ()) -> Column:
    for column in reversed(_well_filled(table)):
        if column.kind != "text" and column not in features:
            return column
    raise InputError(_("The table has no column of numbers or of two classes to be the target."))


def default_features(table: Table, target: Column) -> list[Column]:
    numbers = [column for column in _well_filled(table) if column.kind == "number" and column is not target]
    varied = [column for column in numbers if np.nanmin(column.values) < np.nanmax(column.values)]
    chosen = [column for column in varied if not is_index(column, table)] or varied[-1:]
    if not chosen:
        message = _("The table needs a column of varying numbers beside the target {name}.")
        raise InputError(message.format(name=quote(target.name)))
    return chosen


def choose_sample(
    table: Table,
    features: Sequence[str | int] | None = None,
    target: str | int | None = None,
    model: str | None = None,
) -> Sample:
    inputs = list(dict.fromkeys(find_column(table, key) for key in features or ()))
    output = default_target(table, inputs) if target is None else find_column(table, target)
    inputs = inputs or default_features(table, output)
    unused = (
        [] if features else [each.name for each in table.columns if each is not output and each not in inputs]
    )
    _check_columns(inputs, output)
    kept, notes = _complete_rows(table, [*inputs, output])
    if unused:
        names = ", ".join(unused[:8]) + " …" * (len(unused) > 8)
        notes.append(
            _("Not used, being text, constant, mostly empty or an index: {names}.").format(names=names)
        )
    y = output.values[kept]
    levels = np.unique(y[:1000]) if len(np.unique(y[:1000])) > 2 else np.unique(y)
    two_classes = bool(output.labels) or levels.tolist() in ([0, 1], [-1, 1])
    model = model or ("logistic" if two_classes else "linear")
    classes = output.labels
    if model == "logistic":
        if len(levels) != 2:
            message = _(
                "Logistic regression needs just two classes in {name}. Choose another target or model."
            )
            raise InputError(message.format(name=quote(output.name)))
        classes, y = classes or tuple(map(editable, levels)), (y == levels[1]) * 1.0
    for name, labels in (*((column.name, column.labels) for column in inputs), (output.name, classes)):
        if labels and labels != ("0", "1"):
            notes.append(
                _("{name}: {one} counts as 1, and {zero} as 0.").format(
                    name=name, zero=labels[0], one=labels[1]
                )
            )
    x = np.array([column.values if len(y) == table.rows else column.values[kept] for column in inputs]).T
    features = tuple(column.name for column in inputs)
    return Sample(features, output.name, frozen(x), frozen(y), model, classes, kept, tuple(notes))


def _check_columns(inputs: list[Column], output: Column) -> None:
    if output in inputs:
        message = _("{name} is both a feature and the target. Leave it out of the features.")
        raise InputError(message.format(name=quote(output.name)))
    if len(inputs) > limits.FEATURES:
        message = _("There are {count} features, and the limit is {limit}. Choose some of them.")
        raise InputError(message.format(count=len(inputs), limit=limits.FEATURES))
    for column in (*inputs, output):
        if column.doubt:
            raise InputError(column.doubt)
        if column.kind == "text":
            found = [text for text in dict.fromkeys(column.preview) if text]
            message = _(
                "Column {name} holds neither numbers nor just two classes, but {found}. Choose another."
            )
            if not found:
                message = _("Column {name} is empty. If it holds formulas, save the file from a spreadsheet.")
            raise InputError(
                message.format(name=quote(column.name, 24), found=quote(", ".join(found[:5]), 50))
            )
        size = max(np.nanmax(column.values), -np.nanmin(column.values))
        if size > limits.COORDINATE or 0 < size < 1 / limits.COORDINATE:
            message = _("The numbers in {name} are past the limits of 1e-100 and 1e100. Change their unit.")
            raise InputError(message.format(name=quote(column.name)))


def _complete_rows(table: Table, columns: list[Column]) -> tuple[Flags, list[str]]:
    kept, notes = np.ones(table.rows, dtype=bool), list(table.notes)
    for column in columns:
        gaps = kept & np.isnan(column.values)
        if count := int(gaps.sum()):
            message = ngettext(
                "{count:,} row left out: no value for {name}.",
                "{count:,} rows left out: no value for {name}.",
                count,
            )
            notes.append(message.format(count=count, name=column.name))
        notes += column.notes
        kept &= ~gaps
    if not kept.any():
        raise InputError(_("No row has a value in every chosen column. Choose fewer features."))
    return kept, notes
