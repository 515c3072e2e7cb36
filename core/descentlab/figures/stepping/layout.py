"""What a stage is made of, and how much of it is worked out without a click."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from descentlab.analysis.one_update import Update
from descentlab.figures.stepping import sheet
from descentlab.figures.stepping.arithmetic import Number
from descentlab.figures.stepping.diagram import MOST_UNITS, Edge
from descentlab.figures.stepping.sheet import lines
from descentlab.figures.theme import Figure

FEW = 4  # up to so many numbers of a kind are all worked out; of more, only the chosen one is
SMALL = 20  # weights and biases
Kind = Callable[..., Number]


class Focus(NamedTuple):
    """What the visitor follows through the update."""

    example: int
    weight: Edge
    path: str = ""  # the name of the one whose working is open, if any


class Stage(NamedTuple):
    picture: Figure | str  # for Plotly, or SVG
    caption: str
    sheet: str


def drawn(u: Update, caption: str, draw: Callable[[str], str], *parts: str) -> Stage:
    caption += f" Wide layers show {MOST_UNITS} units." * (max(u.network.sizes) > MOST_UNITS)
    return Stage(draw(caption), caption, "".join(parts))


def each(
    count: int, chosen: int, things: str, *kinds: Callable[[int], Number], few: int = FEW
) -> str:
    """Every one worked out, or else the chosen one, and the values of the others."""
    if count <= few:
        return lines(*(kind(i) for i in range(count) for kind in kinds))
    shown = sheet.page_of(count, chosen)
    values = (sheet.cells([kind(i) for i in shown]) for kind in kinds)
    worked = lines(*(kind(chosen) for kind in kinds))
    return worked + "".join(values) + sheet.rest(shown, count, things)


def examples(u: Update, focus: Focus) -> range:
    """Those that are worked out: the chosen one, or all of them where there is room."""
    roomy = len(u.rows) <= 2 and u.network.size <= SMALL
    return range(len(u.rows)) if roomy else range(focus.example, focus.example + 1)


def each_unit(u: Update, focus: Focus, layer: int, example: int, kinds: list[Kind]) -> str:
    chosen = focus.weight[1] if focus.weight[0] == layer else 0
    numbers = (partial(kind, u, layer, example=example) for kind in kinds)
    return each(u.network.sizes[layer + 1], chosen, "units", *numbers)


def each_weight(u: Update, focus: Focus, layer: int, kind: Kind, few: int) -> str:
    units, sources = u.network.shapes[layer]
    chosen = focus.weight[1] * sources + focus.weight[2] if focus.weight[0] == layer else 0
    return each(
        units * sources, chosen, "weights", lambda i: kind(u, layer, *divmod(i, sources)), few=few
    )
