"""Stack: runs of one shape that train side by side, keeping only how each one ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from descentlab.analysis.baselines import centre, true_weights
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.plan import Plan
from descentlab.training.metrics import Meter
from descentlab.training.run import divergence_limit
from descentlab.training.trainer import STACKABLE, Trainer, make_network

_MOST_RUNS = 64
_UPDATE_CELLS = 250_000  # numbers that one update touches; a larger stack falls out of the cache
_EPOCH_CELLS = 2_000_000  # numbers in every run's own shuffled copy of the rows
_MEASURING = 1e8  # runs × rows × parameters in the final measurement, which is one piece of work


class Outcome(NamedTuple):
    """How a run ended. What it does not have is NaN, and a run that diverged has no measures."""

    diverged_in: int = 0  # the epoch, from 1; 0 for a run that finished
    train_loss: float = np.nan
    test_loss: float = np.nan
    train_score: float = np.nan
    test_score: float = np.nan
    weight_error: float = np.nan  # the largest distance of a weight or bias from the true one


def stack_key(experiment: Experiment) -> tuple[object, ...]:
    """Equal for experiments that can share a stack."""
    return tuple(getattr(experiment, name) for name in SETTINGS if name not in STACKABLE)


def stack_size(experiment: Experiment, dataset: Dataset) -> int:
    """How many runs like this one to train at once."""
    network = make_network(experiment, dataset)
    batch = Plan(experiment, dataset.train_rows).stretches[0].batch
    fits = (
        _UPDATE_CELLS // (4 * batch * sum(network.sizes[1:]) + 4 * network.size),
        _EPOCH_CELLS // (dataset.train_rows * (network.sizes[0] + 2 * network.sizes[-1] + 3)),
        int(_MEASURING / (dataset.rows * (network.size + 100))),
    )
    return max(1, min(_MOST_RUNS, *fits))


class Stack:
    """Judges divergence as Run does: by the size of the parameters at the end of each epoch."""

    def __init__(self, experiments: Sequence[Experiment], dataset: Dataset) -> None:
        self.dataset, self._first = dataset, experiments[0]
        self._trainer = Trainer(experiments if len(experiments) > 1 else self._first, dataset)
        self.network = self._trainer.network
        self._parameters = np.atleast_2d(self._trainer.parameters)  # (runs, size), a view
        self._limit = divergence_limit(dataset)
        self._diverged_in = np.zeros(len(experiments), int)

    @property
    def progress(self) -> float:
        """From 0 to 1, which it is once every run has finished or diverged."""
        return 1.0 if self._diverged_in.all() else self._trainer.step / self._trainer.plan.steps

    def advance(self, updates: int) -> None:
        with np.errstate(all="ignore"):
            self._trainer.advance(self._trainer.step + updates, self._after_epoch)

    def outcomes(self) -> list[Outcome]:
        dataset, network = self.dataset, self.network
        meter = Meter(network, self._trainer.loss, dataset, self._first.precision)
        errors = np.full(len(self._parameters), np.nan)
        with np.errstate(all="ignore"):
            measures = meter.measure(self._parameters)
            if not self._first.hidden and (truth := true_weights(dataset)) is not None:
                learned = centre(dataset.in_own_units(network.layers(self._parameters)[0]))
                errors = np.abs(learned - truth).max(axis=(1, 2))
        rows = np.column_stack([measures, errors])
        rows[~np.isfinite(rows)] = np.nan
        return [
            Outcome(epoch) if epoch else Outcome(0, *row)
            for epoch, row in zip(self._diverged_in.tolist(), rows.tolist(), strict=True)
        ]

    def _after_epoch(self) -> bool:
        sound = np.vecdot(self._parameters, self._parameters) < self._limit**2  # False for NaN
        if sound.all():
            return False
        self._diverged_in[~sound & (self._diverged_in == 0)] = self._trainer.epoch
        return bool(self._diverged_in.all())
