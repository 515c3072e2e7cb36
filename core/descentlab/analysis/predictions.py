"""A run's predictions beside the rows that they are for, written as the user's table is."""

import io
import re
from math import inf

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from descentlab.analysis.new_rows import NewRows, written
from descentlab.arrays import Array
from descentlab.data.spreadsheets import defused
from descentlab.data.tables.column import Column
from descentlab.data.tables.encoding import TableDataset
from descentlab.data.tables.table import Table
from descentlab.training.run import TrainingRun

# A sign before digits and a unit, or a lone dash, can call no function and name no cell.
_HARMLESS = re.compile(r"-+|[-+] ?[$€£]?[0-9.,'’\s]+(?:[eE][-+]?[0-9]+)?\s?(?:[%°$€£]|[^\W\d_])*")
_YEAR_1, _YEAR_9999 = -719_162, 2_932_896  # days


def as_dates(target: Column, days: Array) -> Array:
    """Predicted days since 1970 as dates, with a time of day if the target has one."""
    timed = (target.values[target.present] % 1).any()
    ticks = np.round(np.clip(days, _YEAR_1, _YEAR_9999) * (86_400 if timed else 1))
    with np.errstate(invalid="ignore"):  # NaN becomes NaT
        return np.asarray(ticks.astype("datetime64[s]" if timed else "datetime64[D]"))


def with_mark(number: str, decimal: str) -> str:
    """1,234.5 as a table with this decimal mark has it."""
    return number.translate(str.maketrans(",.", ".,")) if decimal == "comma" else number


def shown_value(column: Column, value: float) -> str:
    """A column's value, written so that it reads back the same when it is typed."""
    text = column.text(value)
    return with_mark(text, column.convention) if column.kind == "number" else text


def predictions(run: TrainingRun, rows: NewRows | None = None, most: float = inf) -> pa.Table:
    """New `rows`, or else every row of the run's own table, in order and with all their cells.

    A row that cannot be predicted has the reason in a column `note`. If there would be over `most`
    probabilities, each row has only that of its predicted class.
    """
    dataset = run.dataset
    assert isinstance(dataset, TableDataset)
    own, rows = rows is None, rows or _own_rows(dataset)
    inputs, reasons = rows.encode(dataset.encoders)
    brief = len(inputs) * len(dataset.class_names) > most
    outputs, lacking = (
        _likeliest(run, inputs) if brief else run.outputs(inputs),
        np.zeros(len(inputs), dtype=bool),
    )
    lacking[list(reasons)] = True
    added: dict[str, pa.Array] = {}
    if own:
        used = np.zeros(len(inputs), dtype=int)
        for number, part in enumerate((dataset.train, dataset.validation, dataset.test), 1):
            used[dataset.row_ids[part]] = number
        added["used for"] = pa.array(["left out", "training", "validation", "test"]).take(used)
        # A test row keeps the prediction that it was scored by.
        lacking &= used == 0
        scored = " It was scored as if it had the first of them."
        reasons = {row: reason + scored * bool(used[row]) for row, reason in reasons.items()}

    target, predicted = (
        dataset.table.column(dataset.target_name),
        f"predicted {dataset.target_name}",
    )
    if brief:
        positions = pa.array(outputs[:, 0].astype(int), mask=lacking)
        added[predicted] = pa.array(class_labels(dataset, rows.decimal)).take(positions)
        added["probability"] = pa.array(outputs[:, 1], mask=lacking)
    elif dataset.class_names:
        chosen = pa.array(run.classes(inputs), mask=lacking)
        added[predicted] = pa.array(class_labels(dataset, rows.decimal)).take(chosen)
        for name, chances in zip(dataset.class_names, outputs.T, strict=True):
            added[f"probability of {name}"] = pa.array(chances, mask=lacking)
    elif target.kind == "date":
        added[predicted] = pa.array(as_dates(target, outputs).astype(str), mask=lacking)
    else:
        added[predicted] = pa.array(outputs, mask=lacking)
    if reasons:
        added["note"] = pa.array(map(reasons.get, range(len(inputs))), pa.string())

    def free(name: str) -> str:
        return free(f"{name} (added)") if name in rows.cells else name

    added = {free(name): column for name, column in added.items()}
    return pa.table({free("line"): pa.array(rows.lines), **rows.cells, **added})


def _likeliest(run: TrainingRun, inputs: Array) -> Array:
    """(rows, 2): each row's likeliest class, and its probability."""
    pieces = map(run.outputs, np.array_split(inputs, len(inputs) // 4096 + 1))
    return np.vstack([np.column_stack([p.argmax(axis=1), p.max(axis=1)]) for p in pieces])


def class_labels(dataset: TableDataset, decimal: str) -> list[str]:
    numeric = dataset.table.column(dataset.target_name).kind == "number"
    return [with_mark(name, decimal) if numeric else name for name in dataset.class_names]


def predictions_csv(run: TrainingRun, rows: NewRows | None = None, most: float = inf) -> bytes:
    """With a decimal comma the values are separated by semicolons, as such spreadsheets expect."""
    assert isinstance(run.dataset, TableDataset)
    table, comma = predictions(run, rows, most), (rows or run.dataset.table).decimal == "comma"
    columns = []
    for column in table.columns:
        if pa.types.is_string(column.type):
            column = _as_text(column.combine_chunks())
        elif comma:
            column = pc.replace_substring(column.cast(pa.string()), ".", ",")
        columns.append(column)
    file = io.BytesIO()
    file.write("\ufeff".encode())  # without it, Excel reads UTF-8 as the local code page
    names = _as_text(pa.array(table.column_names)).to_pylist()
    csv.write_csv(pa.table(columns, names), file, csv.WriteOptions(delimiter=";" if comma else ","))
    return file.getvalue()


def _own_rows(dataset: TableDataset) -> NewRows:
    # Columns that were not used stay, since one of them may say whose row it is.
    table = dataset.table
    cells = {column.name: _as_in_file(table, column) for column in table.columns}
    features = [encoder.column for encoder in dataset.encoders]
    return NewRows(features, cells, table.lines, table.decimal)


def _as_in_file(table: Table, column: Column) -> pa.Array:
    if table.delimiter or column.kind != "number":
        return written(column)
    # The reader gives a workbook's 1.234 a fourth decimal, which keeps it from meaning 1234.
    return pc.replace_substring_regex(written(column), r"^(-?[0-9]+\.[0-9]{2}[1-9])0$", r"\1")


def _as_text(cells: pa.Array) -> pa.Array:
    """The cells, of which none can run as a formula."""
    suspect = pc.and_not(
        pc.match_substring_regex(cells, "[-=+@＝＋－＠]"),
        pc.match_substring_regex(cells, "^-?[0-9][-0-9.,]*$|^-?[0-9.,]+e-[0-9]+$"),
    ).fill_null(False)
    if not suspect.true_count:
        return cells
    texts = cells.filter(suspect).to_pylist()
    safe = [text if _HARMLESS.fullmatch(text) else defused(text) for text in texts]
    return pc.replace_with_mask(cells, suspect, pa.array(safe, pa.string()))
