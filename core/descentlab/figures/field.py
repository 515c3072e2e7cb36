"""The model over the data, for data with one or two inputs: a decision boundary or a fit."""

from typing import Any

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.data.features import input_label
from descentlab.figures import theme
from descentlab.figures.frames import shown_rows
from descentlab.figures.plane import boundary_lines, extent, feature_tables, grid
from descentlab.figures.theme import INK, MUTED, Figure, Spec, packed, padded, plain
from descentlab.model.losses import softmax

_DASHED = {"color": INK, "width": 1.5, "dash": "dash"}
_MANY_POINTS = 1000


def value_scale(dataset: Dataset) -> tuple[float, float]:
    """The middle of a regression target's colours, and how far they reach."""
    low, high = np.quantile(dataset.targets, [0.01, 0.99])
    return float(low + high) / 2, float(high - low) / 2 or 1.0


def class_keys(dataset: Dataset) -> list[dict[str, Any]]:
    """Legend entries for the classes, as long as they fit on a line or two."""
    names = [plain(name) for name in theme.distinct(dataset.class_names, 14)]
    if sum(len(name) + 6 for name in names) > 100:
        return []
    return [
        theme.key(name, marker={"color": theme.color(k), "symbol": theme.symbol(k), "size": 9})
        for k, name in enumerate(names)
    ]


def legend_room(keys: list[dict[str, Any]]) -> dict[str, int]:
    """A top margin that holds these entries at the width of a phone."""
    lines = -(-len(keys) * (max((len(key["name"]) for key in keys), default=0) + 6) // 42)
    return {"t": 6 + 22 * min(max(lines, 1), 3)}


def _value_colors(dataset: Dataset) -> dict[str, Any]:
    middle, reach = value_scale(dataset)
    scale = [[0, theme.NEGATIVE], [0.5, theme.BLANK], [1, theme.POSITIVE]]
    return {"colorscale": scale, "cmin": middle - reach, "cmax": middle + reach}


def _points(dataset: Dataset, small: bool) -> list[dict[str, Any]]:
    """Traces that the player draws itself. Filled markers train, and hollow ones are held out."""
    rows = shown_rows(dataset)
    rows = rows[:: -(-len(rows) // 200)] if small else rows
    inputs, targets = dataset.inputs[rows], dataset.targets[rows]
    flat = inputs.shape[1] == 1
    heights = inputs[:, -1] if not flat else targets
    if flat and dataset.two_classes:  # at 0 and 1, so that the S-curve runs through them
        heights = 1.0 * (targets == dataset.positive)
    elif flat and dataset.class_names:  # a rug below the probabilities
        heights = -0.04 - 0.14 * (targets + 0.5) / dataset.outputs
    traces = []
    for is_test in (False, True):
        for k, name in enumerate(dataset.class_names or ("",)):
            mine = (rows >= dataset.train_rows) == is_test
            mine &= targets == k if dataset.class_names else True
            if not mine.any():
                continue
            marker: dict[str, Any] = {
                "size": 4 if small or len(rows) > _MANY_POINTS else 7,
                "color": theme.color(k) if name else theme.TEST if is_test else MUTED,
                "symbol": theme.symbol(k) + "-open" * is_test,
                "line": {"width": 1.6} if is_test else {"width": 0.6, "color": INK},
            }
            hover = "%{x:.4g}, %{y:.4g}"
            if not flat and not dataset.class_names:
                marker |= _value_colors(dataset) | {
                    # The fill is the target, which leaves only the shape to mark a test row.
                    "symbol": "diamond" if is_test else "circle",
                    "line": {"width": 0.8, "color": INK},
                    "color": packed(targets[mine]),
                }
                hover += " → %{marker.color:.4g}"
            part = dataset.held_out_name if is_test else "training"
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "showlegend": False,
                    "marker": marker,
                    "x": packed(inputs[mine, 0]),
                    "y": packed(heights[mine]),
                    "name": f"{plain(name)} {part}",
                    "meta": f"{theme.short(name)}, {part}" if name else part,  # as plain text
                    "hovertemplate": hover,
                }
            )
    return traces


def line_trace(points: Array, name: str, line: dict[str, Any], **more: Any) -> dict[str, Any]:
    places = {"x": packed(points[:, 0]), "y": packed(points[:, 1])}
    look = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "line": line}
    return {**look, **places, "name": name, **more}


def has_truth(dataset: Dataset) -> bool:
    return dataset.truth is not None and (bool(dataset.class_names) or dataset.inputs.shape[1] == 1)


def _truth(dataset: Dataset) -> list[dict[str, Any]]:
    assert dataset.truth is not None
    ticks, points = grid(dataset, 100)
    values = dataset.truth.function(points)
    if len(ticks) == 2:
        return [line_trace(boundary_lines(ticks, values), "best possible", _DASHED)]
    curves = softmax(values.T) if dataset.class_names else values.T
    curves = curves[[dataset.positive]] if dataset.two_classes else curves
    return [
        line_trace(np.column_stack([points, curve]), "truth", _DASHED, showlegend=k == 0)
        for k, curve in enumerate(curves)
    ]


def _axes(dataset: Dataset, truth: bool, small: bool) -> Figure:
    """All but the model and the points. `small` is for one of several side by side."""
    spans = extent(dataset)
    labels = [plain(name) for name in dataset.input_names]
    if dataset.features:
        labels = [input_label(column) for column in range(len(spans))]
    bounded = [
        theme.axis(label, span, minallowed=span[0], maxallowed=span[1], showgrid=len(spans) == 1)
        for label, span in zip(labels, spans, strict=True)
    ]
    if dataset.two_classes:
        title = f"probability of {plain(dataset.class_names[dataset.positive], 14)}"
        upward = theme.axis(title, [-0.08, 1.08], tickvals=[0, 0.25, 0.5, 0.75, 1])
    elif dataset.class_names:
        upward = theme.axis("probability", [-0.2, 1.05], tickvals=[0, 0.25, 0.5, 0.75, 1])
    else:
        upward = theme.axis(plain(dataset.target_name), padded(dataset.targets, 0.12))
    x, y = (*bounded, upward)[:2]
    if small:
        return theme.figure([], x, y, dict.fromkeys("lrtb", 2))
    keys = class_keys(dataset) or [theme.key("training", marker={"color": MUTED, "size": 9})]
    if dataset.rows > dataset.train_rows:
        test = {"color": INK if dataset.class_names else theme.TEST, "symbol": "circle-open"}
        if len(spans) == 2 and not dataset.class_names:
            test = {"color": MUTED, "symbol": "diamond"}
        keys.append(theme.key(dataset.held_out_name, marker=test | {"size": 9}))
    known = _truth(dataset) if truth and has_truth(dataset) else []
    margin = legend_room(keys + known[:1])
    if len(spans) == 2 and not dataset.class_names:
        bar = {"thickness": 10, "xpad": 4, "x": 1, "outlinewidth": 0}
        colors = _value_colors(dataset) | {"color": [0], "showscale": True, "colorbar": bar}
        keys.append(theme.key("", marker=colors, showlegend=False))
        margin["r"] = 52
    return theme.figure([*keys, *known], x, y, margin)


def output_scale(dataset: Dataset) -> list[float]:
    """The target in its own units is output × the first + the second."""
    return [float(dataset.target_scaling.scale[0]), float(dataset.target_scaling.offset[0])]


def sample_note(dataset: Dataset) -> str:
    shown, rows = len(shown_rows(dataset)), dataset.held_out.stop
    return f"A sample of {shown:,} of {rows:,} rows." if shown < rows else ""


def _to_scale(dataset: Dataset) -> bool:
    """Generated inputs share a unit. Data that is about as wide as tall is drawn to one scale."""
    sides = np.ptp(extent(dataset), axis=1)
    return bool(dataset.features and len(sides) == 2 and sides.max() < 1.3 * sides.min())


def field_panel(dataset: Dataset, truth: bool, editable: bool, small: bool = False) -> Spec:
    flat, classes = len(dataset.input_names) == 1, dataset.class_names
    title = "Decision boundary" if classes and not flat else "Probabilities" if classes else "Fit"
    spec: Spec = {
        "kind": "fit" if flat else "field",
        "title": title if classes or flat else f"Fit: {theme.short(dataset.target_name)} as colour",
        "note": "" if small else sample_note(dataset),
        "figure": _axes(dataset, truth, small),
        "points": _points(dataset, small),
        "noAxes": small,
        "toScale": _to_scale(dataset),
        "classes": classes,
        "output": output_scale(dataset),
        "values": None if classes else value_scale(dataset),
        **feature_tables(dataset),
    }
    if has_truth(dataset) and not small:
        spec["controls"] = [{"option": "truth", "label": "Truth", "value": truth}]
    if editable and not small:
        # (label, the target of a new point); None takes the height of the click.
        brushes: list[tuple[str, float | None]] = [(f"Add {n}", k) for k, n in enumerate(classes)]
        if not classes:
            low, high = float(dataset.targets.min()), float(dataset.targets.max())
            brushes = [("Add", None)] if flat else [("Add high", high), ("Add low", low)]
        spec["brushes"] = brushes
    return spec
