import numpy as np
import pytest
from sklearn.metrics import accuracy_score, log_loss, mean_squared_error, r2_score

from descentlab import Experiment, Run
from descentlab.analysis.diagnosis import diagnose
from descentlab.experiment import editing
from descentlab.training.stack import TrainingStack

OVERFITS = Experiment(
    samples=80, noise=0.4, hidden=(16,), optimizer="adam", learning_rate=0.05, validation_share=0.3
)


def finished(experiment):
    run = Run(experiment)
    run.finish()
    return run


@pytest.mark.parametrize("dataset", ["moons", "iris", "diabetes"])
def test_validation_measures_are_scikit_learns(dataset):
    run = finished(Experiment(dataset=dataset, validation_share=0.2, epochs=3))
    data = run.dataset
    for name, part in (("validation", data.validation), ("test", data.test)):
        x, y = data.inputs[part], data.targets[part]
        if data.class_names:
            expected = {
                "loss": log_loss(y, run.predict_proba(x)),
                "accuracy": accuracy_score(y, run.predict(x)),
            }
        else:
            error = mean_squared_error(y, run.predict(x)) / data.targets[data.train].var()
            expected = {"loss": error / 2, "r2": r2_score(y, run.predict(x))}
        for measure, value in expected.items():
            assert run.metrics[f"{name}_{measure}"] == pytest.approx(value)
            assert run.history[f"{name}_{measure}"].iloc[-1] == pytest.approx(value)


def test_a_run_without_validation_rows_names_none():
    run = finished(Experiment(epochs=1))
    assert not [name for name in (*run.history, *run.metrics) if "validation" in name]
    assert run.best_epoch is None


@pytest.mark.parametrize("patience", [1, 7, 500])
def test_early_stopping_keeps_the_epoch_that_a_plain_run_shows_to_be_best(patience):
    losses = finished(OVERFITS).history["validation_loss"].to_numpy()
    late = (e for e in range(len(losses)) if e - losses[: e + 1].argmin() >= patience)
    stop = next(late, OVERFITS.epochs)
    best = losses[: stop + 1].argmin()
    run, until_best = (
        finished(OVERFITS.replace(**f)) for f in ({"patience": patience}, {"epochs": int(best)})
    )
    assert (run.status, run.epoch, run.report()["best_epoch"]) == ("finished", stop, best)
    assert np.array_equal(run.parameters, until_best.parameters)
    assert run.metrics == pytest.approx(until_best.metrics)
    assert run.history["validation_loss"].tolist() == pytest.approx(losses[: stop + 1])


def test_chunks_and_stacks_stop_where_a_lone_run_does():
    experiments = [OVERFITS.replace(patience=5, learning_rate=r) for r in (1e-4, 0.05, 0.3)]
    stack = TrainingStack(experiments, Run(OVERFITS).dataset)
    while stack.progress < 1:
        stack.advance(7)
    for experiment, parameters in zip(experiments, stack.parameters, strict=True):
        run = Run(experiment)
        while run.status == "running":
            run.advance(3)
        assert run.parameters == pytest.approx(parameters)
        assert np.array_equal(run.parameters, finished(experiment).parameters)


def test_a_run_that_is_continued_from_its_stop_gets_its_patience_again():
    run = finished(OVERFITS.replace(patience=5))
    continued = editing.continue_from(run.experiment, run.dataset.train_rows, run.step)
    assert finished(continued).epoch >= run.epoch + 5


def test_the_diagnosis_reads_the_validation_rows_and_the_kept_epoch():
    sentence = diagnose(finished(OVERFITS)).sentence
    assert sentence.startswith("Overfitting")
    assert "validation loss" in sentence
    assert "test" not in sentence
    finding = diagnose(finished(OVERFITS.replace(patience=500)))
    assert finding is None or finding.kind != "overfitting"


def test_patience_needs_validation_rows_and_the_controls_keep_them_in_step():
    with pytest.raises(ValueError, match="validation_share must be above 0"):
        Experiment(patience=5)
    patient = editing.adjust(Experiment(), patience="5")
    assert patient.validation_share == 0.2
    assert editing.adjust(patient, validation_share="0") == Experiment()
    assert editing.adjust(patient, dataset="iris").patience == 5
