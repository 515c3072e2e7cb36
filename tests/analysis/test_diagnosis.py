import pytest

from descentlab import Experiment, Run, preset
from descentlab.analysis.diagnosis import diagnose
from descentlab.data.catalogue import DATASETS
from descentlab.experiment.presets import PRESETS

SICK = [
    ("diverged", {"dataset": "linear", "learning_rate": 3}),
    ("diverged", {"dataset": "linear", "scale_ratio": 100}),
    ("diverging", {"dataset": "linear", "batch_size": "full", "learning_rate": 2}),
    ("oscillating", {"learning_rate": 3}),
    ("oscillating", {"dataset": "wine", "standardize": False}),
    ("stalled", {"learning_rate": 1e-5}),
    ("stalled", {"dataset": "xor", "model": "softmax"}),
    ("stalled", {"dataset": "circles", "activation": "linear"}),
    ("stalled", {"l2": 1}),
    ("identical", {"init": "zero"}),
    ("dead", {"activation": "relu", "learning_rate": 3}),
    (
        "overfitting",
        {"samples": 60, "noise": 0.4, "test_share": 0.5, "hidden": (32, 32), "optimizer": "adam"},
    ),
]


def findings(experiment):
    run, found = Run(experiment), []
    while run.status == "running":
        run.advance(run.plan.steps // 10 + 1)
        found.append(diagnose(run))
    return found


@pytest.mark.parametrize(("kind", "fields"), SICK, ids=str)
def test_a_sick_run_is_named_with_evidence_and_its_remedy_cures_it(kind, fields):
    experiment = Experiment(**fields)
    finding = findings(experiment)[-1]
    assert finding.kind == kind
    assert any(letter.isdigit() for letter in finding.sentence)
    assert findings(experiment.replace(**finding.fields))[-1] is None


@pytest.mark.parametrize("dataset", [name for name in DATASETS if name != "table"])
def test_healthy_runs_stay_silent_throughout(dataset):
    for fields in ({}, {"seed": 1, "data_seed": 1}, {"optimizer": "adam"}, {"model": "network"}):
        assert not any(findings(Experiment(dataset=dataset, **fields)))


@pytest.mark.parametrize("name", PRESETS)
def test_the_presets_stay_silent(name):
    assert not any(findings(preset(name)))


def test_noise_that_leaves_little_to_learn_is_not_a_stall():
    assert not any(findings(Experiment(dataset="linear", noise=20)))


def test_a_weak_but_finished_fit_to_real_data_is_not_a_stall():
    run = Run(Experiment(dataset="diabetes", features="age,s1"))
    run.finish()
    assert 0.03 < run.metrics["train_r2"] < 0.2
    assert diagnose(run) is None
