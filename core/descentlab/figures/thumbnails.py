"""Small pictures of datasets and features, as SVG paths in a square from 0 to 100."""

from functools import cache
from typing import Any

import numpy as np

from descentlab.arrays import Array
from descentlab.data.catalogue import DATASETS
from descentlab.data.features import features_for
from descentlab.experiment.datasets import source_rows
from descentlab.experiment.experiment import Experiment
from descentlab.figures import theme

Picture = list[dict[str, Any]]  # the attributes of each path
_DOTS, _CELLS = 110, 8


def _dots(places: Array, color: str) -> dict[str, Any]:
    path = "".join(f"M{x:.0f} {100 - y:.0f}h0" for x, y in places)
    return {"d": path, "stroke": color, "stroke-width": 8, "stroke-linecap": "round"}


def _cells(values: Array, colors: tuple[str, str]) -> Picture:
    """A square grid of values from −1 to 1, the top row first, in three strengths of each sign."""
    side, levels = 100 / len(values), np.rint(3 * values)
    picture = []
    for level in np.unique(levels[levels != 0]):
        cells = np.argwhere(levels == level) * side
        path = "".join(f"M{x:g} {y:g}h{side:g}v{side:g}h-{side:g}z" for y, x in cells)
        picture.append(
            {"d": path, "fill": colors[int(level > 0)], "opacity": f"{abs(level) / 3:.2f}"}
        )
    return picture


def _of_dataset(name: str) -> Picture:
    entry = DATASETS[name]
    noise = entry.defaults.get("noise", 0.2) / 2
    rows = source_rows(Experiment(dataset=name, samples=_DOTS, noise=noise))
    if side := entry.image_side:
        pixels = rows.inputs[0].reshape(side, side)
        return _cells(0.3 + 0.7 * (pixels - pixels.min()) / np.ptp(pixels), (theme.MUTED,) * 2)
    places, groups = rows.inputs[:, :2], rows.targets
    colors = [theme.color(k) for k in range(len(rows.class_names))]
    if entry.regression and (entry.inputs == 1 or "true_weights" in entry.defaults):
        places, groups = np.column_stack([rows.inputs[:, -1], rows.targets]), np.zeros(_DOTS)
        colors = [theme.MUTED]
    elif entry.regression:
        groups, colors = rows.targets > np.median(rows.targets), [theme.NEGATIVE, theme.POSITIVE]
    places = 10 + 80 * (places - places.min(axis=0)) / np.ptp(places, axis=0)
    return [_dots(places[groups == k], color) for k, color in enumerate(colors)]


@cache
def of_datasets(names: tuple[str, ...]) -> dict[str, Picture]:
    """Generated data only: real data has too many columns for an honest picture."""
    return {name: _of_dataset(name) for name in names if not DATASETS[name].real}


@cache
def of_features() -> dict[str, Picture]:
    """Each feature of two inputs, over the plane."""
    ticks = np.linspace(-4, 4, _CELLS)
    points = np.column_stack([values.ravel() for values in np.meshgrid(ticks, ticks[::-1])])
    pictures = {}
    for name, feature in features_for(2).items():
        values = feature(points).reshape(_CELLS, _CELLS)
        pictures[name] = _cells(values / np.abs(values).max(), (theme.NEGATIVE, theme.POSITIVE))
    return pictures
