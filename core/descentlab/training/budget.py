"""The memory that one visitor's runs may take, judged from their sizes before anything is made.

Time is not refused. Work is done in turns with the other visitors, and ends when its visitor
leaves. `python -m benchmarks memory` holds these estimates against what a process really takes.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.datasets import data_key
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import Wording
from descentlab.training.batches import KEPT_CELLS

SHARE = 300_000_000  # bytes
_SPARE = 35_000_000  # for frames on their way, small things that are kept, and rough estimates
MOST_PROBABILITIES = 2_000_000  # in a file of predictions; each takes 100 bytes on its way there
# Trainers for each run. A second one goes back in time, or trains a twin beside a download.
ON_SCREEN, IN_A_SWEEP, ROWS_ALONE = 2, 1, 0
STEP_BY_STEP = 4  # an update's copied values and its gradient check each take as much as a trainer


class Shape(NamedTuple):
    """The sizes of a dataset."""

    rows: int
    train_rows: int
    inputs: int
    features: int
    outputs: int

    @classmethod
    def of(cls, experiment: Experiment, made: Dataset | None = None) -> Shape:
        """Rows that are not generated need a dataset that was `made` of them, split in any way."""
        e = experiment
        if made:
            rows, inputs, outputs = made.rows, made.inputs.shape[1], made.outputs
            features = len(made.feature_names)
        else:
            rows, inputs = e.samples + len(e.added), e.input_count
            features, outputs = len(e.chosen_features) or inputs, 1 if e.regression else e.classes
        held_out = round(rows * e.test_share) + round(rows * e.validation_share)
        return cls(rows, max(1, rows - held_out), inputs, features, outputs)


class Request(NamedTuple):
    """Runs that are in memory together."""

    runs: Sequence[tuple[Experiment, Shape]]
    trainers: int  # for each run
    also_rows_of: tuple[Experiment, Shape] | None = None  # a sweep keeps its experiment's rows

    @property
    def _with_rows(self) -> list[tuple[Experiment, Shape]]:
        return [*self.runs, *filter(None, [self.also_rows_of])]

    def size(self, most_batch: int | None = None) -> float:
        """In bytes. One dataset of a visitor's table is not counted: the table has its limits."""
        datasets = {data_key(e): (e, shape) for e, shape in self._with_rows}
        tables = [key for key, (e, _) in datasets.items() if e.dataset == "table"]
        counted = [pair for key, pair in datasets.items() if key not in tables[:1]]
        rows = sum(dataset_bytes(*pair) for pair in counted)
        # Rows are drawn, shuffled, scaled and solved for in copies, before training begins.
        making = max((16 * shape.rows * shape.inputs for _, shape in counted), default=0)
        training = sum(_run_bytes(*run, self.trainers, most_batch) for run in self.runs)
        return _SPARE + rows + max(making, training * bool(self.trainers))

    def check(self) -> None:
        """Raises InputError, naming what to lower, if the runs do not fit into a share."""
        if self.size() <= SHARE:
            return
        if self.size(most_batch=256) <= SHARE:
            batch = max(max(_batches(*run)) for run in self.runs)
            most = _largest(batch, lambda rows: self.size(rows) <= SHARE)
            raise self._refusal(lambda say: f"{say('batch_size')} must be at most {most:,}", batch)
        samples = max(shape.rows for _, shape in self._with_rows)
        generated = all(e.applies("samples") for e, _ in self.runs)
        if generated and self._cut_to(min(samples, 1000)).size() <= SHARE:
            most = _largest(samples, lambda rows: self._cut_to(rows).size() <= SHARE)
            raise self._refusal(lambda say: f"{say('samples')} must be at most {most:,}", samples)
        count = len(self.runs)
        most = _largest(count, lambda n: self._replace(runs=self.runs[:n]).size() <= SHARE)
        raise InputError(
            f"Only {most} of these {count} runs fit into a visitor's {SHARE // 10**6} MB of memory "
            "together: compare fewer runs, or give them fewer units or the same rows"
        )

    def _cut_to(self, rows: int) -> Request:
        def cut(shape: Shape) -> Shape:
            train_rows = max(1, shape.train_rows * rows // shape.rows)
            return shape._replace(rows=rows, train_rows=train_rows) if rows < shape.rows else shape

        also = self.also_rows_of and (self.also_rows_of[0], cut(self.also_rows_of[1]))
        return Request([(e, cut(shape)) for e, shape in self.runs], self.trainers, also)

    def _refusal(self, rule: Callable[[Wording], str], got: int) -> InputError:
        experiment, shape = max(self.runs, key=lambda run: sum(run[0].hidden) + run[1].inputs)
        sizes = "-".join(map(str, (shape.features, *experiment.hidden, shape.outputs)))
        what = "a model" if len(self.runs) == 1 else "these runs of a model"
        return Experiment.refusal(
            lambda say: (
                f"{rule(say)} for {what} of {sizes} units, to fit into a visitor's "
                f"{SHARE // 10**6} MB of memory (got {got:,} rows)"
            )
        )


def dataset_bytes(experiment: Experiment, shape: Shape) -> int:
    """The rows in their own units, as the model sees them, and again if that is in float32."""
    seen = (shape.features + 1) * (8 if experiment.precision == "float64" else 12)
    return shape.rows * (8 * (shape.inputs + 3) + seen)


def _batches(experiment: Experiment, shape: Shape) -> list[int]:
    sizes = (settings.batch_size for _, settings in experiment.phases())
    return [shape.train_rows if size == "full" else min(size, shape.train_rows) for size in sizes]


def _run_bytes(e: Experiment, shape: Shape, trainers: int, most_batch: int | None) -> float:
    sizes = (shape.features, *e.hidden, shape.outputs)
    parameters = sum((below + 1) * units for below, units in pairwise(sizes))
    height, width = sum(e.hidden) + len(e.hidden), shape.features + 1
    batch = min(max(_batches(e, shape)), most_batch or shape.rows)
    # A short last batch has arrays of its own. Counting the longest keeps this rising with `batch`.
    rows = min(2 * batch, shape.train_rows)
    arrays = 6 if any(settings.dropout for _, settings in e.phases()) else 4  # z, h, f′, δ, masks
    trainer = rows * (arrays * height + 3 * shape.outputs) + 5 * parameters
    if batch < shape.train_rows:  # a full batch is the dataset itself
        shuffled = shape.train_rows * (width + shape.outputs)
        trainer += 2 * shape.train_rows + (shuffled if shuffled <= KEPT_CELLS else rows * width)
    passing = batch * 4 * max(sizes[1:])  # what an activation or the loss needs for a moment
    targets = shape.rows * shape.outputs
    measuring = 2 * shape.rows + 640 * height + (targets if targets <= 2_000_000 else 0)
    history = min(50 * parameters, 1_000_000) + 8 * parameters  # checkpoints and frames
    numbers = trainers * trainer + passing + measuring + history
    return numbers * (8 if e.precision == "float64" else 6)  # some stay in float64


def _largest(below: int, fits: Callable[[int], bool]) -> int:
    """The largest number under `below` that fits, cut to two digits."""
    most = bisect_left(range(1, below), True, key=lambda number: not fits(number))
    unit: int = 10 ** max(0, len(str(most)) - 2)
    return most // unit * unit
