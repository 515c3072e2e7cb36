"""What may be said of a run that has validation rows, before and after its test is revealed."""

from descentlab.data.dataset import Dataset
from descentlab.training.class_measures import TWO_CLASS_MEASURES
from descentlab.training.metrics import score_name
from descentlab.training.run import TrainingRun


def hides_test(dataset: Dataset) -> bool:
    return dataset.validation_rows > 0 and dataset.test_rows > 0


def open_metrics(run: TrainingRun) -> dict[str, float | None]:
    """The metrics that are on show without being asked for."""
    hidden = hides_test(run.dataset)
    return {n: value for n, value in run.metrics.items() if not (hidden and n.startswith("test_"))}


def two_class_figures(metrics: dict[str, float | None], part: str) -> str:
    """Such as "precision 96.0%, recall 90.6%, F1 93.2%, AUC 0.991"."""
    return ", ".join(
        f"{label} {value:{'.3f' if name == 'auc' else '.1%'}}"
        for name, label in TWO_CLASS_MEASURES.items()
        if (value := metrics[f"{part}_{name}"]) is not None
    )


def revealed_sentence(run: TrainingRun) -> str:
    """The test score, for once the choices have been made."""
    metrics, dataset = run.metrics, run.dataset
    loss, score = metrics["test_loss"], metrics[f"test_{score_name(dataset)}"]
    if run.diverged or loss is None:
        return "This run has no test score."
    figures = f"loss {loss:.4g}"
    if score is not None:
        figures += f", accuracy {score:.1%}" if dataset.class_names else f", R² {score:.3f}"
    if dataset.two_classes:
        figures += f", {two_class_figures(metrics, 'test')}"
    rows = "1 test row" if dataset.test_rows == 1 else f"{dataset.test_rows:,} test rows"
    return f"On {rows}: {figures}."


def stopping_sentence(run: TrainingRun) -> str:
    """What early stopping did to a run that has finished. Empty if the run has none."""
    if not run.experiment.patience or run.status != "finished":
        return ""
    kept = f"Kept the weights of epoch {run.best_epoch:,}, where the validation loss was lowest."
    early = run.step < run.plan.steps
    return f"Stopped early, after epoch {run.epoch:,.0f}. {kept}" if early else kept
