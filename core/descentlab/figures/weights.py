"""Learned weights beside the true ones and the closed form, for models without a hidden layer."""

from typing import Any

import numpy as np

from descentlab.arrays import Array
from descentlab.figures import theme
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.theme import INK, Spec, distinct, packed, plain, short

MOST_BARS = 320
_CROWD = 60  # more bars than this are read as a whole, and not one by one


def weight_names(lane: FrameEncoder) -> list[str]:
    return [*lane.dataset.feature_labels, "bias"]


def _marks(values: Array, name: str, symbol: str, color: str) -> dict[str, Any]:
    size, width = (13, 2) if len(values) <= 24 else (7, 2) if len(values) <= _CROWD else (2, 1)
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "hoverinfo": "skip",
        "x": packed(np.arange(len(values))),
        "y": packed(values),
        "marker": {"symbol": symbol, "size": size, "color": color, "line": {"width": width}},
    }


def _name_axis(names: list[str], classes: tuple[str, ...], count: int) -> tuple[Spec, int]:
    """The axis that names the bars, or with many their classes, and the margin that it needs."""
    ticks = {i: names[i % len(names)] for i in range(0, count, -(-count // 30))}
    if count > _CROWD:
        places = [(count - 1) * quarter // 4 for quarter in range(5)]
        ticks = {i: names[i % len(names)] for i in places}
    if classes and count > 30:
        middles = range(len(names) // 2, count, len(names) * -(-count // len(names) // 15))
        ticks = {i: classes[i // len(names)] for i in middles}
    letters = min(max(map(len, ticks.values())), 13)
    angle = 0 if len(ticks) * letters <= 56 else 90 if len(ticks) > 15 else 45
    texts = [plain(name) for name in distinct(list(ticks.values()), 13)]
    labels = {"tickvals": list(ticks), "ticktext": texts}
    axis = theme.axis(
        "",
        [-0.6 - count // 100, count - 0.4 + count // 100],
        showgrid=False,
        tickangle=-angle,
        **labels,
    )
    return axis, 26 + round(5.5 * letters * float(np.sin(np.radians(angle))))


def weights_panel(lane: FrameEncoder) -> Spec:
    dataset, names = lane.dataset, weight_names(lane)
    count = min(lane.run.network.size, MOST_BARS)
    known: dict[str, Array] = {}
    traces: list[dict[str, Any]] = []
    crowded = count > _CROWD and dataset.truth is not None  # real columns have names worth reading
    errors, heights, notes = [], [np.array([-1, 1]) * (0.04 if crowded else 0.1)], []
    if lane.truth is not None:
        known["true"] = lane.truth.ravel()[:count]
        heights.append(known["true"])
        traces.append(_marks(known["true"], "true", "diamond-open", INK))
        errors.append({"name": "largest error", "column": lane.columns["errors"]})
    if lane.exact is not None:
        name = "closed form (ridge)" if lane.settings.l2 else "closed form"
        known[name] = lane.reported(lane.exact.weights).ravel()[:count]
        heights.append(lane.bars(lane.exact.weights).ravel()[:count])
        traces.append(_marks(heights[-1], name, "line-ew-open", theme.color(1)))
        traces[-1]["marker"]["size"] *= 2
        errors.append({"name": "largest gap to closed form", "column": lane.columns["errors"] + 1})
        if not lane.exact.unique and dataset.train_rows < len(names):
            notes.append("The closed form is not unique: there are more weights than rows.")
        elif not lane.exact.unique:
            notes.append("The closed form is not unique: some features are collinear.")
        elif lane.settings.loss != "squared" or lane.settings.l1:
            notes.append("The closed form is for squared loss without L1.")
    if count < lane.run.network.size:
        notes.append(f"The first {count} of {lane.run.network.size:,} weights.")
    standardised = dataset.truth is None and dataset.scale_inputs
    if standardised:
        notes.append("Bars are standardised, and numbers are in the data's own units.")

    labels = [f"{c}: {n}" if c else n for c in dataset.class_names or ("",) for n in names][:count]
    x, bottom = _name_axis(names, dataset.class_names, count)
    y_title = "weight, centred" if dataset.class_names else "learned weight"
    y = theme.axis(y_title, theme.padded(np.concatenate(heights), 0.15))
    if dataset.class_names and len(dataset.class_names) <= 3:
        traces[:0] = [
            theme.key(plain(name), marker={"symbol": "square", "color": theme.color(k)})
            for k, name in enumerate(distinct(dataset.class_names, 10))
        ]
    return {
        "kind": "weights",
        "title": "Weights",
        "note": " ".join(notes),
        "figure": theme.figure(
            traces, x, y | {"zeroline": True}, {"b": bottom, "t": 46 if len(known) > 1 else 26}
        ),
        "labels": distinct(labels, 60),
        "names": distinct(labels, 18),
        # The known weights that stand as numbers beside the learned ones. None: there is no table.
        "table": list(known)[:1] if count <= 6 or not (dataset.class_names or crowded) else None,
        "perClass": len(names),
        "known": {name: values.tolist() for name, values in known.items()},
        "readout": errors,
    }


def sorted_weights_panel(lane: FrameEncoder) -> Spec:
    """Logistic regression's one weight a feature. The player sorts them as they change."""
    dataset, truth = lane.dataset, lane.truth
    negative, positive = (dataset.class_names[k] for k in (1 - dataset.positive, dataset.positive))
    features = len(dataset.feature_labels)
    readout = [{"name": "bias", "column": lane.columns["bars"] + features}]
    note = f"Each unit of a feature adds its weight to the log odds of {short(positive)}."
    if dataset.truth is None and dataset.scale_inputs:
        note = (
            f"What a standard deviation of each feature adds to the log odds of {short(positive)}."
        )
    if truth is not None:
        readout.append({"name": "largest error", "column": lane.columns["errors"]})
        note += f" Diamonds are the true weights, and the true bias is {truth[0, -1]:.3g}."
    return {
        "kind": "sorted-weights",
        "title": "Weights",
        "note": note,
        "labels": distinct(dataset.feature_labels, 30),
        "sides": [f"← {short(negative, 14)}", f"{short(positive, 14)} →"],
        "unit": "in the data's own units" if dataset.scale_inputs else "learned",
        "truth": None if truth is None else truth[0, :-1].tolist(),
        "readout": readout,
    }
