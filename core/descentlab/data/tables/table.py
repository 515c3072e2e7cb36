"""Table: a user's file, pasted text or DataFrame, read into typed columns."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from os import PathLike
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd

from descentlab.arrays import Array
from descentlab.data.tables.column import Column, Places
from descentlab.data.tables.columns import read_columns
from descentlab.data.tables.delimited import read_delimited
from descentlab.data.tables.frames import frame_columns
from descentlab.data.tables.grid import Grid, listed, quoted, tidy
from descentlab.data.tables.labels import category_column, with_gaps
from descentlab.data.tables.layout import find_body
from descentlab.data.tables.limits import MAX_MEGABYTES, check_bytes, check_shape
from descentlab.data.tables.reference import Reading, TableReference
from descentlab.data.tables.totals import find_totals
from descentlab.data.tables.workbook import is_workbook, read_workbook
from descentlab.errors import InputError

_AUTOMATIC = Reading()


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Array  # (rows,) each row's line in the file, or its position in a DataFrame, from 1
    reference: TableReference
    notes: tuple[str, ...] = ()  # what was skipped or assumed in reading it
    delimiter: str = ""  # its name, if the table was text
    sheet: str = ""  # its name, if the table was in a workbook

    @property
    def rows(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def decimal(self) -> str:
        marks = {column.convention for column in self.columns} & {"point", "comma"}
        return "comma" if marks == {"comma"} else "point"

    def column(self, wanted: str | int) -> Column:
        """By name, or by position from 1."""
        return self.columns[find_column(self.names, wanted)]


def read_table(
    source: Path | str | bytes | pd.DataFrame,
    reading: Reading = _AUTOMATIC,
    name: str | None = None,
    ask: bool = True,
) -> Table:
    """Read a path, a file's content or a DataFrame. The content decides the format.

    A saved experiment need not `ask` about a doubtful layout: its fingerprint checks the answer.
    """
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, reading, name or "DataFrame")
    grid = read_grid(source, reading, ask)
    name = name or ("table" if isinstance(source, bytes) else Path(source).name)
    body = find_body(grid, reading, ask)
    check_shape(len(body.lines), len(body.names))
    names = distinct_names(body.names)
    places = Places(body.lines, "Line" if grid.delimiter else "Row")
    kinds = _stated_kinds(names, reading)
    columns = read_columns(names, body.columns, kinds, places, reading, grid.delimiter)
    notes, sought = body.notes, reading.cleans and reading.footer == "auto"
    if sought and (totals := find_totals(columns, body.columns)).any():
        notes += (f"Skipped {places.listed(totals)}, taken for totals.",)
        places = replace(places, numbers=body.lines[~totals])
        texts = [text.filter(~totals) for text in body.columns]
        columns = read_columns(names, texts, kinds, places, reading, grid.delimiter)
    table = _assemble(columns, places.numbers, name, body.reading, notes)
    return replace(table, delimiter=grid.delimiter, sheet=grid.sheet)


def read_grid(source: Path | str | bytes, reading: Reading, ask: bool = True) -> Grid:
    if not isinstance(source, bytes | str | PathLike):
        raise InputError(f"A table is a path, bytes or a DataFrame, not {type(source).__name__}.")
    data = source if isinstance(source, bytes) else _read_file(Path(source))
    check_bytes(len(data))
    if is_workbook(data):
        return read_workbook(data, reading.sheet)
    return read_delimited(data, reading, ask)


def find_column(names: Sequence[str], wanted: str | int) -> int:
    """A name comes before a position, and letter case matters only where it tells names apart."""
    text = tidy(str(wanted))
    if isinstance(wanted, str) and text in names:
        return names.index(text)
    if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(names):
        return int(text) - 1
    alike = [index for index, name in enumerate(names) if name.casefold() == text.casefold()]
    if len(alike) == 1:
        return alike[0]
    close = get_close_matches(text, names, n=1)
    hint = f"Did you mean {quoted(close[0])}?" if close else f"It has {listed(map(quoted, names))}."
    raise InputError(f"The table has no column {quoted(text)}. {hint}")


def _read_file(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe states no size.
            return file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise InputError(f"Cannot read {tidy(str(path))[-200:]}: {error.strerror}.") from None


def _from_frame(frame: pd.DataFrame, reading: Reading, name: str) -> Table:
    if frame.empty:
        raise InputError("The table is empty.")
    check_shape(*frame.shape)
    names = distinct_names([str(label) for label in frame.columns])
    columns = frame_columns(frame, names, _stated_kinds(names, reading), reading)
    return _assemble(columns, np.arange(1, len(frame) + 1), name, reading)


def distinct_names(written: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, text in enumerate(written, 1):
        name = tidy(text)[:200].strip() or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _stated_kinds(names: Sequence[str], reading: Reading) -> dict[str, str]:
    return {names[find_column(names, key)]: kind for key, kind in reading.column_kinds.items()}


def _assemble(
    columns: list[Column], lines: Array, name: str, reading: Reading, notes: tuple[str, ...] = ()
) -> Table:
    if len(columns) < 2:
        raise InputError(
            f"The table has only one column, {quoted(columns[0].name)}, and learning needs an "
            "input and a target. If its lines hold several values, set the option delimiter."
        )
    # The values are hashed, not the bytes, so a file is the same after a change of line ends.
    digest = hashlib.sha256()
    for column in columns:
        if column.unit.startswith("/"):  # saved fingerprints have scores such as 7 / 20 as labels
            column = category_column(column.name, column.cells)
        digest.update(json.dumps([column.name, column.kind, column.labels]).encode())
        # NaN has many bit patterns, and zero has two.
        digest.update(np.where(column.present, column.values + 0.0, np.inf).astype("<f8").data)
    base = tidy(PureWindowsPath(name).name).encode(errors="replace").decode()[-255:]
    reference = TableReference(name=base, fingerprint=digest.hexdigest()[:16], reading=reading)
    notes += tuple(f"The column {quoted(c.name)} {c.note}." for c in columns if c.note)[:10]
    columns = [with_gaps(c, reading.missing != "drop") if c.labels else c for c in columns]
    return Table(tuple(columns), lines, reference, notes)
