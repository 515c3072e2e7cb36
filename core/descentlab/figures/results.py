"""Predictions row by row, which suit any number of inputs."""

from typing import Any

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.figures import theme
from descentlab.figures.field import output_scale, sample_note
from descentlab.figures.frames import most_shown, shown_rows
from descentlab.figures.theme import MUTED, Spec, packed, plain

_MOST_WITH_MARGINS = 12  # classes


def rows_for_player(dataset: Dataset, rows: Array) -> Spec:
    """Features along the first axis, as the player's forward pass takes them."""
    return {
        "x": packed(dataset.x[rows, :-1].T.ravel()),
        "targets": packed(dataset.targets[rows]),
        "trainRows": int(np.sum(rows < dataset.train_rows)),
        "classes": dataset.class_names,
    }


def judged_rows(dataset: Dataset) -> tuple[Array, str]:
    """The held-out rows, or the training rows if there are none. Of very many, a sample."""
    rows = np.arange(dataset.rows)[dataset.held_out]
    if not len(rows):
        return shown_rows(dataset), "training"
    return np.sort(
        np.random.RandomState(0).permutation(rows)[: most_shown(dataset)]
    ), dataset.held_out_name


def judged_note(dataset: Dataset) -> str:
    rows, part = judged_rows(dataset)
    there = len(dataset.targets[dataset.held_out]) or dataset.train_rows
    return f"A sample of the {there:,} {part} rows." if len(rows) < there else ""


def confusion_panel(dataset: Dataset) -> Spec:
    rows, part = judged_rows(dataset)
    count = dataset.outputs
    ticks = list(range(0, count, -(-count // 20)))
    names = [plain(name) for name in theme.distinct([dataset.class_names[k] for k in ticks], 14)]
    margins = count <= _MOST_WITH_MARGINS  # a last column of recalls, and a last row of precisions

    def labels(last: str) -> dict[str, Any]:
        named = {"tickvals": ticks + [count] * margins, "ticktext": names + [last] * margins}
        return {**named, "showgrid": False, "fixedrange": True}

    longest = min(14, max(len(dataset.class_names[k]) for k in ticks))
    slanted = len(ticks) * (longest + 1) > 30
    end = count + margins - 0.5
    x = theme.axis("predicted", [-0.5, end], tickangle=-40 * slanted, **labels("recall"))
    y = theme.axis("actual", [end, -0.5], **labels("precision"))
    margin = {"l": 30 + 7 * max(longest, 8 * margins), "t": 8, "b": 46 + 5 * longest * slanted}
    return {
        "kind": "confusion",
        "title": f"Confusion matrix, {len(rows):,} {part} rows",
        "note": judged_note(dataset),
        "margins": margins,
        "shares": ["precision", "recall"],  # of a class's column, and of its row
        "figure": theme.figure([], x, y, margin),
        "rows": rows_for_player(dataset, rows),
    }


def predicted_panel(dataset: Dataset) -> Spec:
    span, name = theme.padded(dataset.targets), plain(dataset.target_name, 30)
    traces = [theme.key("training", marker={"color": MUTED, "size": 9})]
    if dataset.rows > dataset.train_rows:
        hollow = {"color": theme.TEST, "symbol": "circle-open", "size": 9}
        traces.append(theme.key(dataset.held_out_name, marker=hollow))
    exact = theme.key("exact", line={"color": theme.INK, "width": 1.5, "dash": "dash"})
    traces.append(exact | {"x": span, "y": span, "hoverinfo": "skip"})
    x, y = theme.axis(f"actual {name}", span), theme.axis(f"predicted {name}", span)
    return {
        "kind": "predicted",
        "title": "Predicted against actual",
        "note": sample_note(dataset),
        "figure": theme.figure(traces, x, y),
        "rows": rows_for_player(dataset, shown_rows(dataset)),
        "output": output_scale(dataset),
    }


def results_panel(dataset: Dataset) -> Spec:
    return confusion_panel(dataset) if dataset.class_names else predicted_panel(dataset)


def mistakes_panel(dataset: Dataset) -> Spec:
    rows, part = judged_rows(dataset)
    return {
        "kind": "mistakes",
        "title": f"Worst mistakes on {part} rows: actual → predicted",
        "side": dataset.image_side,
        "pixels": packed(dataset.inputs[rows].ravel() / dataset.inputs.max()),
        "rows": rows_for_player(dataset, rows),
    }


def images_panel(dataset: Dataset, hidden: tuple[int, ...]) -> Spec:
    """The first layer's weights, laid out like the pixels that they weigh."""
    units = [f"unit {unit + 1}" for unit in range(min(hidden[0], 24))] if hidden else []
    return {
        "kind": "images",
        "title": "First-layer weights as pictures" if hidden else "Each class's weights",
        "note": "Green pixels count for, purple against."
        + (
            f" {len(units)} of {hidden[0]} units; softmax regression shows classes."
            if units
            else ""
        ),
        "side": dataset.image_side,
        "labels": units or dataset.class_names,
    }
