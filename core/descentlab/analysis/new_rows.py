"""Rows to predict for, from a second file or from Python, read as the trained table was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.data.tables.column import Column, Places
from descentlab.data.tables.columns import read_columns, shown_mark
from descentlab.data.tables.dates import in_nearest_century
from descentlab.data.tables.encoding import Encoder, TableDataset, stack_inputs
from descentlab.data.tables.frames import as_text, typed_column
from descentlab.data.tables.grid import listed, quoted, tidy
from descentlab.data.tables.labels import GAP
from descentlab.data.tables.layout import Body, find_body
from descentlab.data.tables.limits import MAX_CELLS, MAX_MARGIN_ROWS
from descentlab.data.tables.missing import MARKER, MISSING, without_missing
from descentlab.data.tables.numbers import read_numbers
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.table import distinct_names, find_column, read_grid
from descentlab.errors import InputError

# Unlike a gap, a cell that cannot be read is never filled in.
_UNREADABLE = np.inf


@dataclass(frozen=True, eq=False)
class NewRows:
    features: list[Column]  # one an encoder, with the labels and units of the trained table
    cells: dict[str, pa.Array]  # every column, as it was written
    lines: Array
    decimal: str = "point"
    notes: tuple[str, ...] = ()

    def encode(self, encoders: Sequence[Encoder]) -> tuple[Array, dict[int, str]]:
        """(rows, inputs), and for each row that can have no prediction the reason."""
        if len(self.lines) * sum(len(encoder.names) for encoder in encoders) > 2 * MAX_CELLS:
            raise InputError("There are too many rows to predict at once. Give them in parts.")
        reasons: dict[int, str] = {}
        for encoder, column in zip(encoders, self.features, strict=True):
            if encoder.levels is None:
                known = np.isfinite(encoder.encode(column.values)[:, 0])
                wanted = f"a {column.kind}" + (f" in {column.unit}" if column.unit else "")
            else:  # a weight exists only for the labels that training saw
                known = np.isin(column.values, encoder.levels)
                labels = listed(quoted(column.labels[level]) for level in encoder.levels)
                wanted = f"one of the labels in the training rows ({labels})"
            rows = np.flatnonzero(~known)
            for row, text in zip(
                rows.tolist(), written(column).take(rows).to_pylist(), strict=True
            ):
                found = f"not {quoted(text)}" if text else "but is empty"
                reasons.setdefault(row, f"{quoted(column.name)} should be {wanted}, {found}.")
        inputs = stack_inputs(encoders, [column.values for column in self.features])
        return np.nan_to_num(inputs, copy=False, posinf=0), reasons


def written(column: Column) -> pa.Array:
    """A column's cells as text. A DataFrame's numbers and dates were never written."""
    if column.cells is not None:
        return column.cells
    return pa.array(map(column.text, column.values.tolist()), pa.string())


def inputs_for(dataset: Dataset, rows: Any) -> Array:
    """A file, a DataFrame, a dict, or values in the features' order -> (rows, inputs)."""
    assert isinstance(dataset, TableDataset)
    is_file = isinstance(rows, bytes | PathLike)
    new = read_rows(dataset, rows) if is_file else _given_rows(dataset, rows)
    inputs, reasons = new.encode(dataset.encoders)
    if reasons:
        row = min(reasons)
        raise InputError(f"Row {new.lines[row]}: " * (len(inputs) > 1) + reasons[row])
    return inputs


def read_rows(dataset: TableDataset, source: Any, encoding: str = "") -> NewRows:
    """A file's path or content. Without names, it has the features' or the table's columns."""
    features, table = [encoder.column.name for encoder in dataset.encoders], dataset.table
    body = _body(dataset, source, encoding or table.reference.reading.encoding)
    names = distinct_names(body.names)
    if not any(body.names):
        others = [name for name in table.names if name != dataset.target_name]
        orders = {len(order): list(order) for order in (table.names, others, features)}
        names = orders.get(len(names), [])
    texts = [body.columns[position] for position in _positions(names, features)]
    # This file may come from another program than the table, and have another decimal mark.
    decimal = shown_mark([read_numbers(without_missing(text)) for text in body.columns])
    places = Places(body.lines)
    columns = [
        _read_like(dataset, encoder.column, text, places, decimal)
        for encoder, text in zip(dataset.encoders, texts, strict=True)
    ]
    cells = dict(zip(names, body.columns, strict=True))
    return NewRows(columns, cells, body.lines, decimal or table.decimal, body.notes)


def _body(dataset: TableDataset, source: Any, encoding: str) -> Body:
    """The header is the row that names the most features."""
    wanted = {encoder.column.name.casefold() for encoder in dataset.encoders}
    grid = read_grid(source, Reading(encoding=encoding))
    top = grid.rows(0, MAX_MARGIN_ROWS)
    matches = [len(wanted & {tidy(cell).casefold() for cell in row}) for row in top]
    if max(matches):
        return find_body(grid, Reading(header=str(grid.lines[np.argmax(matches)])))
    if len(wanted) == 1 and dataset.table.decimal == grid.delimiter == "comma":
        grid = read_grid(source, Reading(encoding=encoding, delimiter="tab"))  # 1,5 is one value
    return find_body(grid, Reading(header="none" if len(top) == 1 else "auto"))


def _positions(names: list[str], features: list[str]) -> list[int]:
    given = set(map(str.casefold, names))
    if lacking := [name for name in features if name.casefold() not in given]:
        raise InputError(f"The rows to predict for lack {listed(map(quoted, lacking))}.")
    return [find_column(names, name) for name in features]


def _given_rows(dataset: TableDataset, rows: Any) -> NewRows:
    features = [encoder.column.name for encoder in dataset.encoders]
    frame = _as_frame(rows, features)
    if not len(frame):
        raise InputError("There are no rows to predict for.")
    places, columns = Places(np.arange(1, len(frame) + 1), "Row"), []
    positions = _positions([tidy(str(label)) for label in frame.columns], features)
    for encoder, position in zip(dataset.encoders, positions, strict=True):
        known, series = encoder.column, frame.iloc[:, position].infer_objects()
        if "NA" in known.labels and GAP not in known.labels:  # pandas reads that label as NaN
            series = series.astype(object).fillna("NA")
        typed = typed_column(known.name, series, places)
        if typed and typed.kind == known.kind:
            columns.append(_like(known, typed))
        else:
            columns.append(_read_like(dataset, known, as_text(series), places))
    return NewRows(columns, {}, places.numbers)


def _as_frame(rows: Any, features: list[str]) -> pd.DataFrame:
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, pd.Series) and set(features) <= set(rows.index):
        rows = rows.to_dict()
    try:
        if isinstance(rows, Mapping):
            return pd.DataFrame(dict(rows) if any(map(np.ndim, rows.values())) else [dict(rows)])
        if isinstance(rows, list) and rows and isinstance(rows[0], Mapping):
            return pd.DataFrame(rows)
        values = rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object)
        if values.ndim < 2:
            values = values.reshape((-1, 1) if len(features) == 1 else (1, -1))
        return pd.DataFrame(values, columns=features)
    except ValueError:
        names = listed(map(quoted, features))
        raise InputError(f"Each row should have {len(features)} values ({names}).") from None


def _read_like(
    dataset: TableDataset, known: Column, text: pa.Array, places: Places, decimal: str = ""
) -> Column:
    if known.kind == "category":
        return replace(known, values=_codes(known, text), cells=text)
    options = {"decimal": decimal or known.convention}
    options = options if known.kind == "number" else {"date_order": known.convention}
    reading = Reading.model_validate({name: value or "auto" for name, value in options.items()})
    kinds: dict[str, str] = {known.name: known.kind}
    (column,) = read_columns([known.name], [text], kinds, places, reading, dataset.table.delimiter)
    values = column.values
    if known.kind == "date":
        values = in_nearest_century(values, text, known.values)
    unreadable = np.isnan(values) | (column.unit not in ("", known.unit))
    unreadable &= np.asarray(without_missing(text).is_valid())
    return _like(known, replace(column, values=np.where(unreadable, _UNREADABLE, values)))


def _like(known: Column, column: Column) -> Column:
    if column.problem:
        raise InputError(column.problem)
    return replace(known, values=column.values, cells=column.cells)


def _codes(known: Column, text: pa.Array) -> Array:
    """Each cell's position in the labels of `known`."""
    codes = {label: float(position) for position, label in enumerate(known.labels)}
    any_case = {label.lower(): code for label, code in codes.items()}

    def code(label: str) -> float:
        if label not in codes and (label in MISSING or MARKER.fullmatch(label)):
            return codes.get(GAP, np.nan)
        return codes.get(label, any_case.get(label.lower(), np.nan))

    encoded = text.dictionary_encode()
    distinct = np.array([code(tidy(label)) for label in encoded.dictionary.to_pylist()])
    return np.asarray(distinct[encoded.indices.to_numpy()])
