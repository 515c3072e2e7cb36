"""What may be said of a run that has validation rows, before and after its test is revealed."""

from descentlab.data.dataset import Dataset
from descentlab.training.metrics import score_name
from descentlab.training.run import TrainingRun


def hides_test(dataset: Dataset) -> bool:
    return dataset.validation_rows > 0 and dataset.test_rows > 0


def open_metrics(run: TrainingRun) -> dict[str, float | None]:
    """The metrics that are on show without being asked for."""
    hidden = hides_test(run.dataset)
    return {n: value for n, value in run.metrics.items() if not (hidden and n.startswith("test_"))}


def revealed_sentence(run: TrainingRun) -> str:
    """The test score, for once the choices have been made."""
    metrics, dataset = run.metrics, run.dataset
    loss, score = metrics["test_loss"], metrics[f"test_{score_name(dataset)}"]
    if run.diverged or loss is None:
        return "This run has no test score."
    figures = f"loss {loss:.4g}"
    if score is not None:
        figures += f", accuracy {score:.1%}" if dataset.class_names else f", R² {score:.3f}"
    rows = "1 test row" if dataset.test_rows == 1 else f"{dataset.test_rows:,} test rows"
    return f"On {rows}: {figures}."


def stopping_sentence(run: TrainingRun) -> str:
    """What early stopping did to a run that has finished. Empty if the run has none."""
    if not run.experiment.patience or run.status != "finished":
        return ""
    kept = f"Kept the weights of epoch {run.best_epoch:,}, where the validation loss was lowest."
    early = run.step < run.plan.steps
    return f"Stopped early, after epoch {run.epoch:,.0f}. {kept}" if early else kept
