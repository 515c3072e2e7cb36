"""The top of a table: its titles, the row that names its columns, and a row of units."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from descentlab.arrays import Array
from descentlab.data.tables.dates import looks_like_date
from descentlab.data.tables.grid import Grid, quoted
from descentlab.data.tables.missing import is_missing
from descentlab.data.tables.numbers import MONEY, looks_like_number, unit_of
from descentlab.errors import InputError

Row = Sequence[str]

_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(
    rf"[-:]*|[\[(].*[\])]|.{{0,3}}[%°/²³^].{{0,4}}|in .*|k?(?:{MONEY})|h|min|sec|ft|in|lbs?"
    r"|[kcmnµμdq]?(?:[mgslJWVAN]|Hz|Pa|Wh|mol|cal)[23]?|[rbp]pm|hp|mph|yrs?|(?i:units?|percent|sq.*"
    r"|(?:year|month|day|hour|minute|second|degree|pound)s|(?:dollar|euro|\w*met[er]+|\w*gram)s?)"
)


def is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_value(cell)


def count_filled(row: Row) -> int:
    return sum(map(bool, row))


def value_columns(top: Sequence[Row]) -> list[int]:
    """The columns that hold numbers or dates, judged well below any title."""
    lower = top[len(top) // 2 :][-40:]
    return [
        position
        for position, cells in enumerate(zip(*lower, strict=True))
        if 2 * sum(map(is_value, cells)) >= max(1, sum(not is_missing(c) for c in cells))
    ]


def _usual_width(top: Sequence[Row]) -> int:
    counts = Counter(map(count_filled, top[len(top) // 2 :]))
    return max(counts, key=lambda width: (counts[width], width))


def count_titles(top: Sequence[Row]) -> int:
    """Lines of one cell of words, or of comment, above a wider table."""
    if _usual_width(top) < 2:
        return 0
    titles = (
        (count_filled(row) == 1 and is_word("".join(row))) or row[0].startswith("# ") for row in top
    )
    return next((position for position, title in enumerate(titles) if not title), 0)


def stated_header(grid: Grid, header: str) -> int | None:
    if header == "none":
        return None
    found = np.flatnonzero(grid.lines == int(header))
    if not len(found):
        raise InputError(f"The option header names line {header}, which is blank or past the end.")
    return int(found[0])


def find_header(top: Sequence[Row], valued: list[int], lines: Array) -> int | None:
    """The fullest row of words that stands above the first full row of values."""
    width = _usual_width(top)
    if not valued:
        return _header_among_words(top, width)
    # 100m is a name above plain numbers, and a value above other lengths.
    units = {c: {"", *(unit_of(row[c]) for row in top[len(top) // 2 :][-40:])} for c in valued}
    candidates = []
    for position, row in enumerate(top):
        numbers = [row[c] for c in valued if is_value(row[c]) and unit_of(row[c]) in units[c]]
        words = sum(not is_missing(row[column]) for column in valued) - len(numbers)
        # Columns may be named after years, or 0, 1, 2 beside one with a word for a name.
        years = _are_years(
            numbers, [below[c] for below in top[position + 1 :][:20] for c in valued]
        )
        if words > len(numbers) or (words and _count_up(numbers)) or years:
            if count_filled(row) > 1 or width == 1 or (row[0] == "" and width == 2):
                candidates.append(position)
        elif numbers and count_filled(row) >= width and (candidates or position or not words):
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
        return len(names), count_filled(row) <= sum(in_use), not row[0].startswith("# "), adjoins

    return max(candidates, key=merit)


def names_below(top: Sequence[Row], header: int, valued: list[int]) -> bool:
    """Whether `header` is a wide title: the next row is as full, and neither units nor data."""
    columns = [cells for cells in zip(*top[header + 1 :], strict=True) if is_word(cells[0])]
    columns = [cells for cells in columns if cells[0] not in cells[1:]]
    names = {cells[0] for cells in columns if not _UNIT.fullmatch(cells[0])}
    # One word above numbers may be a stray cell. A new one above repeating labels is more proof.
    proofs = len(valued) + sum(2 * len(set(c)) < len(c) and is_word(c[-1]) for c in columns)
    full = len(columns) >= max(count_filled(top[header]), _usual_width(top) - 1)
    return full and proofs > 1 and 2 * len(names) > len(columns)


def _are_years(cells: Row, below: Row) -> bool:
    """Whether the cells are a run of years, over values that are mostly not."""
    if len(cells) < 2 or not all(map(_YEAR.fullmatch, cells)):
        return False
    steps = np.diff([int(cell) for cell in cells])
    in_order = bool((steps > 0).all() or (steps < 0).all()) and np.abs(steps).min() <= 10
    return in_order and 2 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below)


def _header_among_words(top: Sequence[Row], width: int) -> int | None:
    """With no numbers to go by, a row is data if its cells come again in their columns."""
    first = next(
        position for position, row in enumerate(top) if count_filled(row) >= width - (width > 2)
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
    whole_below = 2 * sum(cell.isdecimal() for cell in below) > len(below)
    positions = cells[:3] == ["0", "1", "2"] or (cells[:3] == ["1", "2", "3"] and not whole_below)
    if positions or (cells == ["0", "1"] and not any(map(str.isdecimal, below))):
        raise InputError(
            f"Line {line} ({quoted(', '.join(top[first]))}) could be column names or data. "
            f"Set the option header to {line} or to none."
        )


def is_units(row: Row, valued: list[int]) -> bool:
    """Words such as cm, or a rule, over the numbers, and nothing but brackets over the labels."""
    over_labels = [cell for column, cell in enumerate(row) if column not in valued]
    over_numbers = [row[column] for column in valued]
    return (
        any(is_word(cell) or cell == "---" for cell in over_numbers)
        and not any(re.search(r"(?<![A-Za-z^/-])[0-9](?!/)", cell) for cell in over_numbers)
        and not any(map(is_value, over_numbers))
        and all(re.fullmatch(r"[-:]*|[\[(].*[\])]|(?i:units?|text)", cell) for cell in over_labels)
    )
