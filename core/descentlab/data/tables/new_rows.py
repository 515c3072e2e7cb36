"""Rows to predict for, written in the table's own columns -> rows of Dataset.inputs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.data.tables.column import Column, Places
from descentlab.data.tables.columns import read_columns
from descentlab.data.tables.dates import in_nearest_century
from descentlab.data.tables.encoding import Encoder, TableDataset, stack_inputs
from descentlab.data.tables.frames import as_text, typed_column
from descentlab.data.tables.grid import quoted, tidy
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.table import find_column
from descentlab.errors import InputError


def inputs_for(dataset: Dataset, rows: Any) -> Array:
    """A DataFrame, a dict, or values in the features' order -> (rows, inputs)."""
    assert isinstance(dataset, TableDataset)
    frame = _as_frame(rows, [encoder.column.name for encoder in dataset.encoders])
    if not len(frame):
        raise InputError("There are no rows to predict for.")
    names = [tidy(str(label)) for label in frame.columns]
    values = []
    for encoder in dataset.encoders:
        if encoder.column.name.casefold() not in map(str.casefold, names):
            raise InputError(f"The rows to predict for lack {quoted(encoder.column.name)}.")
        series = frame.iloc[:, find_column(names, encoder.column.name)]
        values.append(_read_like(encoder, series.infer_objects()))
    return stack_inputs(dataset.encoders, values)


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
        listed = ", ".join(map(quoted, features[:8]))
        raise InputError(f"Each row should have {len(features)} values ({listed}).") from None


def _read_like(encoder: Encoder, series: "pd.Series[Any]") -> Array:
    known = encoder.column
    places = Places(np.arange(1, len(series) + 1), "Row")
    if encoder.levels is not None:
        # A weight exists only for the labels that training saw.
        codes = {known.labels[level]: level for level in encoder.levels}
        any_case = {label.lower(): level for label, level in codes.items()}
        typed = map(tidy, as_text(series).to_pylist())
        values = np.array([codes.get(t, any_case.get(t.lower(), np.nan)) for t in typed])
        listed = ", ".join(map(quoted, list(codes)[:8])) + (", ..." if len(codes) > 8 else "")
        wanted = f"one of the labels in the training rows ({listed})"
    else:
        values = _read_values(known, series, places)
        wanted = f"a {known.kind}" + (f" in {known.unit}" if known.unit else "")
    if np.isnan(values).any():
        row = int(np.isnan(values).argmax())
        where = f" in row {row + 1}" if len(series) > 1 else ""
        text = as_text(series)[row].as_py()
        found = f"not {quoted(text)}" if text else "but is empty"
        raise InputError(f"{quoted(known.name)}{where} should be {wanted}, {found}.")
    return values


def _read_values(known: Column, series: "pd.Series[Any]", places: Places) -> Array:
    column = typed_column(known.name, series, places)
    if column is None or column.kind != known.kind:
        option = "decimal" if known.kind == "number" else "date_order"
        reading = Reading.model_validate({option: known.convention or "auto"})
        kinds: dict[str, str] = {known.name: known.kind}
        (column,) = read_columns([known.name], [as_text(series)], kinds, places, reading)
        if known.kind == "date":
            days = in_nearest_century(column.values, as_text(series), known.values)
            column = replace(column, values=days)
    if column.problem:
        raise InputError(column.problem)
    return column.values if column.unit in ("", known.unit) else np.full(len(series), np.nan)
