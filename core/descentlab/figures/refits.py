"""Many fits to fresh samples, drawn over the truth."""

from typing import Any

import numpy as np

from descentlab.arrays import Array
from descentlab.compare.refits import Refits
from descentlab.data.features import input_label
from descentlab.figures import theme
from descentlab.figures.field import line_trace
from descentlab.figures.theme import INK, LEARNED, MUTED, Figure, packed

_MOST_POINTS = 300


def refits_figure(refits: Refits) -> Figure:
    x, sample = refits.line[:, 0], refits.sample

    def lines(heights: Array, name: str, **line: Any) -> dict[str, Any]:
        """`heights` is (lines, points). A gap ends each line."""
        gapped = np.column_stack([heights, np.full(len(heights), np.nan)])
        points = np.column_stack([np.tile(np.append(x, np.nan), len(heights)), gapped.ravel()])
        return line_trace(points, name, line)

    # A trace a fit, so that they darken where they agree.
    fits = [lines(fit[None], "", color=LEARNED, width=1) for fit in refits.fits]
    traces = [fit | {"opacity": 0.3, "showlegend": False} for fit in fits]
    traces += [
        theme.key(f"{len(fits):,} fits", line={"color": LEARNED, "width": 1}),
        lines(refits.fits.mean(axis=0)[None], "average", color=theme.color(4), width=3.5),
        lines(refits.truth[None], "truth", color=INK, width=2.5, dash="dash"),
    ]
    label, seen = input_label(0), refits.truth
    if refits.line.shape[1] == 1:
        rows = slice(0, min(sample.train_rows, _MOST_POINTS))
        places = {"x": packed(sample.inputs[rows, 0]), "y": packed(sample.targets[rows])}
        look = {"marker": {"color": MUTED, "size": 7}, "hoverinfo": "skip"}
        traces.append(theme.key("one sample", **look) | places)
        seen = np.append(seen, sample.targets[rows])
    else:
        label += ", with the other inputs at 0"
    # The axes follow the data and not the fits, so they stand still while the model changes.
    spread = np.sqrt(refits.noise) * np.array([[-1], [1]])
    upward = theme.axis("y", theme.padded(np.append(seen, refits.truth + spread), 0.3))
    return theme.figure(traces, theme.axis(label, theme.padded(x, 0)), upward, {"t": 48})


def decomposition(refits: Refits) -> dict[str, list[str]]:
    """Columns of text."""
    terms = {"Bias²": refits.bias_squared, "Variance": refits.variance, "Noise": refits.noise}
    terms |= {"Sum": sum(terms.values()), "Measured": refits.error}
    return {name: [f"{value:#.3g}".removesuffix(".")] for name, value in terms.items()}
