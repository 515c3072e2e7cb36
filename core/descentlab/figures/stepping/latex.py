"""Numbers and matrices as LaTeX. Only numbers come in, so no user's text can."""

from math import floor, log10

import numpy as np

from descentlab.arrays import Array


def number(value: float, digits: int = 4) -> str:
    mantissa, _, exponent = f"{float(value) + 0.0:.{digits}g}".partition("e")
    return rf"{mantissa}{{\times}}10^{{{int(exponent)}}}" if exponent else mantissa


def factor(value: float, digits: int = 4) -> str:
    """A number that can stand after an operator or under a power."""
    text = number(value, digits)
    return f"({text})" if text.startswith("-") or "times" in text else text


def excerpt(count: int, most: int) -> list[int | None]:
    """All positions, or the first ones, a gap (None) and the last, which is the bias's."""
    return list(range(count)) if count <= most else [*range(min(most - 1, 2)), None, count - 1]


def around(count: int, position: int) -> list[int | None]:
    """An excerpt that is sure to hold this position."""
    if position in (usual := excerpt(count, 4)):
        return usual
    return [0, None, position, None if position < count - 2 else count - 1]


def first_of(count: int) -> list[int | None]:
    """Positions along the batch: its first two rows, and a gap for the rest."""
    return [0, 1, None][:count]


def matrix(
    values: Array, rows: list[int | None] | None = None, columns: list[int | None] | None = None
) -> str:
    """A vector is a column. A common power of ten is taken out of very small or large entries."""
    values = values.reshape(len(values), -1)
    if values.size == 1:
        return f"[{number(values.item())}]"
    rows, columns = rows or excerpt(len(values), 4), columns or excerpt(values.shape[1], 3)
    shown = values[np.ix_(*([i for i in axis if i is not None] for axis in (rows, columns)))]
    largest = float(np.abs(shown).max())
    power = floor(log10(largest)) if 0 < largest < 0.01 or largest >= 1000 else 0
    decimals = 1 if largest >= 100 and not power else 2 if power or largest >= 10 else 3

    def cell(row: int | None, column: int | None) -> str:
        if row is None:
            return r"\vdots" if column is not None else ""
        if column is None:
            return r"\!\cdots"
        value = float(values[row, column])
        exact = value == 0 or (value == 1 and not power)
        return f"{value:z.0f}" if exact else f"{value / 10.0**power:z.{decimals}f}"

    body = r" \\ ".join(" & ".join(cell(row, column) for column in columns) for row in rows)
    scale = f"10^{{{power}}}\\!" if power else ""
    return rf"{scale}\begin{{bmatrix*}}[r] {body} \end{{bmatrix*}}"
