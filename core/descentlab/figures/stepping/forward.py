"""The numbers of the forward pass and the loss, each with its working.

Positions count from 0: `layer`, a `unit` in it, a `source` that feeds it, and an `example` of the
batch. The source after the last one is the bias.
"""

import math
from html import escape

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.arrays import Array
from descentlab.data.dataset import Scaling
from descentlab.figures.stepping.activations import FORMULAS
from descentlab.figures.stepping.arithmetic import (
    Constant,
    Number,
    Term,
    add,
    call,
    exp,
    size,
    total,
)
from descentlab.figures.stepping.tags import symbol
from descentlab.model.losses import softmax

_LARGEST_POWER = 200  # a calculator overflows at e²³⁰


def name(kind: str, *positions: int) -> str:
    return "-".join([kind, *(str(position + 1) for position in positions)])


def entry(values: Array | None, *positions: int) -> float:
    """Raises IndexError where this network has no such number."""
    if values is None:
        raise IndexError
    return float(values[positions])


def is_output(u: Update, layer: int) -> bool:
    return layer == len(u.layers) - 1


def is_bias(u: Update, layer: int, source: int) -> bool:
    return source == u.network.sizes[layer]


def count(u: Update) -> Constant:
    return Constant(len(u.rows), symbol("n"))


def _given(
    kind: str, sign: str, value: float, about: str, raw: tuple[float, Scaling | None], *at: int
) -> Number:
    """A number from the data. `at` is its column and its example."""
    own, (column, example), (original, scaling) = name(kind, *at), at, raw
    if scaling is None:
        return Number(own, sign, value, about, example=example)
    parts = ("value", original), ("mean", scaling.offset[column]), ("spread", scaling.scale[column])
    start, mean, spread = (
        Number(f"{own}_{place}", word, float(part), f"The {word} in the data's own units.")
        for place, (word, part) in enumerate(parts, 1)
    )
    about += " It is standardised by the mean and spread of the training rows."
    return Number(own, sign, value, about, lambda: [(start - mean) / spread], example)


def x(u: Update, source: int, example: int) -> Number:
    data, row = u.dataset, u.rows[example]
    about = f"The input {escape(data.feature_labels[source])}."
    scaled = data.scale_inputs and source not in data.constant_features
    original = data.featurise(data.inputs[row : row + 1])[0, source] if scaled else 0
    raw = original, data.input_scaling if scaled else None
    value = entry(u.layers[0].below, source, example)
    return _given("x", symbol("x", source), value, about, raw, source, example)


def y(u: Update, unit: int, example: int) -> Number:
    data, row = u.dataset, u.rows[example]
    single, target = u.network.sizes[-1] == 1, data.y[row]
    if unit >= u.network.sizes[-1]:
        raise IndexError
    sign = symbol("y") if single else symbol("y", unit)
    if not data.class_names:
        raw = data.targets[row], data.target_scaling if data.scale_target else None
        about = f"The target, {escape(data.target_name)}."
        return _given("y", sign, float(target), about, raw, unit, example)
    meant = data.positive if single else unit
    about = f"1 if the example is “{escape(data.class_names[meant])}”, and 0 otherwise."
    return Number(name("y", unit, example), sign, float(target == meant), about, example=example)


def weight_symbol(u: Update, layer: int, unit: int, source: int) -> str:
    if is_bias(u, layer, source):
        return symbol("b", unit, layer=layer)
    return symbol("w", unit, source, layer=layer)


def weight(u: Update, layer: int, unit: int, source: int) -> Number:
    value = entry(u.network.layers(u.before)[layer], unit, source)
    origin = f"unit {source + 1} of layer {layer}" if layer else f"input {source + 1}"
    what = "bias of" if is_bias(u, layer, source) else f"weight from {origin} to"
    when = f"as update {u.number - 1:,} left it" if u.number > 1 else "as it starts"
    about = f"The {what} unit {unit + 1} of layer {layer + 1}, {when}."
    sign = weight_symbol(u, layer, unit, source)
    return Number(name("w", layer, unit, source), sign, value, about)


def given_to(u: Update, layer: int, source: int, example: int) -> Term:
    """What this source's weight multiplies."""
    if is_bias(u, layer, source):
        return Constant(1)
    if layer == 0:
        return x(u, source, example)
    return (h if u.layers[layer - 1].mask is None else a)(u, layer - 1, source, example)


def z(u: Update, layer: int, unit: int, example: int) -> Number:
    own, values = name("z", layer, unit, example), u.layers[layer]

    def term(source: int) -> Term:
        w = weight(u, layer, unit, source)
        return w if is_bias(u, layer, source) else w * given_to(u, layer, source, example)

    def workings() -> list[Term]:
        return [
            total(own, u.network.layers(u.before)[layer][unit] * values.below[:, example], term)
        ]

    about = f"The weighted sum of unit {unit + 1} in layer {layer + 1}."
    sign = symbol("z", unit, layer=layer)
    return Number(own, sign, entry(values.z, unit, example), about, workings, example)


def h(u: Update, layer: int, unit: int, example: int) -> Number:
    at = layer, unit, example
    return Number(
        name("h", *at),
        symbol("h", unit, layer=layer),
        entry(u.layers[layer].h, unit, example),
        f"The value of unit {unit + 1} in layer {layer + 1}: its activation function of the sum.",
        lambda: [FORMULAS[u.settings.activations[layer]].value(z(u, *at))],
        example,
    )


def mask(u: Update, layer: int, unit: int, example: int) -> Number:
    value = entry(u.layers[layer].mask, unit, example)
    chance = Constant(u.settings.dropouts[layer], "dropout")
    return Number(
        name("m", layer, unit, example),
        symbol("m", unit, layer=layer),
        value,
        "Dropout kept this unit, and scales it up." if value else "Dropout switched this unit off.",
        lambda: [1 / (1 - chance)] if value else [],
        example,
    )


def a(u: Update, layer: int, unit: int, example: int) -> Number:
    at = layer, unit, example
    kept = h(u, *at) * mask(u, *at)
    value = entry(u.layers[layer + 1].below, unit, example)
    about = f"What unit {unit + 1} in layer {layer + 1} passes on after dropout."
    return Number(
        name("a", *at), symbol("a", unit, layer=layer), value, about, lambda: [kept], example
    )


def output(u: Update, unit: int, example: int) -> Number:
    return z(u, len(u.layers) - 1, unit, example)


def _logits(u: Update, example: int) -> tuple[list[Term], Term | None]:
    """The outputs, and the largest if that must be taken off them to keep their powers in range."""
    outputs = [output(u, unit, example) for unit in range(u.network.sizes[-1])]
    if max(abs(each.value) for each in outputs) < _LARGEST_POWER:
        return list(outputs), None
    top = max(outputs, key=lambda each: each.value)
    return [each - top for each in outputs], top


def _powers(u: Update, own: str, example: int) -> Term:
    logits, top = _logits(u, example)
    values = u.layers[-1].z[:, example].astype(float)
    return total(own, np.exp(values - (values.max() if top else 0)), lambda k: exp(logits[k]))


def p(u: Update, unit: int, example: int) -> Number:
    own, logits = name("p", unit, example), u.layers[-1].z[:, [example]].astype(float)
    if len(logits) == 1:
        logit, value = output(u, unit, example), math.exp(-np.logaddexp(0, -logits.item()))
        working = 1 / (1 + exp(-logit)) if logit.value > -_LARGEST_POWER else exp(logit)
        about = f"The probability of “{escape(u.dataset.class_names[u.dataset.positive])}”."
        return Number(own, symbol("p"), value, about, lambda: [working], example)
    return Number(
        own,
        symbol("p", unit),
        entry(softmax(logits), unit, 0),
        f"The probability of “{escape(u.dataset.class_names[unit])}”.",
        lambda: [exp(_logits(u, example)[0][unit]) / _powers(u, own, example)],
        example,
    )


def _ln(term: Term) -> Term:
    return call("ln", math.log, term)


def _cross_entropy(u: Update, example: int) -> Term:
    """Where the true class's probability has too few digits, the loss comes from the outputs."""
    if u.network.sizes[-1] == 1:
        logit, chance = output(u, 0, example), p(u, 0, example)
        if u.losses[example] < 15:
            return -_ln(chance if y(u, 0, example).value else 1 - chance)
        return size(logit) + _ln(1 + exp(-size(logit)))
    true = int(u.dataset.y[u.rows[example]])
    if u.losses[example] < _LARGEST_POWER:
        return -_ln(p(u, true, example))
    return _ln(_powers(u, name("loss", example), example)) - _logits(u, example)[0][true]


def loss(u: Update, example: int) -> Number:
    def workings() -> list[Term]:
        if u.dataset.class_names:
            return [_cross_entropy(u, example)]
        guess, target = output(u, 0, example), y(u, 0, example)
        error, kind = guess - target, u.settings.loss
        if kind == "huber" and abs(guess.value - target.value) > 1:
            return [size(error) - 0.5]
        return [size(error) if kind == "absolute" else 0.5 * error**2]

    value, about = entry(u.losses, example), "What the network's output costs."
    return Number(name("loss", example), symbol("ℓ"), value, about, workings, example)


def mean_loss(u: Update) -> Number:
    return Number(
        "batch",
        symbol("L"),
        float(u.losses.mean(dtype=float)),
        "The loss of the batch: the mean over its examples.",
        lambda: [total("batch", u.losses, lambda example: loss(u, example)) / count(u)],
    )


def strength(u: Update, power: int) -> Constant:
    return Constant(u.settings.l1 if power == 1 else u.settings.l2, symbol("λ", power - 1))


def weight_sizes(u: Update, power: int) -> Number:
    """Σ|w| for the power 1, and Σw² for 2."""
    own, positions = f"l{power}", np.flatnonzero(u.network.is_weight)
    values = np.abs(u.before[positions].astype(float)) ** power

    def term(index: int) -> Term:
        w = weight(u, *u.locate(int(positions[index])))
        return size(w) if power == 1 else w**2

    sign = ("Σ|{}|", "Σ{}²")[power - 1].format(symbol("w"))
    about = (
        f"The sum of the {('sizes', 'squares')[power - 1]} of all weights. The biases are left out."
    )
    return Number(own, sign, float(values.sum()), about, lambda: [total(own, values, term)])


def objective(u: Update) -> Number:
    mean, sizes, squares = mean_loss(u), weight_sizes(u, 1), weight_sizes(u, 2)
    l1, l2 = strength(u, 1), strength(u, 2)
    penalties = [l2 / 2 * squares] * bool(l2.value) + [l1 * sizes] * bool(l1.value)
    value = mean.value + l2.value / 2 * squares.value + l1.value * sizes.value
    about = "The objective: the loss plus the penalties."
    return Number("objective", symbol("J"), value, about, lambda: [add(mean, *penalties)])
