"""The plane or line of a dataset's inputs: its extent, grids over it, and contours on a grid."""

from typing import Any

import numpy as np
from contourpy import LineType, contour_generator

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.figures.theme import Spec, packed, padded

_TABLE = 257  # samples of a feature along an axis


def fits_on_paper(dataset: Dataset) -> bool:
    return len(dataset.input_names) <= 2


def extent(dataset: Dataset) -> list[list[float]]:
    """The range of each input, in steps coarse enough that one more point rarely moves it."""
    spans = []
    for column in dataset.inputs.T:
        low, high = padded(column, 0.04)
        step = 10 ** np.floor(np.log10((high - low) / 2)) / 4
        spans.append([float(np.floor(low / step) * step), float(np.ceil(high / step) * step)])
    return spans


def feature_tables(dataset: Dataset) -> Spec:
    """Each scaled feature as u(x₁)·v(x₂) + shift, with u and v sampled along the axes."""
    spans = extent(dataset)
    ticks = [np.linspace(low, high, _TABLE) for low, high in spans]
    scaling, tables = dataset.input_scaling, []
    for index, (offset, scale) in enumerate(zip(scaling.offset, scaling.scale, strict=True)):
        scale = np.inf if index in dataset.constant_features else scale
        factors = dataset.features[index].factors if dataset.features else ((index, np.positive),)
        (column, first), *others = factors
        shift = -offset / scale if others else 0.0
        along = {column: (first(ticks[column]) - offset) / scale - shift}
        along |= {column: function(ticks[column]) for column, function in others}
        sides = [packed(along[column]) if column in along else None for column in (0, 1)]
        tables.append({"along": sides, "shift": shift})
    return {"extent": spans, "features": tables}


def grid(dataset: Dataset, side: int) -> tuple[list[Array], Array]:
    """The ticks of each axis, and every point between them as a row of inputs."""
    ticks = [np.linspace(low, high, side) for low, high in extent(dataset)]
    return ticks, np.column_stack([values.ravel() for values in np.meshgrid(*ticks)])


def contour_lines(x: Array, y: Array, z: Array, level: float) -> Array:
    """(points, 2), with a row of NaN between lines."""
    lines = contour_generator(x, y, z, line_type=LineType.ChunkCombinedNan).lines(level)
    found: Any = lines[0][0]
    return np.vstack([np.empty((0, 2)) if found is None else found, [np.nan, np.nan]])


def boundary_lines(ticks: list[Array], scores: Array) -> Array:
    """Where the best of the classes' scores (points, classes) changes."""
    classes = range(scores.shape[1] - 1)  # the last class's border is the others'
    leads = [scores[:, k] - np.delete(scores, k, axis=1).max(axis=1) for k in classes]
    x, y = ticks
    return np.vstack([contour_lines(x, y, lead.reshape(len(y), -1), 0) for lead in leads])
