"""What can be measured about a run as it stands, for the diagnosis to reason from."""

from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from descentlab.analysis.convergence import Gap, gap_to_closed_form
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.model.backprop import Pass
from descentlab.model.decisions import Cut
from descentlab.model.losses import Loss
from descentlab.training.run import COLUMNS, TrainingRun

NEAR = 0.8  # a run that keeps this share of guessing's loss or errors is near guessing
_ROWS, _CELLS = 2000, 200_000  # evidence about units: at most these rows, and rows × units


class Guess(NamedTuple):
    """How a model that ignores its inputs does on some rows. NaN if there are none."""

    loss: float
    score: float  # accuracy, or R², which is 0 by definition


def guess(dataset: Dataset, loss: Loss, rows: slice) -> Guess:
    """Guessing learns the classes' shares, or the target's middle, from the training rows."""
    known, y = dataset.y[dataset.train], dataset.y[rows]
    if not len(y):
        return Guess(np.nan, np.nan)
    if dataset.class_names:
        counts = np.bincount(known, minlength=dataset.outputs).clip(0.5)
        surprise = -np.log(counts / counts.sum())
        return Guess(float(surprise[y].mean()), float(np.mean(y == counts.argmax())))

    def loss_of(middle: float, targets: Array) -> float:
        return float(loss.value(np.full((1, len(targets)), middle), targets[None]).mean())

    middle = min(known.mean(), np.median(known), key=lambda middle: loss_of(middle, known))
    return Guess(loss_of(middle, y), 0.0)


class Standing(NamedTuple):
    """A model beside guessing, on the training rows or on the held-out rows."""

    loss: float
    score: float
    guess: Guess

    @property
    def loss_share(self) -> float:
        """0 is perfect and 1 is guessing. It is 0 too where there is nothing to compare."""
        return self.loss / self.guess.loss if self.guess.loss > 0 else 0.0

    @property
    def error_share(self) -> float:
        """Likewise for the wrong answers, or for the variance that is left unexplained."""
        comparable = self.guess.score < 1 and not np.isnan(self.score)
        return (1 - self.score) / (1 - self.guess.score) if comparable else 0.0

    @property
    def share(self) -> float:
        return max(self.loss_share, self.error_share)


# Both take a pass over all the rows, and a run is diagnosed many times.
_GUESSES: WeakKeyDictionary[TrainingRun, tuple[Guess, Guess]] = WeakKeyDictionary()
_GAPS: WeakKeyDictionary[TrainingRun, tuple[int, Gap | None]] = WeakKeyDictionary()  # by step


class Evidence:
    """A copy of the run's state, which stays true while the run goes on."""

    def __init__(self, run: TrainingRun) -> None:
        self.run, self.dataset = run, run.dataset
        self.status, self.step = run.status, run.kept_step
        self.epoch, self.settings = run.plan.epoch_at(self.step), run.plan.settings_at(self.step)
        self.parameters = run.parameters.copy()
        self.weights = run.network.layers(self.parameters)
        records = run.records()
        if self.step < run.step:  # early stopping has undone the rest
            kept = run.measure([self.step], self.parameters[None])
            records = np.vstack([records[records[:, 0] < self.step], kept])
        self.history = dict(zip(COLUMNS, records.T, strict=True))
        if run.dataset.two_classes and run.meter.cut.threshold != 0.5:
            # Accuracy then tells of the threshold, so the model is judged by its loss alone.
            self.history |= {n: np.full(len(records), np.nan) for n in COLUMNS if "score" in n}
        if run not in _GUESSES:
            data, loss = run.dataset, run.loss
            _GUESSES[run] = guess(data, loss, data.train), guess(data, loss, data.held_out)
        self._guesses = _GUESSES[run]
        self.train, self.held_out = self.standings(-1)
        rows = run.dataset.train_rows
        most = np.clip(_CELLS // sum(run.network.sizes), 50, _ROWS)
        self.rows = slice(0, rows, -(-rows // most))

    def standings(self, record: int) -> tuple[Standing, Standing]:
        """On the training rows and on the held-out rows, at one record of the history."""
        train, held_out = (
            Standing(
                float(self.history[f"{rows}_loss"][record]),
                float(self.history[f"{rows}_score"][record]),
                guessed,
            )
            for rows, guessed in zip(
                ("train", self.dataset.held_out_name), self._guesses, strict=True
            )
        )
        return train, held_out

    @property
    def gap(self) -> Gap | None:
        """How far a linear regression is from the closed form, if it is far."""
        if self.run not in _GAPS or _GAPS[self.run][0] != self.step:
            gap = gap_to_closed_form(self.settings, self.dataset, self.weights[0])
            _GAPS[self.run] = self.step, gap
        return _GAPS[self.run][1]

    @cached_property
    def _passes(self) -> Pass:
        x = self.run.meter.x[self.rows]
        passes = Pass(self.run.network, self.run.loss, self.parameters, len(x))
        passes.forward(x.T)
        return passes

    @property
    def hidden(self) -> list[Array]:
        """Each hidden layer's values (units, rows)."""
        return [layer.h for layer in self._passes.layers]

    @cached_property
    def gradient_share(self) -> float:
        """How much of the output's gradient ∂loss/∂z reaches the first hidden layer."""
        passes, meter = self._passes, self.run.meter
        passes.backward(meter.x[self.rows], meter.encoded(self.rows))
        output = float(np.linalg.norm(passes.output.delta))
        return float(np.linalg.norm(passes.layers[0].delta)) / output if output else 1.0

    @cached_property
    def truth_share(self) -> float:
        """The share of guessing's loss or errors that even the truth keeps. 0 if unknown."""
        data = self.dataset
        if data.truth is None:
            return 0.0
        output, y = data.truth.function(data.inputs[self.rows]).T, data.y[self.rows]
        even = Cut(data.positive)
        if self.settings.model == "logistic":
            output = even.log_odds(output)[None]
        loss = self.run.loss.value(output, self.run.meter.encoded(self.rows)).mean()
        if data.class_names:
            score = float(np.mean(even.classes(output) == y))
        else:
            score = 1 - np.square(output[0] - y).mean() / y.var() if y.var() else np.nan
        return Standing(float(loss), float(score), self.train.guess).share
