"""Stack: runs of one shape that train side by side, keeping only how each one ends."""

from typing import NamedTuple

import numpy as np

from descentlab.analysis.baselines import centre, true_weights
from descentlab.experiment.experiment import SETTINGS, Experiment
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


def stack_key(experiment: Experiment) -> tuple[object, ...]:
    """Equal for experiments that can share a stack."""
    return tuple(getattr(experiment, name) for name in SETTINGS if name not in STACKABLE)


class Stack(TrainingStack):
    def outcomes(self) -> list[Outcome]:
        dataset, network = self.dataset, self.network
        errors = np.full(len(self.parameters), np.nan)
        with np.errstate(all="ignore"):
            measures = self.meter().measure(self.parameters)
            if not self.first.hidden and (truth := true_weights(dataset)) is not None:
                learned = centre(dataset.in_own_units(network.layers(self.parameters)[0]))
                errors = np.abs(learned - truth).max(axis=(1, 2))
        rows = np.column_stack([measures, errors])
        rows[~np.isfinite(rows)] = np.nan
        return [
            Outcome(epoch) if epoch else Outcome(0, *row)
            for epoch, row in zip(self.diverged_in.tolist(), rows.tolist(), strict=True)
        ]
