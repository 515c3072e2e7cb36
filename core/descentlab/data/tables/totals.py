"""Rows that sum up other rows, told from data by their arithmetic."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.arrays import Array
from descentlab.data.tables.column import Column

_TOTAL = r"total|\bsum(?:me|ma|a)?\b|gesamt|ergebnis|totaal|razem|celkem|итог|всего|合计|合計|小計"
_STATISTIC = (
    r"^(?:average|avg|mean|median|count|n|min(?:imum)?|max(?:imum)?|range|variance|sd"
    r"|st(?:andar)?d?\.? ?dev(?:iation)?|std|mittelwert|anzahl|moyenne|promedio)\W*$"
)
_FOOT_ROWS = 12
_FEWEST_ADDED = 5  # for a sum without a label; fewer rows add up by chance


def find_totals(columns: Sequence[Column], texts: Sequence[pa.Array]) -> Array:
    """A flag for each row: a total, a subtotal, or a statistic at the foot of the table."""
    flags = np.zeros(len(texts[0]), dtype=bool)
    numbers = [column.values for column in columns if column.kind == "number"]
    if not numbers:
        return flags
    values = np.nan_to_num(np.column_stack(numbers), nan=np.nan, posinf=np.nan, neginf=np.nan)
    worded = [t for c, t in zip(columns, texts, strict=True) if c.labels or c.strays]
    flags |= _labelled(values, _saying(worded, _TOTAL, len(flags)))
    flags[_foot(values, worded, flags) :] = True
    flags[0] |= _sums_up(values[0], values[1:][~flags[1:]])
    return flags


def _saying(texts: Sequence[pa.Array], pattern: str, rows: int) -> Array:
    said = np.zeros(rows, dtype=bool)
    for text in texts:
        found = pc.match_substring_regex(text, pattern, ignore_case=True)
        said |= found.to_numpy(zero_copy_only=False)
    return said


def _labelled(values: Array, named: Array) -> Array:
    """Of the rows that say so, those with a sum of the whole table or of a neighbouring group."""
    flags, rows = np.zeros_like(named), np.flatnonzero(named)
    if not 0 < 2 * len(rows) < len(named):
        return flags
    data = np.where(named[:, None], 0, np.nan_to_num(values))
    ends = np.vstack([np.zeros(data.shape[1]), data.cumsum(axis=0)])[[0, *rows, len(data)]]
    groups = np.diff(ends, axis=0)
    agree = [
        _near(values[rows], sums) & (sums != 0) for sums in (groups[:-1], groups[1:], ends[-1])
    ]
    # Small whole numbers agree by chance, so most such rows must, in half of their columns.
    filled = (~np.isnan(values[rows])).sum(axis=1)
    adds_up = 2 * np.max(np.sum(agree, axis=2), axis=0) >= np.maximum(filled, 1)
    flags[rows] = adds_up & (2 * adds_up.sum() >= len(rows))
    return flags


def _foot(values: Array, worded: Sequence[pa.Array], known: Array) -> int:
    """Where the closing run of sums and named statistics starts."""
    rows = len(values)
    first = max(rows - _FOOT_ROWS, 1)
    statistic = np.zeros(rows, dtype=bool)
    for text in worded:
        named = np.flatnonzero(_saying([text[first:]], _STATISTIC, rows - first))
        for row in (first + named).tolist():
            statistic[row] |= pc.equal(text, text[row]).true_count == 1  # or it is a grade
    start, proved = rows, False
    for row in range(rows - 1, first - 1, -1):
        is_data = ~(known | statistic)[:row]
        is_sum = known[row] or _sums_up(values[row], values[:row][is_data])
        if not (is_sum or statistic[row]):
            break
        # Max is also a name, so a statistic alone proves nothing unless it is the count.
        start, proved = row, proved or is_sum or bool((values[row] == is_data.sum()).all())
    return start if proved or rows - start > 1 else rows


def _sums_up(row: Array, others: Array) -> bool:
    """Whether each number of the row is its column's sum or mean, and one a sum beyond doubt."""
    filled = ~np.isnan(row)
    if len(others) < _FEWEST_ADDED or not filled.any():
        return False
    row, others = row[filled], others[:, filled]
    sums, counts = np.nansum(others, axis=0), (~np.isnan(others)).sum(axis=0)
    is_sum, is_mean = _near(row, sums), _near(row, sums / np.maximum(counts, 1), 0.02)
    beyond = np.abs(row) > 2 * np.nan_to_num(np.abs(others)).max(axis=0)
    return bool((is_sum | is_mean).all() and (is_sum & beyond).any())


def _near(written: Array, exact: Array, share: float = 1e-3) -> Array:
    """A spreadsheet adds the digits that it does not show."""
    return np.isclose(written, exact, rtol=share, atol=0)
