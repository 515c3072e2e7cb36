"""TrainingRun: an experiment in progress, with its history."""

from typing import Literal

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.model.losses import softmax
from descentlab.model.penalties import penalty
from descentlab.training.divergence import divergence_limit, has_diverged
from descentlab.training.metrics import MEASURES, Meter, reported, score_name
from descentlab.training.stopping import EarlyStopping
from descentlab.training.trainer import Checkpoint, Trainer
from descentlab.training.work import Work, in_slices

COLUMNS = ("step", "epoch", *MEASURES, "objective")
MAX_RECORDS = 5000
# (how many checkpoints, in how many bytes). A small network affords more, and so winds back sooner.
_CHECKPOINTS = ((16, 8_000_000), (64, 1_000_000))

Status = Literal["running", "finished", "diverged"]


class TrainingRun:
    """Has no clock, thread or callback. How its updates are chunked never changes a result."""

    def __init__(self, experiment: Experiment, dataset: Dataset | None = None) -> None:
        self.experiment = experiment
        self.dataset = make_dataset(experiment) if dataset is None else dataset
        self._trainer = trainer = Trainer(experiment, self.dataset)
        self.plan, self.network, self.loss = trainer.plan, trainer.network, trainer.loss
        self.meter = Meter(
            self.network,
            self.loss,
            self.dataset,
            experiment.precision,
            threshold=experiment.threshold,
        )
        self.diverged = False
        self._stopping = EarlyStopping(trainer, self.dataset) if experiment.patience else None
        self._kept = False  # whether the best epoch's parameters have replaced the last one's
        self._limit = divergence_limit(self.dataset)
        self._record_every = -(-self.plan.epochs // MAX_RECORDS)
        size = 3 * trainer.parameters.nbytes  # with the optimiser's moments
        slots = max(1, *(min(count, room // size) for count, room in _CHECKPOINTS))
        # A checkpoint costs as much as a few hundred rows of training.
        self._checkpoint_every = max(-(-self.plan.epochs // slots), 5000 // self.dataset.train_rows)
        self._checkpoints: list[Checkpoint] = [trainer.checkpoint()]
        # Snapshots wait here so that many can be measured in one pass.
        self._waiting = np.empty((self.meter.at_once, self.network.size), experiment.precision)
        self._waiting_steps: list[int] = []
        self._records: list[Array] = []
        self._snapshot()

    @property
    def step(self) -> int:
        """How many updates have been made."""
        return self._trainer.step

    @property
    def epoch(self) -> float:
        return self.plan.epoch_at(self.step)

    @property
    def parameters(self) -> Array:
        """The flat vector as it is now. Training changes it in place."""
        return self._trainer.parameters

    @property
    def weights(self) -> list[Array]:
        """A copy of each layer as (units, inputs + 1), the biases last."""
        return self.network.layers(self.parameters.copy())

    @property
    def status(self) -> Status:
        if self.diverged:
            return "diverged"
        return "finished" if self._kept or self.step == self.plan.steps else "running"

    @property
    def last_step(self) -> int:
        """The update at which the run ends, as far as is known."""
        return self.plan.steps if self.status == "running" else self.step

    @property
    def kept_step(self) -> int:
        """The update that made `parameters`: `step`, unless early stopping has gone back."""
        return self.plan.step_at(self.best_epoch or 0) if self._kept else self.step

    @property
    def best_epoch(self) -> int | None:
        """The epoch with the lowest validation loss so far. None without validation rows."""
        if self._stopping:
            return int(self._stopping.best_epoch[0])
        if not self.dataset.validation_rows:
            return None
        losses = self.records()[:, COLUMNS.index("validation_loss")]
        return int(self.records()[np.nan_to_num(losses, nan=np.inf).argmin(), 1])

    def advance(self, updates: int = 1) -> None:
        """Make this many updates, or as many as are left."""
        if self.diverged or self._kept:
            return
        trainer = self._trainer
        with np.errstate(all="ignore"):
            trainer.advance(self.step + updates, self._after_epoch)
            if trainer.batch and not self._sound():
                # Divergence is judged at an epoch's end, however training is cut into calls.
                trainer.advance(self.plan.step_at(trainer.epoch + 1), self._after_epoch)
            if self.diverged:
                self._go_back()

    def finish(self) -> None:
        self.advance(self.plan.steps)

    def to_the_end(self) -> Work[None]:
        """`finish`, in slices."""
        return in_slices(self.advance, self.plan.steps - self.step)

    def record_every(self, epochs: int) -> None:
        """Keep a coarser history, which is quicker to measure. Training stays as it is."""
        self._record_every = max(self._record_every, epochs)

    def take_over(self, earlier: TrainingRun, step: int) -> None:
        """Skip ahead, in a new run that is the same as `earlier` before update `step`."""
        shared = [checkpoint for checkpoint in earlier._checkpoints if checkpoint.step < step]
        # Early stopping has to see every epoch.
        if shared and earlier._record_every == self._record_every and not self._stopping:
            records = earlier.records()
            self._records, self._waiting_steps = [records[records[:, 0] <= shared[-1].step]], []
            self._checkpoints = [shared[0], *shared[1:][::-2][::-1]]  # thinned, to stay bounded
            self._trainer.restore(shared[-1])

    def trainer_near(self, step: int, spare: Trainer | None = None) -> Trainer:
        """A separate trainer at or before `step`: `spare` itself, if no checkpoint is nearer."""
        checkpoint = next(c for c in reversed(self._checkpoints) if c.step <= step)
        trainer = spare or Trainer(self.experiment, self.dataset)
        if not checkpoint.step <= trainer.step <= step:
            trainer.restore(checkpoint)
        return trainer

    def records(self) -> Array:
        """(records, COLUMNS): every epoch from 0, or every nth beyond 5,000, and the end."""
        self._measure_waiting()
        self._records = [np.concatenate(self._records)]
        return self._records[0]

    def measure(self, steps: list[int], snapshots: Array, meter: Meter | None = None) -> Array:
        """(snapshots, COLUMNS) for parameters that this run had after these updates."""
        rows = np.empty((len(steps), len(COLUMNS)))
        rows[:, 0], rows[:, 1] = steps, [self.plan.epoch_at(step) for step in steps]
        with np.errstate(all="ignore"):
            rows[:, 2:-1] = (meter or self.meter).measure(snapshots)
        rows[:, -1] = rows[:, 2]
        if any(settings.l1 or settings.l2 for _, settings in self.plan.phases):
            l1, l2 = np.array([(e.l1, e.l2) for e in map(self.plan.settings_at, steps)]).T
            rows[:, -1] += penalty(snapshots * self.network.is_weight, l1, l2)
        return rows

    @property
    def metrics(self) -> dict[str, float | None]:
        """Losses, objective and scores as they are now. None where there is none."""
        row = self.records()[-1]
        if row[0] != self.kept_step:
            row = self.measure([self.kept_step], self.parameters[None])[0]
        with np.errstate(all="ignore"):
            more = self.meter.two_class_measures(self.parameters)
        return dict(list(self.named(row).items())[2:]) | reported(more, self.dataset)

    def named(self, record: Array) -> dict[str, float | None]:
        names = (name.replace("score", score_name(self.dataset)) for name in COLUMNS)
        return reported(dict(zip(names, record, strict=True)), self.dataset)

    def outputs(self, inputs: Array) -> Array:
        """Rows in their own units -> (rows,) predictions, or (rows, classes) probabilities."""
        with np.errstate(all="ignore"):
            output = self._output(inputs)
            if self.dataset.class_names:
                logits = self.meter.cut.logits(output)
                return softmax(logits, logits).T
            return self.dataset.target_scaling.undo(output[0])

    def classes(self, inputs: Array) -> Array:
        """Rows in their own units -> (rows,) predicted classes, as positions."""
        # In pieces, since the logits are rows × classes.
        pieces = np.array_split(inputs, 1 + len(inputs) * self.dataset.outputs // 500_000)
        with np.errstate(all="ignore"):
            found = [self.meter.cut.classes(self._output(piece)) for piece in pieces]
        return np.concatenate(found, dtype=int)

    def move_threshold(self, threshold: float) -> None:
        """Go on under another threshold. The accuracies recorded under the old one are dropped."""
        self.experiment = self.experiment.replace(threshold=threshold)
        records = self.records()
        self.meter.cut = self.meter.cut._replace(threshold=threshold)
        records[:, [name.endswith("score") for name in COLUMNS]] = np.nan
        now = self.measure([self.kept_step], self.parameters[None])
        records[records[:, 0] == self.kept_step] = now

    def _output(self, inputs: Array) -> Array:
        x = self.dataset.encode(inputs).astype(self.parameters.dtype)
        output: Array = self.meter.outputs(self.parameters[None], x)[0]
        return output

    def _sound(self) -> bool:
        return not has_diverged(self._trainer.parameters, self._limit)

    def _after_epoch(self) -> bool:
        if not self._sound():
            self.diverged = True
            return True
        epoch = self._trainer.epoch
        over = epoch == self.plan.epochs
        if self._stopping:
            self._stopping.after_epoch()
            over |= bool(self._stopping.stopped[0])
        if epoch % self._record_every == 0 or over:
            self._snapshot()
        if epoch % self._checkpoint_every == 0:
            self._checkpoints.append(self._trainer.checkpoint())
        if over and self._stopping:
            self._stopping.keep_best()
            self._kept = True
        return over

    def _snapshot(self) -> None:
        if len(self._waiting_steps) == len(self._waiting):
            self._measure_waiting()
        self._waiting[len(self._waiting_steps)] = self._trainer.parameters
        self._waiting_steps.append(self._trainer.step)

    def _measure_waiting(self) -> None:
        if steps := self._waiting_steps:
            self._records.append(self.measure(steps, self._waiting[: len(steps)]))
            self._waiting_steps = []

    def _go_back(self) -> None:
        """Replay the epoch that diverged, and stop at its last sound update."""
        trainer = self._trainer
        last = self.plan.step_at(trainer.epoch - 1)
        trainer.restore(self._checkpoints[-1])
        trainer.advance(last)
        while self._sound() and trainer.step < self.plan.steps:
            last = trainer.step
            trainer.advance(last + 1)
        trainer.restore(self._checkpoints[-1])
        trainer.advance(last)
        if last > self.records()[-1, 0]:
            self._snapshot()
