"""Numbers as people write them: 1.5, 1,5, $65,548, 42%, (300), 1 234,5, 12 kg."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.arrays import Array

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪]|(?:USD|EUR|GBP|CHF|Rs\.?|kr\.?) )"
# Written for both RE2, which Arrow uses, and Python.
_WRITTEN = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY}?) ?(?P<inner>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?)(?P<minus>-?) ?"
    r"(?P<unit>(?:[%‰°$€£¥₹₩₽₺₪A-Za-zμΩ][/°A-Za-zμł]{0,9}[23.]?)?)(?P<close>\)?)$"
)
_GROUPED = r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[G' ][0-9]{3})+|[1-9][0-9]?(?:G[0-9]{2})+G[0-9]{3})"
_DIGITS = {
    mark: rf"^{_GROUPED.replace('G', group)}(?:{decimal}[0-9]*)?(?:[eE][-+]?[0-9]+)?$"
    for mark, decimal, group in (("point", r"\.", ","), ("comma", ",", r"\."))
}
_INFINITE = r"^[-+]?(?:inf|infinity|∞)$"
_EITHER = r"^[-+]?(?:[0-9]+|[1-9][0-9]{0,2}[.,][0-9]{3})$"
_LOOKS_WRITTEN, _LOOKS_DIGITS = re.compile(_WRITTEN), re.compile("|".join(_DIGITS.values()))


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
    if _all_match(cells[:50], _EITHER) and _all_match(cells, _EITHER):
        return Numbers({mark: values, other: floats(pc.replace_substring(pointed, ".", ""))})
    return Numbers({mark: values})


def _written(texts: pa.Array, counts: Array) -> Numbers:
    """Distinct texts, each of which stands `counts` times in the column."""
    texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
    parts = pc.extract_regex(pc.replace_substring(texts, "’", "'"), _WRITTEN)

    def part(name: str) -> pa.Array:
        return pc.struct_field(parts, name).fill_null("")

    def has(name: str, text: str) -> Array:
        return _flags(pc.equal(part(name), text))

    bracketed = has("open", "(") | has("inner", "(")
    signs = np.sum([bracketed, has("sign", "-"), has("inner", "-"), has("minus", "-")], axis=0)
    sound = _flags(parts.is_valid()) & (bracketed == has("close", ")")) & (signs <= 1)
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

    infinite = _flags(pc.match_substring_regex(texts, _INFINITE, ignore_case=True))
    digits, readings = part("digits"), {}
    for mark, grouping in (("point", "[,' ]"), ("comma", "[.' ]")):
        fits = sound & _flags(pc.match_substring_regex(digits, _DIGITS[mark]))
        plain = pc.replace_substring_regex(pc.if_else(fits, digits, None), grouping, "")
        values = floats(pc.replace_substring(plain, ",", "."))
        readings[mark] = np.where(infinite, np.inf, np.where(signs, -values, values))
    fitted = {mark: counts[~np.isnan(values)].sum() for mark, values in readings.items()}
    best = {mark: readings[mark] for mark in readings if fitted[mark] == max(fitted.values())}
    return Numbers(best, names[unit].strip(), with_any_unit)


def floats(cells: pa.Array) -> Array:
    values: Array = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return values


def _flags(flags: pa.Array) -> Array:
    values: Array = flags.to_numpy(zero_copy_only=False)
    return values


def _all_match(cells: pa.Array, pattern: str) -> bool:
    return pc.all(pc.match_substring_regex(cells, pattern)).as_py() is not False
