"""Logistic regression, the threshold and the measures of two classes, against scikit-learn."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from descentlab import Experiment, Run, Sweep
from descentlab.compare.variation import variant
from descentlab.experiment import editing
from descentlab.lessons.lesson import Lesson
from descentlab.sharing.files import read_experiment, write_document
from descentlab.sharing.links import from_query
from descentlab.training.class_measures import auc, by_class, confusion

EXACT = {"batch_size": "full", "optimizer": "nesterov", "learning_rate": 0.5, "epochs": 1500}


def expected(actual, called, scores):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        area = metrics.roc_auc_score(actual, scores)
        return {
            "accuracy": metrics.accuracy_score(actual, called),
            "precision": metrics.precision_score(actual, called),
            "recall": metrics.recall_score(actual, called),
            "f1": metrics.f1_score(actual, called),
            "auc": None if np.isnan(area) else area,
        }


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
def test_measures_equal_scikit_learns_with_ties_and_empty_classes(rows):
    actual, predicted = np.array(rows).T
    wanted = metrics.precision_recall_fscore_support(
        actual, predicted, labels=range(4), zero_division=0, average=None
    )
    np.testing.assert_allclose(by_class(confusion(actual, predicted, 4)).T, wanted[:3])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        area = metrics.roc_auc_score(actual == 1, predicted)
    np.testing.assert_allclose(auc(actual == 1, predicted.astype(float)), area)


@pytest.mark.parametrize("positive", ["malignant", "benign"])
def test_the_converged_fit_is_logistic_regressions(positive):
    run = Run(Experiment(dataset="breast_cancer", positive=positive, l2=0.02, **EXACT))
    run.finish()
    data = run.dataset
    x, y = data.x[data.train, :-1], data.y[data.train] == data.class_names.index(positive)
    theirs = LogisticRegression(alpha=len(x) * 0.02, tol=1e-12, max_iter=5000).fit(x, y)
    np.testing.assert_allclose(run.weights[0][0], [*theirs.coef_[0], *theirs.intercept_], atol=1e-5)
    ours = run.predict_proba(data.inputs[data.train])[:, data.positive]
    np.testing.assert_allclose(ours, theirs.predict_proba(x)[:, 1], atol=1e-5)
    assert run.metrics["train_loss"] == pytest.approx(metrics.log_loss(y, ours))


@pytest.mark.parametrize(
    "fields",
    [
        {"dataset": "breast_cancer", "threshold": 0.2, "validation_share": 0.2},
        {"dataset": "breast_cancer", "model": "softmax", "positive": 1, "threshold": 0.9},
        {"imbalance": 0.1, "threshold": 0.15, "precision": "float32"},
        {"model": "logistic", "imbalance": 0.001, "samples": 40},  # no positive test row
        {"model": "logistic", "threshold": 0},
        {"model": "logistic", "threshold": 1},
        {"init": "zero", "imbalance": 0.3},  # every row has the same score
    ],
)
def test_a_runs_metrics_and_predictions_follow_its_threshold(fields):
    run = Run(Experiment(epochs=3, **fields))
    run.finish()
    data = run.dataset
    for part in ("train", *["validation"] * bool(data.validation_rows), "test"):
        rows = getattr(data, part)
        chances = run.predict_proba(data.inputs[rows])[:, data.positive]
        called = chances > run.experiment.threshold
        np.testing.assert_array_equal(run.predict(data.inputs[rows]) == data.positive, called)
        for name, value in expected(data.y[rows] == data.positive, called, chances).items():
            assert run.metrics[f"{part}_{name}"] == pytest.approx(value), (part, name)


def test_moving_the_threshold_gives_what_training_under_it_gives():
    moved, fresh = (Run(Experiment(model="logistic", epochs=4, threshold=t)) for t in (0.5, 0.2))
    moved.advance(45)
    moved.move_threshold(0.2)
    moved.finish()
    fresh.finish()
    assert (moved.experiment, moved.metrics) == (fresh.experiment, fresh.metrics)


def test_other_targets_have_no_two_class_measures():
    assert "test_auc" not in Run(Experiment(dataset="iris")).metrics
    assert Run(Experiment(test_share=0)).metrics["test_recall"] is None


@pytest.mark.parametrize(
    ("labels", "positive"),
    [((0, 1), "1"), ((2, -1), "2"), (("yes", "no"), "yes"), ((True, False), "True"),
     (("stayed", "left"), "left"), (("no", "some"), "some")],
)  # fmt: skip
def test_a_table_of_two_classes_gets_logistic_regression_and_a_positive_class(labels, positive):
    frame = pd.DataFrame({"x": np.arange(30.0) % 7, "y": [labels[0]] * 20 + [labels[1]] * 10})
    e = Run.from_table(frame).experiment
    assert (e.model, e.positive.lower()) == ("logistic", positive.lower())
    other = Run.from_table(frame, positive=frame["y"].iloc[0]).dataset
    assert other.class_names[other.positive].lower() == str(frame["y"].iloc[0]).lower()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Experiment(dataset="iris", model="logistic"), "more than two classes"),
        (lambda: Run(Experiment(dataset="breast_cancer", positive="ill")), "'malignant' or 'ben"),
        (lambda: Experiment(threshold=1.5), "threshold must be a number from 0 to 1"),
        (lambda: Run.from_arrays(range(30), list("abc") * 10, model="logistic"), "with 3 classes"),
    ],
)
def test_refusals_name_the_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_the_linear_model_follows_the_number_of_classes():
    two = editing.adjust(Experiment(dataset="blobs"), classes=2)
    assert two == Experiment(dataset="blobs", model="logistic")
    assert editing.adjust(two, classes=4).model == "softmax"
    assert editing.adjust(two, model="network").classes == 2
    assert editing.adjust(two, dataset="moons") == Experiment()
    chosen = Experiment(model="logistic", threshold=0.2, positive="class 0", imbalance=0.1)
    assert editing.adjust(chosen, dataset="iris") == Experiment(dataset="iris")
    assert editing.adjust(chosen, dataset="xor") == Experiment(dataset="xor", model="logistic")


@pytest.mark.parametrize("dataset", ["moons", "circles", "xor", "spiral", "blobs", "softmax"])
@pytest.mark.parametrize("positive", [0, 1])
def test_imbalanced_rows_have_their_share_and_an_honest_truth(dataset, positive):
    noise = 2 if dataset == "blobs" else 0.5
    e = Experiment(dataset=dataset, imbalance=0.1, positive=positive, samples=4000, noise=noise)
    data = Run(e).dataset
    assert np.sum(data.targets == positive) == 400
    assert np.sum(data.targets[data.test] == positive) == 100
    densities = data.truth.function(data.inputs)
    odds = densities[:, positive] - densities[:, 1 - positive]
    fit = LogisticRegression(alpha=1e-6).fit(odds[:, None], data.targets == positive)
    np.testing.assert_allclose([fit.coef_[0, 0], fit.intercept_[0]], [1, 0], atol=0.25)


@pytest.mark.parametrize("dataset", ["iris", "breast_cancer"])
def test_the_report_has_each_classs_measures(dataset):
    run = Run(Experiment(dataset=dataset, epochs=1))
    run.finish()
    data = run.dataset
    predicted = run.predict(data.inputs[data.test])
    wanted = metrics.precision_recall_fscore_support(
        data.y[data.test], predicted, average=None, zero_division=0
    )
    reported = [list(measures.values()) for measures in run.report()["by_class"].values()]
    np.testing.assert_allclose(reported, np.transpose(wanted))


def test_a_sweep_ranks_thresholds_by_each_runs_own_measures():
    sweep = Sweep(Experiment(dataset="breast_cancer", epochs=2), threshold=[0.1, 0.5, 0.9])
    sweep.finish()
    for row in sweep.results.itertuples():
        run = Run(Experiment(dataset="breast_cancer", epochs=2, threshold=row.threshold))
        run.finish()
        for name in ("test_accuracy", "test_precision", "train_recall", "test_f1", "test_auc"):
            assert getattr(row, name) == pytest.approx(run.metrics[name])
    assert list(sweep.best_cells("test_recall")) == [(0,)]
    assert "test_f1" not in Sweep(Experiment(dataset="blobs"), classes=[2, 3]).measures


@pytest.mark.parametrize(
    "fields", [{"dataset": "breast_cancer"}, {"dataset": "softmax", "classes": 2, "inputs": 1}]
)
def test_figures_name_and_sort_the_weights(fields):
    run = Run(Experiment(epochs=2, threshold=0.3, **fields))
    run.finish()
    figure = run.figures()["weights"]
    order = np.argsort(run.weights[0][0, :-1])
    np.testing.assert_allclose(figure.data[0].x, run.weights[0][0, order])
    assert list(figure.layout.yaxis.ticktext) == [run.dataset.feature_labels[at] for at in order]


def test_what_version_1_left_to_softmax_regression_stays_with_it():
    fields = {"dataset": "breast_cancer"}
    before = Experiment(**fields, model="softmax", learning_rate=0.02)
    lesson = Lesson(title="Old", goal={"measure": "test_loss", "at_most": 1}, experiment=fields)
    saved = write_document("experiment", experiment=fields).encode()
    assert lesson.experiment == read_experiment(saved) == from_query(fields | {"v": "1"}) == before
    assert from_query(fields).model == "logistic"
    assert variant(Experiment(dataset="blobs"), {"classes": 2}) == Experiment(
        dataset="blobs", classes=2, model="softmax", learning_rate=0.1
    )
