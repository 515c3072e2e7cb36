"""The stages of an update, in order, and what each one shows."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.experiment.experiment import Experiment
from descentlab.figures.stepping import backward, chain, descent, forward, pictures, sheet
from descentlab.figures.stepping.activations import FORMULAS
from descentlab.figures.stepping.arithmetic import Number
from descentlab.figures.stepping.batch import minibatch
from descentlab.figures.stepping.diagram import diagram
from descentlab.figures.stepping.layout import (
    FEW,
    SMALL,
    Focus,
    Kind,
    Stage,
    drawn,
    each,
    each_unit,
    each_weight,
    examples,
)
from descentlab.figures.stepping.sheet import heading, lines, note, paragraph
from descentlab.figures.stepping.tags import symbol

_FEW_WEIGHTS = 6
_HELP = {
    "absolute": " sign gives −1, 0 or 1.",
    "huber": " clip keeps its first number between the other two.",
}


def stage_names(experiment: Experiment) -> list[str]:
    layers = range(len(experiment.hidden) + 1, 0, -1)
    gradients = [f"Gradient {n}" for n in layers] if experiment.hidden else ["Gradient"]
    return ["Minibatch", "Forward", "Loss", *gradients, "Chain rule", "Update"]


def move(update: int, position: int, by: int, stages: int, updates: int) -> tuple[int, int]:
    """The update (from 1) and the stage that lie `by` stages on, stopping at the run's ends."""
    place = min(max((update - 1) * stages + position + by, 0), updates * stages - 1)
    return place // stages + 1, place % stages


def stage(update: Update, position: int, focus: Focus) -> Stage:
    """The stage at this position in `stage_names`."""
    gradients = [partial(_gradient, layer=i) for i in reversed(range(len(update.layers)))]
    makers: list[Callable[[Update, Focus], Stage]]
    makers = [minibatch, _forward, _loss, *gradients, _chain_rule, _step]
    return makers[position](update, focus)


def _forward(u: Update, focus: Focus) -> Stage:
    k, parts = focus.example, []
    for example, (layer, values) in product(examples(u, focus), enumerate(u.layers)):
        kinds: list[Kind] = [forward.z, *[forward.h] * (values.h is not None)]
        kinds += [forward.a] * (values.mask is not None)
        title = "the output" if values.h is None else u.network.activations[layer].label
        parts += [
            heading(f"Example {example + 1:,}, layer {layer + 1}: {title}"),
            each_unit(u, focus, layer, example, kinds),
        ]
    sentence = (
        f"An example goes through the network. Each unit multiplies its inputs by its "
        f"weights {symbol('w')} and adds its bias {symbol('b')}, which gives {symbol('z')}."
    )
    if len(u.layers) > 1:
        sentence += f" A hidden unit then bends {symbol('z')} into {symbol('h')}."
    if u.settings.dropout:
        sentence += f" Dropout's mask {symbol('m')} switches units off and scales up the rest."
    sentence += (
        f" In {symbol('w', 1, 0, layer=0)}, (1) is the layer, and 2,1 means to unit 2 from 1."
    )
    weights = dict(enumerate(u.network.layers(u.before)))
    draw = partial(diagram, u, chosen=focus.weight, edges=weights, unit_number=chain.values(u, k))
    caption = (
        f"Lines are weights, green if positive. Circles hold the values for example {k + 1:,}."
    )
    return drawn(u, caption, draw, paragraph(sentence), *parts)


def _loss(u: Update, focus: Focus) -> Stage:
    k, outputs, rows, settings = focus.example, u.network.sizes[-1], len(u.rows), u.settings
    sentence = f"The loss {symbol('ℓ')} measures how far an output is from its target."
    if u.dataset.class_names:
        turns = "Softmax turns the outputs into probabilities"
        turns = "The sigmoid turns the output into a probability" if outputs == 1 else turns
        sentence = (
            f"{turns} {symbol('p')}, where exp(z) is eᶻ. The less likely the true class, the "
            f"larger the loss {symbol('ℓ')}."
        )
    if settings.loss == "huber":
        sentence += " Huber's loss is squared for an error up to 1, and absolute beyond."
    parts = [paragraph(sentence)]
    for example in examples(u, focus):
        parts.append(heading(f"Example {example + 1:,}"))
        if u.dataset.class_names:
            true = int(u.dataset.y[u.rows[example]]) if outputs > 1 else 0
            parts.append(each(outputs, true, "classes", partial(forward.p, u, example=example)))
        parts.append(lines(forward.loss(u, example)))
    parts += [
        heading("The whole batch"),
        note(f"A number in square brackets names an example, and {symbol('n')} is {rows:,}."),
        lines(forward.mean_loss(u)),
    ]
    if powers := [power for power in (2, 1) if forward.strength(u, power).value]:
        sizes = [forward.weight_sizes(u, power) for power in powers]
        parts += [
            heading("With the penalty"),
            note(f"{symbol('λ')} is a penalty's strength."),
            lines(*sizes) if u.network.size <= SMALL else "",
            lines(forward.objective(u)),
        ]
    caption = "Each example's loss" + (", in its class's colour." if u.dataset.class_names else ".")
    return Stage(pictures.losses(u, k), caption, "".join(parts))


def _verdict(u: Update, layer: int) -> str:
    check, size = u.check(layer), u.network.layers(u.gradient)[layer].size
    which = f"all {size} gradients of this layer"
    if len(check.positions) < size:
        which = f"the {len(check.positions)} of this layer's {size:,} gradients that were tried"
    if check.agrees:
        return f"As a check, nudging each weight and measuring the loss agrees on {which}."
    return (
        f"Nudging a weight and measuring the loss differs by up to {check.error:.2g} on {which}. "
        "That happens at a corner of ReLU or the absolute loss, which has no one slope."
    )


def _gradient(u: Update, focus: Focus, layer: int) -> Stage:
    k, values = focus.example, u.layers[layer]
    sentence = f"{symbol('δ')} says how fast the loss changes with a unit's {symbol('z')}. "
    if values.slope is None:
        kinds: list[Kind] = [backward.delta]
        sentence += "At the output it comes from the loss: the error, divided by the "
        sentence += f"{symbol('n')} examples.{_HELP.get(u.settings.loss, '')}"
    else:
        kinds = [backward.slope, backward.delta]
        sentence += (
            f"It comes back from layer {layer + 2} along the weights, times the slope f′ of "
        )
        sentence += f"the activation. Here {FORMULAS[u.settings.activations[layer]].in_words}."
    penalty = " J is the loss plus L2, which adds its own slope to a weight." * bool(u.settings.l2)

    def unit_number(column: int, unit: int) -> Number | None:
        return backward.delta(u, column - 1, unit, k) if column > layer else None

    edges = {layer: u.network.layers(u.gradient)[layer]}
    return drawn(
        u,
        f"Lines are gradients, green if positive. Circles hold δ for example {k + 1:,}.",
        partial(diagram, u, chosen=focus.weight, edges=edges, unit_number=unit_number),
        paragraph(sentence),
        *(
            heading(f"Example {example + 1:,}") + each_unit(u, focus, layer, example, kinds)
            for example in examples(u, focus)
        ),
        heading("The gradients, over the whole batch"),
        note(
            "A gradient says how fast the loss changes with a weight. It is δ times the weight's "
            f"input, added over the examples, whose numbers are in square brackets.{penalty}"
        ),
        each_weight(u, focus, layer, backward.gradient, _FEW_WEIGHTS * (len(u.rows) <= FEW)),
        note(_verdict(u, layer)),
    )


def _chain_rule(u: Update, focus: Focus) -> Stage:
    k, weights = focus.example, dict(enumerate(u.network.layers(u.before)))
    lit = chain.lit(u, focus.weight, focus.path)
    return drawn(
        u,
        "The weight is blue and its paths are orange. Click a path's result to see it alone.",
        partial(
            diagram, u, chosen=focus.weight, edges=weights, unit_number=chain.values(u, k), lit=lit
        ),
        chain.written_out(u, focus.weight, k),
    )


def _step(u: Update, focus: Focus) -> Stage:
    settings, optimizer, rate = u.settings, u.optimizer_after, descent.rate(u)
    sentence = (
        f"{optimizer.label} moves every weight against its gradient {symbol('g')}. The learning "
        f"rate {rate.symbol} = {sheet.cell(rate)} sets how far."
        + f" {symbol('β')} is the momentum." * optimizer.has_velocity
        + " L1 then pulls it toward 0: clip keeps its first number between the other two."
        * bool(settings.l1)
    )
    parts = [paragraph(sentence)]
    if rate.workings():
        parts += [lines(rate), note("The angle is in radians.") * (settings.schedule == "cosine")]
    steps = descent.Step(u, *focus.weight).lines
    if len(steps) > 1:
        parts += [heading("The chosen weight"), *(note(step.about) + lines(step) for step in steps)]
    for layer in range(len(u.layers)):
        values = each_weight(u, focus, layer, descent.new_weight, _FEW_WEIGHTS)
        parts += [heading(f"Layer {layer + 1}"), values]
    if not np.array_equal(u.shrunk, u.after):
        parts.append(note("After this update, some weights were set by hand."))
    moves = dict(enumerate(u.network.layers(u.shrunk - u.before)))
    draw = partial(diagram, u, chosen=focus.weight, edges=moves, unit_number=lambda *_: None)
    return drawn(u, "Lines are the changes in the weights, green if upward.", draw, *parts)
