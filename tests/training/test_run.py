"""Runs: chunking, replay, divergence, history, and the published runs."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, log_loss, mean_squared_error, r2_score

from descentlab import Experiment, InputError, Run, preset
from descentlab.analysis.baselines import largest_stable_rate
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.model.schedules import SCHEDULES

quick = settings(max_examples=60, derandomize=True, deadline=None)

_changeable = st.fixed_dictionaries(
    {},
    optional={
        "learning_rate": st.sampled_from([0.01, 0.3, 3, 1000]),
        "batch_size": st.sampled_from([7, 15, 44, "full"]),
        "epochs": st.integers(6, 12),
        "optimizer": st.sampled_from(list(OPTIMIZERS)),
        "schedule": st.sampled_from(list(SCHEDULES)),
        "l1": st.sampled_from([0, 0.01]),
        "l2": st.sampled_from([0, 0.1]),
        "dropout": st.sampled_from([0, 0.3]),
    },
)
_change = st.fixed_dictionaries(
    {"settings": _changeable, "weights": st.sampled_from([[], [[0, 0, 1, 0.5]]])}
)


@st.composite
def experiments(draw, samples=60):
    changes = draw(st.dictionaries(st.integers(0, 6), _change, max_size=3))
    return Experiment(
        **{"samples": samples, "epochs": 8, **draw(_changeable)},
        dataset=draw(st.sampled_from(["moons", "blobs", "surface"])),
        hidden=draw(st.sampled_from([(3,), (4, 3)])),
        activation=draw(st.sampled_from(["tanh", "relu"])),
        precision=draw(st.sampled_from(["float64", "float32"])),
        changes=[{"step": step, **changes[step]} for step in sorted(changes)],
    )


def finished(experiment):
    run = Run(experiment)
    run.finish()
    return run


@quick
@given(experiments(), st.lists(st.integers(0, 9), max_size=30))
def test_chunking_never_changes_a_result(experiment, chunks):
    whole, pieces = finished(experiment), Run(experiment)
    for chunk in chunks:
        pieces.advance(chunk)
        assert np.isfinite(pieces.metrics["train_loss"])  # looking must change nothing either
    pieces.finish()
    assert (pieces.status, pieces.step) == (whole.status, whole.step)
    np.testing.assert_array_equal(pieces.parameters, whole.parameters)
    np.testing.assert_array_equal(pieces.records(), whole.records())


@quick
@given(experiments(samples=2400), st.lists(st.floats(0, 1), min_size=1, max_size=3))
def test_a_replay_from_a_checkpoint_is_exact(experiment, shares):
    run, spare = finished(experiment.replace(batch_size=500)), None
    end = run.parameters.copy()
    for step in (round(share * run.step) for share in shares):
        spare, straight = run.trainer_near(step, spare), Run(run.experiment).trainer_near(0)
        with np.errstate(all="ignore"):
            spare.advance(step)
            straight.advance(step)
        np.testing.assert_array_equal(spare.parameters, straight.parameters)
    np.testing.assert_array_equal(run.parameters, end)


def test_a_replay_starts_near_its_goal_and_keeps_a_spare_that_is_nearer():
    run = finished(Experiment())
    spare = run.trainer_near(5000)
    assert 4400 < spare.step <= 5000
    spare.advance(4999)
    assert run.trainer_near(5000, spare).step == 4999


def test_training_from_a_change_is_the_plain_run_until_then():
    plain = Run(Experiment())
    changed = Run(Experiment(changes=[{"step": 45, "settings": {"learning_rate": 1e-12}}]))
    plain.advance(45)
    changed.advance(90)
    np.testing.assert_allclose(changed.parameters, plain.parameters, atol=1e-9)


def test_full_batch_descent_diverges_just_above_the_largest_stable_rate():
    base = Experiment(dataset="linear", batch_size="full", epochs=1000)
    limit = largest_stable_rate(Run(base).dataset)
    assert finished(base.replace(learning_rate=0.98 * limit)).status == "finished"
    assert finished(base.replace(learning_rate=1.02 * limit)).status == "diverged"


@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize("hidden", [(), (8,) * 8])
def test_a_diverged_run_keeps_its_last_finite_numbers(precision, hidden):
    fields = {"dataset": "linear", "hidden": hidden, "activation": "relu", "learning_rate": 30}
    run = finished(Experiment(**fields, precision=precision))
    assert run.status == "diverged"
    assert np.isfinite(run.history).all(axis=None)
    assert run.records()[-1, 0] == run.step
    stopped = run.step
    run.advance(10)
    assert run.step == stopped


def test_a_long_runs_history_is_bounded_and_keeps_both_ends():
    run = Run(Experiment(dataset="linear", samples=8, batch_size="full", epochs=20_001))
    tracemalloc.start()
    run.finish()
    history = run.history
    held = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*descentlab*")])
    tracemalloc.stop()
    assert 2500 < len(history) <= 5002
    assert history["epoch"].iloc[[0, -1]].tolist() == [0, 20_001]
    assert sum(trace.size for trace in held.traces) < 1_000_000


def test_a_classifiers_metrics_are_scikit_learns():
    run = finished(Experiment(dataset="blobs", hidden=(4,), dropout=0.3, l1=0.01, l2=0.1, epochs=3))
    data, metrics = run.dataset, run.metrics
    for name, part in (("train", data.train), ("test", data.test)):
        chances, labels = run.predict_proba(data.inputs[part]), data.targets[part]
        assert metrics[f"{name}_loss"] == pytest.approx(log_loss(labels, chances))
        assert metrics[f"{name}_accuracy"] == accuracy_score(labels, chances.argmax(axis=1))
    weights = np.concatenate([layer[:, :-1].ravel() for layer in run.weights])
    penalty = 0.05 * weights @ weights + 0.01 * np.abs(weights).sum()
    assert metrics["objective"] == pytest.approx(metrics["train_loss"] + penalty)


def test_a_regressions_metrics_are_scikit_learns():
    run = finished(Experiment(dataset="surface", epochs=3))
    truth, predicted = run.dataset.targets[300:], run.predict(run.dataset.inputs[300:])
    assert run.metrics["test_loss"] == pytest.approx(mean_squared_error(truth, predicted) / 2)
    assert run.metrics["test_r2"] == pytest.approx(r2_score(truth, predicted))


def test_linear_from_scratch_stays_in_the_books_bands():
    run = finished(preset("linear-from-scratch"))
    bands = [(0.018, 0.062), (0.000078, 0.00033), (0.000044, 0.000058)]
    for loss, (low, high) in zip(run.history["train_loss"][1:], bands, strict=True):
        assert low < loss < high
    assert np.abs(run.parameters - [2, -3.4, 4.2]).max() < 0.0019


def test_moons_from_scratch_gives_the_notebooks_digits():
    run = finished(preset("moons-from-scratch"))
    stable = [0.604434, 0.302863, 0.125740, 0.083622, 0.078040, 0.075535, 0.073808]
    stable += [0.072311, 0.070842, 0.069394, 0.068051, 0.066872, 0.065865, 0.065013]
    unstable = [0.064316, 0.066696, 0.065865, 0.065327, 0.064931, 0.064617]
    objective = run.history["objective"][1::100].tolist()
    assert objective[:14] == pytest.approx(stable, abs=1e-6)
    assert objective[14:] == pytest.approx(unstable, abs=0.006)
    assert run.dataset.inputs[0] == pytest.approx([-0.07796241, 1.06293368])
    assert run.metrics["train_accuracy"] == 0.985


def test_data_beyond_float32_is_refused_in_float32():
    far = {"dataset": "curve", "added": [(4e5, 0)], "features": "x1,x1^7", "standardize": False}
    with pytest.raises(InputError, match="precision must be float64"):
        Run(Experiment(**far, precision="float32"))
