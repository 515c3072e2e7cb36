"""Text with commas, semicolons, tabs, bars or spaces between its values -> Grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descentlab.data.tables.grid import Grid, gather, in_batches, quoted
from descentlab.data.tables.header import count_filled, is_value, is_word
from descentlab.data.tables.limits import check_shape
from descentlab.data.tables.missing import is_missing
from descentlab.data.tables.reference import DELIMITERS, Reading
from descentlab.errors import InputError

# A table has too few words to tell one code page from another: left free, the detector takes
# "año" for Chinese and "°C" for Thai. Other code pages are named with the option.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAMPLE_LINES = 100
_SAMPLE_CHARACTERS = 50_000
_PLAIN_LINES, _PLAIN_LENGTH = 2000, 5000  # which bound the cells that are split at once
_TWO_NUMBERS = re.compile(r"(?:^|\s)[-+]?[\d.]+\s+[-+]?[\d.]+(?:\s|$)")
_DOCUMENTS = {
    "an SVG picture, a web page or other markup": rb"(?i)<(?:\?xml|!doctype|!--|svg|html|table\b)",
    "JSON": rb'(?:\[\s*)?\{\s*"|\[\s*\[',
    "a PDF or RTF document": rb"%PDF-|\{\\rtf",
}


def read_delimited(data: bytes, reading: Reading, ask: bool = True) -> Grid:
    for kind, start in _DOCUMENTS.items():
        if re.match(start, data[:999].lstrip(b"\xef\xbb\xbf \t\r\n")):
            raise InputError(f"The file is {kind}, not a table. Save the table as CSV or xlsx.")
    # Blank lines are not rows, and some exports put one or two after every row.
    ends = max(int(np.count_nonzero(np.frombuffer(data, "u1") == end)) for end in b"\n\r")
    check_shape(ends // 4, 1)
    lines, encoding = _decode(data, reading.encoding)
    delimiter: str = reading.delimiter if reading.delimiter != "auto" else ""
    if lines and (hint := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        lines[0] = "\n"
        names = {mark: name for name, mark in DELIMITERS.items()}
        delimiter = delimiter or names.get(hint[1], "")
    delimiter = delimiter or _find_delimiter(lines, ask)
    notes: tuple[str, ...] = ()
    if reading.encoding == "auto" and "1252" in encoding and not data.isascii():
        notes = ("Read as Western European text. If letters look wrong, set the option encoding.",)
    starts: list[int] = []
    grid = gather(_batches(lines, delimiter, starts), starts)
    quoted_rows = all(lines[line - 1].lstrip().startswith('"') for line in grid.lines[[0, -1]])
    return replace(grid, delimiter=delimiter, notes=notes, quoted_rows=quoted_rows)


def _decode(data: bytes, encoding: str) -> tuple[list[str], str]:
    found: str | None = encoding
    if encoding == "auto":
        found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)[
            "encoding"
        ]
    if found is None:
        raise InputError(
            "The file is neither text nor an Excel workbook. Save the table as CSV or xlsx."
        )
    try:
        return io.TextIOWrapper(io.BytesIO(data), found).readlines(), found
    except LookupError, ValueError:
        raise InputError(
            f"The file cannot be read as {quoted(found)} text. "
            "Save it as UTF-8, or set the option encoding (such as cp1251 or cp932)."
        ) from None


def _split(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    if delimiter == "spaces":
        # NumPy and gnuplot write their column names as a comment.
        lines = (line.replace("\t", " ").strip().removeprefix("# ") for line in lines)
    return csv.reader(lines, delimiter=DELIMITERS[delimiter], skipinitialspace=True, strict=strict)


def _batches(lines: list[str], delimiter: str, starts: list[int]) -> Iterator[pa.ListArray]:
    """The rows, as `_rows` gives them. Below the last quote, Arrow splits them far sooner."""
    intricate = (
        at
        for at in reversed(range(len(lines)))
        if delimiter == "spaces" or '"' in lines[at] or len(lines[at]) > _PLAIN_LENGTH
    )
    plain = next(intricate, -2) + 2  # one line more, which an open quote would swallow
    yield from in_batches(_rows(lines[:plain], delimiter, starts))
    for start in range(plain, len(lines), _PLAIN_LINES):
        batch = pa.array(lines[start : start + _PLAIN_LINES], pa.string())
        has_cells = pc.not_equal(batch, "\n")
        starts += (start + 1 + np.flatnonzero(has_cells)).tolist()
        yield pc.split_pattern(batch.filter(has_cells), DELIMITERS[delimiter])


def _rows(lines: list[str], delimiter: str, starts: list[int]) -> Iterator[list[str]]:
    """Yield each row that has cells, and add the line that it starts on to `starts`."""
    reader = _split(lines, delimiter)
    done = 0
    try:
        for row in reader:
            if reader.line_num > done + 1:
                # A stray quote swallows the lines after it; a real multi-line cell closes cleanly.
                list(_split(lines[done : reader.line_num], delimiter, strict=True))
            if row:
                starts.append(done + 1)
                yield row
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"Line {done + 1} has a quote that is never closed, or a cell that is far too long: "
            f"{quoted(lines[done][:200])}."
        ) from None


def _find_delimiter(lines: list[str], ask: bool) -> str:
    """The delimiter that gives rows of one width, and leaves the most numbers whole."""
    sample: list[str] = []
    size = 0
    for line in islice(filter(str.strip, lines), _SAMPLE_LINES):
        if size > _SAMPLE_CHARACTERS and len(sample) >= 6:
            break
        sample.append(line[:_SAMPLE_CHARACTERS])
        size += len(line)
    try:
        splits = {name: list(_split(sample, name)) for name in DELIMITERS}
    except csv.Error:
        return "comma"  # reading the rows then names the line
    best = _likeliest(sample, splits)
    if ask and best in ("comma", "spaces") and _is_one_column(sample, splits[best]):
        return "tab"  # which leaves each line whole
    return best


def _likeliest(sample: list[str], splits: dict[str, list[list[str]]]) -> str:
    evenness = {name: _evenness(rows) for name, rows in splits.items()}
    scores = {name: evenness[name] + _wholeness(splits[name]) for name in splits if evenness[name]}
    best = max((name for name in scores if name != "spaces"), key=scores.__getitem__, default="")
    if best == "comma" and not re.search(r"\D,|,\D", "".join(sample)):
        # Every comma stands between digits, so it may be a decimal one.
        even = (name for name in ("semicolon", "tab") if evenness[name] >= evenness[best])
        best = next((name for name in even if count_filled(splits[name][-1]) > 1), best)
    if "spaces" not in scores or not best:
        return best or next(iter(scores), "comma")
    if best != "comma" and evenness[best] > evenness["spaces"]:
        return best
    # Names and dates hold spaces too. So spaces must give more even rows than the best mark does,
    # or part numbers that it leaves joined.
    joined = sum(
        any(_TWO_NUMBERS.search(cell) and not is_value(cell.strip()) for cell in row)
        for row in splits[best]
    )
    needed = evenness["spaces"] > evenness[best] or 2 * joined >= len(sample)
    return "spaces" if needed and scores["spaces"] > scores[best] else best


def _is_one_column(sample: list[str], rows: list[list[str]]) -> bool:
    """Amounts, dates and full names hold commas and spaces too."""
    lines = [line.strip() for line in sample]
    if not lines or '"' in lines[0] or any("\t" in line or "  " in line for line in lines):
        return False
    values = [line for line in lines if is_value(line)]
    first = lines.index(values[0]) if values else 0
    if len(values) > 0.8 * sum(not is_missing(line) for line in lines[first:]):
        # Under two names or none, 710,21 is two values. $1,200 and 331,00 are not.
        names = len(rows[first - 1]) if first else 0
        units = {re.sub(r"[-+.,\d ]", "", line) for line in values}
        whole = (len(units) == 1 and any(units)) or re.search(r"[, ]0\d", "|".join(values))
        return names == 1 or bool(whole and (not names or " " in lines[first - 1]))
    cells = [cell for row in rows[1:] for cell in row]
    if re.search(r",\S", "".join(lines)) or 2 * sum(map(is_word, cells)) <= len(cells):
        return False
    if len(rows[0]) == 1:  # one name, unless it is a title above others
        return not any(any(map(is_value, row[1:])) for row in rows[1:])
    capitals = sum(cell[:1].isupper() for cell in cells) > 0.8 * len(cells)
    varied = 2 * len(set(lines)) > len(lines) and 2 * len(cells) < 7 * (len(lines) - 1)
    return capitals and varied and "," not in lines[0]


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the commonest width, of two cells or more."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0.0


def _wholeness(rows: list[list[str]]) -> float:
    """The share of digits that stand in a cell which is a number or a date."""
    digits = [(len(re.findall(r"\d", cell)), cell.strip()) for row in rows for cell in row]
    in_values = sum(count for count, cell in digits if count and is_value(cell))
    return in_values / max(1, sum(count for count, _ in digits))
