"""Where in a Grid the table is: its header, and the titles, units and totals around its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.data.features import Array
from descentlab.data.tables.dates import looks_like_date
from descentlab.data.tables.grid import Grid, is_filled, quoted
from descentlab.data.tables.limits import MAX_MARGIN_ROWS
from descentlab.data.tables.missing import MISSING_NUMBER
from descentlab.data.tables.numbers import looks_like_number, unit_of
from descentlab.data.tables.reference import Reading
from descentlab.errors import InputError

Row = Sequence[str]

_SAMPLE_CELLS = 20_000
_YEAR = re.compile(r"(19|20)\d\d")
_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|suma|gesamt|average|mean|median)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Body:
    names: list[str]  # empty where the file gives none
    columns: list[pa.Array]
    lines: Array
    notes: tuple[str, ...]


def is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


def _is_word(cell: str) -> bool:
    return cell not in MISSING_NUMBER and not is_value(cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def find_body(grid: Grid, reading: Reading) -> Body:
    top = grid.rows(0, min(2 * MAX_MARGIN_ROWS, max(12, _SAMPLE_CELLS // len(grid.columns))))
    valued = _value_columns(top)
    if reading.header == "auto":
        header = _find_header(top, valued, grid.lines)
    else:
        header = _stated_header(grid, reading.header)

    notes = list(grid.notes)
    start = header + 1 if header is not None else _count_titles(top)
    if above := start if header is None else header:
        notes.append(f"Skipped {_describe(grid, 0, above)} above the table.")
    if header is not None and start + 1 < len(top) and _is_units(top[start], valued):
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
    if header is not None and (widths == width + 1).all() and _has_row_names(columns, width):
        names, width = ["", *names[:-1]], width + 1
    used = [
        position
        for position, (name, column) in enumerate(zip(names, columns, strict=True))
        if name or is_filled(column).any()
    ]
    notes += _check_widths(grid.delimiter, columns, widths, lines, min(width, used[-1] + 1))
    kept = slice(used[0], used[-1] + 1)
    return Body(names[kept], columns[kept], lines, tuple(notes))


def _value_columns(top: Sequence[Row]) -> list[int]:
    """The columns that hold numbers or dates, judged well below any title."""
    lower = top[len(top) // 2 :][-40:]
    return [
        position
        for position, cells in enumerate(zip(*lower, strict=True))
        if 2 * sum(map(is_value, cells)) >= max(1, sum(c not in MISSING_NUMBER for c in cells))
    ]


def _usual_width(top: Sequence[Row]) -> int:
    counts = Counter(map(_filled, top[len(top) // 2 :]))
    return max(counts, key=lambda width: (counts[width], width))


def _count_titles(top: Sequence[Row]) -> int:
    """Lines of one cell of words, or of comment, above a wider table."""
    if _usual_width(top) < 2:
        return 0
    titles = (
        (_filled(row) == 1 and _is_word("".join(row))) or row[0].startswith("# ") for row in top
    )
    return next((position for position, title in enumerate(titles) if not title), 0)


def _stated_header(grid: Grid, header: str) -> int | None:
    if header == "none":
        return None
    found = np.flatnonzero(grid.lines == int(header))
    if not len(found):
        raise InputError(f"The option header names line {header}, which is blank or past the end.")
    return int(found[0])


def _find_header(top: Sequence[Row], valued: list[int], lines: Array) -> int | None:
    """The fullest row of words that stands above the first full row of values."""
    width = _usual_width(top)
    if not valued:
        return _header_among_words(top, width)
    # 100m is a name above plain numbers, and a value above other lengths.
    units = {c: {"", *(unit_of(row[c]) for row in top[len(top) // 2 :][-40:])} for c in valued}
    candidates = []
    for position, row in enumerate(top):
        numbers = [row[c] for c in valued if is_value(row[c]) and unit_of(row[c]) in units[c]]
        words = sum(row[column] not in MISSING_NUMBER for column in valued) - len(numbers)
        # Columns may be named 0, 1, 2 or after years, beside one with a word for a name.
        if words > len(numbers) or (words and _count_up(numbers)):
            if _filled(row) > 1 or width == 1 or (row[0] == "" and width == 2):
                candidates.append(position)
        elif numbers and _filled(row) >= width:
            if not candidates:
                _refuse_numbered_header(top, position, valued, int(lines[position]))
            break
    if not candidates:
        return None
    in_use = [any(cells) for cells in zip(*top[len(top) // 2 :], strict=True)]

    def merit(position: int) -> tuple[int, bool, bool, bool]:
        row = top[position]
        names = {cell for cell, used in zip(row, in_use, strict=True) if cell and used}
        adjoins = position + 1 < len(lines) and lines[position + 1] == lines[position] + 1
        return len(names), _filled(row) <= sum(in_use), not row[0].startswith("# "), adjoins

    return max(candidates, key=merit)


def _header_among_words(top: Sequence[Row], width: int) -> int | None:
    """With no numbers to go by, a row is data if its cells come again in their columns."""
    first = next(
        position for position, row in enumerate(top) if _filled(row) >= width - (width > 2)
    )
    repeated = sum(
        bool(cell) and any(row[column] == cell for row in top[first + 1 :])
        for column, cell in enumerate(top[first])
    )
    return None if 2 * repeated >= width else first


def _count_up(cells: Row) -> bool:
    """Whether the cells are whole numbers in even, rising steps."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    if len(cells) == 1:
        return cells[0] == "0" or bool(_YEAR.fullmatch(cells[0]))
    steps = set(np.diff([int(cell) for cell in cells]).tolist())
    return len(steps) == 1 and min(steps) > 0


def _refuse_numbered_header(top: Sequence[Row], first: int, valued: list[int], line: int) -> None:
    cells = [top[first][column] for column in valued if top[first][column]]
    below = [row[column] for row in top[first + 1 : first + 6] for column in valued]
    if len(cells) < 2 or not below or not _count_up(cells):
        return
    years = all(map(_YEAR.fullmatch, cells)) and not any(map(_YEAR.fullmatch, below))
    whole_below = 2 * sum(cell.isdecimal() for cell in below) > len(below)
    positions = cells[:3] == ["0", "1", "2"] or (cells[:3] == ["1", "2", "3"] and not whole_below)
    if years or positions or (cells == ["0", "1"] and not any(map(str.isdecimal, below))):
        raise InputError(
            f"Line {line} ({quoted(', '.join(top[first]))}) could be column names or data. "
            f"Set the option header to {line} or to none."
        )


def _is_units(row: Row, valued: list[int]) -> bool:
    """Words such as cm, or a rule, over the numbers, and nothing but brackets over the labels."""
    over_labels = [cell for column, cell in enumerate(row) if column not in valued]
    over_numbers = [row[column] for column in valued]
    return (
        any(_is_word(cell) or cell == "---" for cell in over_numbers)
        and not any(re.search(r"(?<![A-Za-z^/-])[0-9](?!/)", cell) for cell in over_numbers)
        and not any(map(is_value, over_numbers))
        and all(re.fullmatch(r"[-:]*|[\[(].*[\])]|(?i:units?|text)", cell) for cell in over_labels)
    )


def _is_footer(grid: Grid, position: int, valued: list[int]) -> bool:
    row = grid.rows(position, position + 1)[0]
    column, label = next((column, cell) for column, cell in enumerate(row) if cell)
    if _SUMMARY.fullmatch(label):
        # "Average" is also a grade, but then other rows have it too.
        return bool(pc.sum(pc.equal(grid.columns[column], label)).as_py() == 1)
    if _filled(row) > 1 or len(grid.columns) == 1 or not _is_word(label):
        return False
    set_apart = grid.lines[position] > grid.lines[position - 1] + 1
    return bool(set_apart or column in valued or not label[0].isalnum() or ": " in label)


def _has_row_names(columns: list[pa.Array], width: int) -> bool:
    """R writes a name before each row, and no column name above them."""
    first = columns[0]
    if not is_filled(columns[width]).any() or len(first.unique()) < len(first):
        return False
    start = first[:20].to_pylist()
    return all(map(_is_word, start)) or start == [str(row + 1) for row in range(len(start))]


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
            f"(delimiter: {delimiter}). Put quotes around a value that holds the delimiter, "
            "write NA for a missing one, or set the option delimiter or header."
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
