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

    def __init__(self, trainer: Trainer, dataset: Dataset) -> None:
        self._trainer, self._patience = trainer, trainer.settings.patience
        self._parameters = np.atleast_2d(trainer.parameters)  # (runs, size), a view
        rows = np.arange(dataset.rows)[dataset.validation]
        self._meter = Meter(
            trainer.network, trainer.loss, dataset, trainer.settings.precision, rows
        )
        self._not_before = last_changed_epoch(trainer.plan)
        self._best = self._parameters.copy()
        self._lowest = np.full(len(self._best), np.inf)
        self.best_epoch = np.zeros(len(self._best), int)
        self.stopped = np.zeros(len(self._best), bool)
        with np.errstate(all="ignore"):
            self.after_epoch()

    def after_epoch(self) -> None:
        epoch, losses = self._trainer.epoch, self._meter.losses(self._parameters)
        better = (losses < self._lowest) & ~self.stopped
        if better.any():
            self._lowest[better], self.best_epoch[better] = losses[better], epoch
            self._best[better] = self._parameters[better]
        if epoch >= self._not_before + self._patience:
            self.stopped |= self.best_epoch <= epoch - self._patience

    def keep_best(self) -> None:
        """Put the best epoch's parameters in place of the last one's. Training is over."""
        self._parameters[...] = self._best
