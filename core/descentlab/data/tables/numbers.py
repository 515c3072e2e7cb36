"""Numbers as people write them: 1.5, 1,5, $65,548, 42%, (300), 1 234,5, 12 kg, 7 / 20, 2:12:00."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.arrays import Array
from descentlab.data.tables.grid import quoted

# The patterns are written for both RE2, which Arrow uses, and Python.
# A common currency always makes an amount. A rare one may be a label's start, as in RM 101.
_SIGNS, _CODES = "$€£¥₹₩₽₺₪", r"USD|EUR|GBP|CHF|Rs\.?|kr\.?"
_CURRENCY = rf"(?:[A-Z]{{0,2}}[{_SIGNS}]|(?:{_CODES}) )"
MONEY = (
    rf"[A-Z]{{0,2}}[{_SIGNS}¢¤֏؋৳฿៛₠-₿﷼]|{_CODES}|(?:AED|ARS|AUD|BRL|CAD|CNY|CZK|DKK|HKD|HUF|IDR"
    r"|INR|JPY|KRW|MXN|NOK|NZD|PLN|SEK|SGD|TRY|ZAR|Rp|RM|S?Fr|Kč|zł|Ft|lei|руб|KSh|Bs|S/)\.?"
)
_WRITTEN = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY}?) ?(?P<inner>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?)(?P<minus>-?) ?"
    rf"(?P<unit>(?:[%‰°{_SIGNS}A-Za-zμΩ][/°A-Za-zμł]{{0,9}}[23.]?)?)(?P<close>\)?)$"
)
_GROUPED = r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[G' ][0-9]{3})+|[1-9][0-9]?(?:G[0-9]{2})+G[0-9]{3})"
_DIGITS = {
    mark: rf"^{_GROUPED.replace('G', group)}(?:{decimal}[0-9]*)?(?:[eE][-+]?[0-9]+)?$"
    for mark, decimal, group in (("point", r"\.", ","), ("comma", ",", r"\."))
}
_INFINITE = r"^[-+]?(?:inf|infinity|∞)$"
_EITHER = r"^[-+]?(?:[0-9]+|[1-9][0-9]{0,2}[.,][0-9]{3})$"
_LOOKS_WRITTEN, _LOOKS_DIGITS = re.compile(_WRITTEN), re.compile("|".join(_DIGITS.values()))
# Any words may follow a number, but only money stands before one: Room 12 is a label.
_AMOUNT = (
    rf"^(?P<sign>[-−]?)(?P<before>(?:{MONEY}|R)?)\pZ?"
    r"(?P<number>[-−]?[0-9](?:[0-9.,'’\pZ]*[0-9])?)(?:[.,][-–—]{1,2})?\pZ?"
    r"(?P<after>(?:[\pL\p{Sc}°%][^0-9]{0,19}|(?:/|out of) ?[1-9][0-9]{0,2})?)$"
)
_DURATION = (
    r"^(?:(?P<days>[0-9]+) days?,? )?(?:(?P<hours>[0-9]+):)?"
    r"(?P<minutes>[0-9]+):(?P<seconds>[0-5][0-9](?:\.[0-9]+)?)$"
)
_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_MOST = 0.8  # the share of a column's cells that must have one form
_FEW = 10  # different values


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column read with each decimal mark. NaN stands where a cell is no number."""

    readings: dict[str, Array]  # only the marks that fit the most cells
    unit: str = ""
    with_any_unit: int = 0  # cells that are a number, if their units may differ
    note: str = ""  # as a Column's

    @property
    def ambiguous(self) -> Array:
        """The positions whose value depends on the decimal mark."""
        if len(self.readings) == 1:
            return np.zeros(0, dtype=int)
        point, comma = self.readings.values()
        return np.flatnonzero((point != comma) & ~(np.isnan(point) & np.isnan(comma)))


def looks_like_number(cell: str) -> bool:
    parts = _LOOKS_WRITTEN.match(cell.replace("−", "-").replace("\xa0", " ").replace("\u202f", " "))
    return bool(
        _LOOKS_DIGITS.match(parts["digits"]) if parts else re.match(_INFINITE, cell.lower())
    )


def unit_of(cell: str) -> str:
    parts = _LOOKS_WRITTEN.match(cell)
    return parts["unit"] if parts else ""


def read_numbers(cells: pa.Array) -> Numbers:
    """Read strings, null where missing."""
    with suppress(pa.ArrowInvalid):
        return _plain(cells)
    encoded = cells.dictionary_encode()
    # The position after the last distinct value stands for a missing cell.
    positions = encoded.indices.fill_null(len(encoded.dictionary)).to_numpy()
    counts = np.bincount(positions, minlength=len(encoded.dictionary) + 1)[:-1]
    distinct = _written(encoded.dictionary, counts)
    readings = {mark: np.append(v, np.nan)[positions] for mark, v in distinct.readings.items()}
    return Numbers(readings, distinct.unit, distinct.with_any_unit)


def _plain(cells: pa.Array) -> Numbers:
    """Bare numbers with one decimal mark, which is most columns, at the speed of a cast."""
    text = cells.buffers()[2]
    raw = text.to_pybytes() if text else b""
    mark, other = ("comma", "point") if b"," in raw else ("point", "comma")
    if mark == "comma" and b"." in raw:
        raise pa.ArrowInvalid
    pointed = pc.replace_substring(cells, ",", ".") if mark == "comma" else cells
    floats(pointed[:50])  # fails early on a column of words
    values = floats(pointed)
    if b"," not in raw and b"." not in raw:
        return Numbers({"point": values, "comma": values})
    if all(_count(some, _EITHER) == len(some) - some.null_count for some in (cells[:50], cells)):
        return Numbers({mark: values, other: floats(pc.replace_substring(pointed, ".", ""))})
    return Numbers({mark: values})


def _written(texts: pa.Array, counts: Array) -> Numbers:
    """Distinct texts, each of which stands `counts` times in the column."""
    texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
    parts = pc.extract_regex(pc.replace_substring(texts, "’", "'"), _WRITTEN)

    def part(name: str) -> pa.Array:
        return pc.struct_field(parts, name).fill_null("")

    def has(name: str, text: str) -> Array:
        return np.asarray(pc.equal(part(name), text))

    bracketed = has("open", "(") | has("inner", "(")
    signs = np.sum([bracketed, has("sign", "-"), has("inner", "-"), has("minus", "-")], axis=0)
    sound = np.asarray(parts.is_valid()) & (bracketed == has("close", ")")) & (signs <= 1)
    with_any_unit = int(counts[sound].sum())

    # 5 kg beside 300 g, or 42% beside 0.42, are not on one scale: the commonest unit counts.
    units = pc.binary_join_element_wise(part("currency"), part("unit"), "").dictionary_encode()
    names, codes = units.dictionary.to_pylist(), units.indices.to_numpy()
    uses = np.bincount(codes, counts * sound, len(names))
    money = np.array([bool(re.fullmatch(_CURRENCY, name)) for name in names])
    bare = np.array([not name for name in names])
    if (uses * money).any():
        # A bare number among amounts of one currency is such an amount too.
        uses = np.where(bare, 0, uses + money * uses[bare].sum())
    unit = int(uses.argmax())
    sound &= (codes == unit) | (bare[codes] & money[unit])

    infinite = np.asarray(pc.match_substring_regex(texts, _INFINITE, ignore_case=True))
    digits, readings = part("digits"), {}
    for mark, grouping in (("point", "[,' ]"), ("comma", "[.' ]")):
        fits = sound & np.asarray(pc.match_substring_regex(digits, _DIGITS[mark]))
        plain = pc.replace_substring_regex(pc.if_else(fits, digits, None), grouping, "")
        values = floats(pc.replace_substring(plain, ",", "."))
        readings[mark] = np.where(infinite, np.inf, np.where(signs, -values, values))
    fitted = {mark: counts[~np.isnan(values)].sum() for mark, values in readings.items()}
    best = {mark: readings[mark] for mark in readings if fitted[mark] == max(fitted.values())}
    return Numbers(best, names[unit].strip(), with_any_unit)


def floats(cells: pa.Array) -> Array:
    return np.asarray(cells.cast(pa.float64()))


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
    if _count(distinct, r"\p{Sc}|[0-9][.,'’\pZ][0-9]|(?:/|out of) ?[0-9]+$"):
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
    units = pc.replace_substring_regex(units, "^(?:/|out of) ?([0-9])", r"/ \1")
    counts = pc.value_counts(units.drop_null())
    unit, count = counts[int(counts.field("counts").to_numpy().argmax())].as_py().values()
    if count <= _MOST * (len(cells) - cells.null_count):
        return None
    has_unit = pc.equal(units, unit).fill_null(False)
    note = f"is read as numbers in {quoted(unit)}" if unit else ""
    return replace(read_numbers(pc.if_else(has_unit, numbers, cells)), unit=unit, note=note)
