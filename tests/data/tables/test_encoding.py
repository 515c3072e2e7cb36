import numpy as np
import pandas as pd
import pytest

from descentlab.analysis.new_rows import inputs_for
from descentlab.data.split import Split
from descentlab.data.tables.choice import choose
from descentlab.data.tables.encoding import table_dataset
from descentlab.data.tables.table import read_table
from descentlab.errors import InputError

FLATS = b"size;town;note;y\n1,5;Oslo;;10\n2,5;Bern;;20\n;Oslo;;30\n4;Rome;x;40\n5;Bern;;NA\n"


def dataset(source, features=("size", "town"), task=None, test_share=0.0, data_seed=0):
    table = read_table(source)
    split = Split(test_share, data_seed)
    return table_dataset(table, choose(table, "y", features, task), split, True)


def test_categories_are_one_hot_and_only_chosen_columns_cost_rows():
    made = dataset(FLATS)
    assert made.input_names == ("size", "town=Oslo", "town=Rome")
    assert made.inputs.tolist() == [[1.5, 1, 0], [2.5, 0, 0], [4, 0, 1]]
    assert (made.row_ids.tolist(), made.rows_left_out) == ([0, 1, 3], 2)


def test_classes_are_stratified_and_encoding_knows_only_training_rows():
    frame = pd.DataFrame(
        {"x": np.arange(40.0), "tag": [f"t{n:02}" for n in range(40)], "y": ["a"] * 32 + ["b"] * 8}
    )
    made = dataset(frame, ("x", "tag"), test_share=0.25)
    assert np.bincount(made.targets[made.test]).tolist() == [8, 2]
    trained = sorted(frame.tag[made.row_ids[made.train]])
    assert made.input_names[1:] == tuple(f"tag={tag}" for tag in trained[1:])
    assert made.x[made.train, 0].mean() == pytest.approx(0)


@pytest.mark.parametrize(
    ("x", "y", "task", "message"),
    [
        ([1, 2], ["a", "a"], None, 'only one class, "a"'),
        ([1, 2], [7, 7], None, "constant"),
        ([1, 2], ["a", "b"], "regression", 'holds text, such as "a"'),
        ([1, np.inf], [1, 2], None, "Row 2 .* infinite"),
        ([1e-200, 2e-200], [1, 2], None, "too little"),
        ([np.nan, 1], [1, 2], None, '"x" is missing in 1'),
        (range(101), range(101), "classification", "limit is 100 classes"),
        ([f"v{n}" for n in range(2002)], range(2002), None, '2,001 of them for the labels of "x"'),
    ],
)
def test_what_cannot_be_learned_is_refused(x, y, task, message):
    with pytest.raises(InputError, match=message):
        dataset(pd.DataFrame({"x": x, "y": y}), ("x",), task)


@pytest.mark.parametrize(
    "rows",
    [
        {"town": " Rome", "size": "1,25"},
        {"town": "Rome", "size": "1.25"},
        {"town": "Rome", "size": "1,250"},
        {"town": ["Rome"], "size": [1.25]},
        [1.25, "Rome"],
        pd.DataFrame({"other": [0], "town": ["Rome"], "size": [1.25]}),
    ],
)
def test_new_rows_are_encoded_like_the_table(rows):
    assert inputs_for(dataset(FLATS), rows).tolist() == [[1.25, 0, 1]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"size": "1"}, 'lack "town"'),
        ({"size": "big", "town": "Rome"}, '"size" should be a number, not "big"'),
        ({"size": "3 kg", "town": "Rome"}, 'not "3 kg"'),
        ({"size": "", "town": "Rome"}, "is empty"),
        ({"size": "inf", "town": "Rome"}, "infinite"),
        ({"size": "1", "town": "Lima"}, r'\("Bern", "Oslo", "Rome"\), not "Lima"'),
        ([1, 2, 3], "should have 2 values"),
    ],
)
def test_a_bad_new_row_names_its_cause(rows, message):
    with pytest.raises(InputError, match=message):
        inputs_for(dataset(FLATS), rows)
