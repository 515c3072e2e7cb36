"""The chain rule for one weight and one example: each path to the loss, and their sum."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, product
from math import prod

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.figures.stepping import backward, forward, sheet
from descentlab.figures.stepping.arithmetic import Number, total
from descentlab.figures.stepping.diagram import MOST_UNITS, Edge
from descentlab.figures.stepping.sheet import heading, lines, note, paragraph
from descentlab.figures.stepping.tags import symbol

_MOST_PATHS = 16  # more are gathered by the next unit on their way


def values(u: Update, example: int) -> Callable[[int, int], Number]:
    """For the diagram: the value of a unit, by its column."""

    def value(column: int, unit: int) -> Number:
        if column == len(u.layers):
            return forward.output(u, unit, example)
        passed_on = forward.given_to(u, column, unit, example)
        assert isinstance(passed_on, Number)
        return passed_on

    return value


def lit(u: Update, weight: Edge, opened: str) -> list[Edge]:
    """The lines of the weight's paths, or of those among them whose number is open."""
    layer, unit, source = weight
    route, places = [unit], opened.partition("_")[0].split("-")
    if places[:3] == forward.name("path", layer, source).split("-") and int(places[4]) == unit + 1:
        route = [int(place) - 1 for place in places[4:]]
    onward = [range(min(size, MOST_UNITS)) for size in u.network.sizes[layer + 1 + len(route) :]]
    columns = [*([one] for one in route), *map(list, onward)]
    return [weight] + [
        (at, above, below)
        for at, (belows, aboves) in enumerate(pairwise(columns), layer + 1)
        for below, above in product(belows, aboves)
    ]


def _in_symbols(u: Update, weight: Edge) -> str:
    """The chain along one path, from the loss back to the weight."""
    passed = "a" if u.settings.dropout else "h"
    links = [symbol("L"), symbol("z", layer=len(u.layers) - 1)]
    for layer in reversed(range(weight[0], len(u.layers) - 1)):
        links += [symbol(passed, layer=layer), symbol("z", layer=layer)]
    links.append(forward.weight_symbol(u, *weight))
    return " × ".join(f"∂{top}/∂{bottom}" for top, bottom in pairwise(links))


def written_out(u: Update, weight: Edge, example: int) -> str:
    layer, unit, source = weight
    above = u.network.sizes[layer + 2 :]
    count = prod(above)
    routes = product(*map(range, above if count <= _MOST_PATHS else above[:1]))
    paths = [backward.path(u, layer, source, example, unit, *route) for route in routes]
    share = backward.share(u, *weight, example)
    amounts = np.array([path.value for path in paths])
    whole = forward.name("path", layer, source, example, unit)
    summed = replace(share, workings=lambda: [total(whole, amounts, paths.__getitem__)])

    last = "1 for a bias" if forward.is_bias(u, layer, source) else "the weight's own input"
    between = "then a weight and the slope f′ for each hidden unit on the way, " * bool(above)
    between += "with dropout's mask, " * bool(above and u.settings.dropout)
    parts = [
        paragraph(
            f"A change in {forward.weight_symbol(u, *weight)} reaches the loss along "
            f"{f'{count:,} paths' if count > 1 else 'one path'}. The chain rule multiplies the "
            f"slopes along a path{', and adds the paths' * (count > 1)}."
        ),
        paragraph(_in_symbols(u, weight)),
        note(f"In this order they are the output's δ, {between}and {last}."),
        heading(f"Example {example + 1:,}"),
    ]
    if len(above) > 1 and count > _MOST_PATHS:
        parts.append(
            note(
                "So many paths are gathered by the next unit that they pass, whose δ holds the "
                "rest of their way. Click a result to split it into its paths."
            )
        )
    if len(paths) <= _MOST_PATHS:
        parts.append(lines(*paths, summed) if above else lines(share))
    else:
        parts += [lines(paths[0]), sheet.cells(paths), lines(summed)]
    parts += [
        heading("The whole batch"),
        note("Each example has such a share. Together they are the gradient."),
        lines(backward.gradient_by_shares(u, *weight)),
        heading("A check without calculus"),
        note("Move the weight a little each way. The measured slope should be near the gradient."),
        lines(backward.nudged(u, *weight)),
    ]
    return "".join(parts)
