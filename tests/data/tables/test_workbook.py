import io
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from descentlab.data.tables import workbook
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.table import read_table
from descentlab.errors import InputError

ROWS = [["x", "day", "y"], [1.234, date(2024, 1, 2), "1,5"], [2, date(2024, 3, 4), "2,25"]]


def book(**sheets):
    made = Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return made


def saved(made):
    file = io.BytesIO()
    made.save(file)
    return file.getvalue()


def test_the_table_is_found_among_empty_sheets_titles_and_formatted_cells():
    made = book(
        empty=[], notes=[["Read me"]], data=[[], ["", "Title"], *([None, *r] for r in ROWS)]
    )
    made["data"]["XFD1048576"].font = Font(bold=True)
    table = read_table(saved(made))
    assert table.lines.tolist() == [4, 5]
    assert {c.name: [c.text(value) for value in c.values] for c in table.columns} == {
        "x": ["1.234", "2"],
        "day": ["2024-01-02", "2024-03-04"],
        "y": ["1.5", "2.25"],
    }


def test_row_numbers_count_the_empty_rows_above():
    made = book(data=[])
    for row, cells in enumerate([["x", "y"], [1, 5], [2, 7]], 6):
        for position, cell in enumerate(cells, 3):
            made["data"].cell(row, position, cell)
    assert read_table(saved(made)).lines.tolist() == [7, 8]


def test_two_tables_need_a_choice():
    data = saved(book(north=ROWS, south=[["a", "b"], [1, 2], [3, 5]]))
    with pytest.raises(InputError, match='"north", "south"'):
        read_table(data)
    assert read_table(data, Reading(sheet="south")).names == ("a", "b")
    assert read_table(data, Reading(sheet=1)).names == ("x", "day", "y")
    with pytest.raises(InputError, match='no sheet "east"'):
        read_table(data, Reading(sheet="east"))


def test_a_far_cell_is_refused_before_the_sheet_is_loaded():
    made = book(data=ROWS)
    made["data"]["AZ1000000"] = 1
    with pytest.raises(InputError, match="row 1,000,000 and column 52"):
        read_table(saved(made))


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_MEGABYTES", 0)
    with pytest.raises(InputError, match="unpacks to"):
        read_table(saved(book(data=ROWS)))


def test_damaged_files_and_other_archives_are_refused():
    with pytest.raises(InputError, match="damaged"):
        read_table(saved(book(data=ROWS))[:500])
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("table.csv", "a,b")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_table(file.getvalue())
