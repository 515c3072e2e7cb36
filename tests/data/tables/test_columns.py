"""What the cells of a column are taken to mean."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from descentlab.data.tables.reference import Reading
from descentlab.data.tables.table import read_table

NAN = float("nan")


def column(cells, delimiter="\t", beside="1", **options):
    lines = [f"v{delimiter}w", *(f'"{cell}"{delimiter}{beside}' for cell in cells)]
    return read_table("\n".join(lines).encode(), Reading(**options)).column("v")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([".5", "3504.", "+2", "1E-3"], [0.5, 3504, 2, 0.001]),
        (["$65,548 ", "-$1,200", "($30)", "7"], [65548, -1200, -30, 7]),
        (["42%", "-3.5 %"], [42, -3.5]),
        (["1.234,5 €", "12 €"], [1234.5, 12]),
        (["1\u202f234,5", "1 000 000"], [1234.5, 1e6]),
        (["1'234.50", "1,00,000"], [1234.5, 1e5]),
        (["−2", "3-", "１２"], [-2, -3, 12]),
        (["12 kg", "7.5kg"], [12, 7.5]),
        (["1", "?", "NA", "", "#DIV/0!", "-", "None"], [1, *[NAN] * 6]),
        (["1", "NuLL", "#SPILL!", "#WERT!", "Err:502", ":", "#Н/Д", "n/A"], [1, *[NAN] * 7]),
        (["7.00 / 20", "7.00 / 20", "12.5/20", "7.00 / 20"], [7, 7, 12.5, 7]),
        (["3 out of 5", "4 out of 5"], [3, 4]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    read = column(cells)
    assert (read.kind, read.problem) == ("number", "")
    np.testing.assert_array_equal(read.values, values)


def test_an_ambiguous_mark_is_settled_by_the_table_or_the_user():
    cells = ["1.234", "17"]
    assert 'Line 2 has "1.234"' in column(cells, ";").problem
    assert column(cells, ";", beside="0,5").values[0] == 1234
    assert column(cells, ";", beside="0.5").values[0] == 1.234
    assert column(cells, ";", decimal="comma").values[0] == 1234
    assert column(cells, ",").values[0] == 1.234
    assert "decimal mark" in column(["1,234", "17"]).problem
    assert column(["1,234", "17"], ",").values[0] == 1234


@pytest.mark.parametrize(
    ("cells", "stray"),
    [
        (["1", "2", "about 3", "4"], "about 3"),
        (["1", "2", "<0.5", "4"], "<0.5"),
        (["1 kg", "2 kg", "300 g", "4 kg"], "300 g"),
        (["10%", "20%", "0.3", "40%"], "0.3"),
        (["$1", "$2", "€3", "$4"], "€3"),
        (["1.5", "2.5", "3,5", "4.5"], "3,5"),
        (["1", "2", "lost", "lost", "lost", "lost", "4"], "lost"),
    ],
)
def test_a_stray_cell_never_turns_numbers_into_categories(cells, stray):
    read = column(cells)
    assert read.kind == "number"
    assert f'Line 4 has "{stray}"' in read.problem
    as_number = column(cells, kinds="v=number")
    assert not as_number.problem
    assert as_number.present.tolist() == [cell != stray for cell in cells]
    assert set(column(cells, kinds="1=category").labels) == set(cells)


@pytest.mark.parametrize(("cell", "cause"), [("-Inf", "infinite"), ("1e200", "beyond the limit")])
def test_values_that_would_overflow_are_a_problem(cell, cause):
    assert cause in column(["1", cell]).problem


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["None", "Brick", "NA", "?"], ("Brick", "None")),
        (["+", "-", "-"], ("+", "-")),
        (["EU", "NA", "AS"], ("AS", "EU", "NA")),
        (["1st", "2nd", "3rd", "3rd"], ("1st", "2nd", "3rd")),
        (["18-24", "25-34", "65+"], ("18-24", "25-34", "65+")),
        (["A", "B", "3", "A"], ("3", "A", "B")),
    ],
)
def test_labels(cells, labels):
    assert column(cells, missing="drop").labels == labels


@pytest.mark.parametrize(
    "layout",
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%Y 00:00", "%d-%b-%y", "%B %d, %Y"],
)
def test_dates_become_days(layout):
    days = [date(2024, 2, 1), date(1999, 12, 31)]
    read = column([day.strftime(layout) for day in days])
    assert (read.kind, read.problem) == ("date", "")
    assert read.values.tolist() == [(day - date(1970, 1, 1)).days for day in days]


def test_an_ambiguous_date_order_is_asked_for():
    cells = ["01/02/2024", "03/04/2024"]
    assert "date-order" in column(cells).problem
    for order, expected in (("day-first", "2024-02-01"), ("month-first", "2024-01-02")):
        read = column(cells, date_order=order)
        assert read.text(read.values[0]) == expected


def test_a_dataframe_keeps_its_types():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], dtype="Int64"),
            "code": pd.Categorical([10, 2, 10]),
            "flag": [True, False, True],
            "when": pd.to_datetime(["1970-01-02", None, "1970-01-11"]),
            "cost": ["$1,200", None, "$3"],
        },
        index=[7, 7, 9],
    )
    count, code, flag, when, cost = read_table(frame).columns
    np.testing.assert_array_equal(count.values, [1, NAN, 3])
    assert (code.labels, flag.labels) == (("2", "10"), ("False", "True"))
    np.testing.assert_array_equal(when.values, [1, NAN, 10])
    np.testing.assert_array_equal(cost.values, [1200, NAN, 3])
