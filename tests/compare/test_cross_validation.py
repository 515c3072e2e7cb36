import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from descentlab import Experiment, InputError, Run, Sweep, cross_validate
from descentlab.compare.folds import with_rows_to_stop_on
from descentlab.data.split import Fold
from descentlab.experiment.datasets import make_dataset
from descentlab.figures.sweeps import summary, sweep_figure
from descentlab.training.run import TrainingRun

RIDGE = Experiment(
    dataset="diabetes", l2=0.5, batch_size="full", optimizer="sgd", schedule="constant", epochs=400
).replace(learning_rate=0.2)


def test_folds_score_as_a_scikit_learn_pipeline_that_scales_inside_each_fold():
    found = cross_validate(RIDGE, folds=4)
    x, y = load_diabetes(return_X_y=True, scaled=False)
    for number, row in found.iterrows():
        data = make_dataset(RIDGE, fold=Fold(number, 4))
        parts = [(data.row_ids[data.train], data.row_ids[data.validation])]
        model = make_pipeline(StandardScaler(), Ridge(alpha=RIDGE.l2 * data.train_rows))
        expected = model_selection.cross_validate(model, x, y, cv=parts, return_train_score=True)
        assert row["validation_r2"] == pytest.approx(expected["test_score"][0], abs=1e-9)
        assert row["train_r2"] == pytest.approx(expected["train_score"][0], abs=1e-9)
    assert found["fold"].tolist() == [1, 2, 3, 4]
    assert not [name for name in found if name.startswith("test")]


def test_a_label_that_only_one_fold_has_is_unknown_to_that_folds_model():
    frame = pd.DataFrame({"town": [*"ab" * 10, "c"], "size": range(21), "price": range(21)})
    run = Run.from_table(frame, target="price", features=["town", "size"], test_share=0)
    folds = [make_dataset(run.experiment, run.table, Fold(k, 3)) for k in range(3)]
    assert sorted(len(data.feature_names) for data in folds) == [2, 3, 3]
    assert cross_validate(run.experiment, 3, run.table)["validation_r2"].min() > 0.99


def test_a_cross_validated_sweep_chooses_by_the_mean_of_its_folds():
    sweep = Sweep(RIDGE.replace(epochs=50), folds=3, l2=[0, 0.1, 5])
    sweep.finish()
    means = sweep.results.groupby("l2")["validation_loss"].mean()
    assert sweep.best() == sweep.best("train_loss") == sweep.experiment.replace(l2=means.idxmin())
    assert f"mean validation loss {means.min():.4g}" in summary(sweep, "train_loss")
    traces = {trace["name"]: trace["y"] for trace in sweep_figure(sweep, "test_loss")["data"]}
    assert traces["validation"] == pytest.approx(means.tolist())
    assert traces["training"] == pytest.approx(
        sweep.results.groupby("l2")["train_loss"].mean().tolist()
    )


def test_early_stopping_never_sees_the_fold_that_scores_it():
    experiment = Experiment(samples=80, noise=0.4, validation_share=0.25, patience=2, epochs=30)
    found = cross_validate(experiment.replace(learning_rate=1), folds=3)
    fold = make_dataset(experiment, fold=Fold(0, 3))
    inner = with_rows_to_stop_on(fold, experiment)
    assert sorted(inner.row_ids[: inner.test.start]) == sorted(fold.row_ids[fold.train])
    run = TrainingRun(experiment.replace(learning_rate=1), inner)
    run.finish()
    expected = log_loss(fold.targets[fold.validation], run.outputs(fold.inputs[fold.validation]))
    assert found["validation_loss"][0] == pytest.approx(expected)


@pytest.mark.parametrize("batch_size", [7, "full"])
def test_runs_on_different_rows_share_a_stack_and_end_as_they_do_alone(batch_size):
    base = Experiment(samples=60, epochs=30, validation_share=0.3, learning_rate=1)
    sweep = Sweep(base.replace(batch_size=batch_size), seeds=3, new_data=True, patience=[0, 2])
    assert len(sweep.stack().datasets) == 3
    sweep.finish()
    for place, outcome in sweep.outcomes.items():
        run = Run(sweep.experiment_at(*place))
        run.finish()
        assert np.allclose(outcome[1:4], list(run.metrics.values())[:3], rtol=1e-9)


@pytest.mark.parametrize("folds", [0, 1, 2.5, 21, "many", 9])
def test_a_number_of_folds_that_cannot_be_had_is_refused(folds):
    with pytest.raises(InputError, match=r"^folds must be"):
        cross_validate(Experiment(samples=10), folds)
