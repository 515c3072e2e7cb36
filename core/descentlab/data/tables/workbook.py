"""An Excel workbook -> Grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from string import ascii_letters, digits

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from descentlab.data.tables.grid import Grid, gather, in_batches, quoted
from descentlab.data.tables.limits import MAX_CELLS, MAX_UNPACKED_MEGABYTES
from descentlab.errors import InputError

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# The address of a cell with content: one that is only formatted closes itself with "/>".
_ADDRESS = re.compile(rb"""r=["']([A-Za-z]+\d{1,10})["'][^>/]*>""")
# A sheet this many times the size of any other is the table, and the others are notes.
_DOMINANCE = 5


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_names(data: bytes) -> list[str]:
    with _opened(data) as book:
        return book.sheet_names


def read_workbook(data: bytes, wanted: str) -> Grid:
    with _opened(data) as book:
        if data.startswith(_ZIP):
            _check_extents(data)
        sheet, notes = (_named(book, wanted), ()) if wanted else _likeliest(book)
        if sheet.start is None:
            raise InputError(f"The sheet {quoted(sheet.name)} is empty.")
        # iter_rows starts at the sheet's first row, whether or not it is empty.
        rows = ([_as_text(cell) for cell in row] for row in sheet.iter_rows())
        lines: list[int] = []
        grid = gather(in_batches(_numbered(rows, lines)), lines)
        return replace(grid, notes=notes, sheet=sheet.name)


def _numbered(rows: Iterator[list[str]], lines: list[int]) -> Iterator[list[str]]:
    for line, row in enumerate(rows, 1):
        if any(row):
            lines.append(line)
            yield row


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(_ZIP):
            _check_archive(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            yield book
    except CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError:
        raise InputError(
            "The file is damaged, has a password, or is not an Excel workbook. "
            "Save the table as CSV or xlsx."
        ) from None


def _check_archive(data: bytes) -> None:
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if not any(member.filename.endswith("workbook.xml") for member in members):
        raise InputError(
            "The file is a zip archive, but not an xlsx workbook. Save the table as CSV or xlsx."
        )
    megabytes = sum(member.file_size for member in members) / 2**20
    if megabytes > MAX_UNPACKED_MEGABYTES:
        raise InputError(
            f"The workbook unpacks to {megabytes:,.0f} MB; the limit is "
            f"{MAX_UNPACKED_MEGABYTES} MB. Save the sheet as CSV."
        )


def _check_extents(data: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far cell could take all memory."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    for member in archive.infolist():
        height, width, tail = 0, 0, b""
        with archive.open(member) as part:
            while block := part.read(2**20):
                addresses = b" ".join(_ADDRESS.findall(tail + block))
                numbers = set(addresses.translate(None, ascii_letters.encode()).split())
                letters = set(addresses.translate(None, digits.encode()).split())
                height = max([height, *map(int, numbers)])
                width = max([width, *map(_column_number, letters)])
                tail = block[-1000:]
        # Twice the limit: the exact count of the rows that hold anything is checked later.
        if height * width > 2 * MAX_CELLS:
            raise InputError(
                f"A sheet reaches row {height:,} and column {width:,}; the limit is "
                f"{MAX_CELLS:,} cells. Delete any stray cell far from the table."
            )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters[:8].upper()[::-1]))


def _named(book: CalamineWorkbook, wanted: str) -> CalamineSheet:
    names = book.sheet_names
    positions = {str(position): name for position, name in enumerate(names, 1)}
    if name := wanted if wanted in names else positions.get(wanted):
        return book.get_sheet_by_name(name, load_merged_cells=False)
    raise InputError(
        f"The workbook has no sheet {quoted(wanted)}; it has {', '.join(map(quoted, names))}."
    )


def _likeliest(book: CalamineWorkbook) -> tuple[CalamineSheet, tuple[str, ...]]:
    sizes: dict[str, int] = {}
    largest = None
    for entry in book.sheets_metadata:
        if entry.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
            if sheet.height > 1 and sheet.width > 1:
                sizes[sheet.name] = sheet.height * sheet.width
                if sizes[sheet.name] == max(sizes.values()):
                    largest = sheet
    if largest is None:
        raise InputError("No sheet of the workbook has rows of data in two or more columns.")
    rivals = [name for name, size in sizes.items() if size * _DOMINANCE > sizes[largest.name]]
    if len(rivals) > 1:
        raise InputError(
            f"The workbook has tables on the sheets {', '.join(map(quoted, rivals))}. "
            "Say which is meant with the option sheet."
        )
    note = f"Read the largest sheet, {quoted(largest.name)}. The option sheet picks another."
    return largest, (note,) if len(sizes) > 1 else ()


def _as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # A fourth decimal keeps 1.234 from being taken for a thousand and more.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
