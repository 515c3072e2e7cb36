"""Early stopping: end when the validation loss no longer falls, and keep the best epoch."""

from math import ceil

import numpy as np

from descentlab.data.dataset import Dataset
from descentlab.experiment.plan import Plan
from descentlab.training.metrics import Meter
from descentlab.training.trainer import Trainer


def last_changed_epoch(plan: Plan) -> int:
    """Patience counts from here at the earliest, so that a run which was continued goes on."""
    return ceil(plan.epoch_at(plan.phases[-1][0]))


class EarlyStopping:
    """Watches a trainer's one run, or each run of its stack. The start counts as epoch 0."""

    def __init__(self, trainer: Trainer, *datasets: Dataset) -> None:
        """There is one dataset for all the runs, or one for each."""
        self._trainer, self._patience = trainer, trainer.settings.patience
        self._parameters = np.atleast_2d(trainer.parameters)  # (runs, size), a view
        network, loss, precision = trainer.network, trainer.loss, trainer.settings.precision
        meters = [Meter(network, loss, d, precision, np.r_[d.validation]) for d in datasets]
        self._watched = list(zip(meters, np.split(self._parameters, len(meters)), strict=True))
        self._not_before = last_changed_epoch(trainer.plan)
        self._best = self._parameters.copy()
        self._lowest = np.full(len(self._best), np.inf)
        self.best_epoch = np.zeros(len(self._best), int)
        self.stopped = np.zeros(len(self._best), bool)
        with np.errstate(all="ignore"):
            self.after_epoch()

    def after_epoch(self) -> None:
        epoch = self._trainer.epoch
        losses = np.concatenate([meter.losses(runs) for meter, runs in self._watched])
        better = (losses < self._lowest) & ~self.stopped
        if better.any():
            self._lowest[better], self.best_epoch[better] = losses[better], epoch
            self._best[better] = self._parameters[better]
        if epoch >= self._not_before + self._patience:
            self.stopped |= self.best_epoch <= epoch - self._patience

    def keep_best(self) -> None:
        """Put the best epoch's parameters in place of the last one's. Training is over."""
        self._parameters[...] = self._best
