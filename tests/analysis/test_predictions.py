import csv
import io
from datetime import date

import pytest

from descentlab import InputError, Run
from descentlab.analysis.new_rows import read_rows
from descentlab.analysis.predictions import predictions, predictions_csv


def downloaded(text, **fields):
    run = Run.from_table(text.encode(), test_share=0, **fields)
    run.finish()
    return list(csv.DictReader(io.StringIO(predictions_csv(run).decode("utf-8-sig"))))


def test_every_row_is_listed_and_one_without_a_target_is_predicted():
    rows = downloaded("x,y\n1,3\n2,5\n\n?,6\n4,9\n10,\n")
    assert [row["line"] for row in rows] == ["2", "3", "5", "6", "7"]
    assert [row["used for"] == "left out" for row in rows] == [False, False, True, False, True]
    assert rows[2]["predicted y"] == ""
    assert float(rows[4]["predicted y"]) == pytest.approx(21, abs=1e-3)


def test_names_and_labels_cannot_run_as_formulas():
    rows = downloaded("=x,y\n-2,=1+1\n-1,=1+1\n1,@cmd\n2,@cmd\n")
    assert [row["'=x"] for row in rows] == ["-2", "-1", "1", "2"]
    assert [row["y"] for row in rows] == ["'=1+1", "'=1+1", "'@cmd", "'@cmd"]
    assert [row["predicted y"] for row in rows] == [row["y"] for row in rows]
    assert float(rows[0]["probability of =1+1"]) > 0.9


def test_the_users_cells_come_back_as_they_were_written():
    lines = [
        "card,zip,born,line,change,x,y",
        "9234567890123456701,01000,1/2/05,B0,-$5.50,1.50,3",
        "9234567890123456702,01013,13/2/05,101,-,2.00,5",
        "9234567890123456703,01026,NA,102,+3 %,4e0,9",
    ]
    rows = downloaded("\n".join(lines), features="x")
    assert [",".join(row[name] for name in lines[0].split(",")) for row in rows] == lines[1:]


def test_a_label_that_training_never_saw_gets_a_reason_and_no_prediction():
    rows = downloaded("town,y\nOslo,a\nOslo,a\nBern,b\nBern,b\nOlso,\nBern,\n")
    assert (rows[4]["predicted y"], rows[4]["probability of a"]) == ("", "")
    assert 'not "Olso"' in rows[4]["note"]
    assert (rows[5]["predicted y"], rows[5]["note"]) == ("b", "")


def test_a_date_is_predicted_as_a_date():
    text = "x,sold\n1,2024-03-01\n2,2024-03-03\n4,2024-03-07\n11,\n"
    assert downloaded(text, target="sold")[3]["predicted sold"] == "2024-03-21"
    run = Run.from_table(text.encode(), target="sold")
    run.finish()
    assert run.predict({"x": 3}).tolist() == [date(2024, 3, 5)]


@pytest.fixture(scope="module")
def cars():
    """price = 20000 − km / 10, and 500.5 more for a van"""
    rows = [
        f"{km};{'van' if km % 3 else 'car'};{20000 - km / 10 + 500.5 * bool(km % 3)}"
        for km in range(10_000, 90_000, 10_000)
    ]
    run = Run.from_table("\n".join(["km;body;price", *rows]).replace(".", ",").encode())
    run.finish()
    return run


def test_a_typed_number_follows_the_tables_decimal_mark(cars):
    assert cars.predict({"km": "85.000", "body": "car"}) == pytest.approx(11_500, abs=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "km;body\n85.000;van",
        "Offers\nBODY\tplate\tkm\nVan\t007\t85000",
        "85000,van",
        "85.000;van;",
        'body,km,rating\nvan,"85,000",4.5',
    ],
)
def test_a_second_file_is_read_as_the_table_was(cars, text):
    found = predictions(cars, read_rows(cars.dataset, text.encode()))
    assert found["predicted price"].to_pylist() == [pytest.approx(12_000.5, abs=0.01)]


def test_each_new_row_gets_a_prediction_or_a_reason_with_the_tables_decimal_mark(cars, tmp_path):
    text = b"km;body\n85005;car\nfar;car\n;van\n1000;bus\n"
    file = predictions_csv(cars, read_rows(cars.dataset, text)).decode("utf-8-sig")
    first, *others = csv.DictReader(io.StringIO(file), delimiter=";")
    assert float(first["predicted price"].replace(".", "").replace(",", ".")) == pytest.approx(
        11_499.5
    )
    assert [row["predicted price"] for row in others] == [""] * 3
    assert [row["note"].split(", ")[-1] for row in others] == [
        'not "far".',
        "but is empty.",
        'not "bus".',
    ]

    (tmp_path / "new.csv").write_bytes(text)
    with pytest.raises(InputError, match='Row 3: "km" should be a number'):
        cars.predict(tmp_path / "new.csv")
    with pytest.raises(InputError, match='lack "body"'):
        read_rows(cars.dataset, b"km;colour\n1;red\n")


@pytest.mark.parametrize("text", [b"x\n1,5\n2,5", b"1,5\n2,5"])
def test_new_rows_may_be_one_column(text):
    run = Run.from_table(b"x;y\n0,5;1\n1;2\n3;6\n")
    run.finish()
    assert run.predict(text) == pytest.approx([3, 5], abs=1e-3)
