"""A run's results as plain JSON values."""

from typing import Any

import numpy as np

from descentlab.analysis.baselines import closed_form, true_weights
from descentlab.analysis.diagnosis import diagnose
from descentlab.analysis.remedies import advise
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.training.class_measures import by_class, confusion
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work, complete


def report(run: TrainingRun) -> dict[str, Any]:
    """What `descentlab train --json` prints. It holds no NaN."""
    return complete(reporting(run))


def reporting(run: TrainingRun) -> Work[dict[str, Any]]:
    """The report as work, since a run that has ended in trouble gets trials of remedies."""
    if run.status == "running":
        message = finding.sentence if (finding := diagnose(run)) else ""
    else:
        advice = yield from advise(run)
        message = advice.message if advice else ""
    dataset = run.dataset
    history: list[dict[str, Any]] = [run.named(record) for record in run.records()]
    for row in history:
        row["step"] = int(row["step"])
        if row["epoch"].is_integer():
            row["epoch"] = int(row["epoch"])
    result: dict[str, Any] = {
        "experiment": run.experiment.to_fields(),
        "status": run.status,
        "message": message,
        "history": history,
        "metrics": run.metrics,
        "rows": {"read": dataset.rows + dataset.rows_left_out, "used": dataset.rows},
        "classes": {},
    }
    if dataset.validation_rows:
        result["best_epoch"] = run.best_epoch
    if dataset.class_names:
        counts = np.bincount(dataset.targets, minlength=dataset.outputs).tolist()
        result["classes"] = dict(zip(dataset.class_names, counts, strict=True))
        result["by_class"] = _by_class(run)
        if dataset.two_classes:
            result["positive"] = dataset.class_names[dataset.positive]
        if run.experiment.model == "logistic":
            result["learned"] = _line(dataset, dataset.in_own_units(run.weights[0]))
            if (truth := true_weights(dataset, "logistic")) is not None:
                result["truth"] = _line(dataset, truth)
    elif not run.experiment.hidden:
        exact = closed_form(dataset, run.plan.settings_at(run.step).l2)
        result["learned"] = _line(dataset, dataset.in_own_units(run.weights[0]))
        result["closed_form"] = _line(dataset, dataset.in_own_units(exact.weights))
        result["closed_form_unique"] = exact.unique
        if (truth := true_weights(dataset)) is not None:
            result["truth"] = _line(dataset, truth)
    return result


def _by_class(run: TrainingRun) -> dict[str, dict[str, float]]:
    """Each class's measures on the held-out rows, or on the training rows if there are none."""
    data = run.dataset
    rows = data.held_out if data.rows > data.train_rows else data.train
    counts = confusion(data.targets[rows], run.classes(data.inputs[rows]), data.outputs)
    measured = zip(data.class_names, by_class(counts).tolist(), counts.sum(axis=1), strict=True)
    return {
        name: {"precision": precision, "recall": recall, "f1": f1, "rows": int(count)}
        for name, (precision, recall, f1), count in measured
    }


def _line(dataset: Dataset, weights: Array) -> dict[str, Any]:
    *slopes, intercept = weights[0].tolist()
    coefficients = dict(zip(dataset.feature_names, slopes, strict=True))
    return {"intercept": intercept, "coefficients": coefficients}
