"""FrameEncoder: one run as the player sees it, and the row of numbers that is its frame."""

from functools import cached_property
from itertools import accumulate

import numpy as np

from descentlab.analysis import baselines
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.model.losses import make_loss
from descentlab.training.metrics import Meter
from descentlab.training.run import COLUMNS, TrainingRun

SAMPLE_ROWS, _SAMPLE_CELLS = 2000, 300_000
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)  # of the gradient's size in each layer
MEASURED = COLUMNS[1:]  # a frame and a point of a curve both start with these
_OF_TEST = [at for at, name in enumerate(MEASURED) if name.startswith("test_")]


def most_shown(dataset: Dataset) -> int:
    return min(SAMPLE_ROWS, _SAMPLE_CELLS // len(dataset.feature_names))


def shown_rows(dataset: Dataset) -> Array:
    """The rows that plots draw: those up to the held-out ones, or a fixed random sample."""
    most = most_shown(dataset)
    if (count := dataset.held_out.stop) <= most:
        return np.arange(count)
    rows = np.random.RandomState(0).permutation(count)[:most]
    if dataset.features:  # generated data, whose last training rows may have been added by hand
        last = np.arange(max(0, dataset.train_rows - 200), dataset.train_rows)
        rows = np.append(last, rows[~np.isin(rows, last)])[:most]
    rows[-1] = rows[-1] if rows.min() < dataset.train_rows else 0
    return np.sort(rows)


class FrameEncoder:
    def __init__(self, run: TrainingRun, name: str = "", alone: bool = True) -> None:
        """A lane that is not `alone` is one of a race, which shows less of each run."""
        self.run, self.name, self.dataset = run, name, run.dataset
        self.settings = run.plan.phases[-1][1]
        self.rows = shown_rows(run.dataset)
        sizes = run.network.sizes
        seconds_a_row = 3e-10 * run.network.size + 1.5e-8 * (sum(sizes[1:]) + 2)
        self.sampled = self.dataset.rows * seconds_a_row > 3e-3 and self.dataset.rows > SAMPLE_ROWS
        self.meter = run.meter
        if self.sampled:
            e = run.experiment
            self.meter = Meter(
                run.network, run.loss, run.dataset, e.precision, self.rows, e.threshold
            )
        self.seconds_a_frame = len(self.meter.x) * seconds_a_row

        layered, flat = alone and len(sizes) > 2, alone and len(sizes) == 2
        widths = {
            **dict.fromkeys(MEASURED, 1),
            "gradients": len(QUANTILES) * (len(sizes) - 1) * layered,
            "projection": 2 * sizes[-2] * layered,
            "errors": 2 * flat,  # the bars' largest gap to the truth and to the closed form
            "downhill": 2 * (alone and sizes == (1, 1)),  # the objective's negative gradient
            "bars": run.network.size * flat,
            "weights": run.network.size * flat,
            "parameters": run.network.size,
        }
        starts = accumulate(widths.values(), initial=0)
        self.columns = {name: at for name, at in zip(widths, starts, strict=False) if widths[name]}
        self.width = sum(widths.values())

    @cached_property
    def truth(self) -> Array | None:
        return baselines.true_weights(self.dataset, self.settings.model)

    @cached_property
    def exact(self) -> baselines.ClosedForm | None:
        dataset = self.dataset
        if dataset.class_names or not baselines.solvable(dataset):
            return None
        return baselines.closed_form(dataset, self.settings.l2)

    @cached_property
    def _quick_meter(self) -> Meter:
        """In float32, which is a third of the work, where that gives all the digits on screen."""
        run, data = self.run, self.dataset
        if self.sampled or not data.class_names or data.x.size > _SAMPLE_CELLS:
            return self.meter
        if np.abs(data.x).max() > 100:
            return self.meter
        loss = make_loss(run.experiment.loss, run.network.sizes[-1], "float32", data.positive)
        return Meter(run.network, loss, data, "float32")

    def reported(self, layer: Array) -> Array:
        """A linear layer in the data's own units, softmax weights centred."""
        return baselines.centre(self.dataset.in_own_units(layer))

    def bars(self, layer: Array) -> Array:
        """Real columns have unrelated units, so their bars stay on the model's scale."""
        return baselines.centre(layer) if self.dataset.truth is None else self.reported(layer)

    def points(self, records: Array) -> Array:
        """A run's records as (records, MEASURED). A hidden test score never leaves Python."""
        points = records[:, 1:].copy()
        if self.dataset.validation_rows:
            points[:, _OF_TEST] = np.nan
        return points

    def frames(self, steps: list[int], snapshots: Array, quick: bool = False) -> Array:
        """(snapshots, width), in the order of `columns`. If `quick`, only one has gradients."""
        run, network = self.run, self.run.network
        steps = [run.kept_step if step == run.step else step for step in steps]
        meter, every = (self._quick_meter, len(steps)) if quick else (self.meter, 1)
        meter.cut = self.meter.cut
        parts = [self.points(run.measure(steps, snapshots, meter))]
        last = network.layers(snapshots)[-1]
        if "gradients" in self.columns:
            sizes = np.full((len(steps), len(network.shapes), len(QUANTILES)), np.nan)
            gradients = network.layers(self.meter.gradients(snapshots[::-every]))
            sizes[::-every] = np.stack([size_quantiles(layer) for layer in gradients], axis=1)
            parts += [sizes, hidden_axes(last[..., :-1])]
        if "weights" in self.columns:
            bars = self.bars(last)
            exact = None if self.exact is None else self.bars(self.exact.weights)
            for answer in (self.truth, exact):
                parts.append(np.abs(bars - (np.nan if answer is None else answer)).max((1, 2)))
            if "downhill" in self.columns:
                l1, l2, weights = self.settings.l1, self.settings.l2, snapshots * network.is_weight
                parts.append(
                    -self.meter.gradients(snapshots) - l2 * weights - l1 * np.sign(weights)
                )
            parts += [bars, self.reported(last)]
        return np.hstack([part.reshape(len(steps), -1) for part in (*parts, snapshots)])


def size_quantiles(layer: Array) -> Array:
    """(snapshots, units, inputs + 1) -> (snapshots, QUANTILES) of |entry|, without the biases.

    Each is the nearest entry's. `np.quantile` takes ten times as long on a small layer.
    """
    sizes = np.sort(np.abs(layer[..., :-1]).reshape(len(layer), -1))
    return sizes[:, [round(share * (sizes.shape[1] - 1)) for share in QUANTILES]]


def hidden_axes(outgoing: Array) -> Array:
    """Two directions at right angles in the last hidden layer: (snapshots, 2, units).

    They come from the output weights (snapshots, outputs, units), so they turn smoothly as the
    network learns, and show the points as the output layer reads them.
    """
    count, outputs, units = outgoing.shape
    if units <= 2:
        return np.broadcast_to(np.eye(2, units), (count, 2, units))
    angles = 2 * np.pi * np.arange(outputs) / outputs
    across = (-1 if outputs == 2 else 1) * np.cos(angles) @ outgoing
    up = np.sin(angles) @ outgoing if outputs > 2 else np.cos(np.arange(units) * 2.4)
    across = across / (np.linalg.norm(across, axis=-1, keepdims=True) + 1e-300)
    up = up - (up * across).sum(axis=-1, keepdims=True) * across
    return np.stack([across, up / (np.linalg.norm(up, axis=-1, keepdims=True) + 1e-300)], axis=1)
