"""The cause that advice names is the real one, and its button helps."""

import random
import subprocess
import sys

import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.analysis.diagnosis import diagnose
from descentlab.analysis.remedies import advise
from descentlab.data.catalogue import DATASETS
from descentlab.experiment import editing
from descentlab.experiment.experiment import SETTINGS
from descentlab.training.work import complete

SPIRAL = {"dataset": "spiral", "samples": 300, "epochs": 300}
DEEP = {"hidden": (4,) * 5, "epochs": 70}
CAUSES = [
    ({"dataset": "linear", "learning_rate": 3}, "of 3 is too high", "learning_rate"),
    ({"dataset": "linear", "learning_rate": 1e-4}, "too low", "learning_rate"),
    ({"dataset": "curve", "learning_rate": 10}, "too high", "learning_rate"),
    ({"dataset": "linear", "scale_ratio": 100}, "not standardised", "standardize"),
    ({"dataset": "linear", "noise": 20}, "noise", "noise"),
    ({"dataset": "linear", "correlation": 0.99}, "collinear", "epochs"),
    ({**SPIRAL, "l2": 0.01}, "L2 penalty of 0.01", "l2"),
    ({**SPIRAL, "l1": 0.01}, "L1 penalty of 0.01", "l1"),
    ({**SPIRAL, "dropout": 0.5}, "Dropout of 0.5", "dropout"),
    ({"dataset": "xor", "features": "x1"}, "sees only x1", "features"),
    ({"dataset": "xor", "model": "softmax"}, "without hidden layers", "hidden"),
    ({"dataset": "circles", "activation": "linear"}, "no bend", "activation"),
    ({**DEEP, "activation": "sigmoid"}, "Vanishing gradients", "activation"),
    ({**DEEP, "init": "small"}, "Vanishing gradients", "init"),
    ({"init": "zero", "epochs": 70}, "start at 0", "init"),
    ({"samples": 10}, "Too few rows", "samples"),
    ({"samples": 100, "epochs": 20, "noise": 5, "l1": 1}, "Several settings", "noise"),
]


def finished(experiment, table=None):
    run = Run(experiment, table)
    run.finish()
    return run


def pressed(run, advice):
    return finished(editing.adjust(run.experiment, **advice.fields), run.table)


@pytest.mark.parametrize(("fields", "cause", "setting"), CAUSES, ids=str)
def test_the_real_cause_is_named_and_the_button_cures_it(fields, cause, setting):
    run = finished(Experiment(**fields))
    advice = complete(advise(run))
    assert cause in advice.sentence and setting in advice.fields
    assert diagnose(pressed(run, advice)) is None


@pytest.mark.parametrize("dataset", [name for name in DATASETS if name != "table"])
def test_at_the_ends_of_sliders_a_poor_run_says_so_and_remedies_never_circle(dataset):
    small = Experiment(dataset=dataset, samples=80, epochs=15, batch_size=32)
    ends = [
        {name: stop}
        for name, setting in SETTINGS.items()
        if setting.stops and small.applies(name) and name not in ("samples", "epochs", "batch_size")
        for stop in (setting.stops[0], setting.stops[-1] if name != "classes" else 5)
    ]
    for fields in random.Random(dataset).sample(ends, 2):
        run, seen = finished(editing.adjust(small, **fields)), set()
        score = run.metrics.get("train_r2")
        if score is None:
            labels = run.dataset.targets[run.dataset.train]
            score = run.metrics["train_accuracy"] - np.bincount(labels).max() / len(labels)
        assert score > 0.05 or "guessing" in run.report()["message"] or run.diverged
        while (advice := complete(advise(run))) and advice.fields:
            assert run.experiment not in seen and len(seen) < 4
            seen.add(run.experiment)
            run = pressed(run, advice)


def test_a_cause_that_may_not_be_undone_is_named_without_a_button():
    run = finished(Experiment(dataset="xor", features="x1", epochs=60))
    advice = complete(advise(run, allowed={"learning_rate"}))
    assert "sees only x1" in advice.sentence
    assert (advice.remedy, advice.fields) == ("", {})


def test_nothing_is_offered_for_a_target_that_the_features_do_not_tell():
    x, y = np.random.RandomState(0).standard_normal((2, 600))
    run = Run.from_arrays(x, y)
    run.finish()
    advice = complete(advise(run))
    assert "guessing" in advice.sentence and "say little" in advice.sentence
    assert not advice.fields and run.report()["message"] == advice.sentence


def test_a_continued_run_is_tried_from_its_branch_as_the_button_would():
    start = Experiment(dataset="linear")
    run = finished(editing.adjust(editing.continue_from(start, 300, 600), learning_rate=5))
    cured = pressed(run, complete(advise(run)))
    assert run.diverged and cured.experiment.changes[0].step == 600
    assert cured.metrics["train_r2"] > 0.95


def test_a_large_run_is_tried_on_a_sample_in_slices_and_left_as_it_was():
    run = finished(Experiment(dataset="linear", samples=60_000, inputs=50, learning_rate=1))
    before, work, progress = run.parameters.copy(), advise(run), []
    with pytest.raises(StopIteration) as end:
        while True:
            progress.append(next(work))
    assert end.value.value.fields["learning_rate"] < 0.1
    assert len(progress) > 3 and np.all(np.diff(progress) > -1e-12) and progress[-1] <= 1
    assert (run.parameters == before).all()


def test_advice_and_twins_need_neither_pandas_nor_scikit_learn():
    code = """
import sys
from descentlab import Experiment, Run
from descentlab.lessons.goals import assess
from descentlab.training.work import complete
run = Run(Experiment(samples=10))
run.finish()
assert run.report()["message"] and complete(assess((), run))
assert not {"pandas", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
