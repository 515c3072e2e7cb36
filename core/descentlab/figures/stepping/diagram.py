"""The network as SVG, with one stage's numbers on it. A click on a line chooses that weight."""

from collections.abc import Callable, Collection, Mapping
from itertools import pairwise

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.arrays import Array
from descentlab.figures.stepping.arithmetic import Number
from descentlab.figures.stepping.forward import name
from descentlab.figures.stepping.tags import tag
from descentlab.figures.theme import MUTED, NEGATIVE, POSITIVE

MOST_UNITS = 8
Edge = tuple[int, int, int]  # layer, unit, source
_WIDTH, _SIDE, _FOOT = 360, 28, 20


def _color(value: float) -> str:
    return MUTED if not value else POSITIVE if value > 0 else NEGATIVE


def _brief(value: float) -> str:
    """Short enough to stand inside a unit."""
    text = f"{value:z.{3 if 0 < abs(value) < 0.1 else 2 if abs(value) < 10 else 0}f}"
    if value and not 0.001 <= abs(value) < 1000:
        text = f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e")
    return text.replace("-", "−")


def _places(sizes: tuple[int, ...], wanted: list[Edge]) -> tuple[list[dict[int, complex]], int]:
    """Each column's units as points x + iy, and the height. Wide layers keep the wanted units."""
    height = max(200, 41 * min(max(sizes), MOST_UNITS))
    columns = []
    for column, size in enumerate(sizes):
        ends = [unit for layer, unit, _ in wanted if layer + 1 == column]
        ends += [source for layer, _, source in wanted if layer == column and source < size]
        units = sorted(list(dict.fromkeys([*ends, *range(size)]))[:MOST_UNITS])
        x = _SIDE + column * (_WIDTH - 2 * _SIDE) / (len(sizes) - 1)
        columns.append(
            {unit: complex(x, (i + 0.5) * height / len(units)) for i, unit in enumerate(units)}
        )
    return columns, height


def _line(start: complex, end: complex, look: str, **more: object) -> str:
    path = f"M{start.real:.0f} {start.imag:.0f}L{end.real:.0f} {end.imag:.0f}"
    return tag("path", look, d=path, **more)


def _text(place: complex, text: str, look: str = "") -> str:
    return tag("text", look, text, x=round(place.real), y=round(place.imag))


def diagram(
    u: Update,
    label: str,
    chosen: Edge,
    edges: Mapping[int, Array],
    unit_number: Callable[[int, int], Number | None],
    lit: Collection[Edge] = (),
) -> str:
    """`edges` are matrices by layer, and the layers that they leave out are grey. `unit_number`
    is given a column, the inputs being column 0, and a unit. `lit` are the lines of paths."""
    sizes = u.network.sizes
    places, height = _places(sizes, [chosen, *lit])
    largest = max((float(np.abs(values[:, :-1]).max()) for values in edges.values()), default=0)
    roomy, few = len(sizes) <= 7, max(sizes) <= 2 and len(sizes) <= 3
    below, lines, above = [], [], []
    for layer, (sources, units) in enumerate(pairwise(places)):
        for unit, end in units.items():
            for source, start in sources.items():
                edge = layer, unit, source
                value = float(edges[layer][unit, source]) if layer in edges else 0.0
                if edge == chosen or edge in lit:
                    below.append(_line(start, end, "chosen" if edge == chosen else "lit"))
                width = f"{0.6 + 3.4 * abs(value) / (largest or 1):.1f}"
                faint = "faint" if (lit or not value) and edge != chosen and edge not in lit else ""
                lines.append(_line(start, end, faint, stroke=_color(value), stroke_width=width))
                lines.append(_line(start, end, "reach", data_pick=name("edge", *edge)))
                if few and layer in edges:
                    above.append(_text(start + 0.3 * (end - start), _brief(value), "on-line"))
    for column, units in enumerate(places):
        for unit, place in units.items():
            number = unit_number(column, unit)
            is_chosen = chosen == (column - 1, unit, sizes[column - 1])  # its bias is
            circle = tag(
                "circle",
                "chosen" * is_chosen,
                cx=round(place.real),
                cy=round(place.imag),
                r=23 if few else 19 if roomy else 10,
                stroke=_color(number.value if number else 0),
            )
            inside = _text(place, _brief(number.value)) if number and roomy else ""
            above.append(tag("g", "", circle, inside, data_pick=number and number.name))
        foot = complex(next(iter(units.values())).real, height + _FOOT / 2)
        title = "inputs" if column == 0 else f"layer {column}" if roomy else str(column)
        above.append(_text(foot, title))
    box = f"0 0 {_WIDTH} {height + _FOOT}"
    return tag(
        "svg",
        "diagram-svg" + " few" * few,
        *below,
        *lines,
        *above,
        viewBox=box,
        role="img",
        aria_label=label,
    )
