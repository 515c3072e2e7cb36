"""Default settings converge on tables, through the library and the command."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from descentlab import Run
from descentlab.cli import main
from descentlab.data.tables.table import read_table
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.editing import adjust
from descentlab.experiment.tables import resuited, table_experiment


def awkward(rows):
    """Correlated columns on scales far apart, a far outlier and a rare label."""
    random = np.random.RandomState(0)
    x = (random.randn(rows, 3) + 3 * random.randn(rows, 1)) * [1e-4, 1, 1e6] + [0, 2000, 0]
    x[0, 2] *= 20
    rare = np.arange(rows) % 50 == 1
    y = x @ [2e4, -1, 1e-6] + 5 * rare + random.randn(rows)
    frame = pd.DataFrame(x, columns=["a", "b", "c"]).assign(kind=np.where(rare, "rare", "common"))
    return frame, y, np.column_stack([x, rare])


@pytest.mark.parametrize(("rows", "tolerance"), [(200, 1e-4), (60_000, 2e-2)])
def test_linear_regression_reaches_least_squares_in_the_files_units(rows, tolerance):
    frame, y, x = awkward(rows)
    run = Run.from_table(frame.assign(y=y), test_share=0)
    run.finish()
    slopes = np.linalg.lstsq((x - x.mean(0)) / x.std(0), y - y.mean())[0] / x.std(0)
    learned = run.report()["learned"]["coefficients"]
    assert list(learned) == ["a", "b", "c", "kind=rare"]
    np.testing.assert_allclose(list(learned.values()), slopes, rtol=tolerance)
    expected = (x[1:5] - x.mean(0)) @ slopes + y.mean()
    np.testing.assert_allclose(run.predict(frame[1:5]), expected, atol=10 * tolerance)


@pytest.mark.parametrize("rows", [300, 20_000])
@pytest.mark.parametrize("model", ["softmax", "network"])
def test_classifiers_do_as_well_as_logistic_regression(rows, model):
    frame, y, x = awkward(rows)
    labels = np.where(y > np.median(y), "high", "low")
    run = Run.from_arrays(frame, labels, model=model, test_share=0)
    run.finish()
    scaled = (x - x.mean(0)) / x.std(0)
    reference = LogisticRegression(alpha=1e-4).fit(scaled, labels).score(scaled, labels)
    assert np.mean(run.predict(frame) == labels) > reference - 0.02


@pytest.mark.parametrize(
    "fields",
    [
        {"optimizer": "sgd", "batch_size": 1},
        {"optimizer": "momentum"},
        {"optimizer": "rmsprop"},
        {"model": "network"},
        {"l1": 0.001},
        {"loss": "huber"},
    ],
)
def test_the_other_defaults_fit_around_what_is_given(fields):
    frame, y, _ = awkward(300)
    run = Run.from_table(frame.assign(y=y), **fields)
    run.finish()
    assert fields.items() <= run.experiment.to_fields().items()
    assert run.metrics["train_r2"] > 0.95


def test_the_command_reads_with_options_and_says_what_it_skipped(tmp_path, capsys):
    path = tmp_path / "line.csv"
    path.write_text("A line\nx;z;y\n1.000;7;3\n2.000;1;5\n?;2;6\n4.000;8;9\n")
    options = ["--decimal", "comma", "--target", "3", "--features", "x", "--test-share", "0"]
    main(["train", "--data", str(path), *options, "--json"])
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert result["rows"] == {"read": 4, "used": 3}
    assert result["closed_form"]["coefficients"] == {"x": pytest.approx(0.002)}
    assert 'Skipped line 1 ("A line")' in printed.err


def test_defaults_follow_a_change_of_model_and_chosen_settings_stay():
    frame, y, _ = awkward(300)
    table = read_table(frame.assign(y=y))
    for chosen in ({}, {"epochs": 7}):
        linear = table_experiment(table, chosen)
        dataset = make_dataset(linear, table)
        network = resuited(linear, adjust(linear, model="network"), dataset)
        assert (linear.batch_size, network.batch_size) == ("full", 32)
        assert (linear.init, network.init) == ("small", "scaled")
        assert (network.epochs == 7) == bool(chosen)
        assert resuited(network, adjust(network, model="linear"), dataset) == linear


def test_no_row_is_held_out_of_a_tiny_table_unless_that_is_asked_for():
    xor = b"a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
    run = Run.from_table(xor, model="network")
    run.finish()
    assert (run.dataset.train_rows, run.metrics["train_accuracy"]) == (4, 1)
    assert Run.from_table(xor, test_share=0.25).dataset.train_rows == 3


def test_a_rate_chosen_for_sgd_does_not_follow_a_table_to_a_networks_adam():
    x = np.random.RandomState(0).standard_normal((40, 2))
    run = Run.from_arrays(x, x @ [2, 1], learning_rate=0.7)
    moved = resuited(run.experiment, adjust(run.experiment, model="network"), run.dataset)
    assert (run.experiment.optimizer, moved.optimizer) == ("sgd", "adam")
    assert moved.learning_rate <= 0.01
