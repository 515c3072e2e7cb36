"""One sheet as LibreOffice Calc 7.4 saves it, set to English and to German.

It has a merged title, a name of two lines, formulas, one #DIV/0! and a row of totals.
"""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

from descentlab import Run
from descentlab.data.tables.table import read_table

FILES = sorted((Path(__file__).parents[2] / "fixtures" / "libreoffice").iterdir())
ROW = np.arange(12)
SIZE, ROOMS = 30.25 + 7.5 * ROW, ROW % 4
saved = pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)


@saved
def test_each_file_gives_the_values_of_the_sheet(path):
    table = read_table(path)
    sold, town, size, rooms, a_room, deposit, lift, price = table.columns
    assert (size.name, a_room.name) == ("size (m²)", "m² a room")
    days = [date(2026, 3, 9) + timedelta(5 * n) for n in range(12)]
    assert list(map(sold.text, sold.values)) == list(map(str, days))
    assert list(map(town.text, town.values)) == ["Zürich", "Köln; Deutz", 'Malmö, "old town"'] * 4
    np.testing.assert_array_equal([size.values, rooms.values], [SIZE, ROOMS])
    np.testing.assert_allclose(a_room.values, SIZE / np.where(ROOMS, ROOMS, np.nan), atol=0.006)
    in_percent = deposit.values * (1 if deposit.unit == "%" else 100)  # a workbook holds fractions
    np.testing.assert_allclose(in_percent, 5 + 2.5 * ROW)
    np.testing.assert_array_equal(lift.values, ROW % 2 == 0)
    np.testing.assert_array_equal(price.values, 1000.5 + 4000 * SIZE)


@saved
def test_each_file_teaches_the_sheets_formula(path):
    run = Run.from_table(path, target="price", features=["size (m²)"])
    run.finish()
    np.testing.assert_allclose(run.predict([[0], [100]]), [1000.5, 401_000.5], atol=1)
