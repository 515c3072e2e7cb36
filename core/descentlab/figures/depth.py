"""Layer by layer: how the units' values are spread, and how large the gradients are."""

import numpy as np

from descentlab.figures import theme
from descentlab.figures.frames import QUANTILES, FrameEncoder
from descentlab.figures.results import rows_for_player
from descentlab.figures.theme import Figure, Spec
from descentlab.model.activations import ACTIVATIONS

_ROWS, _FEWEST_ROWS = 300, 10
_PRODUCTS = 1_000_000  # rows × parameters, which the browser multiplies for each frame


def _by_layer(names: list[str], y: Spec) -> Figure:
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "tickangle": 0}
    x = theme.axis("layer", [-0.5, len(names) - 0.5], showgrid=False, fixedrange=True, **ticks)
    return theme.figure([], x, y, {"t": 22, "l": 62, "b": 42}, showlegend=False)


def _hidden_names(lane: FrameEncoder) -> list[str]:
    return [str(number) for number in range(1, len(lane.settings.hidden) + 1)]


def _span(names: tuple[str, ...]) -> list[float]:
    """What these activations give for inputs of an ordinary size."""
    z = np.linspace(-3, 3, 61)
    h = np.empty((len(names), len(z)))
    for name, values in zip(names, h, strict=True):
        ACTIVATIONS[name].apply(z, values)
    return [float(h.min().round()), float(h.max().round())]


def activations_panel(lane: FrameEncoder) -> Spec:
    training = lane.rows[lane.rows < lane.dataset.train_rows]
    most = int(np.clip(_PRODUCTS // lane.run.network.size, _FEWEST_ROWS, _ROWS))
    rows = np.random.RandomState(0).permutation(training)[:most]
    span = _span(lane.settings.activations)
    return {
        "kind": "activations",
        "title": "Activations by layer",
        "note": f"Wide where values are common, over {len(rows):,} training rows. "
        "Above: how much a unit varies between rows.",
        "figure": _by_layer(_hidden_names(lane), theme.axis("activation", span)),
        "rows": rows_for_player(lane.dataset, rows),
    }


def gradients_panel(lane: FrameEncoder) -> Spec:
    decades = [-5.0, 0.0]
    return {
        "kind": "gradients",
        "title": "Gradient size by layer",
        "note": "A box holds half of a layer's weights, and its line 90%. Above is the median.",
        "figure": _by_layer([*_hidden_names(lane), "out"], theme.axis("|∂loss/∂w|", decades)),
        "quantiles": [f"{share:.0%}" for share in QUANTILES],
        "ratio": "layer 1's median ÷ the output's",
    }
