"""Plan: how updates map to epochs, and which settings hold when."""

from bisect import bisect_right
from math import ceil
from typing import NamedTuple

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment


class Stretch(NamedTuple):
    """From here on, epochs are cut into batches of one size."""

    step: int
    epoch: int
    batch: int
    updates: int  # in each epoch


class Plan:
    def __init__(self, experiment: Experiment, train_rows: int) -> None:
        self.phases = experiment.phases()
        self.stretches: list[Stretch] = []
        self.epochs = experiment.epochs
        for step, settings in self.phases:
            if self.stretches and step > self.step_at(self.epochs):
                raise InputError(
                    f"changes must come by update {self.step_at(self.epochs):,}, where the run "
                    f"ends (got {step:,})"
                )
            epoch = ceil(self.epoch_at(step)) if self.stretches else 0
            start = self.step_at(epoch) if self.stretches else 0
            size = settings.batch_size
            batch = train_rows if size == "full" else min(size, train_rows)
            self.stretches = [stretch for stretch in self.stretches if stretch.epoch < epoch]
            self.stretches.append(Stretch(start, epoch, batch, ceil(train_rows / batch)))
            self.epochs = max(settings.epochs, epoch)
        self.steps = self.step_at(self.epochs)

    def stretch_at(self, step: int) -> Stretch:
        return self.stretches[bisect_right(self.stretches, step, key=lambda s: s.step) - 1]

    def settings_at(self, step: int) -> Experiment:
        """The settings of the update that follows `step` updates."""
        return self.phases[bisect_right(self.phases, step, key=lambda phase: phase[0]) - 1][1]

    def epoch_at(self, step: int) -> float:
        stretch = self.stretch_at(step)
        return stretch.epoch + (step - stretch.step) / stretch.updates

    def step_at(self, epoch: float) -> int:
        stretch = self.stretches[bisect_right(self.stretches, epoch, key=lambda s: s.epoch) - 1]
        return stretch.step + int((epoch - stretch.epoch) * stretch.updates + 1e-6)
