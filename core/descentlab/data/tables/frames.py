"""A DataFrame -> columns. Typed columns are taken as they are, and text is read as a file's is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_datetime64_any_dtype, is_float_dtype, is_integer_dtype

from descentlab.data.tables.column import Column, Places
from descentlab.data.tables.columns import checked, read_columns
from descentlab.data.tables.dates import days_since_epoch
from descentlab.data.tables.labels import category_column
from descentlab.data.tables.reference import Reading


def frame_columns(
    frame: pd.DataFrame, names: Sequence[str], kinds: dict[str, str], reading: Reading
) -> list[Column]:
    places = Places(np.arange(1, len(frame) + 1), "Row")
    columns: dict[str, Column] = {}
    texts: dict[str, pa.Array] = {}
    for name, (_, series) in zip(names, frame.items(), strict=True):
        stated = kinds.get(name)
        column = typed_column(name, series.infer_objects(), places)
        if column and stated in (None, column.kind):
            columns[name] = column
        elif isinstance(series.dtype, pd.CategoricalDtype) and not stated:
            columns[name] = category_column(name, as_text(series))
        else:
            texts[name] = as_text(series)
    read = read_columns(list(texts), list(texts.values()), kinds, places, reading)
    columns |= {column.name: column for column in read}
    return [columns[name] for name in names]


def typed_column(name: str, series: pd.Series[Any], places: Places) -> Column | None:
    if is_float_dtype(series) or is_integer_dtype(series):
        values = series.to_numpy(dtype=float, na_value=np.nan, copy=True)
        return checked(Column(name, "number", values), places)
    if is_datetime64_any_dtype(series):
        return Column(name, "date", days_since_epoch(pd.to_datetime(series, utc=True)))
    return None


def as_text(series: pd.Series[Any]) -> pa.Array:
    text = series.astype("str").fillna("")
    if is_float_dtype(series):
        # A missing value turns a column of whole codes into floats.
        text = text.str.removesuffix(".0")
    return pc.utf8_trim_whitespace(pa.array(text.tolist(), pa.string()))
