"""Grid: the cells of a file as text, before anything is known of what they mean."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.arrays import Array
from descentlab.data.tables.limits import MAX_MARGIN_ROWS, check_shape
from descentlab.errors import InputError

# Python strings cost ten times what Arrow's do, so few rows are held as such at a time.
_BATCH_ROWS = 250


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that are not blank. A short row is filled up with empty cells."""

    columns: list[pa.Array]  # of strings, without surrounding space
    lines: Array  # (rows,) the line each row starts on, from 1
    widths: Array  # (rows,) how many cells each row was written with
    delimiter: str = ""  # its name; empty for a workbook
    notes: tuple[str, ...] = ()
    sheet: str = ""  # its name, in a workbook
    quoted_rows: bool = False  # whether the first and last rows start with a quote

    def rows(self, start: int, stop: int) -> list[tuple[str, ...]]:
        return list(zip(*(column[start:stop].to_pylist() for column in self.columns), strict=True))


def in_batches(rows: Iterable[Sequence[str]]) -> Iterator[pa.ListArray]:
    for batch in batched(rows, _BATCH_ROWS, strict=False):
        check_shape(0, max(map(len, batch)))
        yield pa.array(batch, pa.list_(pa.string()))


def gather(rows: Iterable[pa.ListArray], lines: Sequence[int]) -> Grid:
    """Turn batches of rows into columns. `lines` is read only once `rows` is used up."""
    batches, count, width = [], 0, 0
    for batch in rows:
        count, width = count + len(batch), np.diff(batch.offsets).max(initial=width)
        check_shape(count, width, MAX_MARGIN_ROWS)
        batches.append(batch)
    if not width:
        raise InputError("The file is empty.")
    ragged = pa.concat_arrays(batches)
    batches.clear()
    offsets = ragged.offsets.to_numpy()
    widths = np.diff(offsets)
    columns, filled = [], np.zeros(count, dtype=bool)
    for position in range(width):
        cells = ragged.values.take(pa.array(offsets[:-1] + position, mask=widths <= position))
        columns.append(pc.utf8_trim_whitespace(cells.fill_null("")))
        filled |= is_filled(columns[-1])
    if not filled.any():
        raise InputError("The file is empty.")
    if not filled.all():
        columns = [column.filter(filled) for column in columns]
    return Grid(columns, np.array(lines)[filled], widths[filled])


def is_filled(cells: pa.Array) -> Array:
    filled: Array = pc.binary_length(cells).to_numpy() > 0
    return filled


def tidy(text: str) -> str:
    """One spelling for names and labels that look alike: one line, accents composed."""
    return unicodedata.normalize("NFC", re.sub(r"[\s\x00-\x1f\ufeff]+", " ", text).strip())


def quoted(text: str) -> str:
    """A user's text, short enough for a one-line message."""
    text = tidy(text)
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def listed(items: Iterable[str], most: int = 8, separator: str = ", ") -> str:
    texts = list(items)
    more = [f"and {len(texts) - most:,} more"] if len(texts) > most else []
    return separator.join(texts[:most] + more)
