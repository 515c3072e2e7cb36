import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier

from descentlab import Experiment, Run
from descentlab.data.catalogue import DATASETS
from descentlab.data.split import Split, split_rows
from descentlab.experiment.datasets import make_dataset


def data(**fields):
    return make_dataset(Experiment(**fields))


@pytest.mark.parametrize(("samples", "seed"), [(200, 123), (51, 0)])
def test_moons_are_scikit_learns(samples, seed):
    x, y = make_moons(samples, noise=0.2, random_state=seed)
    moons = data(samples=samples, data_seed=seed, test_share=0)
    assert moons.inputs == pytest.approx(x, abs=1e-15)
    assert (moons.targets == y).all()


def test_linear_data_has_the_asked_weights_noise_correlation_and_scale():
    linear = data(
        dataset="linear", samples=20_000, true_weights=(1, -2, 3), true_bias=5, noise=0.3,
        correlation=0.8, scale_ratio=100,
    )  # fmt: skip
    assert (linear.targets - linear.inputs @ [1, -2, 3] - 5).std() == pytest.approx(0.3, rel=0.02)
    assert linear.inputs.std(axis=0) == pytest.approx([1, 10, 100], rel=0.02)
    assert np.corrcoef(linear.inputs.T)[0, 2] == pytest.approx(0.8, abs=0.01)


def test_noise_and_outliers_leave_the_inputs_and_the_split_alone():
    plain, spoiled = data(dataset="linear"), data(dataset="linear", outliers=0.1)
    assert (plain.inputs == data(dataset="linear", noise=2).inputs).all()
    assert (plain.targets != spoiled.targets).sum() == 40


@pytest.mark.parametrize("dataset", ["moons", "circles", "xor", "spiral", "blobs", "softmax"])
def test_no_forest_beats_the_best_possible_boundary(dataset):
    rows = data(dataset=dataset, samples=6000, noise=0.45, classes=3, test_share=0.5)
    forest = RandomForestClassifier(30, min_samples_leaf=10, random_state=0)
    forest.fit(rows.inputs[rows.train], rows.targets[rows.train])
    x, y = rows.inputs[rows.test], rows.targets[rows.test]
    assert (rows.truth.function(x).argmax(axis=1) == y).mean() >= forest.score(x, y) - 0.005


@pytest.mark.parametrize("dataset", ["softmax", "pixels"])
def test_softmax_regression_finds_the_weights_that_labels_were_drawn_from(dataset):
    fields = {"batch_size": 500, "optimizer": "adam", "learning_rate": 0.1, "schedule": "cosine"}
    run = Run(Experiment(dataset=dataset, samples=40_000, noise=1, epochs=20, **fields))
    run.finish()
    learned, truth = run.weights[0], run.dataset.truth.weights
    assert learned - learned.mean(axis=0) == pytest.approx(truth - truth.mean(axis=0), abs=0.12)


def test_a_split_is_stratified_and_leaves_every_class_a_training_row():
    groups = np.repeat([0, 1, 2], [80, 20, 1])
    order, train_rows, _ = split_rows(groups, Split(0.25, data_seed=3))
    assert sorted(order) == list(range(101))
    assert np.bincount(groups[order[train_rows:]], minlength=3).tolist() == [20, 5, 0]


def test_scaling_is_fitted_on_the_training_rows_only():
    wine = data(dataset="wine")
    assert wine.x[wine.train, :-1].mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert wine.x[wine.train, :-1].std(axis=0) == pytest.approx(1)
    assert np.abs(wine.x[wine.test, :-1].mean(axis=0)).max() > 0.01


def test_features_are_what_their_names_say():
    rows = data(features="x1*x2,sin(x2),x1^2")
    a, b = rows.inputs.T
    assert rows.x == pytest.approx(np.column_stack([a * b, np.sin(b), a**2, a**0]))


def test_editing_points_moves_no_other_row():
    plain = data(samples=20)
    edited = data(samples=20, removed=[int(plain.row_ids[0])], added=[(9, 9, 1)])
    assert edited.inputs[edited.train].tolist() == [*plain.inputs[plain.train][1:].tolist(), [9, 9]]
    assert (edited.inputs[edited.test] == plain.inputs[plain.test]).all()


# Softmax and pixel labels are drawn by chance, and diabetes is mostly noise.
LEAST = {"softmax": 0.82, "pixels": 0.82, "diabetes": 0.45, "curve": 0.9, "iris": 0.9}


@pytest.mark.parametrize(
    "fields",
    [{"dataset": name} for name in DATASETS if name != "table"]
    + [{"dataset": "spiral", "classes": arms} for arms in (3, 4, 5)],
    ids=str,
)
def test_every_datasets_defaults_learn_well(fields):
    run = Run(Experiment(**fields))
    run.finish()
    score = run.metrics.get("test_accuracy") or run.metrics["test_r2"]
    assert score >= LEAST.get(fields["dataset"], 0.95)
