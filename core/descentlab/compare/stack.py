"""Stack: runs of one shape that train side by side, keeping only how each one ends."""

from typing import NamedTuple

import numpy as np

from descentlab.analysis.baselines import centre, true_weights
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.training.metrics import TWO_CLASS_METRICS
from descentlab.training.stack import TrainingStack
from descentlab.training.trainer import STACKABLE


class Outcome(NamedTuple):
    """How a run ended. What it does not have is NaN, and a run that diverged has no measures."""

    diverged_in: int = 0  # the epoch, from 1; 0 for a run that finished
    train_loss: float = np.nan
    validation_loss: float = np.nan
    test_loss: float = np.nan
    train_score: float = np.nan
    validation_score: float = np.nan
    test_score: float = np.nan
    weight_error: float = np.nan  # the largest distance of a weight or bias from the true one
    # For two classes:
    train_precision: float = np.nan
    train_recall: float = np.nan
    train_f1: float = np.nan
    train_auc: float = np.nan
    validation_precision: float = np.nan
    validation_recall: float = np.nan
    validation_f1: float = np.nan
    validation_auc: float = np.nan
    test_precision: float = np.nan
    test_recall: float = np.nan
    test_f1: float = np.nan
    test_auc: float = np.nan


def stack_key(experiment: Experiment) -> tuple[object, ...]:
    """Equal for experiments that can share a stack."""
    free = (*STACKABLE, "data_seed")
    return tuple(getattr(experiment, name) for name in SETTINGS if name not in free)


def shape(dataset: Dataset) -> tuple[int, ...]:
    """Equal for datasets that can share a stack."""
    return dataset.train_rows, len(dataset.feature_names), dataset.outputs, dataset.positive


class Stack(TrainingStack):
    def outcomes(self) -> list[Outcome]:
        with np.errstate(all="ignore"):
            rows = np.vstack([self._measure(*trained) for trained in self.by_dataset()])
        rows[~np.isfinite(rows)] = np.nan
        return [
            Outcome(epoch) if epoch else Outcome(0, *row)
            for epoch, row in zip(self.diverged_in.tolist(), rows.tolist(), strict=True)
        ]

    def _measure(self, dataset: Dataset, parameters: Array) -> Array:
        errors = np.full(len(parameters), np.nan)
        truth = None if self.first.hidden else true_weights(dataset, self.first.model)
        if truth is not None:
            learned = centre(dataset.in_own_units(self.network.layers(parameters)[0]))
            errors = np.abs(learned - truth).max(axis=(1, 2))
        meter, blank = self.meter(dataset), [np.nan] * len(TWO_CLASS_METRICS)
        two_class = [list(meter.two_class_measures(run).values()) or blank for run in parameters]
        return np.column_stack([meter.measure(parameters), errors, two_class])
