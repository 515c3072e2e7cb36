"""Colours, axes and text, shared by every figure.

Figures are plain dicts in Plotly's schema: building a `go.Figure` takes longer than a slider may.
"""

import html
from base64 import b64encode
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from descentlab.arrays import Array

Figure = dict[str, Any]
Spec = dict[str, Any]  # what the player needs to draw one panel

# After Okabe and Ito, lightened to stand on dark as well. Marker shape is the second cue.
_COLORS = (
    *("#2b87d1", "#e69f00", "#009e73", "#cc79a7", "#d55e00"),
    *("#56b4e9", "#8f7ae5", "#a6a632", "#8c6d4f", "#8a8f98"),
)
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "star")
INK = "#444c56"  # the player swaps this for the page's text colour
BLANK = "#fefeff"  # and this for the colour of its background
TEST, MUTED, LEARNED = "#e0457b", "#8a8f98", _COLORS[0]
NEGATIVE, POSITIVE = "#a05bd8", "#12a394"  # signed values: weights, activations, targets
_GRID = "rgba(128,128,128,0.18)"


def color(index: int) -> str:
    return _COLORS[index % len(_COLORS)]


def symbol(index: int) -> str:
    return _SYMBOLS[index % len(_SYMBOLS)]


def short(text: str, most: int = 24) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def distinct(names: Sequence[str], most: int) -> list[str]:
    """Short names. Those that would read alike lose their shared beginning, and not their end."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(short(name, most), []).append(name)
    shown = {}
    for text, group in alike.items():
        if len(group) == 1:
            shown[group[0]] = text
            continue
        pairs = zip(min(group), max(group), strict=False)
        shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        word = max(map(shared.rfind, " _-.=")) + 1
        start = max(word, len(shared) - most // 3)
        ends = distinct(["…" + name[start:] for name in group], most)
        shown |= dict(zip(group, ends, strict=True))
    return [shown[name] for name in names]


def plain(text: str, most: int = 40) -> str:
    """Users' text for a Plotly label, where tags, $maths$ and %{templates} would be read."""
    return html.escape(short(text, most), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def packed(values: Array) -> dict[str, str]:
    """A flat array in Plotly's base64 form. Large or far-off values keep double precision."""
    sizes = np.abs(finite := values[np.isfinite(values)])
    wide = finite.size and not 1e-30 < sizes.max() < min(1e30, 1e3 * np.ptp(finite))
    dtype = "f8" if wide else "f4"
    return {"dtype": dtype, "bdata": b64encode(values.astype(f"<{dtype}").tobytes()).decode()}


def padded(values: Array, share: float = 0.08) -> list[float]:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or 0.1 * abs(high) or 1.0
    return [low - margin, high + margin]


def axis(title: str, span: list[float] | None = None, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": 14}},
        "type": "linear",
        "gridcolor": _GRID,
        "zeroline": False,
        "showline": True,
        "mirror": True,
        "linecolor": "rgba(128,128,128,0.45)",
        "automargin": False,
        "exponentformat": "power",
        **({} if span is None else {"range": span}),
        **more,
    }


def figure(
    traces: list[dict[str, Any]],
    x: dict[str, Any],
    y: dict[str, Any],
    margin: dict[str, int] | None = None,
    **layout: Any,
) -> Figure:
    """Margins are fixed, so that the player knows where the axes are without asking Plotly."""
    return {
        "data": traces,
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "margin": {"l": 58, "r": 12, "t": 26, "b": 46, "autoexpand": False, **(margin or {})},
            "font": {"size": 13, "color": INK},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "hovermode": "closest",
            "showlegend": True,
            "legend": {
                "orientation": "h",
                "x": 0.99,
                "xref": "container",  # so that it may be wider than the axes
                "xanchor": "right",
                "y": 1,
                "yanchor": "bottom",
                "itemclick": False,
                "itemdoubleclick": False,
                "maxheight": 90,
            },
            **layout,
        },
    }


def key(name: str, **look: Any) -> dict[str, Any]:
    """A legend entry for marks that the player draws itself."""
    mode = "lines" if "line" in look else "markers"
    return {"type": "scatter", "x": [None], "y": [None], "name": name, "mode": mode, **look}
