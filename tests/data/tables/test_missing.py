"""The option `missing`, and cells that are neither missing nor of their column's kind."""

import json

import numpy as np
import pandas as pd
import pytest

from descentlab import InputError, Run
from descentlab.cli import main
from descentlab.sharing.files import read_experiment, write_experiment
from descentlab.sharing.links import from_query, to_query

# rent = 10·size, and 100 more for a garage that is attached, or 40 more for one that is detached
EXTRA = {"attached": 100, "NA": 0, "detached": 40}
HOUSES = "size,garage,rent\n" + "".join(
    f"{size},{garage},{10 * size + EXTRA[garage]}\n"
    for size, garage in zip(range(50, 62), list(EXTRA) * 4, strict=True)
)
GAPPED = (HOUSES + "?,attached,700\n70,,900\n71,attached,\n").encode()


def run_on(data, **fields):
    return Run.from_table(data, **{"test_share": 0, **fields})


def test_na_among_labels_is_a_label_and_is_predicted_for():
    run = run_on(HOUSES.encode())
    run.finish()
    assert run.dataset.input_names == ("size", "garage=detached", "garage=NA")
    assert run.predict({"size": [80, 80], "garage": ["NA", None]}) == pytest.approx(800, abs=0.01)


@pytest.mark.parametrize(
    ("missing", "rows", "cost"),
    [
        ("label", 13, '1 in "rent", 1 in "size".'),
        ("drop", 8, '5 in "garage", 1 in "rent", 1 in "size".'),
        ("fill", 14, '1 in "rent".'),
    ],
)
def test_the_option_decides_which_gaps_cost_rows(missing, rows, cost, tmp_path, capsys):
    run = run_on(GAPPED, missing=missing)
    assert run.dataset.rows == rows
    assert run.notes[0].endswith(f"left out for a missing value: {cost}")
    assert from_query(to_query(run.experiment)) == run.experiment
    assert read_experiment(write_experiment(run.experiment).encode()) == run.experiment

    (tmp_path / "houses.csv").write_bytes(GAPPED)
    assert (
        main(["train", "--data", str(tmp_path / "houses.csv"), "--missing", missing, "--json"]) == 0
    )
    printed = capsys.readouterr()
    assert json.loads(printed.out)["rows"] == {"read": 15, "used": rows}
    assert cost in printed.err


def test_a_gap_is_filled_with_the_median_of_the_training_rows_alone():
    x = np.arange(40.0) ** 2
    x[::5] = np.nan
    run = run_on(pd.DataFrame({"x": x, "y": np.arange(40.0)}), missing="fill", test_share=0.5)
    data = run.dataset
    median = np.nanmedian(x[data.row_ids[data.train]])
    assert median != np.nanmedian(x)
    assert data.inputs[np.isnan(x[data.row_ids]), 0].tolist() == [median] * 8
    assert run.predict({"x": ""}) == run.predict({"x": median})
    with pytest.raises(InputError, match="should be a number"):
        run.predict({"x": "soon"})


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["yes", "no", "NA", "", "NuLL", "#SPILL!"], ("no", "yes")),
        (["TRUE", "FALSE", "NA"], ("FALSE", "TRUE")),
        (["EU", "APAC", "NA", ""], ("APAC", "EU", "NA")),
        (["K", "Na", "NA"], ("K", "Na")),
    ],
)
def test_a_gap_in_the_target_is_no_class(labels, classes):
    text = "x,y\n" + "".join(f"{n},{label}\n" for n, label in enumerate(labels * 3))
    assert run_on(text.encode(), target="y").dataset.class_names == classes


def test_one_message_names_the_stray_cells_of_every_column_and_one_option_settles_them():
    data = b"a,b,y\n1,2,3\n2 p,3,4\n3,tbd,5\n4,5,about 6\n5,7,8\n6,9,7\n"
    with pytest.raises(InputError, match=r'"about 6".*"2 p".*"tbd"') as refusal:
        run_on(data)
    kinds = str(refusal.value).split('kinds to "')[1].split('"')[0]
    assert run_on(data, kinds=kinds).dataset.rows == 3
