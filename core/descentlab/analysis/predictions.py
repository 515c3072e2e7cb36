"""A run's predictions for the rows of its table, as a CSV file."""

import io
import re

import numpy as np
import pyarrow as pa
from pyarrow import csv

from descentlab.data.spreadsheets import defused
from descentlab.data.tables.column import Column
from descentlab.data.tables.encoding import TableDataset, stack_inputs
from descentlab.data.tables.table import Table
from descentlab.training.run import TrainingRun

_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


def predictions_csv(run: TrainingRun, table: Table) -> bytes:
    """Every row in the file's order. A row that lacks only its target gets a prediction too."""
    dataset = run.dataset
    assert isinstance(dataset, TableDataset)
    features = [encoder.column for encoder in dataset.encoders]
    lacking = ~np.all([column.present for column in features], axis=0)
    values = [np.nan_to_num(column.values) for column in features]
    outputs = run.outputs(stack_inputs(dataset.encoders, values))
    used_for = np.zeros(table.rows, dtype=int)
    used_for[dataset.row_ids[dataset.train]], used_for[dataset.row_ids[dataset.test]] = 1, 2

    # Columns that were not used stay, since one of them may say whose row it is.
    cells = [("line", pa.array(table.lines))]
    cells += [(column.name, _cells(column)) for column in table.columns]
    cells.append(("used for", pa.array(["left out", "training", "test"]).take(used_for)))
    predicted = f"predicted {dataset.target_name}"
    if dataset.class_names:
        labels = pa.array(map(_as_text, dataset.class_names), pa.string())
        cells.append((predicted, labels.take(pa.array(outputs.argmax(axis=1), mask=lacking))))
        for name, chances in zip(dataset.class_names, outputs.T, strict=True):
            cells.append((f"probability of {name}", pa.array(chances, mask=lacking)))
    else:
        cells.append((predicted, pa.array(outputs, mask=lacking)))

    file = io.BytesIO()
    file.write("\ufeff".encode())  # without it, Excel reads UTF-8 as the local code page
    names = [_as_text(name) for name, _ in cells]
    csv.write_csv(pa.table([column for _, column in cells], names=names), file)
    return file.getvalue()


def _cells(column: Column) -> pa.Array:
    if column.kind == "number":
        return pa.array(column.values, mask=~column.present)
    distinct, positions = np.unique(column.values, return_inverse=True)
    texts = pa.array([_as_text(column.text(value)) for value in distinct.tolist()], pa.string())
    return texts.take(pa.array(positions, mask=~column.present))


def _as_text(text: str) -> str:
    return text if _SIGNED_NUMBER.fullmatch(text) else defused(text)
