"""One plain sentence on what is wrong with a run, with its evidence and a remedy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from descentlab.analysis.baselines import closed_form, largest_stable_rate, solvable
from descentlab.arrays import Array
from descentlab.experiment.experiment import bounds
from descentlab.model.backprop import Pass
from descentlab.training.run import COLUMNS, TrainingRun

_ROWS = 2000  # evidence about units comes from at most this many training rows
Remedy = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str
    remedy: str  # the label of a button
    fields: dict[str, Any]  # what the button changes


class _Evidence:
    def __init__(self, run: TrainingRun) -> None:
        self.run, self.dataset = run, run.dataset
        self.settings = run.plan.settings_at(run.step)
        records = run.records()
        self.epochs, self.train, self.test = (
            records[:, COLUMNS.index(name)] for name in ("epoch", "train_loss", "test_loss")
        )
        self.rows = slice(0, self.dataset.train_rows, -(-self.dataset.train_rows // _ROWS))

    def loss_of(self, output: Array) -> float:
        return float(self.run.loss.value(output, self.run.meter.encoded(self.rows)).mean())

    @cached_property
    def guessing(self) -> float:
        """The loss of a model that ignores its inputs: the yardstick for every other loss."""
        y = self.dataset.y[self.rows]
        if not self.dataset.class_names:
            return self.loss_of(np.full((1, len(y)), y.mean())) or 1.0
        counts = np.bincount(y, minlength=self.dataset.outputs) + 0.5
        return self.loss_of(np.log(counts)[:, None].repeat(len(y), axis=1))

    @cached_property
    def hidden(self) -> list[Array]:
        """Each hidden layer's values (units, rows)."""
        run, x = self.run, self.run.meter.x[self.rows]
        passes = Pass(run.network, run.loss, run.parameters, len(x))
        passes.forward(x.T)
        return [layer.h for layer in passes.layers]

    def scaled_rate(self, factor: float) -> Remedy:
        rate = float(f"{self.settings.learning_rate * factor:.0e}")
        rate = float(np.clip(rate, *bounds("learning_rate")))
        return f"Try learning rate {rate:g}", {"learning_rate": rate}

    def calmer(self) -> Remedy:
        if not self.settings.standardize and np.abs(self.dataset.x[self.rows]).max() > 20:
            return "Standardise the inputs", {"standardize": True}
        factor = 0.1
        if not self.settings.hidden and self.settings.loss == "squared":
            stable = largest_stable_rate(self.dataset, self.settings.l2)
            factor = min(factor, stable / 10 / self.settings.learning_rate)
        return self.scaled_rate(factor)


def _diverging(e: _Evidence) -> Finding | None:
    first, last = e.train[0], e.train[-1]
    if e.run.diverged:
        grew = f", with the loss up from {first:.3g} to {last:.3g}" if first < last < np.inf else ""
        sentence = f"Diverged after update {e.run.step:,}{grew}: each step overshoots further."
        return Finding("diverged", sentence, *e.calmer())
    if len(e.train) > 1 and last > 3 * max(first, e.guessing) and last >= e.train[-10:].max():
        sentence = f"Diverging: the loss has grown from {first:.3g} to {last:.3g}."
        return Finding("diverging", sentence, *e.calmer())
    return None


def _oscillating(e: _Evidence) -> Finding | None:
    recent = e.train[1:][-30:]
    moves = np.diff(recent)
    if len(moves) < 8 or np.mean(moves > 0) < 0.25:
        return None
    swings = np.median(np.abs(moves)) > 0.06 * e.guessing
    # A full batch can also hop between two points of the same height, or far above guessing.
    if not swings and recent.min() < 1.5 * max(e.guessing, e.train[0]):
        return None
    sentence = (
        f"Oscillating: in epochs {e.epochs[-len(recent)]:,.0f} to {e.epochs[-1]:,.0f} the loss "
        f"ended anywhere from {recent.min():.3g} to {recent.max():.3g}."
    )
    return Finding("oscillating", sentence, *e.calmer())


def _identical(e: _Evidence) -> Finding | None:
    for number, layer in enumerate(e.run.weights[:-1], 1):
        if len(layer) > 1 and np.all(layer == layer[0]) and e.run.epoch >= 1:
            sentence = (
                f"Identical units: all {len(layer)} in layer {number} have the same weights, "
                "so they act as one."
            )
            if e.settings.init == "zero":
                return Finding("identical", sentence, "Start from random weights", _RANDOM)
            if e.settings.l1:
                return Finding("identical", sentence, *_weaker_penalties(e))
    return None


def _dead(e: _Evidence) -> Finding | None:
    if "relu" not in e.settings.activations or e.run.epoch < 1 or e.settings.l1:
        return None
    for number, (name, h) in enumerate(zip(e.settings.activations, e.hidden, strict=True), 1):
        dead = int(np.sum(~h.any(axis=1)))
        if name == "relu" and dead > 0.6 * len(h):
            sentence = (
                f"Dead units: {dead} of {len(h)} in layer {number} give 0 for every one of "
                f"{h.shape[1]:,} training rows, so no gradient reaches them."
            )
            if e.settings.learning_rate > 0.2:
                return Finding("dead", sentence, *e.scaled_rate(0.1))
            return Finding("dead", sentence, "Use leaky ReLU", {"activation": "leaky_relu"})
    return None


def _stalled(e: _Evidence) -> Finding | None:
    if e.run.epoch < max(10, e.run.plan.epochs / 2):
        return None
    last, halfway = e.train[-1], e.train[len(e.train) // 2]
    if last < 0.8 * e.guessing or halfway - last > 0.03 * last:
        return None
    # Noise can leave little to learn. For real data nobody knows how little.
    if (truth := e.dataset.truth) is None:
        if last < 0.97 * e.guessing:
            return None
    elif last < 1.1 * e.guessing < 1.6 * e.loss_of(truth.function(e.dataset.inputs[e.rows]).T):
        return None
    sentence = (
        f"Stalled: the loss went from {halfway:.3g} to {last:.3g} in the second half of the run "
        f"so far, and guessing gives {e.guessing:.3g}."
    )
    return Finding("stalled", sentence, *_unstall(e))


def _unstall(e: _Evidence) -> Remedy:
    settings = e.settings
    if max(settings.l1, settings.l2) >= 0.02:
        return _weaker_penalties(e)
    if settings.hidden and settings.init != "scaled":
        return "Use scaled starting weights", _RANDOM
    if settings.learning_rate < 0.003:
        return e.scaled_rate(max(10, 0.03 / settings.learning_rate))
    if settings.learning_rate > 1:
        return e.calmer()
    if settings.hidden and set(settings.activations) <= {"linear", "sigmoid"}:
        return "Use tanh", {"activation": "tanh"}
    bigger = {"model": "network", "hidden": (16, 16), "optimizer": "adam", "learning_rate": 0.01}
    if min(settings.hidden, default=0) < 16:
        return "Try a 16-16 network with Adam", bigger
    return e.calmer()


def _weaker_penalties(e: _Evidence) -> Remedy:
    l1, l2 = (float(f"{value / 100:.0e}") for value in (e.settings.l1, e.settings.l2))
    return "Weaken the penalty", {"l1": l1, "l2": l2}


def _overfitting(e: _Evidence) -> Finding | None:
    if len(e.test) < 10 or not np.isfinite(e.test).all():
        return None
    best, now = int(e.test.argmin()), e.test[-5:].min()
    worse = now > 1.5 * e.test[best] and now - e.test[best] > 0.25 * e.guessing
    if not worse or e.train[-1] >= e.train[best] or now < 2 * e.train[-1]:
        return None
    sentence = (
        f"Overfitting: since epoch {e.epochs[best]:,.0f} the test loss has risen from "
        f"{e.test[best]:.3g} to {e.test[-1]:.3g} while the training loss fell to {e.train[-1]:.3g}."
    )
    l2 = min(max(0.01, float(f"{e.settings.l2 * 10:.0e}")), 1.0)
    return Finding("overfitting", sentence, f"Try L2 penalty {l2:g}", {"l2": l2})


def _unconverged(e: _Evidence) -> Finding | None:
    """On a table, the weights are read as the answer, so ending far from it must not pass."""
    settings, dataset = e.settings, e.dataset
    plain = not (settings.hidden or settings.l1) and settings.loss == "squared"
    if (
        e.run.status != "finished"
        or settings.dataset != "table"
        or not plain
        or not solvable(dataset)
    ):
        return None
    best = e.loss_of(closed_form(dataset, settings.l2).weights @ dataset.x[e.rows].T)
    last = e.loss_of(e.run.weights[0] @ dataset.x[e.rows].T)
    if last - best < 0.05 * e.guessing:
        return None
    sentence = f"Not converged: the loss is {last:.3g}, and the closed form's is {best:.3g}."
    epochs = int(min(5 * e.run.plan.epochs, bounds("epochs")[1]))
    return Finding("unconverged", sentence, f"Try {epochs:,} epochs", {"epochs": epochs})


_RANDOM = {"init": "scaled"}
_CHECKS: tuple[Callable[[_Evidence], Finding | None], ...] = (
    _diverging,
    _identical,
    _dead,
    _oscillating,
    _stalled,
    _overfitting,
    _unconverged,
)


def diagnose(run: TrainingRun) -> Finding | None:
    """The most pressing finding about the run as it is now. None for a healthy run."""
    evidence = _Evidence(run)
    with np.errstate(all="ignore"):
        return next(filter(None, (check(evidence) for check in _CHECKS)), None)
