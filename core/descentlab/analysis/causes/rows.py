"""Causes that lie in the data."""

from collections.abc import Iterator

import numpy as np

from descentlab.analysis.causes.case import Case, Cause, Remedy, nearest
from descentlab.analysis.evidence import NEAR
from descentlab.experiment.experiment import SETTINGS


def noise(c: Case) -> Iterator[Cause]:
    e, now = c.evidence, c.now
    if c.kind == "unconverged":
        return
    worst = max(e.train.share, e.held_out.share)
    calmer = {
        name: getattr(c.usual, name)
        for name in ("noise", "outliers")
        if getattr(now, name) > getattr(c.usual, name)
    }
    what = " and ".join(calmer) or "noise"
    remedies = [Remedy(f"Use the usual {what}", calmer)] if calmer else []
    much = "this much noise" if "noise" in what else "this many outliers"
    if worst >= NEAR and e.train.share < 1.5 and e.truth_share > 0.6 * min(worst, 1):
        kept = f"keeps {min(e.truth_share, 1):.0%} of guessing's error"
        sentence = f"With {much}, even the rule that made the data {kept}."
        yield Cause(sentence, remedies, evident=e.truth_share > 0.7)


def shift(c: Case) -> Iterator[Cause]:
    if c.now.shift and c.memorising and c.evidence.dataset.held_out_name == "test":
        sentence = "The test rows are shifted, so they are unlike the rows that the model saw."
        yield Cause(sentence, [Remedy("Turn the shift off", {"shift": 0})])


def scales(c: Case) -> Iterator[Cause]:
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


def missing_inputs(c: Case) -> Iterator[Cause]:
    now = c.now
    if not now.features or now.dataset == "table" or c.unstable or c.kind == "unconverged":
        return
    inputs = c.evidence.dataset.input_names
    if now.entry.numbered_inputs and set(inputs) <= set(now.chosen_features):
        return
    shown = ", ".join(now.features) if len(now.features) <= 4 else "these features"
    sentence = f"The model sees only {shown}, which is not enough to tell the answer."
    yield Cause(sentence, [Remedy("Show it all the inputs", {"features": []})])


def few_rows(c: Case) -> Iterator[Cause]:
    now, data, size = c.now, c.evidence.dataset, c.evidence.run.network.size
    rows, tested = data.train_rows, data.held_out.stop - data.train_rows
    if rows >= max(100, size if c.memorising else 0) or c.kind in ("diverged", "unconverged"):
        return
    remedies = []
    if now.test_share > 0.5 and now.dataset != "table":
        remedies.append(Remedy("Hold out only a quarter of the rows", {"test_share": 0.25}))
    if now.applies("samples") and now.samples <= 2000:
        more = nearest(max(c.usual.samples, 5 * now.samples), SETTINGS["samples"].stops)
        remedies.append(Remedy(f"Try {more:,} samples", {"samples": more}))
    sentence = f"Too few rows: {size:,} parameters are learned from {rows:,}"
    sentence += f" and tested on {tested:,}." if 0 < tested < 10 else "."
    yield Cause(sentence, remedies, evident=c.memorising)
