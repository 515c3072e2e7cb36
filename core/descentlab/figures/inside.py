"""Inside a network: its units and weights, and the space of its last hidden layer."""

import numpy as np

from descentlab.experiment.fields import MAX_LAYERS, MAX_UNITS
from descentlab.figures import theme
from descentlab.figures.field import class_keys, legend_room, output_scale, value_scale
from descentlab.figures.frames import FrameEncoder
from descentlab.figures.plane import feature_tables, fits_on_paper
from descentlab.figures.results import rows_for_player
from descentlab.figures.theme import Spec, distinct, packed, short
from descentlab.model.activations import ACTIVATIONS

_STRIPES, _POINTS = 40, 600
_TABLE_REACH, _TABLE_SIZE = 16.0, 1025  # an activation with no period is straight beyond ±16


def activation_table(name: str) -> Spec:
    """An activation as evenly spaced samples. Past the ends it repeats, or goes on in a line."""
    period = ACTIVATIONS[name].period
    reach = period / 2 if period else _TABLE_REACH
    z = np.linspace(-reach, reach, _TABLE_SIZE)
    h = np.empty_like(z)
    ACTIVATIONS[name].apply(z, h)
    return {"reach": reach, "repeats": bool(period), "values": packed(h.round(6))}


def network_panel(lane: FrameEncoder, can_edit: bool, can_resize: bool) -> Spec:
    dataset, hidden = lane.dataset, lane.settings.hidden
    note = "Green is positive, purple negative. Dots are biases."
    if max(lane.run.network.sizes) > 12:
        note = "Green is positive, purple negative. A matrix has a row for each unit."
    outputs = dataset.class_names or (dataset.target_name,)
    if lane.settings.model == "logistic":
        outputs = (outputs[dataset.positive],)
    spec: Spec = {
        "kind": "network",
        "title": "Network",
        "note": note,
        "inputs": distinct(dataset.feature_labels, 40),
        "shortInputs": distinct(dataset.feature_labels, 12),
        "outputs": distinct(outputs, 14),
        "classes": dataset.class_names,
        "output": output_scale(dataset),
        "values": None if dataset.class_names else value_scale(dataset),
        "canEdit": can_edit,
        "canResize": can_resize,
        # Whether there can be one fewer, and whether there can be one more.
        "layerSteps": [bool(hidden), len(hidden) < MAX_LAYERS],
        "unitSteps": [[units > 1, units < MAX_UNITS] for units in hidden],
    }
    if can_edit:
        spec["note"] = "Green is positive, purple negative. Drag a line to change it."
    if fits_on_paper(dataset):
        spec["note"] += " Point at the plot, too." * can_edit
        return spec | feature_tables(dataset)
    # There is no honest picture of the whole input space, so a unit shows its value on rows.
    ordered = lane.rows[np.argsort(dataset.targets[lane.rows], kind="stable")]
    rows = ordered[np.linspace(0, len(ordered) - 1, _STRIPES).astype(int)]
    spec["note"] += f" Each stripe is a row, sorted by {short(dataset.target_name)}."
    return spec | {"rows": rows_for_player(dataset, rows)}


def hidden_panel(lane: FrameEncoder) -> Spec:
    dataset, units = lane.dataset, lane.run.network.sizes[-2]
    rows = lane.rows[:: -(-len(lane.rows) // _POINTS)]
    titles = ["what the output layer reads", "a direction at right angles"]
    note = f"A flat shadow of {units} dimensions."
    if units <= 2:
        titles, note = ["unit 1", "unit 2" if units == 2 else ""], ""
    if len(rows) < dataset.rows:
        note += f" A sample of {len(rows):,} of {dataset.rows:,} rows."
    keys = class_keys(dataset)
    x, y = (theme.axis(title, [-1.2, 1.2]) for title in titles)
    return {
        "kind": "hidden",
        "title": "The points as the last hidden layer sees them",
        "note": note,
        "figure": theme.figure(keys, x, y, legend_room(keys)),
        "rows": rows_for_player(dataset, rows),
        "values": None if dataset.class_names else value_scale(dataset),
    }
