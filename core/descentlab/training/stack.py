"""TrainingStack: runs of one shape that train side by side, keeping no history."""

from collections.abc import Sequence

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.training.divergence import divergence_limit, has_diverged
from descentlab.training.metrics import Meter
from descentlab.training.stopping import EarlyStopping
from descentlab.training.trainer import Trainer


class TrainingStack:
    def __init__(
        self,
        experiments: Sequence[Experiment],
        datasets: Dataset | Sequence[Dataset],
        nudges: Array | None = None,
    ) -> None:
        """`datasets` and `nudges` are as for Trainer."""
        self.datasets = [datasets] if isinstance(datasets, Dataset) else list(datasets)
        if len(set(self.datasets)) == 1:
            del self.datasets[1:]
        self.dataset, self.first = self.datasets[0], experiments[0]
        members = experiments if len(experiments) > 1 else self.first
        self._trainer = trainer = Trainer(members, self.datasets, nudges)
        self.network, self.plan = trainer.network, trainer.plan
        self.parameters = np.atleast_2d(trainer.parameters)  # (runs, size), a view
        self.diverged_in = np.zeros(len(experiments), int)  # the epoch, from 1; 0 if it has not
        self._limit = np.array([divergence_limit(dataset) for dataset in self.datasets])
        self.stopping = EarlyStopping(trainer, *self.datasets) if self.first.patience else None
        self._over = False

    @property
    def progress(self) -> float:
        """From 0 to 1, which it is once every run has finished or diverged."""
        return 1.0 if self._over else self._trainer.step / self.plan.steps

    def advance(self, updates: int) -> None:
        if not self._over:
            with np.errstate(all="ignore"):
                self._trainer.advance(self._trainer.step + updates, self._after_epoch)

    def meter(self, dataset: Dataset | None = None) -> Meter:
        dataset, loss, first = dataset or self.dataset, self._trainer.loss, self.first
        return Meter(self.network, loss, dataset, first.precision, threshold=first.threshold)

    def by_dataset(self) -> list[tuple[Dataset, Array]]:
        """Each dataset with the parameters (runs, size) that were trained on it, in order."""
        return list(zip(self.datasets, np.split(self.parameters, len(self.datasets)), strict=True))

    def _after_epoch(self) -> bool:
        diverged = has_diverged(self.parameters, self._limit)
        stopping, epoch = self.stopping, self._trainer.epoch
        if stopping:  # a run that has stopped is only carried along
            diverged &= ~stopping.stopped
        if diverged.any():
            self.diverged_in[diverged & (self.diverged_in == 0)] = epoch
            self._over = bool(self.diverged_in.all())
        if stopping:
            stopping.after_epoch()
            ended = stopping.stopped | (self.diverged_in > 0)
            self._over = bool(ended.all()) or epoch == self.plan.epochs
            if self._over:
                stopping.keep_best()
        return self._over
