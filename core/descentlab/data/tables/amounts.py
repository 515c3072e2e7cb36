"""Numbers in rarer forms: 305 227,00 Kč, kr 99,-, 132 sq ft, 170 см, 2:12:00."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.data.tables.grid import quoted
from descentlab.data.tables.numbers import Numbers, read_numbers

# Any words may follow a number, but only money stands before one: Room 12 is a label.
_CODES = "AED|ARS|AUD|BRL|CAD|CNY|CZK|DKK|HKD|HUF|IDR|INR|JPY|KRW|MXN|NOK|NZD|PLN|SEK|SGD|TRY|ZAR"
MONEY = rf"[A-Z]{{0,2}}\p{{Sc}}|(?:Rp|RM|Rs|S?Fr|kr|Kč|zł|Ft|lei|руб|KSh|Bs|S/|{_CODES})\.?"
_AMOUNT = (
    rf"^(?P<sign>[-−]?)(?P<before>(?:{MONEY}|R)?)(?P<gap>\pZ?)"
    r"(?P<number>[-−]?[0-9](?:[0-9.,'’\pZ]*[0-9])?)(?:[.,][-–—]{1,2})?\pZ?"
    r"(?P<after>(?:[\pL\p{Sc}°%][^0-9]{0,19})?)$"
)
_DURATION = (
    r"^(?:(?P<days>[0-9]+) days?,? )?(?:(?P<hours>[0-9]+):)?"
    r"(?P<minutes>[0-9]+):(?P<seconds>[0-5][0-9](?:\.[0-9]+)?)$"
)
_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_MOST = 0.8  # the share of a column's cells that must have one form


def read_amounts(cells: pa.Array) -> Numbers | None:
    """None unless most cells are durations, or numbers with one unit. Missing cells are null."""
    filled = cells.drop_null()
    sample = filled[:: max(1, len(filled) // 50)]
    for pattern, read in ((_DURATION, _durations), (_AMOUNT, _with_one_unit)):
        if pc.match_substring_regex(sample, pattern).true_count > _MOST * len(sample):
            return read(cells, pc.extract_regex(cells, pattern))
    return None


def _durations(cells: pa.Array, parts: pa.Array) -> Numbers:
    total = np.zeros(len(cells))
    for name, seconds in _SECONDS.items():
        digits = pc.utf8_lpad(pc.struct_field(parts, name), 1, "0")
        total += seconds * digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    read = np.flatnonzero(~np.isnan(total))
    note = f"counts its last unit: {quoted(cells[read[0]].as_py())} is {total[read[0]]:,.10g}"
    return Numbers({"point": total, "comma": total}, "", len(read), note)


def _with_one_unit(cells: pa.Array, parts: pa.Array) -> Numbers | None:
    def joined(*names: str) -> pa.Array:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    units, numbers = joined("before", "after"), joined("sign", "number")
    counts = pc.value_counts(units.drop_null())
    unit, count = counts[int(counts.field("counts").to_numpy().argmax())].as_py().values()
    if count <= _MOST * (len(cells) - cells.null_count):
        return None
    if unit == "R" and pc.all(pc.utf8_is_decimal(joined("gap", "number"))).as_py():
        return None  # R1 and R2 are labels; R 1 and R1,500 are rand
    has_unit = pc.equal(units, unit).fill_null(False)
    return replace(read_numbers(pc.if_else(has_unit, numbers, cells)), unit=unit)
