"""Trainer: the training loop, for one experiment or a stack of experiments of one shape."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.plan import Plan
from descentlab.model.activations import ACTIVATIONS
from descentlab.model.backprop import Pass
from descentlab.model.losses import make_loss
from descentlab.model.network import STARTS, Network
from descentlab.model.optimizers import OPTIMIZERS, Optimizer, WithVelocity
from descentlab.model.penalties import shrink
from descentlab.model.schedules import SCHEDULES
from descentlab.training.batches import Batches, Targets

# The runs of a stack may differ in these fields and no others.
STACKABLE = ("learning_rate", "l1", "l2", "momentum", "init", "init_scale", "seed")
# Starting weights come from RandomState(seed), and these from RandomState([seed, purpose]).
ORDER_STREAM, DROPOUT_STREAM = 2, 3
MOST_VALUES = 50_000_000  # rows of a batch × units


class Checkpoint(NamedTuple):
    """All that a trainer needs to go on from the start of an epoch."""

    step: int
    epoch: int
    parameters: Array
    optimizer: Optimizer
    streams: list[Any]


def make_network(experiment: Experiment, dataset: Dataset) -> Network:
    logistic = experiment.model == "logistic"
    if logistic and not dataset.two_classes:
        raise experiment.refusal(
            lambda say: (
                f"{say('model')} must be {say('model', 'softmax', 'network', joined_by=' or ')} "
                f"for a target with {dataset.outputs} classes (got {say('model', 'logistic')!r})"
            )
        )
    sizes = (len(dataset.feature_names), *experiment.hidden, 1 if logistic else dataset.outputs)
    return Network(sizes, [ACTIVATIONS[name] for name in experiment.activations])


def check_batch_fits(experiment: Experiment, dataset: Dataset) -> None:
    """An update holds a few numbers for every unit on every row of its batch."""
    units = sum(experiment.hidden) + dataset.outputs
    batch = max(stretch.batch for stretch in Plan(experiment, dataset.train_rows).stretches)
    if batch * units > (most := MOST_VALUES):
        raise experiment.refusal(
            lambda say: (
                f"{say('batch_size')} must be at most {most // units:,} for a model with {units:,} "
                f"units, or it takes too much memory (got {batch:,} rows)"
            )
        )


class Trainer:
    """Makes updates and keeps no record. Overflow is for its owner to silence and to notice."""

    def __init__(
        self,
        experiments: Experiment | Sequence[Experiment],
        datasets: Dataset | Sequence[Dataset],
        nudges: Array | None = None,
    ) -> None:
        """`nudges` (runs, parameters + 1) multiply each run's starting weights and its rate.

        The runs of a stack share one dataset, or each has its own, all of one shape.
        """
        dataset, *others = [datasets] if isinstance(datasets, Dataset) else datasets
        self._stacked = not isinstance(experiments, Experiment)
        self._members = [experiments] if isinstance(experiments, Experiment) else experiments
        first = self._members[0]
        check_batch_fits(first, dataset)
        self.plan = Plan(first, dataset.train_rows)
        self._plans = [self.plan, *(Plan(e, dataset.train_rows) for e in self._members[1:])]
        self.network = make_network(first, dataset)
        outputs = self.network.sizes[-1]
        self.loss = make_loss(first.loss, outputs, first.precision, dataset.positive)
        self._changes = {change.step: change for change in first.changes}
        self._check_edits()

        starts = [
            self.network.starting_parameters(STARTS[e.init], RandomState(e.seed), e.init_scale)
            for e in self._members
        ]
        # The rate is nudged too, since weights that are 0 or set by hand get no nudge.
        self._rate_nudges = np.ones((len(starts), 1)) if nudges is None else nudges[:, -1:]
        if nudges is not None:
            starts = list(starts * nudges[:, :-1])
        self.parameters = np.array(starts if self._stacked else starts[0], first.precision)
        self.optimizer = OPTIMIZERS[first.optimizer](self.parameters)
        self._x = dataset.x_in(first.precision)[dataset.train]
        y = dataset.y[dataset.train]
        if others:
            self._x = np.array([self._x, *(d.x_in(first.precision)[d.train] for d in others)])
            y = np.concatenate([y, *(d.y[d.train] for d in others)])
        self._y = Targets(self.loss, y, outputs, first.precision)

        seeds, self._seed_of = np.unique([e.seed for e in self._members], return_inverse=True)
        self._order_streams = [RandomState([seed, ORDER_STREAM]) for seed in seeds]
        self._dropout_streams = [
            RandomState([seed, DROPOUT_STREAM])
            for seed in seeds
            if any(settings.dropout for _, settings in self.plan.phases)
        ]
        self.step = self.epoch = self.batch = 0  # updates made, epochs done, batches into this one
        self.order = np.arange(dataset.train_rows)
        self._batches: Batches | None = None
        self._updates, self._resized = 0, True  # updates an epoch; whether to cut batches anew
        self._take_settings()
        self._edit_weights()

    def update(self, passes: Pass, batches: Iterable[tuple[Array, Array, Array]]) -> None:
        """One step of gradient descent a batch."""
        parameters, optimizer, rate = self.parameters, self.optimizer, self.rate
        l1, l2, dropout = self._l1, self._l2, self.settings.dropout
        for x, x_t, y in batches:
            if dropout:
                self._draw_masks(passes)
            passes.forward(x)
            gradient = passes.backward(x_t, y)
            if l2 is not None:
                gradient += l2 * parameters
            optimizer.step(parameters, gradient, rate)
            if l1 is not None:
                shrink(parameters, rate * optimizer.gain() * l1)

    def advance(self, until: int, after_epoch: Callable[[], object] | None = None) -> None:
        """Train until `until` updates are made in all. `after_epoch` may return True to stop."""
        until = min(until, self.plan.steps)
        while self.step < until:
            if self.batch == 0:
                self._start_epoch()
            batches, first = self._batches, self.batch
            assert batches is not None
            count = min(until, self._next_change) - self.step
            stop = min(first + count, batches.count)
            if first < stop:
                self.passes = self._whole_passes
                self.update(self.passes, batches.between(first, stop))
            else:
                self.passes, stop = self._short_passes, stop + 1
                self.update(self.passes, [batches.short])
            self.step += stop - first
            ended = stop == self._updates
            self.epoch, self.batch = (self.epoch + 1, 0) if ended else (self.epoch, stop)
            if self.step == self._next_change:
                self._take_settings()
                self._edit_weights()
            if ended and after_epoch is not None and after_epoch():
                return

    def checkpoint(self) -> Checkpoint:
        assert self.batch == 0
        streams = [stream.get_state() for stream in self._order_streams + self._dropout_streams]
        optimizer = deepcopy(self.optimizer)
        return Checkpoint(self.step, self.epoch, self.parameters.copy(), optimizer, streams)

    def restore(self, checkpoint: Checkpoint) -> None:
        self.step, self.epoch, self.batch = checkpoint.step, checkpoint.epoch, 0
        self.parameters[...] = checkpoint.parameters
        self.optimizer = deepcopy(checkpoint.optimizer)
        streams = self._order_streams + self._dropout_streams
        # A run that this one branched from may have had no dropout, and so fewer streams.
        for stream, state in zip(streams, checkpoint.streams, strict=False):
            stream.set_state(state)
        self._take_settings()

    def _start_epoch(self) -> None:
        rows = self._x.shape[-2]
        if self._resized or self._batches is None:
            stretch = self.plan.stretch_at(self.step)
            self._resized, self._updates = False, stretch.updates
            # The order of the rows in a full batch makes no difference.
            self._shuffled = self.settings.shuffle and stretch.updates > 1
            several = len(self._order_streams) > 1 and self._shuffled
            orders = (len(self._members),) if several or self._x.ndim == 3 else ()
            self._batches = Batches(self._x, self._y, stretch.batch, orders)
            self._make_passes()
            if not self._shuffled:
                self.order = np.arange(rows)
                self._batches.fill(self.order)
        if self._shuffled:
            self.order = self._for_each_run([s.permutation(rows) for s in self._order_streams])
            self._batches.fill(self.order)
        if self.settings.schedule != "constant":
            self._set_rate()

    def _take_settings(self) -> None:
        """Put into force the settings of the next update."""
        self.settings = settings = self.plan.settings_at(self.step)
        self._next_change = min((s for s in self._changes if s > self.step), default=10**15)
        if type(self.optimizer) is not OPTIMIZERS[settings.optimizer]:
            self.optimizer = OPTIMIZERS[settings.optimizer](self.parameters)
        if isinstance(self.optimizer, WithVelocity):
            self.optimizer.set_momentum(self._setting("momentum", precision="float64"))
        is_weight = self.network.is_weight.astype(self.parameters.dtype)
        l1, l2 = self._setting("l1"), self._setting("l2")
        self._l1 = l1 * is_weight if l1.any() else None
        self._l2 = l2 * is_weight if l2.any() else None
        self._full_rate = self._setting("learning_rate", self._rate_nudges)
        self._set_rate()
        self._resized = True
        if self.batch:
            self._make_passes()

    def _setting(self, name: str, factors: Array | float = 1.0, precision: str = "") -> Array:
        """One number, or a column with a number a run."""
        values = np.array([[getattr(plan.settings_at(self.step), name)] for plan in self._plans])
        column: Array = (values * factors).astype(precision or self.parameters.dtype)
        return column if self._stacked else column.reshape(())

    def _set_rate(self) -> None:
        epochs = max(self.settings.epochs, self.epoch + 1)
        share = SCHEDULES[self.settings.schedule].share(self.epoch, epochs)
        self.rate = np.asarray(self._full_rate * share)

    def _make_passes(self) -> None:
        assert self._batches is not None
        dropout = bool(self.settings.dropout)
        self._whole_passes, self._short_passes = (
            Pass(self.network, self.loss, self.parameters, rows, dropout)
            for rows in (self._batches.size, self._batches.left_over or 1)
        )

    def _draw_masks(self, passes: Pass) -> None:
        for layer, chance in zip(passes.layers, self.settings.dropouts, strict=True):
            mask = layer.mask
            assert mask is not None
            draws = [stream.random_sample(mask.shape[-2:]) for stream in self._dropout_streams]
            np.divide(self._for_each_run(draws) >= chance, 1 - chance, mask)

    def _for_each_run(self, by_seed: list[Array]) -> Array:
        return by_seed[0] if len(by_seed) == 1 else np.array(by_seed)[self._seed_of]

    def _edit_weights(self) -> None:
        if change := self._changes.get(self.step):
            layers = self.network.layers(self.parameters)
            for layer, unit, source, value in change.weights:
                layers[layer][..., unit, source] = value

    def _check_edits(self) -> None:
        shapes = self.network.shapes
        for change in self._changes.values():
            for layer, unit, source, _ in change.weights:
                if layer >= len(shapes) or unit >= shapes[layer][0] or source >= shapes[layer][1]:
                    raise InputError(
                        f"changes must name weights of the {'-'.join(map(str, self.network.sizes))}"
                        f" network (got layer {layer}, unit {unit}, input {source})"
                    )
