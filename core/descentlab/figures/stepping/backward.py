"""The numbers of the backward pass, and the same gradient by the chain rule, path by path."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.figures.stepping import forward
from descentlab.figures.stepping.activations import FORMULAS
from descentlab.figures.stepping.arithmetic import Constant, Number, Term, call, total
from descentlab.figures.stepping.forward import entry, is_bias, is_output, name
from descentlab.figures.stepping.tags import symbol, tag

NUDGE = 0.001  # large enough for a calculator's digits


def clip(term: Term, limit: Term) -> Term:
    return call("clip", lambda value, low, high: min(max(value, low), high), term, -limit, limit)


def slope(u: Update, layer: int, unit: int, example: int) -> Number:
    at, value = (layer, unit, example), entry(u.layers[layer].slope, unit, example)
    formulas = FORMULAS[u.settings.activations[layer]]
    return Number(
        name("slope", *at),
        f"{symbol('f')}′({symbol('z', unit, layer=layer)})",
        value,
        f"The slope of the activation function at this unit's sum: {formulas.in_words}.",
        lambda: [formulas.slope(forward.z(u, *at), forward.h(u, *at))],
        example,
    )


def _through(u: Update, term: Term, layer: int, unit: int, example: int) -> Term:
    """Back through a hidden unit: its dropout mask, if any, and its activation."""
    if u.layers[layer].mask is not None:
        term *= forward.mask(u, layer, unit, example)
    return term * slope(u, layer, unit, example)


def _output_error(u: Update, unit: int, example: int) -> Term:
    guess = (forward.p if u.dataset.class_names else forward.output)(u, unit, example)
    error = guess - forward.y(u, unit, example)
    if u.settings.loss == "absolute":
        return call("sign", lambda value: float(np.sign(value)), error)
    return clip(error, Constant(1)) if u.settings.loss == "huber" else error


def delta(u: Update, layer: int, unit: int, example: int) -> Number:
    own = name("delta", layer, unit, example)

    def term(above: int) -> Term:
        return forward.weight(u, layer + 1, above, unit) * delta(u, layer + 1, above, example)

    def workings() -> list[Term]:
        if is_output(u, layer):
            return [_output_error(u, unit, example) / forward.count(u)]
        weights = u.network.layers(u.before)[layer + 1][:, unit]
        pulled = total(own, weights * u.layers[layer + 1].delta[:, example], term)
        return [_through(u, pulled, layer, unit, example)]

    about = (
        f"∂L/∂z: how fast the loss changes with the sum of unit {unit + 1} in layer {layer + 1}."
    )
    value = entry(u.layers[layer].delta, unit, example)
    return Number(own, symbol("δ", unit, layer=layer), value, about, workings, example)


def _times_input(u: Update, term: Term, layer: int, source: int, example: int) -> Term:
    return term if is_bias(u, layer, source) else term * forward.given_to(u, layer, source, example)


def _over_the_batch(u: Update, layer: int, unit: int, source: int, by_shares: bool) -> Term:
    def term(example: int) -> Term:
        if by_shares:
            return share(u, layer, unit, source, example)
        return _times_input(u, delta(u, layer, unit, example), layer, source, example)

    values = u.layers[layer].delta[unit] * u.layers[layer].below[source]
    summed = total(name("g", layer, unit, source), values, term)
    if u.settings.l2 and not is_bias(u, layer, source):
        return summed + forward.strength(u, 2) * forward.weight(u, layer, unit, source)
    return summed


def gradient(u: Update, layer: int, unit: int, source: int) -> Number:
    at = layer, unit, source
    return Number(
        name("g", *at),
        f"∂{symbol('J' if u.settings.l2 else 'L')}/∂{forward.weight_symbol(u, *at)}",
        entry(u.network.layers(u.gradient)[layer], unit, source),
        "The gradient: how fast the loss changes with this weight, over the whole batch.",
        lambda: [_over_the_batch(u, *at, by_shares=False)],
    )


def gradient_by_shares(u: Update, layer: int, unit: int, source: int) -> Number:
    at = layer, unit, source
    return replace(gradient(u, *at), workings=lambda: [_over_the_batch(u, *at, by_shares=True)])


def _path_value(u: Update, layer: int, source: int, example: int, units: Sequence[int]) -> float:
    weights, value = u.network.layers(u.before), entry(u.layers[layer].below, source, example)
    for at, (unit, above) in enumerate(pairwise(units), layer):
        values = u.layers[at]
        kept = 1.0 if values.mask is None else entry(values.mask, unit, example)
        value *= entry(values.slope, unit, example) * kept * entry(weights[at + 1], above, unit)
    return value * entry(u.layers[layer + len(units) - 1].delta, units[-1], example)


def path(u: Update, layer: int, source: int, example: int, *units: int) -> Number:
    """From a source through these units, one a layer. If they stop short of an output, it is the
    sum of all the paths that begin like this."""
    own, last = name("path", layer, source, example, *units), layer + len(units) - 1

    def workings() -> list[Term]:
        product: Term = delta(u, last, units[-1], example)
        for at, (unit, above) in reversed(list(enumerate(pairwise(units), layer))):
            product = _through(
                u, product * forward.weight(u, at + 1, above, unit), at, unit, example
            )
        product = _times_input(u, product, layer, source, example)
        if is_output(u, last):
            return [product]
        ways = range(u.network.sizes[last + 2])
        onward = [path(u, layer, source, example, *units, above) for above in ways]
        return [product, total(own, np.array([way.value for way in onward]), onward.__getitem__)]

    route = " → ".join(symbol("z", unit, layer=at) for at, unit in enumerate(units, layer))
    sign = tag("sub", "", "→".join(str(unit + 1) for unit in units))
    sign = ("path" if is_output(u, last) else "paths") + sign
    start = forward.weight_symbol(u, layer, units[0], source)
    about = f"The path {start} → {route} → {symbol('L')}: the product of the slopes along it."
    if not is_output(u, last):
        about = f"All paths that begin {start} → {route}. The δ holds the rest of their way."
    value = _path_value(u, layer, source, example, units)
    return Number(own, sign, value, about, workings, example)


def share(u: Update, layer: int, unit: int, source: int, example: int) -> Number:
    whole = path(u, layer, source, example, unit)
    about = (
        "One example's share of the gradient: the sum over all paths from the weight to the loss."
    )
    return replace(
        whole, name=name("share", layer, unit, source, example), symbol="share", about=about
    )


def nudged(u: Update, layer: int, unit: int, source: int) -> Number:
    """The slope that is measured by moving one weight a little each way."""
    own, letter = name("nudged", layer, unit, source), symbol("J" if u.settings.l2 else "L")
    entry(u.network.layers(u.before)[layer], unit, source)
    position, step = u.position(layer, unit, source), Constant(NUDGE)
    raised, lowered = (
        Number(
            f"{own}_{place}",
            f"{letter}({symbol('w')} {sign} {NUDGE})",
            u.objective.nudged(position, by),
            f"The batch's loss{' plus L2' * bool(u.settings.l2)}, from a new forward pass with "
            f"this one weight {word} by {NUDGE}.",
        )
        for place, sign, by, word in ((1, "+", NUDGE, "raised"), (2, "−", -NUDGE, "lowered"))
    )
    value = (raised.value - lowered.value) / (2 * NUDGE)
    about = "The slope of the loss, measured by moving this weight a little each way."
    return Number(own, "slope", value, about, lambda: [(raised - lowered) / (2 * step)])
