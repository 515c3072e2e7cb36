"""What a visitor chose on Your data outlasts later changes."""

import io

import pytest
from openpyxl import Workbook

from descentlab import Experiment
from ui.your_data.uploads import Uploads

ROWS = [["a", "b", "c", "y"], *([n, n * n % 7, n % 3 + 0.5, 2.5 * n] for n in range(20))]
TEXT = "\n".join(",".join(map(str, row)) for row in ROWS).encode()
TUNED = {"model": "network", "hidden": (3,), "learning_rate": 0.007, "batch_size": 5, "epochs": 33}


def tuned(data=TEXT):
    uploads = Uploads()
    uploads.receive("table", data)
    uploads.choose(features=("a", "b"))
    uploads.follow(uploads.loaded.experiment.replace(**TUNED))
    return uploads


def is_tuned(uploads):
    return all(getattr(uploads.latest.experiment, name) == TUNED[name] for name in TUNED)


def test_settings_outlast_a_change_of_columns_or_options_and_an_error_on_the_way():
    uploads = tuned()
    uploads.choose(features=())
    assert "at least one feature" in uploads.latest.error
    uploads.choose(features=("c",))
    assert is_tuned(uploads)
    uploads.set_target("b")
    uploads.set_option("missing", "fill")
    assert is_tuned(uploads) and uploads.latest.experiment.features == ("c",)


def test_settings_that_nobody_chose_follow_the_columns():
    uploads = Uploads()
    uploads.receive("table", TEXT)
    first = uploads.loaded.experiment
    uploads.follow(first.replace(seed=3))
    uploads.choose(target="c", features=("a",), task="classification")
    assert (uploads.latest.experiment.optimizer, uploads.latest.experiment.seed) == ("adam", 3)


def test_an_edited_copy_keeps_the_choices_and_another_table_starts_afresh():
    uploads = tuned()
    uploads.receive("table", b"Name\nAda Byron\nAlan Turing")
    assert "only one column" in uploads.latest.error and uploads.loaded.data is TEXT
    uploads.receive("table", TEXT + b"\n30,1,2,75")
    assert is_tuned(uploads) and uploads.latest.experiment.features == ("a", "b")
    uploads.receive("table", b"p,q\n1,2.5\n2,4\n3,7")
    assert uploads.latest.experiment.model == "linear"


def test_a_look_at_another_dataset_changes_nothing():
    uploads = tuned()
    uploads.follow(Experiment())
    assert is_tuned(uploads)


def test_each_sheet_has_its_own_options_and_choices():
    book, file = Workbook(), io.BytesIO()
    other = book.create_sheet("other")
    for row in [["Title"], *ROWS]:
        book.active.append(row)
    for row in (["p", "q"], [1, 2.5], [2, 4], [3, 7]):
        other.append(row)
    book.save(file)
    uploads = tuned(file.getvalue())
    uploads.set_option("header", "2")
    before = uploads.latest.experiment
    uploads.set_option("sheet", "other")
    assert uploads.latest.table.names == ("p", "q")
    for sheet in ("", "other", "Sheet"):
        uploads.set_option("sheet", sheet)
    assert uploads.latest.experiment.replace(table=before.table) == before and is_tuned(uploads)


def test_a_refused_option_leaves_the_table_usable():
    uploads = tuned()
    uploads.set_option("header", "0")
    assert "line number from 1" in uploads.refusal
    assert is_tuned(uploads) and not uploads.latest.error


@pytest.mark.parametrize(
    ("data", "cause"), [(b"<svg></svg>", "SVG"), (b"", "empty"), (b"p,q\n1,2\n3,5", "differ")]
)
def test_a_wrong_file_for_a_link_gets_its_real_cause(data, cause):
    uploads = Uploads()
    uploads.receive_for(tuned().loaded.experiment, "wrong", data)
    assert cause in uploads.latest.error
