"""What a column means: numbers, dates or categories."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.data.tables.column import Column, Kind, Places
from descentlab.data.tables.dates import looks_like_date, read_dates
from descentlab.data.tables.labels import category_column, one_spelling
from descentlab.data.tables.limits import LARGEST_VALUE
from descentlab.data.tables.missing import without_missing
from descentlab.data.tables.numbers import MONEY, Numbers, read_amounts, read_numbers
from descentlab.data.tables.reference import Reading

# With more different words than this among its numbers, a column holds codes, as of tickets.
_MAX_STRAY_WORDS = 20
_DOUBTFUL_YEAR = r"^\d\d?[-/. ]\w{1,3}[-/. ][3-6]\d(?:$| \d+:)|^[A-Za-z]{3}-\d\d$"


def read_columns(
    names: Sequence[str],
    texts: Sequence[pa.Array],
    kinds: dict[str, str],
    places: Places,
    reading: Reading,
    delimiter: str = "",
) -> list[Column]:
    """Read columns of text together, since one may show which decimal mark another has."""
    cells = [without_missing(text) for text in texts]
    numbers = [read_numbers(column) for column in cells]
    if reading.cleans:
        numbers = list(map(_or_amounts, cells, numbers, map(kinds.get, names), strict=True))
    decimal = shown_mark(numbers) if reading.decimal == "auto" else reading.decimal
    columns = []
    for name, text, known, found in zip(names, texts, cells, numbers, strict=True):
        stated = kinds.get(name)
        kind = stated or _guess_kind(known, found)
        if kind == "number":
            mark = _decimal_mark(known, found, decimal, delimiter, reading)
            column = _number_column(name, known, found, places, mark)
            column = replace(column, convention=mark or decimal)
        elif kind == "date":
            column = _date_column(name, known, places, reading.date_order)
        else:
            column = category_column(name, text)
            column = one_spelling(column) if reading.cleans else column
        if kind != "category" and not stated and not column.problem:
            column = _with_strays(column, known, places)
        columns.append(replace(column, cells=text))
    return columns


def shown_mark(numbers: Sequence[Numbers]) -> str:
    """The decimal mark of the columns of numbers that fit only one, if they all agree."""
    shown = {
        mark
        for found in numbers
        for mark, values in found.readings.items()
        if len(found.readings) == 1 and 2 * np.isnan(values).sum() < len(values)
    }
    return shown.pop() if len(shown) == 1 else ""


def _or_amounts(cells: pa.Array, found: Numbers, stated: str | None) -> Numbers:
    read = np.count_nonzero(~np.isnan(next(iter(found.readings.values()))))
    return (
        2 * read < len(cells) - cells.null_count and read_amounts(cells, stated == "number")
    ) or found


def _guess_kind(cells: pa.Array, found: Numbers) -> Kind:
    values = next(iter(found.readings.values()))
    filled, read = len(cells) - cells.null_count, int((~np.isnan(values)).sum())
    if read == filled:
        return "number"
    sample = cells.drop_null()[:: max(1, filled // 50)].to_pylist()
    if 2 * sum(map(looks_like_date, sample)) > len(sample):
        return "date"
    if not read:
        return "category"
    words = len(cells.filter(np.isnan(values)).drop_null().unique())
    distinct = len(np.unique(values[~np.isnan(values)]))
    if found.unit and distinct <= 2 and words:
        return "category"  # 1st, 2nd, 3rd; 4WD, FWD
    if 2 * found.with_any_unit >= filled + (distinct == 1):
        codes = words > _MAX_STRAY_WORDS and 10 * (filled - found.with_any_unit) > filled
        return "category" if codes else "number"
    return "number" if distinct > 2 * words else "category"


def _number_column(name: str, cells: pa.Array, found: Numbers, places: Places, mark: str) -> Column:
    doubtful, values = found.ambiguous, found.readings[mark or "point"]
    column = checked(Column(name, "number", values, unit=found.unit, note=found.note), places)
    if len(doubtful) and not mark:
        where = places.cell(doubtful[0], name, cells[doubtful[0]].as_py())
        problem = (
            f"{where}, whose value depends on the decimal mark. "
            "Set the option decimal to point or comma."
        )
        return replace(column, problem=problem)
    return column


def _decimal_mark(
    cells: pa.Array, found: Numbers, elsewhere: str, delimiter: str, reading: Reading
) -> str:
    """Empty if it makes no difference, or if only the user can tell."""
    if len(found.readings) == 1:
        return next(iter(found.readings))
    if not len(found.ambiguous):
        return ""
    text = cells[found.ambiguous[0]].as_py()
    mark = elsewhere or _customary_mark(text, delimiter)
    # In a workbook such a cell is text, of which its true numbers say nothing.
    guessed = mark == "point" and reading.decimal == "auto" and not (elsewhere and delimiter)
    guessed = guessed and "." in text
    return "" if guessed and reading.cleans and _looks_grouped(found) else mark


def _looks_grouped(found: Numbers) -> bool:
    """Whether the point of 305.227 may group thousands, by its currency or by its neighbours."""
    if re.fullmatch(MONEY, found.unit):
        return not re.search("[$£¥₹]|Rs|USD|GBP|CHF", found.unit)
    certain = np.delete(found.readings["point"], found.ambiguous)
    return bool(2 * np.sum(np.abs(certain) >= 1000) > np.sum(~np.isnan(certain)))


def _customary_mark(text: str, delimiter: str) -> str:
    """The decimal mark of a value like 1.234 when nothing else in the table shows one."""
    if delimiter == "comma" or re.search("[$£¥₹]", text):
        return "point"
    # Semicolons and euros come from countries that group thousands with points.
    return "" if "," in text or "€" in text or delimiter == "semicolon" else "point"


def _date_column(name: str, cells: pa.Array, places: Places, order: str) -> Column:
    readings = read_dates(cells)
    first, last = next(iter(readings.values())), next(reversed(readings.values()))
    doubtful = np.flatnonzero(np.nan_to_num(first) != np.nan_to_num(last))
    if len(readings) == 1:
        (order,) = readings
    elif order == "auto" and len(doubtful):
        text = cells[doubtful[0]].as_py()
        if "." not in text:  # where dates have points, the day comes first
            problem = (
                f"{places.cell(doubtful[0], name, text)}, which could have the day or the month "
                "first. Set the option date-order to day-first or month-first."
            )
            return Column(name, "date", first, problem=problem)
        order = "day-first"
    column = Column(name, "date", readings.get(order, first), convention=order)
    if column.present.any() and pc.match_substring_regex(cells, _DOUBTFUL_YEAR).true_count:
        since, until = (column.text(end(column.values))[:4] for end in (np.nanmin, np.nanmax))
        column = replace(column, note=f"has short years, read as {since} to {until}")
    return column


def _with_strays(column: Column, cells: pa.Array, places: Places) -> Column:
    strays = np.flatnonzero(~column.present & np.asarray(cells.is_valid()))
    if not len(strays):
        return column
    where = places.cell(strays[0], column.name, cells[strays[0]].as_py())
    others = f" (and {len(strays) - 1:,} more)" if len(strays) > 1 else ""
    problem = f"{where}{others}, which is not a {column.kind} like the rest"
    return replace(column, problem=problem, strays=len(strays))


def checked(column: Column, places: Places) -> Column:
    """Mark a column that holds an infinity, or a value too large to square."""
    huge = np.flatnonzero(np.abs(column.values) > LARGEST_VALUE)
    if not len(huge):
        return column
    value = column.values[huge[0]]
    cause = "is infinite" if np.isinf(value) else f"is beyond the limit of {LARGEST_VALUE:g}"
    where = places.cell(huge[0], column.name, f"{value:g}")
    return replace(column, problem=f"{where}, which {cause}. Correct it, or leave the cell empty.")
