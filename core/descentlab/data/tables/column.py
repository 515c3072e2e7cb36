"""Column: the values of one column of a table, and where its cells stand."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa

from descentlab.arrays import Array
from descentlab.data.tables.grid import listed, quoted

Kind = Literal["number", "date", "category"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Array  # (rows,) numbers, days since 1970, or positions in labels; NaN where missing
    labels: tuple[str, ...] = ()
    gap_labels: int = 0  # how many of the last labels stand for a missing one
    unit: str = ""
    convention: str = ""  # the decimal mark or the order of dates, where the table shows one
    # Why the column cannot be used as it is. It stops only a run that uses the column.
    problem: str = ""
    strays: int = 0  # cells of another kind; `problem` then says where the first one is
    note: str = ""  # what was assumed; finishes "The column ..."
    cells: pa.Array | None = None  # as they were written, if they were text

    @property
    def present(self) -> Array:
        present: Array = ~np.isnan(self.values)
        return present

    def text(self, value: float) -> str:
        """One of the column's values, written so that it reads back the same."""
        if np.isnan(value):
            return ""
        if self.kind == "category":
            return self.labels[int(value)]
        if self.kind == "date":
            moment = np.datetime64(round(value * 86_400), "s")
            return str(moment).removesuffix("T00:00:00")
        return repr(float(value) + 0.0).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Places:
    """Where each row stands, for messages."""

    numbers: Array
    word: str = "Line"

    def cell(self, row: int | np.integer, column: str, text: str) -> str:
        return f"{self.word} {self.numbers[row]} has {quoted(text)} in column {quoted(column)}"

    def listed(self, rows: Array) -> str:
        """`rows` has a flag a row."""
        numbers = list(map(str, self.numbers[rows]))
        return f"{self.word.lower()}{'s' * (len(numbers) > 1)} {listed(numbers)}"
