"""A straight line through points, which a visitor sets by hand before descent takes over."""

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.figures import theme
from descentlab.figures.field import field_panel
from descentlab.figures.frames import shown_rows
from descentlab.figures.plane import extent
from descentlab.figures.theme import Spec, packed

_MOST_RESIDUALS = 300


def is_a_line(experiment: Experiment, dataset: Dataset) -> bool:
    plain_input = len(dataset.input_names) == 1 and dataset.feature_names == dataset.input_names
    return plain_input and not experiment.hidden and not dataset.class_names


def through(dataset: Dataset, points: Array) -> Array:
    """The model's weight and bias for the line through two points (2, 2), in the data's units."""
    x, y = dataset.encode(points[:, :1]), dataset.target_scaling.apply(points[:, 1])
    return np.linalg.lstsq(x, y)[0]


def line_panel(dataset: Dataset, truth: bool, movable: bool) -> Spec:
    rows = shown_rows(dataset)
    rows = rows[rows < dataset.train_rows][:_MOST_RESIDUALS]
    ((low, high),) = extent(dataset)
    note = "Each thin upright line is a residual: how far the line misses a training point."
    return field_panel(dataset, truth, editable=False) | {
        "kind": "line",
        "title": "The line",
        "note": "Drag the line or its handles. " * movable + note,
        "residuals": {"x": packed(dataset.inputs[rows, 0]), "y": packed(dataset.targets[rows])},
        "handles": [low + share * (high - low) for share in (0.2, 0.8)] * movable,
        "input": theme.short(dataset.feature_labels[0], 12),
    }
