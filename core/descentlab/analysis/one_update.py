"""One update of a run, with every number that the trainer worked with."""

from bisect import bisect_right
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from descentlab.analysis.gradient_check import GradientCheck, Objective, check_gradient
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.model.backprop import Pass
from descentlab.model.losses import Loss
from descentlab.model.network import Network
from descentlab.model.optimizers import Optimizer, WithVelocity
from descentlab.model.penalties import shrink
from descentlab.training.run import TrainingRun
from descentlab.training.trainer import Trainer
from descentlab.training.work import Work, in_slices


@dataclass(frozen=True, eq=False)
class LayerValues:
    """Each is (units, rows). The output layer has no h, mask or slope."""

    below: Array  # what the layer is given, above a row of ones
    z: Array
    delta: Array
    h: Array | None = None
    mask: Array | None = None
    slope: Array | None = None  # f′(z)


@dataclass(frozen=True, eq=False)
class Update:
    number: int  # from 1
    epoch: int  # from 1
    batch: int  # from 1
    batches: int
    settings: Experiment
    dataset: Dataset
    network: Network
    loss: Loss
    rows: Array  # the batch, as positions in the dataset
    layers: list[LayerValues]
    losses: Array  # (rows,)
    objective: Objective
    rate: float
    optimizer_before: Optimizer
    optimizer_after: Optimizer
    # Flat vectors, in the order in which they come about:
    before: Array
    gradient: Array  # as the optimiser gets it, L2 included
    stepped: Array  # after the optimiser
    shrunk: Array  # after L1
    after: Array  # after any edit by hand: the run's next weights
    _checks: dict[int, GradientCheck] = field(default_factory=dict)

    def check(self, layer: int) -> GradientCheck:
        if layer not in self._checks:
            self._checks[layer] = check_gradient(self.objective, self.gradient, layer)
        return self._checks[layer]

    def position(self, layer: int, unit: int, source: int) -> int:
        """A weight's place in the flat vectors."""
        return int(self.network.bounds[layer]) + unit * self.network.shapes[layer][1] + source

    def locate(self, position: int) -> tuple[int, int, int]:
        """The layer, unit and source of a place in the flat vectors."""
        layer = bisect_right(self.network.bounds, position) - 1
        unit, source = divmod(position - self.network.bounds[layer], self.network.shapes[layer][1])
        return layer, unit, source


def watch_update(trainer: Trainer, dataset: Dataset) -> Update:
    """Have the trainer make its next update, and note what it does."""
    step, epoch, batch = trainer.step, trainer.epoch, trainer.batch
    settings, network, optimizer = trainer.settings, trainer.network, trainer.optimizer
    before, optimizer_before = trainer.parameters.copy(), deepcopy(optimizer)
    seen: dict[str, Any] = {}

    def noted_step(parameters: Array, gradient: Array, rate: Array) -> None:
        seen.update(gradient=gradient.copy(), rate=rate)
        type(optimizer).step(optimizer, parameters, gradient, rate)
        seen.update(stepped=parameters.copy())

    # The optimiser overwrites the gradient, so its `step` is wrapped to note the gradient first.
    vars(optimizer)["step"] = noted_step
    try:
        trainer.advance(step + 1)
    finally:
        del vars(optimizer)["step"]

    stretch, passes = trainer.plan.stretch_at(step), trainer.passes
    rows = trainer.order[batch * stretch.batch :][: stretch.batch]
    x = dataset.x[rows].T.astype(before.dtype)
    y = trainer.loss.encode(dataset.y[rows], network.sizes[-1]).astype(before.dtype)
    optimizer_after = deepcopy(optimizer)
    if isinstance(optimizer_after, WithVelocity):  # the next update may have another momentum
        optimizer_after.set_momentum(np.array(settings.momentum))
    shrunk = seen["stepped"].copy()
    l1 = (settings.l1 * network.is_weight).astype(before.dtype)
    shrink(shrunk, seen["rate"] * optimizer_after.gain() * l1)
    masks = [layer.mask for layer in passes.layers]
    return Update(
        number=step + 1,
        epoch=epoch + 1,
        batch=batch + 1,
        batches=stretch.updates,
        settings=settings,
        dataset=dataset,
        network=network,
        loss=trainer.loss,
        rows=rows,
        layers=_layer_values(passes, x),
        losses=trainer.loss.value(passes.output.z, y),
        objective=Objective(network, trainer.loss, settings.l2, before, (x, y), masks),
        rate=float(seen["rate"]),
        optimizer_before=optimizer_before,
        optimizer_after=optimizer_after,
        before=before,
        gradient=seen["gradient"],
        stepped=seen["stepped"],
        shrunk=shrunk,
        after=trainer.parameters.copy(),
    )


def _layer_values(passes: Pass, x: Array) -> list[LayerValues]:
    values, below = [], x
    for layer in passes.layers:
        slope = np.empty_like(layer.z)  # the pass's own has the mask in it
        layer.activation.slope(layer.z, layer.h, slope)
        mask = None if layer.mask is None else layer.mask.copy()
        kept = layer.a.copy()
        h = kept[:-1] if mask is None else layer.h.copy()
        values.append(LayerValues(below, layer.z.copy(), layer.delta.copy(), h, mask, slope))
        below = kept
    return [*values, LayerValues(below, passes.output.z.copy(), passes.output.delta.copy())]


class Stepper:
    """Finds any update of an experiment."""

    def __init__(self, experiment: Experiment, dataset: Dataset) -> None:
        # The run goes ahead, for its checkpoints and to find where it diverges.
        self.run = TrainingRun(experiment, dataset)
        self._follower: Trainer | None = None
        self._update: Update | None = None

    @property
    def last(self) -> int:
        """The number of the last update, as far as is known. 0 if the first one diverges."""
        return self.run.last_step

    def update(self, number: int) -> Work[Update | None]:
        """Update `number`, from 1, or the last one if there are fewer. None if there is none."""
        run = self.run
        yield from in_slices(run.advance, min(number, self.last) - run.step)
        if not (number := min(number, self.last)):
            return None
        if self._update is None or self._update.number != number:
            self._update = None  # never two of them in memory
            self._follower = follower = run.trainer_near(number - 1, self._follower)

            @np.errstate(all="ignore")
            def follow(updates: int) -> None:
                follower.advance(follower.step + updates)

            yield from in_slices(follow, number - 1 - follower.step)
            with np.errstate(all="ignore"):
                self._update = watch_update(follower, run.dataset)
        return self._update
