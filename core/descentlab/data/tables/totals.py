"""Rows that sum up other rows. Only at the very foot is a label enough; elsewhere sums prove it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.arrays import Array
from descentlab.data.tables.column import Column

_SUMS, _MIDDLES = "totals?|totale|totaal|sum|summe|suma|gesamt", "average|mean|median"
_SUMMARY = re.compile(rf"((grand|sub) ?)?({_SUMS}|{_MIDDLES})\W*", re.IGNORECASE)
_TOTAL = rf"\b(?:{_SUMS}|summa)\b|total|^(?:over)?all$|gesamt|ergebnis|razem|celkem|итог|всего"
_TOTAL += "|合计|合計|小計"
_STATISTIC = (
    rf"^(?:{_MIDDLES}|avg|count|n|min(?:imum)?|max(?:imum)?|sd"
    r"|st(?:andar)?d?\.? ?dev(?:iation)?|std|mittelwert|anzahl|moyenne|promedio)\W*$"
)
_FOOT_ROWS = 12
_FEWEST_ADDED = 5  # for a sum at the top or the foot; fewer rows add up by chance
_BEYOND = 1.5  # a proven sum is this many times its column's largest value


def closes_table(label: str, column: pa.Array) -> bool:
    """Whether a last row is a total by its first cell. "Average" is also a grade, which repeats."""
    return bool(_SUMMARY.fullmatch(label)) and pc.equal(column, label).true_count == 1


def find_totals(columns: Sequence[Column], texts: Sequence[pa.Array]) -> Array:
    """A flag for each row: a total, a subtotal, or a statistic at the foot of the table."""
    rows = len(texts[0])
    numbers = [column.values for column in columns if column.kind == "number"]
    if not numbers:
        return np.zeros(rows, dtype=bool)
    values = np.array(numbers).T
    values[np.isinf(values)] = np.nan
    worded = [t for c, t in zip(columns, texts, strict=True) if c.labels or c.strays]
    named = _saying(worded, _TOTAL, rows)
    flags = _subtotals(values, named)

    first = max(rows - _FOOT_ROWS, 1)
    foot = [text[first:] for text in worded]
    labelled, statistic = named.copy(), np.zeros_like(named)
    labelled[first:] |= ~_saying(foot, ".", rows - first)  # a sum with no words is expected too
    statistic[first:] = _saying(foot, _STATISTIC, rows - first)
    start = rows
    while start > first:
        start -= 1
        above = np.flatnonzero(~(flags | statistic)[:start])
        flags[start] |= _sums_up(values, start, above, labelled[start])
        if not (flags[start] or statistic[start]):
            start += 1
            break
    # Max and Min are also names, so one such row alone proves nothing.
    if rows - start > 1:
        data, closing = values[:start][~flags[:start]], start + np.flatnonzero(~flags[start:])
        flags[start:] |= all(_is_statistic(values[row], data) for row in closing)
    flags[0] |= _sums_up(values, 0, 1 + np.flatnonzero(~flags[1:]), named[0])
    return flags


def _saying(texts: Sequence[pa.Array], pattern: str, rows: int) -> Array:
    """For each row, whether one of its cells matches."""
    cells = pa.concat_arrays([pa.array([], pa.string()), *texts])
    found = pc.match_substring_regex(cells, pattern, ignore_case=True)
    return np.asarray(np.asarray(found).reshape(len(texts), rows).any(axis=0))


def _subtotals(values: Array, named: Array) -> Array:
    """The rows that say Total, if each adds up the whole table or the rows above or below it."""
    rows = np.flatnonzero(named)
    if not 0 < 2 * len(rows) < len(named):
        return np.zeros_like(named)
    data = np.where(named[:, None], 0, np.nan_to_num(values))
    ends = np.vstack([np.zeros(data.shape[1]), data.cumsum(axis=0)])[[0, *rows, len(data)]]
    groups = np.diff(ends, axis=0)
    is_sum = np.any([_near(values[rows], s) for s in (groups[:-1], groups[1:], ends[-1])], axis=0)
    beyond = np.abs(values[rows]) > _BEYOND * np.abs(data).max(axis=0)
    return named & bool(is_sum.any(axis=1).all() and (is_sum & beyond).any())


def _sums_up(values: Array, row: int, others: Array, labelled: bool) -> bool:
    """Whether each number of a row is the sum or mean of the other rows, with enough clear sums."""
    if len(others) < _FEWEST_ADDED:
        return False
    clear = 0
    for column in np.flatnonzero(~np.isnan(values[row])):
        written, added = values[row, column], values[others, column]
        added = added[~np.isnan(added)]
        is_sum = _near(written, added.sum())
        if not (is_sum or _near(written, added.sum() / max(len(added), 1), 0.02)):
            return False
        clear += bool(is_sum and abs(written) > _BEYOND * np.abs(added).max(initial=0))
    return clear >= (1 if labelled else 2)


def _is_statistic(row: Array, data: Array) -> bool:
    """Whether the row is the count, least, most, mean, median or spread of every column."""
    own, frame = row[~np.isnan(row)], pd.DataFrame(data[:, ~np.isnan(row)])
    slack = {"count": 0, "min": 0, "max": 0, "mean": 0.02, "median": 0.02, "std": 0.1}
    return any(_near(own, getattr(frame, name)().to_numpy(), slack[name]).all() for name in slack)


def _near(written: Array, exact: Array, share: float = 1e-3) -> Array:
    """A spreadsheet adds the digits that it does not show."""
    return np.isclose(written, exact, rtol=share, atol=0)
