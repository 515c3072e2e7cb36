"""The stages of an update, in order, and what each one shows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from descentlab.analysis.one_update import Update
from descentlab.experiment.experiment import Experiment
from descentlab.figures.stepping import equations, optimizer_equations, pictures
from descentlab.figures.stepping.equations import Equation
from descentlab.figures.theme import Figure


@dataclass(frozen=True)
class Stage:
    """Its text is Markdown, and holds none of a user's."""

    sentence: str
    figure: Figure
    caption: str
    equations: list[Equation]
    note: str = ""


def stage_names(experiment: Experiment) -> list[str]:
    layers = range(len(experiment.hidden) + 1, 0, -1)
    gradients = [f"Gradient {n}" for n in layers] if experiment.hidden else ["Gradient"]
    return ["Minibatch", "Forward", "Loss", *gradients, "Update"]


def move(update: int, position: int, by: int, stages: int, updates: int) -> tuple[int, int]:
    """The update (from 1) and the stage that lie `by` stages on, stopping at the run's ends."""
    place = min(max((update - 1) * stages + position + by, 0), updates * stages - 1)
    return place // stages + 1, place % stages


def stage(update: Update, position: int) -> Stage:
    """The stage at this position in `stage_names`."""
    backward = [partial(_gradient, index=i) for i in reversed(range(len(update.layers)))]
    makers: list[Callable[[Update], Stage]] = [_minibatch, _forward, _loss, *backward, _step]
    return makers[position](update)


def _cut(update: Update) -> str:
    most = pictures.MOST_UNITS
    return (
        f" Wide layers show their first {most} units." if max(update.network.sizes) > most else ""
    )


def _minibatch(update: Update) -> Stage:
    data, rows = update.dataset, len(update.rows)
    order = "shuffled anew each epoch" if update.settings.shuffle else "always in the same order"
    taken = f"*n* = {rows:,} of the {data.train_rows:,} training rows, {order}"
    if update.batches == 1:
        taken = f"all *n* = {rows:,} training rows"
    scaled = " They are standardised." if data.scale_inputs else ""
    sampled = data.train_rows > pictures.MOST_POINTS
    others = "a sample of the training rows" if sampled else "the other training rows"
    batch = "A sample of the batch" if rows > pictures.MOST_POINTS else "The batch"
    return Stage(
        f"This update learns from {taken}. Each is a column below, over a 1 for the bias.{scaled}",
        pictures.minibatch(update),
        f"{batch}, over {others}." if update.batches > 1 else f"{batch}.",
        equations.minibatch(update),
    )


def _forward(update: Update) -> Stage:
    values = [layer.below[:, 0] for layer in update.layers] + [update.layers[-1].z[:, 0]]
    weights = update.network.layers(update.before)
    dropout = " The mask *m* drops units and scales up the rest." if update.settings.dropout else ""
    return Stage(
        "The batch's first row goes through the layers. The last column of each *W* is its "
        f"biases, which meet a 1 at the foot of *a*.{dropout}",
        pictures.network(update, dict(enumerate(weights)), dict(enumerate(values))),
        "Lines are the weights; circles hold the first row's values." + _cut(update),
        equations.forward(update),
    )


def _loss(update: Update) -> Stage:
    return Stage(
        "The first row's output costs *ℓ*. The batch's loss *L* is the mean over all its rows.",
        pictures.losses(update),
        "Each row's loss"
        + (", in the colour of its class." if update.dataset.class_names else "."),
        equations.loss(update),
    )


def _gradient(update: Update, index: int) -> Stage:
    layer, check = update.layers[index], update.checks[index]
    whole = update.network.layers(update.gradient)[index]
    if layer.slope is None:
        origin = "comes from the loss"
    else:
        origin = f"comes back from layer {index + 2}, through its weights but not its biases"
    count = len(check.positions)
    which = f"all {count} entries of *G*"
    if count < whole.size:
        which = f"the {count} entries of *G* that were checked (it has {whole.size:,})"
    verdict = (
        f"**Finite differences agree** on {which}, to within {check.error:.1g}."
        if check.agrees
        else f"**Finite differences are off** by up to {check.error:.2g} on {which}. "
        "That happens at a corner of ReLU or the absolute loss, which has no one slope."
    )
    return Stage(
        f"*δ* = ∂*L*/∂*z* {origin}. Times the layer's inputs, summed over the batch, it gives the "
        "gradient *G*.",
        pictures.network(update, {index: whole}, {index + 1: layer.delta[:, 0]}),
        "Lines are the gradient; circles hold the first row's δ." + _cut(update),
        equations.gradient(update, index),
        f"{verdict} The last line checks the steepest, *g*"
        + (", with *J* = *L* + the L2 penalty." if update.settings.l2 else "."),
    )


def _step(update: Update) -> Stage:
    optimizer, settings = type(update.optimizer_after), update.settings
    moves = update.network.layers(update.after - update.before)
    edited = not np.array_equal(update.shrunk, update.after)
    scaled_pull = settings.l1 and settings.optimizer != "sgd"
    return Stage(
        f"{optimizer.label} moves every weight, at the learning rate *η* = {update.rate:.4g}. "
        "First the one with the steepest gradient *g*, then each whole layer.",
        pictures.network(update, dict(enumerate(moves)), {}),
        "Lines are the change in each weight." + _cut(update),
        optimizer_equations.step(update),
        f"On the right are the run's weights after update {update.number:,}"
        + (", with an edit made by hand." if edited else ".")
        + (" *β* is the momentum." if optimizer.has_velocity else "")
        + (" *k* is how far the optimiser stretches a steady gradient." if scaled_pull else ""),
    )
