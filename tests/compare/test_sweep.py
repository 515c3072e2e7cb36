"""A sweep's cells against lone runs, and its weight error against least squares."""

from itertools import count

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from descentlab import Experiment, InputError, Run, Sweep
from descentlab.compare.comparison import Comparison
from descentlab.experiment.datasets import make_dataset
from descentlab.model.activations import ACTIVATIONS
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.training.cost import stack_size

SMALL = Experiment(samples=40, epochs=4, hidden=(3,))

experiments = st.builds(
    Experiment,
    dataset=st.sampled_from(["moons", "blobs", "linear", "curve"]),
    model=st.just("network"),
    samples=st.integers(8, 40),
    test_share=st.sampled_from([0, 0.25]),
    hidden=st.lists(st.integers(1, 9), max_size=2).map(tuple),
    activation=st.sampled_from(list(ACTIVATIONS)),
    optimizer=st.sampled_from(list(OPTIMIZERS)),
    schedule=st.sampled_from(["constant", "cosine"]),
    dropout=st.sampled_from([0, 0.3]),
    batch_size=st.sampled_from([1, 2, 7, "full"]),
    epochs=st.integers(1, 5),
    l1=st.sampled_from([0, 0.01]),
    l2=st.sampled_from([0, 0.1]),
    seed=st.sampled_from([0, 5, 2**32 - 1]),
    precision=st.sampled_from(["float64", "float32"]),
)
second_settings = st.sampled_from(
    [{}, {"l1": [0, 0.1]}, {"l2": [0, 50]}, {"init": ["zero", "large"]}, {"noise": [0.1, 1]}]
)


def assert_as_alone(sweep, table=None):
    assert len(sweep.outcomes) == sweep.runs
    for place, outcome in sweep.outcomes.items():
        run = Run(sweep.experiment_at(*place), table)
        run.finish()
        assert run.status == ("diverged" if outcome.diverged_in else "finished")
        if run.diverged:
            assert outcome.diverged_in == int(run.epoch) + 1
            assert np.isnan(outcome[1:]).all()
        else:
            np.testing.assert_array_equal(outcome[1:7], run.records()[-1, 2:8])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(experiments, second_settings, st.integers(1, 2), st.booleans(), st.integers(1, 50))
@example(Experiment(dataset="curve", samples=30, batch_size=1, epochs=3), {}, 2, False, 7)
def test_every_cell_ends_to_the_bit_as_its_run_does(base, second, seeds, new_data, chunk):
    sweep = Sweep(base, learning_rate=[0.01, 1.5, 900], **second, seeds=seeds, new_data=new_data)
    while not sweep.finished:
        sweep.advance(chunk)
    assert_as_alone(sweep)


def test_full_batch_descent_diverges_above_two_over_the_largest_curvature():
    base = Experiment(dataset="linear", samples=50, batch_size="full", epochs=400)
    data = make_dataset(base)
    edge = 2 * data.train_rows / np.linalg.norm(data.x[data.train], 2) ** 2
    sweep = Sweep(base, learning_rate=edge * np.array([0.5, 0.95, 1.05, 2]))
    sweep.finish()
    assert sweep.results["status"].tolist() == ["finished", "finished", "diverged", "diverged"]
    assert_as_alone(sweep)


def test_the_error_in_the_weights_is_that_of_least_squares_and_falls_as_one_over_root_n():
    sweep = Comparison(mode="sweep").ready_made("Weight error by rows").sweep()
    sweep.finish()
    for place, outcome in sweep.outcomes.items():
        data = make_dataset(sweep.experiment_at(*place))
        fit = np.linalg.lstsq(np.column_stack([data.inputs, np.ones(data.rows)]), data.targets)[0]
        assert outcome.weight_error == pytest.approx(abs(fit - [2, -3.4, 4.2]).max(), rel=0.01)
    medians = sweep.results.groupby("samples")["weight_error"].median()
    slope = np.polyfit(np.log(medians.index), np.log(medians), 1)[0]
    assert slope == pytest.approx(-0.5, abs=0.1)


def test_results_name_each_run_and_a_cell_stands_for_its_median():
    sweep = Sweep(SMALL.replace(seed=10), hidden="2, 4-3", optimizer=["adam"], seeds=3)
    sweep.finish()
    results = sweep.results
    assert results["hidden"].tolist() == [(2,)] * 3 + [(4, 3)] * 3
    assert results["seed"].tolist() == [10, 11, 12] * 2
    alone = Run(Experiment(samples=40, epochs=4, hidden=(4, 3), optimizer="adam", seed=12))
    alone.finish()
    assert results["test_accuracy"].iloc[-1] == alone.metrics["test_accuracy"]
    _, middle = sweep.middle((1, 0), "test_loss")
    assert middle.test_loss == results["test_loss"][3:].median()


@pytest.mark.parametrize(
    ("name", "new_data", "pairs"),
    [
        ("seed", False, [(5, 0), (6, 0)]),
        ("seed", True, [(5, 0), (5, 1), (6, 0), (6, 1)]),
        ("data_seed", False, [(0, 5), (1, 5), (0, 6), (1, 6)]),
        ("data_seed", True, [(0, 5), (1, 5), (0, 6), (1, 6)]),
    ],
)
def test_a_seed_that_is_varied_keeps_its_value_in_every_run_of_its_cell(name, new_data, pairs):
    sweep = Sweep(SMALL, seeds=2, new_data=new_data, **{name: [5, 6]})
    sweep.finish()
    assert list(zip(sweep.results["seed"], sweep.results["data_seed"], strict=True)) == pairs
    assert_as_alone(sweep)


@pytest.mark.parametrize(
    ("rate", "same_rate", "rates"),
    [
        (0.03, None, [0.03, 0.01]),
        (0.03, True, [0.03, 0.03]),
        (0.5, None, [0.5, 0.5]),
        (0.5, False, [0.03, 0.01]),
    ],
)
def test_optimisers_can_share_any_rate_and_the_results_give_it(rate, same_rate, rates):
    sweep = Sweep(SMALL.replace(learning_rate=rate), optimizer="sgd, adam", same_rate=same_rate)
    sweep.finish()
    assert sweep.results["learning_rate"].tolist() == rates


def test_results_give_every_setting_that_came_along_with_the_varied_one():
    sweep = Sweep(Experiment(dataset="linear", samples=20, epochs=1), model="linear, network")
    sweep.finish()
    assert sweep.results["init"].tolist() == ["small", "scaled"]


def test_losses_in_different_units_are_no_measure():
    real, generated = (
        Sweep(Experiment(dataset=name), standardize="false, true")
        for name in ("diabetes", "linear")
    )
    assert real.nearest_measure("train_loss") == "train_score"
    assert generated.nearest_measure("train_loss") == "train_loss"


def test_progress_only_rises_and_more_runs_than_a_stack_holds_all_end():
    sweep = Sweep(SMALL, learning_rate="0.001 to 1 in 35", seeds=2)
    shares, done = [sweep.progress], set()
    while not sweep.finished:
        sweep.advance(5)
        shares.append(sweep.progress)
        done.add(len(sweep.outcomes))
    assert (shares[0], shares[-1]) == (0, 1)
    assert (np.diff(shares) > 0).all()
    assert done == {0, 64, 70}


def test_large_networks_train_one_at_a_time():
    large = Experiment(hidden=(128,) * 8, batch_size="full")
    assert stack_size(large, make_dataset(large)) == 1


def test_a_users_table_can_be_swept():
    x = np.random.RandomState(0).normal(size=(60, 2))
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": x @ [1, 2]})
    run = Run.from_table(frame, target="y", epochs=5)
    sweep = Sweep(run.experiment, table=run.table, hidden="0, 3", seeds=2, new_data=True)
    sweep.finish()
    assert "weight_error" not in sweep.measures
    assert_as_alone(sweep, run.table)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "one or two settings"),
        ({"l1": [0], "l2": [0], "seed": [0]}, "one or two settings"),
        ({"l2": [0], "seeds": 0}, "seeds must be a whole number from 1 to 20"),
        ({"seed": count()}, "1 to 100 values"),
        ({"seed": "1 to 100", "hidden": "1 to 11"}, "at most 1,000 runs"),
        ({"learning_rat": [1]}, "must be one of learning_rate"),
        ({"outliers": [0.1]}, "must be one of learning_rate"),
        ({"learning_rate": [0.1, -1]}, "learning_rate must be a number"),
    ],
)
def test_bad_sweeps_are_refused_with_their_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        Sweep(SMALL, **given)
