import numpy as np
import pytest

from descentlab import Experiment, Run, preset
from descentlab.analysis.diagnosis import diagnose
from descentlab.data.catalogue import DATASETS
from descentlab.experiment.presets import PRESETS

MEMORISED = {"samples": 60, "noise": 0.4, "test_share": 0.5, "hidden": (32, 32)}
SICK = [
    ("diverged", {"dataset": "linear", "learning_rate": 3}),
    ("overshooting", {"dataset": "linear", "batch_size": "full", "learning_rate": 2}),
    ("oscillating", {"learning_rate": 3}),
    ("unconverged", {"dataset": "linear", "learning_rate": 1e-4}),
    ("guessing", {"dataset": "curve", "learning_rate": 10}),
    ("guessing", {"dataset": "xor", "epochs": 1}),
    ("identical", {"init": "zero", "epochs": 5}),
    ("dead", {"activation": "relu", "learning_rate": 3}),
    ("overfitting", {**MEMORISED, "optimizer": "adam"}),
    ("test_guessing", {"samples": 10}),
    ("unconverged", {"dataset": "linear", "correlation": 0.99}),
]


def findings(experiment):
    run, found = Run(experiment), []
    while run.status == "running":
        run.advance(run.plan.steps // 10 + 1)
        found.append(diagnose(run))
    return found


@pytest.mark.parametrize(("kind", "fields"), SICK, ids=str)
def test_a_sick_run_is_named_with_evidence(kind, fields):
    finding = findings(Experiment(**fields))[-1]
    assert finding.kind == kind
    assert any(letter.isdigit() for letter in finding.sentence)


@pytest.mark.parametrize("dataset", [name for name in DATASETS if name != "table"])
def test_healthy_runs_stay_silent_throughout(dataset):
    # On diabetes, Adam really does stop short of the closed form's weights.
    adam = {"optimizer": "adam"} if dataset != "diabetes" else {"optimizer": "nesterov"}
    for fields in ({}, {"seed": 1, "data_seed": 1}, adam, {"model": "network"}):
        assert not any(findings(Experiment(dataset=dataset, **fields))), fields


@pytest.mark.parametrize("name", PRESETS)
def test_the_presets_stay_silent(name):
    assert not any(findings(preset(name)))


def test_a_stall_is_named_before_the_run_ends():
    found = findings(Experiment(learning_rate=1e-5))
    assert found[2] is None and found[7].kind == "guessing"


def fitted(x, y, **fields):
    run = Run.from_arrays(x, y, task="regression", **fields)
    run.finish()
    return run


def test_weights_far_from_the_closed_form_are_named_though_the_loss_is_tiny():
    powers = np.arange(21.0)[:, None] ** np.arange(1, 6)
    run = fitted(powers, 1 + powers.sum(axis=1), epochs=3000)
    assert run.metrics["train_r2"] > 0.9999
    sentence = diagnose(run).sentence
    assert sentence.startswith("Not converged") and "the closed form's is 1." in sentence
    assert "nearly collinear" in sentence


@pytest.mark.parametrize("apart", [1e-3, 1e-6])
def test_two_nearly_collinear_columns_are_named(apart):
    a, b, c, noise = np.random.RandomState(0).standard_normal((4, 60))
    run = fitted(np.c_[a, c, a + apart * b], 3 * a + c + 0.1 * noise, epochs=500)
    first, _, third = run.dataset.feature_names
    assert f"{first} and {third} are nearly collinear" in diagnose(run).sentence


def test_exactly_collinear_columns_and_weights_of_0_are_no_trouble():
    a, b = np.random.RandomState(0).standard_normal((2, 60))
    assert diagnose(fitted(np.c_[a, 2 * a, b], 1e-3 * a + b, init="large")) is None
    assert diagnose(fitted(np.c_[a, b], 3 * a)) is None
