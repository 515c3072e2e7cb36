"""The charts of a batch and of its losses. A click on a mark chooses that example."""

from typing import Any

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.data.features import input_label
from descentlab.figures import field, plane, theme
from descentlab.figures.stepping.sheet import page_of
from descentlab.figures.theme import MUTED, Figure, packed, plain

MOST_BARS, MOST_POINTS = 64, 500


def _figure(traces: list[Any], x: Any, y: Any, margin: dict[str, int] | None = None) -> Figure:
    margins = {**(margin or {}), "pad": 0}
    fixed = {"fixedrange": True}
    return theme.figure(traces, x | fixed, y | fixed, margins)


def _places(data: Dataset, rows: Array) -> tuple[Array, list[str]]:
    """Two coordinates a row, and their names."""
    if not plane.fits_on_paper(data) and len(data.feature_names) > 1:
        x = data.x[rows, :-1] - data.x[rows, :-1].mean(axis=0)
        sample = x[:: -(-len(x) // 200)]
        directions = np.linalg.svd(sample, full_matrices=False)[2][:2]
        return x @ directions.T, ["first principal component", "second principal component"]
    if len(data.input_names) > 2:
        inputs, names = data.featurise(data.inputs[rows]), list(data.feature_labels)
    else:
        inputs, names = data.inputs[rows], list(data.input_names)
        names = [input_label(column) for column in range(len(names))] if data.features else names
    places = np.column_stack([inputs, data.targets[rows]])[:, :2]
    return places, [plain(name) for name in (*names, data.target_name)][:2]


def minibatch(update: Update, example: int) -> Figure:
    """The training rows, faint, under the batch. The chosen example is labelled."""
    data, shuffled = update.dataset, np.random.RandomState(0).permutation
    others = shuffled(data.train_rows)[:MOST_POINTS]
    examples = np.append(example, shuffled(np.delete(np.arange(len(update.rows)), example)))
    batch = update.rows[examples[:MOST_POINTS]]
    rows = np.concatenate([others, batch])
    places, names = _places(data, rows)
    in_batch = np.arange(len(rows)) >= len(rows) - len(batch)
    classes = data.targets[rows] if data.class_names else np.zeros(len(rows), int)
    traces: list[Any] = []
    for chosen, size, opacity in ((False, 6, 0.25), (True, 14 if len(batch) < 50 else 7, 1)):
        for k in np.unique(classes[in_batch == chosen]).tolist():
            x, y = places[(in_batch == chosen) & (classes == k)].T
            marker = {"color": theme.color(k), "symbol": theme.symbol(k), "size": size}
            look = {"marker": marker, "opacity": opacity, "showlegend": False, "hoverinfo": "x+y"}
            if chosen:
                look["customdata"] = (
                    examples[:MOST_POINTS][classes[in_batch] == k, None] + 1
                ).tolist()
            traces.append({"mode": "markers", "x": packed(x), "y": packed(y), **look})
    keys = field.class_keys(data)
    across, up = (theme.axis(names[i], theme.padded(places[:, i])) for i in (0, 1))
    figure = _figure([*traces, *keys], across, up, field.legend_room(keys))
    x, y = places[-len(batch)].tolist()
    pointer = {"arrowcolor": MUTED, "standoff": 7, "ax": 40 if x < places[:, 0].mean() else -40}
    pointer["ay"] = -30 if y < places[:, 1].mean() else 30
    label = {"text": f"example {example + 1:,}", "bgcolor": "white", "bordercolor": MUTED}
    font = {"color": "black"}
    figure["layout"]["annotations"] = [{"x": x, "y": y, "font": font, **label, **pointer}]
    return figure


def losses(update: Update, example: int) -> Figure:
    shown = page_of(len(update.rows), example, MOST_BARS)
    values, data = update.losses[shown], update.dataset
    classes = data.targets[update.rows[shown]] if data.class_names else [0] * len(values)
    outline = {"color": theme.INK, "width": [2.5 * (k == example) for k in shown]}
    bars = {
        "type": "bar",
        "x": [k + 1 for k in shown],
        "customdata": [[k + 1] for k in shown],
        "y": values.tolist(),
        "marker": {"color": [theme.color(k) for k in classes], "line": outline},
        "showlegend": False,
        "hoverinfo": "x+y",
    }
    ends, mean = [shown.start + 0.5, shown.stop + 0.5], float(update.losses.mean())
    line = {"color": MUTED, "dash": "dash"}
    level = {"mode": "lines", "x": ends, "y": [mean, mean], "name": "mean, L", "line": line}
    x = theme.axis("example", ends, dtick=1 if len(values) <= 16 else None)
    y = theme.axis("loss ℓ", rangemode="tozero")
    figure = _figure([bars, level | {"hoverinfo": "skip"}], x, y)
    figure["layout"]["hovermode"] = "x"  # a low bar is chosen by a click anywhere above it
    return figure
