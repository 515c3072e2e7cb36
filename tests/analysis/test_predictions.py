import csv
import io

import pytest

from descentlab import Run
from descentlab.analysis.predictions import predictions_csv


def downloaded(text, **fields):
    run = Run.from_table(text.encode(), test_share=0, **fields)
    run.finish()
    return list(csv.DictReader(io.StringIO(predictions_csv(run, run.table).decode("utf-8-sig"))))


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
