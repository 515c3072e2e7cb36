"""How large a table may be. Each limit is checked before the work that it bounds."""

from descentlab.errors import InputError

MAX_MEGABYTES = 100
MAX_UNPACKED_MEGABYTES = 400
MAX_ROWS = 500_000
MAX_COLUMNS = 5_000
MAX_CELLS = 20_000_000  # in the file, and again after encoding
MAX_INPUTS = 2_000  # columns after encoding
MAX_CLASSES = 100
# Lines that are not data: titles, the header, totals.
MAX_MARGIN_ROWS = 100

# Between these, a value over a column's spread can be squared and summed without overflow.
LARGEST_VALUE = 1e60
SMALLEST_SPREAD = 1e-60


def check_bytes(size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise InputError(f"The file has {size / 2**20:,.1f} MB; the limit is {MAX_MEGABYTES} MB.")


def check_shape(rows: int, columns: int, margin: int = 0) -> None:
    """`margin` is how many of the rows may yet turn out not to be data."""
    if rows - margin > MAX_ROWS:
        raise InputError(f"The table has more rows than the limit of {MAX_ROWS:,}.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if (rows - margin) * columns > MAX_CELLS:
        raise InputError(f"The table has more cells than the limit of {MAX_CELLS:,}.")
