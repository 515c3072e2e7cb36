"""Numbers in rarer forms: 305 227,00 Kč, kr 99,-, 132 sq ft, 170 см, 2:12:00."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.data.tables.grid import quoted
from descentlab.data.tables.numbers import Numbers, floats, read_numbers

# Any words may follow a number, but only money stands before one: Room 12 is a label.
_CODES = "AED|ARS|AUD|BRL|CAD|CNY|CZK|DKK|HKD|HUF|IDR|INR|JPY|KRW|MXN|NOK|NZD|PLN|SEK|SGD|TRY|ZAR"
MONEY = rf"[A-Z]{{0,2}}\p{{Sc}}|(?:Rp|RM|Rs|S?Fr|kr|Kč|zł|Ft|lei|руб|KSh|Bs|S/|{_CODES})\.?"
_AMOUNT = (
    rf"^(?P<sign>[-−]?)(?P<before>(?:{MONEY}|R)?)\pZ?"
    r"(?P<number>[-−]?[0-9](?:[0-9.,'’\pZ]*[0-9])?)(?:[.,][-–—]{1,2})?\pZ?"
    r"(?P<after>(?:[\pL\p{Sc}°%][^0-9]{0,19})?)$"
)
_DURATION = (
    r"^(?:(?P<days>[0-9]+) days?,? )?(?:(?P<hours>[0-9]+):)?"
    r"(?P<minutes>[0-9]+):(?P<seconds>[0-5][0-9](?:\.[0-9]+)?)$"
)
_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_MOST = 0.8  # the share of a column's cells that must have one form
_FEW = 10  # different values


def read_amounts(cells: pa.Array, stated: bool) -> Numbers | None:
    """None unless most cells are durations, or numbers with one unit. Missing cells are null.

    Unless the column is `stated` to hold numbers, they must also be too varied to be labels.
    """
    filled = cells.drop_null()
    sample = filled[:: max(1, len(filled) // 50)].to_pylist()
    if not any(re.match(r"\D{0,5}\d", cell) for cell in sample):
        return None
    for pattern, read in ((_DURATION, _durations), (_AMOUNT, _with_one_unit)):
        if _count(pa.array(sample), pattern) > _MOST * len(sample):
            return None if not stated and _are_labels(filled) else read(cells)
    return None


def _count(cells: pa.Array, pattern: str) -> int:
    return int(pc.match_substring_regex(cells, pattern).true_count)


def _are_labels(cells: pa.Array) -> bool:
    """A few that repeat, as 2 bed flat does; ordinals; or codes, as RM101 is and RM 101 is not."""
    distinct = cells.unique()
    if _count(distinct, r"\p{Sc}|[0-9][.,'’\pZ][0-9]"):
        return False
    few = len(distinct) <= min(_FEW, _MOST * len(cells))
    return few or _count(distinct, r"^\pL+[0-9]+$|[0-9](?:st|nd|rd|th|ème|e)\b") > 0


def _durations(cells: pa.Array) -> Numbers | None:
    parts = pc.extract_regex(cells, _DURATION)
    counts = {name: floats(pc.utf8_lpad(pc.struct_field(parts, name), 1, "0")) for name in _SECONDS}
    total = np.sum([seconds * counts[name] for name, seconds in _SECONDS.items()], axis=0)
    read, long = np.flatnonzero(~np.isnan(total)), _count(cells, ":.*:")
    # Beside 12:30:15, 59:30 has no hours, but 08:00 may have no seconds. And 70:72 is a score.
    unclear = 0 < long < len(read) and not _count(cells, r"^(?:2[4-9]|[3-9][0-9]):[^:]*$")
    if unclear or _count(cells, r"^[0-9]+:[0-9]") > _count(cells, _DURATION):
        return None
    note = f"counts its last unit: {quoted(cells[read[0]].as_py())} is {total[read[0]]:,.10g}"
    unit = "h:mm:ss" if long else "m:ss or h:mm"
    return Numbers({"point": total, "comma": total}, unit, len(read), note)


def _with_one_unit(cells: pa.Array) -> Numbers | None:
    parts = pc.extract_regex(cells, _AMOUNT)

    def joined(*names: str) -> pa.Array:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    units, numbers = joined("before", "after"), joined("sign", "number")
    counts = pc.value_counts(units.drop_null())
    unit, count = counts[int(counts.field("counts").to_numpy().argmax())].as_py().values()
    if count <= _MOST * (len(cells) - cells.null_count):
        return None
    has_unit = pc.equal(units, unit).fill_null(False)
    note = f"is read as numbers in {quoted(unit)}" if unit else ""
    return replace(read_numbers(pc.if_else(has_unit, numbers, cells)), unit=unit, note=note)
