"""A Table and a choice of columns -> a Dataset of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset, is_constant
from descentlab.data.split import Split, split_rows
from descentlab.data.tables.choice import Choice
from descentlab.data.tables.column import Column
from descentlab.data.tables.grid import listed, quoted
from descentlab.data.tables.labels import as_target
from descentlab.data.tables.limits import MAX_CELLS, MAX_CLASSES, MAX_INPUTS, SMALLEST_SPREAD
from descentlab.data.tables.reference import kinds_text
from descentlab.data.tables.table import Table
from descentlab.errors import InputError


@dataclass(frozen=True, eq=False)
class Encoder:
    """One column of the table -> its columns of Dataset.inputs."""

    column: Column
    # For a category, the labels of the training rows, as positions in column.labels. The first is
    # the baseline and gets no column: with one, the columns would add up to the constant input.
    levels: Array | None = None
    fill: float = np.nan  # what stands in for a missing number

    @classmethod
    def fit(cls, column: Column, train_rows: Array, fills: bool) -> Encoder:
        values = column.values[train_rows[column.present[train_rows]]]
        if column.kind == "category":
            return cls(column, np.unique(values).astype(int))
        return cls(column, fill=float(np.median(values if len(values) else 0)) if fills else np.nan)

    @property
    def names(self) -> list[str]:
        if self.levels is None:
            return [self.column.name]
        return [f"{self.column.name}={self.column.labels[level]}" for level in self.levels[1:]]

    def encode(self, values: Array) -> Array:
        """(rows,) -> (rows, len(names)). A label that no training row has is the baseline."""
        if self.levels is None:
            return np.where(np.isnan(values), self.fill, values)[:, None]
        return np.asarray(values[:, None] == self.levels[1:])


@dataclass(frozen=True, eq=False)
class TableDataset(Dataset):
    """A Dataset that remembers the table's own columns, so that it can take new rows."""

    encoders: tuple[Encoder, ...] = ()
    table: Table = field(kw_only=True)


def table_dataset(table: Table, choice: Choice, split: Split, standardize: bool) -> TableDataset:
    usable = usable_rows(table, choice)
    goal, *features = chosen_columns(table, choice)
    targets, class_names = _targets(goal, usable, choice.task)
    groups = targets if class_names else np.zeros(len(usable), dtype=int)
    order, train_rows, validation_rows = split_rows(groups, split)
    rows, targets = usable[order], targets[order]

    fills = table.reference.reading.missing == "fill"
    encoders = tuple(Encoder.fit(column, rows[:train_rows], fills) for column in features)
    names = _input_names(encoders, len(rows))
    for column in (goal, *features):
        if 0 < np.ptp(column.values[rows[:train_rows]]) < SMALLEST_SPREAD:
            raise InputError(
                f"The values of {quoted(column.name)} differ by less than {SMALLEST_SPREAD:g}, "
                "too little to compute with. Write them in a smaller unit."
            )
    return TableDataset(
        inputs=stack_inputs(encoders, [column.values[rows] for column in features]),
        targets=targets,
        train_rows=train_rows,
        validation_rows=validation_rows,
        row_ids=rows,
        input_names=names,
        target_name=goal.name,
        class_names=class_names,
        scale_inputs=standardize,
        scale_target=standardize,
        rows_left_out=table.rows - len(rows),
        encoders=encoders,
        table=table,
    )


def stack_inputs(encoders: Sequence[Encoder], values: Sequence[Array]) -> Array:
    parts = [encoder.encode(column) for encoder, column in zip(encoders, values, strict=True)]
    return np.concatenate(parts, axis=1, dtype=float)


def chosen_columns(table: Table, choice: Choice) -> list[Column]:
    """The target, and then the features."""
    return [as_target(table.column(choice.target)), *map(table.column, choice.features)]


def usable_rows(table: Table, choice: Choice) -> Array:
    """The positions of the rows that have a value in every chosen column that needs one."""
    columns = chosen_columns(table, choice)
    if problems := [column.problem for column in columns if column.problem and not column.strays]:
        raise InputError(problems[0])
    if strays := [column for column in columns if column.strays]:
        kinds = table.reference.reading.column_kinds | {c.name: c.kind for c in strays}
        raise InputError(
            f"{listed((c.problem for c in strays), 12, '. ')}. Correct such cells, or count them "
            f'as missing: set the option kinds to "{kinds_text(kinds)}". For labels, use category.'
        )
    columns = columns[:1] if table.reference.reading.missing == "fill" else columns
    complete = np.all([column.present for column in columns], axis=0)
    if table.rows < 2:
        raise InputError("The table has only one row of data; learning needs at least two.")
    if complete.sum() < 2:
        emptiest = min(columns, key=lambda column: int(column.present.sum()))
        raise InputError(
            f"Only {complete.sum()} of {table.rows:,} rows have a value in every chosen column; "
            f"{quoted(emptiest.name)} is missing in {(~emptiest.present).sum():,}."
        )
    return np.flatnonzero(complete)


def _targets(goal: Column, rows: Array, task: str) -> tuple[Array, tuple[str, ...]]:
    """The target of each row, and the names of the classes if there are any."""
    values, name = goal.values[rows], quoted(goal.name)
    if task == "regression":
        if goal.kind == "category":
            raise InputError(
                f"The target {name} holds text, such as {quoted(goal.labels[int(values[0])])}, "
                "and regression needs numbers. Choose classification, or another target."
            )
        if is_constant(values):
            raise InputError(
                f"The target {name} is constant ({values[0]:g} in every row), "
                "so there is nothing to learn."
            )
        return values, ()
    levels, positions = np.unique(values, return_inverse=True)
    if len(levels) > MAX_CLASSES:
        advice = "another target" if goal.kind == "category" else "regression, or another target"
        raise InputError(
            f"The target {name} has {len(levels):,} different values; the limit is "
            f"{MAX_CLASSES} classes. Choose {advice}."
        )
    class_names = tuple(goal.text(level) for level in levels.tolist())
    if len(levels) == 1:
        raise InputError(
            f"The target {name} has only one class, {quoted(class_names[0])}; "
            "classification needs at least two."
        )
    return positions, class_names


def _input_names(encoders: Sequence[Encoder], rows: int) -> tuple[str, ...]:
    groups = [encoder.names for encoder in encoders]
    names = tuple(name for group in groups for name in group)
    if not names:
        raise InputError("Each feature has one label in all training rows. Choose other features.")
    if len(names) > MAX_INPUTS or len(names) * rows > MAX_CELLS:
        widest = max(encoders, key=lambda encoder: len(encoder.names))
        cause = f", {len(widest.names):,} of them for the labels of {quoted(widest.column.name)}"
        raise InputError(
            f"Encoding gives {rows:,} rows of {len(names):,} columns"
            f"{cause if len(widest.names) > 1 else ''}; the limits are {MAX_INPUTS:,} columns "
            f"and {MAX_CELLS:,} cells. Choose fewer features."
        )
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"{quoted(twice)} names both a column and a label. Rename the column.")
    return names
