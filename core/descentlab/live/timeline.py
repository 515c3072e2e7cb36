"""Timeline: one clock, in updates, for one run or a race, and the way to any point of it."""

from collections.abc import Sequence

import numpy as np

from descentlab.arrays import Array
from descentlab.training.run import TrainingRun
from descentlab.training.trainer import Trainer


class Timeline:
    """A lone run's ticks are its updates. A race ticks with its finest run, epoch for epoch."""

    def __init__(self, runs: Sequence[TrainingRun]) -> None:
        self.runs = runs
        self._replays: list[Trainer | None] = [None] * len(runs)
        plan = runs[0].plan
        # (tick, epoch), with straight lines between them
        self.knots = [*((s.step, s.epoch) for s in plan.stretches), (plan.steps, plan.epochs)]
        if len(runs) > 1:
            epochs = max(run.plan.epochs for run in runs)
            finest = max(stretch.updates for run in runs for stretch in run.plan.stretches)
            self.knots = [(0, 0), (epochs * finest, epochs)]
        self.ticks, self.epochs = self.knots[-1]
        self.reached = runs[0].step  # as far as the runs themselves have got
        self.at = self.reached  # as far as they, or their replays, were last taken
        self.end: int | None = None

    def epoch_at(self, tick: int) -> float:
        ticks, epochs = zip(*self.knots, strict=True)
        return float(np.interp(tick, ticks, epochs))

    def tick_at(self, epoch: float) -> int:
        """The last tick, for an epoch beyond the end."""
        ticks, epochs = zip(*self.knots, strict=True)
        return round(float(np.interp(epoch, epochs, ticks)))

    def steps(self, tick: int) -> list[int]:
        """How many updates each run has made by a tick."""
        if len(self.runs) == 1:
            return [min(tick, self.runs[0].last_step)]
        epoch = tick * self.epochs / self.ticks
        return [min(run.plan.step_at(epoch), run.last_step) for run in self.runs]

    def start_for(self, tick: int) -> int:
        """The nearest tick, at or before this one, that can be had without training."""
        if tick >= self.reached:
            return self.reached
        lags = []
        for index, (run, step) in enumerate(zip(self.runs, self.steps(tick), strict=True)):
            replay = self._replays[index] = run.trainer_near(step, self._replays[index])
            lags.append((step - replay.step) * self.ticks // max(run.plan.steps, 1))
        return max(0, tick - max(lags))

    def go_to(self, tick: int) -> None:
        """Train up to a tick, or replay up to it if the runs are past it."""
        for run, replay, step in zip(self.runs, self._replays, self.steps(tick), strict=True):
            if tick >= self.reached:
                run.advance(step - run.step)
            elif replay is not None:
                with np.errstate(all="ignore"):
                    replay.advance(step)
        self.at, self.reached = tick, max(tick, self.reached)
        if self.end is None and all(run.status != "running" for run in self.runs):
            ends = [round(run.epoch * self.ticks / self.epochs) for run in self.runs]
            self.end = self.runs[0].step if len(self.runs) == 1 else max(ends)
            self.at = self.reached = self.end

    def snapshot(self) -> list[Array]:
        """Each run's parameters at the tick last gone to."""
        if self.at >= self.reached:
            return [run.parameters.copy() for run in self.runs]
        # At its last update a run may hold its best epoch's parameters, which no replay knows of.
        pairs = zip(self.runs, self._replays, strict=True)
        sources = (replay if replay and replay.step < run.step else run for run, replay in pairs)
        return [source.parameters.copy() for source in sources]
