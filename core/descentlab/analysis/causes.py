"""The causes that could explain a finding, the likeliest first, each with changes that undo it.

Settings that stray from the dataset's defaults are suspected before those that do not.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from descentlab.analysis.baselines import largest_stable_rate, solvable
from descentlab.analysis.evidence import NEAR, Evidence
from descentlab.experiment import editing
from descentlab.experiment.experiment import SETTINGS, Experiment, parse
from descentlab.experiment.settings import ladder
from descentlab.model.optimizers import OPTIMIZERS

_RATES = ladder(1e-8, 10, (1, 2, 3, 5))


class Remedy(NamedTuple):
    label: str  # of a button
    fields: dict[str, Any]  # for `editing.adjust`


class Cause(NamedTuple):
    sentence: str
    remedies: list[Remedy]
    evident: bool = False  # it can be named without a trial


@dataclass
class _Case:
    evidence: Evidence
    kind: str

    @cached_property
    def now(self) -> Experiment:
        return editing.latest(self.evidence.run.experiment)

    @cached_property
    def usual(self) -> Experiment:
        names = ("dataset", "task", "model", "optimizer")
        return parse({name: getattr(self.now, name) for name in names})

    @property
    def unstable(self) -> bool:
        return self.kind in ("diverged", "overshooting", "oscillating")

    @property
    def memorising(self) -> bool:
        """The training rows are learned, and the trouble is with the test rows."""
        return self.kind in ("overfitting", "test_guessing")


def _nearest(value: float, stops: Any) -> Any:
    return min((stop for stop in stops if stop), key=lambda stop: abs(np.log(stop / value)))


def _rates(*rates: float) -> list[Remedy]:
    stops = dict.fromkeys(_nearest(rate, _RATES) for rate in rates)
    return [Remedy(f"Try learning rate {rate:g}", {"learning_rate": rate}) for rate in stops]


def _noise(c: _Case) -> Iterator[Cause]:
    e, now = c.evidence, c.now
    if c.kind == "unconverged":
        return
    worst = max(e.train.share, e.test.share)
    if worst >= NEAR and e.truth_share > 0.75 * min(worst, 1) and e.train.share < 1.5:
        calmer = {
            name: getattr(c.usual, name)
            for name in ("noise", "outliers")
            if getattr(now, name) > getattr(c.usual, name)
        }
        what = " and ".join(calmer) or "noise"
        yield Cause(
            f"With this much {'noise' if 'noise' in what else 'of the data in outliers'}, even "
            "the rule that made the data does little better than guessing.",
            [Remedy(f"Use the usual {what}", calmer)] if calmer else [],
            evident=True,
        )


def _start(c: _Case) -> Iterator[Cause]:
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


def _scales(c: _Case) -> Iterator[Cause]:
    e = c.evidence
    sizes = np.abs(e.dataset.x[e.rows, :-1]).max(axis=0)
    sizes = sizes[sizes > 0]
    if c.now.standardize or not sizes.size:
        return
    if sizes.max() > 15 or sizes.min() < 0.05 or c.usual.standardize:
        sentence = f"The inputs are not standardised, and reach {sizes.max():.3g}."
        remedies = [Remedy("Standardise the inputs", {"standardize": True})]
        if (rate := c.usual.learning_rate) != c.now.learning_rate:
            fields = {"standardize": True, "learning_rate": rate}
            remedies.append(Remedy(f"Standardise, with learning rate {rate:g}", fields))
        yield Cause(sentence, remedies)


def _missing_inputs(c: _Case) -> Iterator[Cause]:
    now = c.now
    if not now.features or now.dataset == "table" or c.unstable or c.kind == "unconverged":
        return
    inputs = c.evidence.dataset.input_names
    if now.entry.numbered_inputs and set(inputs) <= set(now.features):
        return
    shown = ", ".join(now.features) if len(now.features) <= 4 else "these features"
    sentence = f"The model sees only {shown}, which is not enough to tell the answer."
    yield Cause(sentence, [Remedy("Show it all the inputs", {"features": []})])


def _regularisation(c: _Case) -> Iterator[Cause]:
    if c.kind == "unconverged":  # the closed form has the same penalty
        return
    strong = [name for name in ("l1", "l2") if getattr(c.now, name) > getattr(c.usual, name)]
    for name in sorted(strong, key=lambda name: -getattr(c.now, name)):
        value, label = getattr(c.now, name), SETTINGS[name].label
        weaker = [_nearest(value / by, SETTINGS[name].stops) for by in (10, 100)]
        remedies = [Remedy(f"Try {label} {v:g}", {name: v}) for v in weaker if v < value]
        yield Cause(
            f"The {label} of {value:g} is too strong: it holds the weights near 0.",
            [*remedies, Remedy(f"Turn the {label} off", {name: 0})],
        )
    if dropout := c.now.dropout:
        strong.append("dropout")
        yield Cause(
            f"Dropout of {dropout:g} leaves too few units at work for a network of this size.",
            [Remedy("Turn dropout off", {"dropout": 0})],
        )
    if len(strong) > 1:
        named = " and ".join(SETTINGS[name].label.replace("Drop", "drop") for name in strong)
        remedy = Remedy("Turn them off", dict.fromkeys(strong, 0))
        yield Cause(f"Together, {named} hold the model back.", [remedy])


def _activation(c: _Case) -> Iterator[Cause]:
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


def _high_rate(c: _Case) -> Iterator[Cause]:
    now, data = c.now, c.evidence.dataset
    rate, usual = now.learning_rate, c.usual.learning_rate
    rates = [usual, usual / 10] if rate > 10 * usual else [rate / 10, rate / 100]
    if c.unstable and not now.hidden and now.loss == "squared" and solvable(data):
        rates = [*rates, min(rate, largest_stable_rate(data, now.l2)) / 10]
    elif c.unstable:
        rates.append(rates[-1] / 30)
    yield Cause(f"The learning rate of {rate:g} is too high.", _rates(*rates), c.kind == "diverged")


def _low_rate(c: _Case) -> Iterator[Cause]:
    rate, usual = c.now.learning_rate, c.usual.learning_rate
    if not c.unstable:
        rates = [usual, 10 * usual] if rate < usual / 3 else [3 * rate, 10 * rate]
        sentence = f"The learning rate of {rate:g} is too low to get there in time."
        yield Cause(sentence, _rates(*rates))


def _odd_rate(c: _Case) -> Iterator[Cause]:
    times = c.now.learning_rate / c.usual.learning_rate
    if times > 3:
        yield from _high_rate(c)
    elif times < 1 / 3:
        yield from _low_rate(c)


def _few_rows(c: _Case) -> Iterator[Cause]:
    now, data, size = c.now, c.evidence.dataset, c.evidence.run.network.size
    rows, tested = data.train_rows, data.rows - data.train_rows
    if rows >= max(100, size if c.memorising else 0) or c.kind in ("diverged", "unconverged"):
        return
    remedies = []
    if now.test_share > 0.5 and now.dataset != "table":
        remedies.append(Remedy("Hold out only a quarter of the rows", {"test_share": 0.25}))
    if now.applies("samples") and now.samples <= 2000:
        more = _nearest(max(c.usual.samples, 5 * now.samples), SETTINGS["samples"].stops)
        remedies.append(Remedy(f"Try {more:,} samples", {"samples": more}))
    sentence = f"Too few rows: {size:,} parameters are learned from {rows:,}"
    sentence += f" and tested on {tested:,}." if 0 < tested < 10 else "."
    yield Cause(sentence, remedies, evident=c.memorising)


def _weak_penalty(c: _Case) -> Iterator[Cause]:
    if c.memorising:
        values = [value for value in (0.001, 0.01, 0.1, 1) if value > c.now.l2][:3]
        remedies = [Remedy(f"Try L2 penalty {value:g}", {"l2": value}) for value in values]
        yield Cause("The model is free enough to learn the noise in its rows.", remedies)


def _few_updates(c: _Case) -> Iterator[Cause]:
    now, usual, plan = c.now, c.usual, c.evidence.run.plan
    if c.unstable:
        return
    remedies = []
    if plan.stretches[-1].batch >= 4 * int(usual.batch_size) and now.dataset != "table":
        remedies.append(
            Remedy(f"Try batches of {usual.batch_size}", {"batch_size": usual.batch_size})
        )
    for times in (5, 30):
        epochs = int(_nearest(max(times * plan.epochs, usual.epochs), SETTINGS["epochs"].stops))
        if epochs > plan.epochs:
            remedies.append(Remedy(f"Try {epochs:,} epochs", {"epochs": epochs}))
    updates = "1 update" if plan.steps == 1 else f"{plan.steps:,} updates"
    yield Cause(f"Training stops too soon, after {updates}.", remedies)


def _short_run(c: _Case) -> Iterator[Cause]:
    updates = c.usual.epochs * -(-c.evidence.dataset.train_rows // int(c.usual.batch_size))
    if c.evidence.run.plan.steps < updates / 3:
        yield from _few_updates(c)


def _small_batches(c: _Case) -> Iterator[Cause]:
    batch = c.evidence.run.plan.stretches[-1].batch
    if c.unstable and batch < min(int(c.usual.batch_size), c.evidence.dataset.train_rows):
        remedy = Remedy(f"Try batches of {c.usual.batch_size}", {"batch_size": c.usual.batch_size})
        yield Cause(f"Batches of {batch} make each step too noisy for this rate.", [remedy])


def _narrow_valley(c: _Case) -> Iterator[Cause]:
    if c.kind == "unconverged":
        rate = _nearest(largest_stable_rate(c.evidence.dataset, c.now.l2) / 3, _RATES)
        fields = {"optimizer": "nesterov", "batch_size": "full", "schedule": "constant"}
        fields_with = [{**fields, "learning_rate": rate, "epochs": n} for n in (1000, 20_000)]
        yield Cause(
            "These steps are too short or too noisy to reach the lowest point.",
            [Remedy(f"Try Nesterov for {f['epochs']:,} full batches", f) for f in fields_with],
        )


def _capacity(c: _Case) -> Iterator[Cause]:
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


def _small_model(c: _Case) -> Iterator[Cause]:
    plain = parse({"dataset": c.now.dataset})
    if c.kind == "guessing" and min(c.now.hidden, default=0) < min(plain.hidden, default=0):
        yield from _capacity(c)


def _several(c: _Case) -> Iterator[Cause]:
    if c.now.dataset == "table":
        return
    plain = parse({"dataset": c.now.dataset})
    sections = ("model", "more model", "training", "more training")
    names = [n for n, s in SETTINGS.items() if s.section in sections and n != "seed"]
    usual = {name: value for name, value in plain.to_fields().items() if name in names}
    if sum(getattr(c.now, name) != getattr(plain, name) for name in usual) > 1:
        remedy = Remedy("Use this dataset's usual model and training", usual)
        yield Cause("Several settings hold the run back together.", [remedy])


_SUSPECTS: tuple[Callable[[_Case], Iterator[Cause]], ...] = (
    *(_noise, _start, _scales, _missing_inputs, _regularisation, _odd_rate, _activation),
    *(_few_rows, _small_batches, _short_run, _small_model),
    *(_weak_penalty, _high_rate, _low_rate, _few_updates, _narrow_valley, _capacity, _several),
)


def causes(evidence: Evidence, kind: str) -> list[Cause]:
    case = _Case(evidence, kind)
    with np.errstate(all="ignore"):
        found = [cause for suspect in _SUSPECTS for cause in suspect(case)]
    return list({cause.sentence: cause for cause in found}.values())
