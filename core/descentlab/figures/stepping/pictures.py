"""A still figure for each stage of an update."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.data.features import input_label
from descentlab.figures import field, plane, theme
from descentlab.figures.theme import MUTED, NEGATIVE, POSITIVE, Figure, packed, plain

MOST_UNITS, MOST_BARS, MOST_POINTS = 8, 64, 500
_WIDTHS = (0.6, 1.6, 3.0, 4.5)


def _figure(traces: list[Any], x: Any, y: Any, margin: dict[str, int] | None = None) -> Figure:
    """Without a text colour of its own, so that the page's theme gives one."""
    margins = {**(margin or {}), "pad": 0}
    # A finger that drags over the figure scrolls the page.
    return theme.figure(traces, x, y, margins, font={"size": 13}, dragmode=False)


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


def minibatch(update: Update) -> Figure:
    """The training rows, faint, under the batch. Its first row is labelled."""
    data, shuffled = update.dataset, np.random.RandomState(0).permutation
    others = shuffled(data.train_rows)[:MOST_POINTS]
    batch = np.append(update.rows[0], shuffled(update.rows[1:]))[:MOST_POINTS]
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
            traces.append({"mode": "markers", "x": packed(x), "y": packed(y), **look})
    keys = field.class_keys(data)
    across, up = (theme.axis(names[i], theme.padded(places[:, i])) for i in (0, 1))
    figure = _figure([*traces, *keys], across, up, field.legend_room(keys))
    x, y = places[-len(batch)].tolist()
    pointer = {"arrowcolor": MUTED, "standoff": 7, "ax": 40 if x < places[:, 0].mean() else -40}
    label = {"text": "first row", "bgcolor": "white", "bordercolor": MUTED}
    font = {"color": theme.INK}
    figure["layout"]["annotations"] = [{"x": x, "y": y, "font": font, **label, **pointer}]
    return figure


def losses(update: Update) -> Figure:
    values, data = update.losses[:MOST_BARS], update.dataset
    classes = data.targets[update.rows[:MOST_BARS]] if data.class_names else [0] * len(values)
    bars = {
        "type": "bar",
        "x": list(range(1, len(values) + 1)),
        "y": values.tolist(),
        "marker": {"color": [theme.color(k) for k in classes]},
        "showlegend": False,
        "hoverinfo": "x+y",
    }
    ends, mean = [0.5, len(values) + 0.5], float(update.losses.mean())
    line = {"color": MUTED, "dash": "dash"}
    level = {"mode": "lines", "x": ends, "y": [mean, mean], "name": "mean, L", "line": line}
    cut = f" (the first {MOST_BARS})" if len(update.losses) > MOST_BARS else ""
    x = theme.axis("row of the batch" + cut, ends, dtick=1 if len(values) <= 16 else None)
    return _figure([bars, level], x, theme.axis("loss ℓ", rangemode="tozero"))


def network(update: Update, edges: Mapping[int, Array], units: Mapping[int, Array]) -> Figure:
    """`edges` are matrices by layer and `units` vectors by column, the inputs being column 0.

    What they leave out is drawn grey. A wide layer shows its first units.
    """
    sizes = update.network.sizes
    heights = [(min(n, MOST_UNITS) - 1) / 2 - np.arange(min(n, MOST_UNITS)) for n in sizes]
    largest = max(float(np.abs(values[:, :-1]).max()) for values in edges.values()) or 1.0
    lines: dict[tuple[str, float], list[Any]] = {}
    for layer in range(len(sizes) - 1):
        for unit, source in np.ndindex(len(heights[layer + 1]), len(heights[layer])):
            look = ("rgba(128,128,128,0.2)", _WIDTHS[0])
            if layer in edges and (value := edges[layer][unit, source]):
                width = _WIDTHS[int(abs(value) / largest * (len(_WIDTHS) - 0.01))]
                look = (POSITIVE if value > 0 else NEGATIVE, width)
            ends = [(layer, heights[layer][source]), (layer + 1, heights[layer + 1][unit])]
            lines.setdefault(look, []).extend([*ends, (np.nan, np.nan)])
    traces = [
        field.line_trace(np.array(ends), "", {"color": color, "width": width}, showlegend=False)
        for (color, width), ends in sorted(lines.items(), key=lambda line: line[0][1])
    ]
    traces.append(_units(heights, units))
    for name, color in (("positive", POSITIVE), ("negative", NEGATIVE)):
        traces.append(theme.key(name, line={"color": color, "width": 3}))

    labels = ["x", *(f"layer {n}" if len(sizes) <= 5 else str(n) for n in range(1, len(sizes)))]
    for column, size in enumerate(sizes):
        labels[column] += f"<br>{MOST_UNITS} of {size}" * (size > MOST_UNITS and len(sizes) <= 5)
    bare = {"showgrid": False, "showline": False, "fixedrange": True}
    ticks = {"tickvals": list(range(len(sizes))), "ticktext": labels, "tickangle": 0}
    reach = max(column[0] for column in heights) + 0.6
    x = theme.axis("", [-0.35, len(sizes) - 0.65], **bare, **ticks)
    y = theme.axis("", [-reach, reach], **bare, showticklabels=False)
    return _figure(traces, x, y, {"l": 4, "r": 4})


def _units(heights: list[Array], units: Mapping[int, Array]) -> dict[str, Any]:
    roomy = len(heights) <= 6
    x, y, colors, texts = [], [], [], []
    for column, places in enumerate(heights):
        for unit, height in enumerate(places.tolist()):
            value = float(units[column][unit]) if column in units else None
            x.append(column)
            y.append(height)
            colors.append(MUTED if not value else POSITIVE if value > 0 else NEGATIVE)
            texts.append("" if value is None else _brief(value))
    return {
        "mode": "markers+text" if roomy else "markers",
        "x": x,
        "y": y,
        "text": texts,
        "textfont": {"size": 11, "color": theme.INK},
        "marker": {
            "size": [(40 if text else 20) if roomy else 16 for text in texts],
            "color": "white",
            "opacity": 1,
            "line": {"color": colors, "width": 2.5},
        },
        "hoverinfo": "text",
        "showlegend": False,
    }


def _brief(value: float) -> str:
    """Short enough to stand inside a unit."""
    if value and not 0.001 <= abs(value) < 1000:
        return f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e")
    return f"{value:z.{3 if 0 < abs(value) < 0.1 else 2 if abs(value) < 10 else 0}f}"
