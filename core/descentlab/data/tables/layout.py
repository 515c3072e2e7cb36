"""Where in a Grid the table is: its header, and the titles, units and totals around its rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from descentlab.arrays import Array
from descentlab.data.tables import header as headers
from descentlab.data.tables.grid import Grid, is_filled, quoted
from descentlab.data.tables.header import count_filled, is_word
from descentlab.data.tables.limits import MAX_MARGIN_ROWS
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.totals import closes_table
from descentlab.errors import InputError

_SAMPLE_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Body:
    names: list[str]  # empty where the file gives none
    columns: list[pa.Array]
    lines: Array
    notes: tuple[str, ...]
    reading: Reading  # which finds the same header when no question is asked


def find_body(grid: Grid, reading: Reading, ask: bool = True) -> Body:
    top = grid.rows(0, min(2 * MAX_MARGIN_ROWS, max(12, _SAMPLE_CELLS // len(grid.columns))))
    valued = headers.value_columns(top)
    if reading.header == "auto":
        header = headers.find_header(top, valued, grid.lines)
        while ask and valued and header is not None and headers.names_below(top, header, valued):
            header += 1
            reading = reading.model_copy(update={"header": str(grid.lines[header])})
    else:
        header = headers.stated_header(grid, reading.header)

    notes = list(grid.notes)
    start = header + 1 if header is not None else headers.count_titles(top)
    if above := start if header is None else header:
        notes.append(f"Skipped {_describe(grid, 0, above)} above the table.")
    if header is not None and start + 1 < len(top) and headers.is_units(top[start], valued):
        notes.append(f"Skipped {_describe(grid, start, start + 1)}, taken for units.")
        start += 1
    stop = len(grid.lines)
    while reading.footer == "auto" and stop > max(start + 1, len(grid.lines) - 20):
        if not _is_footer(grid, stop - 1, valued):
            break
        stop -= 1
    if stop < len(grid.lines):
        notes.append(f"Skipped {_describe(grid, stop, len(grid.lines))}, taken for a footer.")
    if start >= stop:
        raise InputError("The table has column names, but no rows of data.")

    columns = [column[start:stop] for column in grid.columns]
    names = [""] * len(columns) if header is None else list(grid.rows(header, header + 1)[0])
    widths, lines = grid.widths[start:stop], grid.lines[start:stop]
    width = int(np.bincount(widths).argmax() if header is None else grid.widths[header])
    # R writes a name before each row, and no column name above them.
    if header is not None and (widths == width + 1).all() and is_filled(columns[width]).any():
        if (grid.quoted_rows or not ask) and len(columns[0].unique()) == len(lines):
            names, width = ["", *names[:-1]], width + 1
    elif ask and any(names) and grid.delimiter == "comma":
        # A value that holds a comma spills into the unnamed cell after the last named one.
        named = max(position for position, name in enumerate(names, 1) if name)
        width = named if named < width and _spills(columns[named - 1], columns[named]) else width
    used = [
        position
        for position, (name, column) in enumerate(zip(names, columns, strict=True))
        if name or is_filled(column).any()
    ]
    notes += _check_widths(grid.delimiter, columns, widths, lines, min(width, used[-1] + 1))
    kept = slice(used[0], used[-1] + 1)
    return Body(names[kept], columns[kept], lines, tuple(notes), reading)


def _is_footer(grid: Grid, position: int, valued: list[int]) -> bool:
    row = grid.rows(position, position + 1)[0]
    column, label = next((column, cell) for column, cell in enumerate(row) if cell)
    if closes_table(label, grid.columns[column]):
        return True
    if count_filled(row) > 1 or len(grid.columns) == 1 or not is_word(label):
        return False
    set_apart = grid.lines[position] > grid.lines[position - 1] + 1
    return bool(set_apart or column in valued or not label[0].isalnum() or ": " in label)


def _spills(last: pa.Array, beyond: pa.Array) -> bool:
    """Whether any cell `beyond` is more than a remark beside a number."""
    rows = np.flatnonzero(is_filled(beyond))[:1000]
    return any(is_word(last[row].as_py()) or not is_word(beyond[row].as_py()) for row in rows)


def _check_widths(
    delimiter: str, columns: list[pa.Array], widths: Array, lines: Array, width: int
) -> list[str]:
    """Refuse rows whose values may stand under the wrong names."""
    wrong = np.zeros(len(lines), dtype=bool)
    for column in columns[width:]:
        wrong |= is_filled(column)
    short = widths < width
    if delimiter == "spaces":
        wrong |= short
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(
            f"Line {lines[row]} has {widths[row]} values where the table has {width} columns "
            f"(delimiter: {delimiter}). Put quotes around a value that holds the delimiter, as a "
            "number with a decimal comma may. Otherwise give each column a name, write NA for a "
            "missing value, or set the option delimiter or header."
        )
    if short.any():
        return [
            f"Rows that end early count as missing their last values: {short.sum():,}, "
            f"the first on line {lines[short.argmax()]}."
        ]
    return []


def _describe(grid: Grid, start: int, stop: int) -> str:
    first, last = grid.lines[start], grid.lines[stop - 1]
    text = quoted(" ".join(grid.rows(start, start + 1)[0]))
    return f"line {first} ({text})" if first == last else f"lines {first} to {last} ({text} ...)"
