"""Table: a user's file, pasted text, DataFrame or arrays, read into typed columns."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from os import PathLike
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from descentlab.arrays import Array
from descentlab.data.tables.column import Column, Places
from descentlab.data.tables.columns import read_columns
from descentlab.data.tables.delimited import read_delimited
from descentlab.data.tables.frames import frame_columns
from descentlab.data.tables.grid import quoted, tidy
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

    @property
    def rows(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, wanted: str | int) -> Column:
        """By name, or by position from 1."""
        return self.columns[find_column(self.names, wanted)]


def read_table(
    source: Path | str | bytes | pd.DataFrame,
    reading: Reading = _AUTOMATIC,
    name: str | None = None,
) -> Table:
    """Read a path, a file's content or a DataFrame. The content decides the format."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, reading, name or "DataFrame")
    if not isinstance(source, bytes | str | PathLike):
        raise InputError(f"A table is a path, bytes or a DataFrame, not {type(source).__name__}.")
    if not isinstance(source, bytes):
        return read_table(_read_file(Path(source)), reading, name or Path(source).name)
    check_bytes(len(source))
    if is_workbook(source):
        grid = read_workbook(source, reading.sheet)
    else:
        grid = read_delimited(source, reading)
    body = find_body(grid, reading)
    check_shape(len(body.lines), len(body.names))
    names = _distinct_names(body.names)
    places = Places(body.lines, "Line" if grid.delimiter else "Row")
    kinds = _stated_kinds(names, reading)
    columns = read_columns(names, body.columns, kinds, places, reading, grid.delimiter)
    notes, sought = body.notes, reading.cleans and reading.footer == "auto"
    if sought and (totals := find_totals(columns, body.columns)).any():
        notes += (f"Skipped {places.listed(totals)}, taken for totals.",)
        places = replace(places, numbers=body.lines[~totals])
        texts = [text.filter(~totals) for text in body.columns]
        columns = read_columns(names, texts, kinds, places, reading, grid.delimiter)
    return _assemble(columns, places.numbers, name or "table", reading, notes)


def read_saved_table(
    source: Path | bytes, saved: TableReference, read: Callable[..., Table] = read_table
) -> Table:
    """The table as an experiment read it. Its reference is `saved` if it is the same table.

    Version 1 of links and files does not always say that its table was read without cleanup.
    """
    with suppress(InputError):
        table = read(source, saved.reading.model_copy(update={"cleanup": "none"}), saved.name)
        if table.reference.fingerprint == saved.fingerprint:
            return replace(table, reference=saved)
    return read(source, saved.reading, saved.name)


def table_from_arrays(x: ArrayLike, y: ArrayLike) -> Table:
    """Inputs (rows, inputs) and targets (rows,). The target is the last column."""
    try:
        inputs, targets = (a if isinstance(a, pd.DataFrame) else np.asarray(a) for a in (x, y))
    except ValueError:
        raise InputError("The rows of x differ in length.") from None
    if inputs.ndim not in (1, 2) or targets.shape not in ((len(inputs),), (len(inputs), 1)):
        raise InputError(
            f"x should be (rows, inputs) and y (rows,), not {inputs.shape} and {targets.shape}."
        )
    frame = pd.DataFrame(inputs).reset_index(drop=True)
    if not isinstance(x, pd.DataFrame):
        frame.columns = pd.Index([f"x{position + 1}" for position in range(frame.shape[1])])
    labels = y if isinstance(y, pd.Series) else pd.Series(np.ravel(targets))
    name = "y" if labels.name is None else str(labels.name)
    target = labels.reset_index(drop=True).rename(name)
    return _from_frame(pd.concat([frame, target], axis=1), _AUTOMATIC, "arrays")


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
    listed = ", ".join(map(quoted, names[:12])) + (", ..." if len(names) > 12 else "")
    hint = f"Did you mean {quoted(close[0])}?" if close else f"Its {len(names):,} are {listed}."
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
    names = _distinct_names([str(label) for label in frame.columns])
    columns = frame_columns(frame, names, _stated_kinds(names, reading), reading)
    return _assemble(columns, np.arange(1, len(frame) + 1), name, reading)


def _distinct_names(written: Sequence[str]) -> list[str]:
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
        digest.update(json.dumps([column.name, column.kind, column.labels]).encode())
        # NaN has many bit patterns, and zero has two.
        digest.update(np.where(column.present, column.values + 0.0, np.inf).astype("<f8").data)
    base = tidy(PureWindowsPath(name).name).encode(errors="replace").decode()[-255:]
    reference = TableReference(name=base, fingerprint=digest.hexdigest()[:16], reading=reading)
    notes += tuple(f"The column {quoted(c.name)} {c.note}." for c in columns if c.note)[:10]
    return Table(tuple(columns), lines, reference, notes)
