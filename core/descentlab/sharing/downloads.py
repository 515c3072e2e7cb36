"""A run's history and weights as files that other programs read."""

import csv
import io

import numpy as np

from descentlab.arrays import Array
from descentlab.training.run import TrainingRun


def history_csv(run: TrainingRun) -> str:
    """A row a recorded epoch. What was not measured, such as a loss without test rows, is empty."""
    rows = [run.named(record) | {"step": int(record[0])} for record in run.records()]
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def weights_npz(run: TrainingRun) -> bytes:
    """The weights as they are now, with all else that a prediction needs (docs/export.md)."""
    data = run.dataset
    arrays: dict[str, Array] = {}
    for number, layer in enumerate(run.weights, 1):
        arrays[f"W{number}"], arrays[f"b{number}"] = layer[:, :-1].T, layer[:, -1]
    arrays["W1"][data.constant_features] = 0
    arrays["activations"] = np.array(run.experiment.activations, str)
    arrays["features"] = np.array(data.feature_names, str)
    arrays["x_offset"], arrays["x_scale"] = data.input_scaling.offset, data.input_scaling.scale
    if data.class_names:
        arrays["classes"] = np.array(data.class_names, str)
        if data.two_classes:
            arrays["positive"], arrays["threshold"] = map(np.array, run.meter.cut)
    else:
        arrays["y_offset"] = data.target_scaling.offset
        arrays["y_scale"] = data.target_scaling.scale
    arrays["step"] = np.array(run.kept_step)
    file = io.BytesIO()
    np.savez(file, **arrays)  # type: ignore[arg-type]
    return file.getvalue()
