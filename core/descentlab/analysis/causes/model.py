"""Causes that lie in the model, or in what holds it back."""

from collections.abc import Iterator

from descentlab.analysis.causes.case import Case, Cause, Remedy, nearest
from descentlab.experiment.experiment import SETTINGS, parse
from descentlab.model.optimizers import OPTIMIZERS


def start(c: Case) -> Iterator[Cause]:
    init = c.now.init
    if not c.now.hidden or init == "scaled":
        return
    sentence = {
        "zero": "Weights that all start at 0 get the same gradient, or none.",
        "small": "Vanishing gradients: each layer of small starting weights shrinks the gradient.",
    }.get(init, "The starting weights are too large.")
    if init == "large" and {"tanh", "sigmoid"} & set(c.now.activations):
        sentence = "Large starting weights saturate the units, where their gradients vanish."
    remedy = Remedy("Use scaled starting weights", {"init": "scaled"})
    yield Cause(sentence, [remedy], evident=init == "zero")


def start_scale(c: Case) -> Iterator[Cause]:
    scale = c.now.init_scale
    if scale > 1 or (scale < 1 and c.now.hidden):
        sentence = f"A starting scale of {scale:g} makes the starting weights too large."
        if scale < 1:
            sentence = (
                f"Vanishing gradients: with a starting scale of {scale:g}, each layer shrinks "
                "the gradient."
            )
        yield Cause(sentence, [Remedy("Use a starting scale of 1", {"init_scale": 1})])


def regularisation(c: Case) -> Iterator[Cause]:
    if c.kind == "unconverged":  # the closed form has the same penalty
        return
    strong = [name for name in ("l1", "l2") if getattr(c.now, name) > getattr(c.usual, name)]
    for name in sorted(strong, key=lambda name: -getattr(c.now, name)):
        value, label = getattr(c.now, name), SETTINGS[name].label
        weaker = [nearest(value / by, SETTINGS[name].stops) for by in (10, 100)]
        remedies = [Remedy(f"Try {label} {v:g}", {name: v}) for v in weaker if v < value]
        yield Cause(
            f"The {label} of {value:g} is too strong: it holds the weights near 0.",
            [*remedies, Remedy(f"Turn the {label} off", {name: 0})],
        )
    if dropout := max(c.now.dropouts, default=0):
        strong.append("dropout")
        yield Cause(
            f"Dropout of {dropout:g} leaves too few units at work for a network of this size.",
            [Remedy("Turn dropout off", {"dropout": 0})],
        )
    if len(strong) > 1:
        named = " and ".join(SETTINGS[name].label.replace("Drop", "drop") for name in strong)
        remedy = Remedy("Turn them off", dict.fromkeys(strong, 0))
        yield Cause(f"Together, {named} hold the model back.", [remedy])


def activation(c: Case) -> Iterator[Cause]:
    used, tanh = set(c.now.activations), Remedy("Use tanh", {"activation": "tanh"})
    if c.unstable or c.memorising or not used:
        return
    if used == {"linear"}:
        yield Cause("Layers with no bend add up to one straight line.", [tanh])
    elif c.kind == "dead":
        remedy = Remedy("Use leaky ReLU", {"activation": "leaky_relu"})
        yield Cause("A ReLU unit has no slope below 0 to bring it back.", [remedy])
    elif "sigmoid" in used:
        yield Cause(
            "Vanishing gradients: a sigmoid's slope is at most 0.25, and only "
            f"{c.evidence.gradient_share:.2g} of the output's gradient reaches layer 1.",
            [tanh],
            evident=len(c.now.hidden) > 2 and c.evidence.gradient_share < 0.01,
        )


def weak_penalty(c: Case) -> Iterator[Cause]:
    if c.memorising:
        values = [value for value in (0.001, 0.01, 0.1, 1) if value > c.now.l2][:3]
        remedies = [Remedy(f"Try L2 penalty {value:g}", {"l2": value}) for value in values]
        if c.now.validation_share and not c.now.patience:
            remedies.insert(0, Remedy("Stop early, with a patience of 20", {"patience": 20}))
        yield Cause("The model is free enough to learn the noise in its rows.", remedies)


def capacity(c: Case) -> Iterator[Cause]:
    now = c.now
    if c.unstable or c.memorising or c.kind == "unconverged":
        return
    adam = {"optimizer": "adam", "learning_rate": OPTIMIZERS["adam"].default_rate}
    if min(now.hidden, default=0) < 16 and max(now.hidden, default=0) < 64:
        sentence = "The network is too small for this pattern."
        if not now.hidden:
            sentence = "A model without hidden layers is straight, and this pattern is not."
        wider = {"model": "network", "hidden": [16, 16]}
        remedies = [Remedy("Try a 16-16 network", wider)]
        remedies += [Remedy("Try a 16-16 network with Adam", wider | adam)]
        yield Cause(sentence, remedies)
    if now.optimizer != "adam" and now.hidden:
        sentence = f"{OPTIMIZERS[now.optimizer].label} makes too little headway on this problem."
        yield Cause(sentence, [Remedy("Try Adam", adam)])


def small_model(c: Case) -> Iterator[Cause]:
    plain = parse({"dataset": c.now.dataset})
    if c.kind == "guessing" and min(c.now.hidden, default=0) < min(plain.hidden, default=0):
        yield from capacity(c)
