"""One model fitted to many fresh samples, and its error as bias² + variance + noise."""

from dataclasses import dataclass

import numpy as np

from descentlab.arrays import Array
from descentlab.compare.variation import variant
from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.datasets import make_dataset, source_rows
from descentlab.experiment.experiment import Experiment, bounds
from descentlab.experiment.settings import shown
from descentlab.training.cost import stack_size
from descentlab.training.stack import TrainingStack
from descentlab.training.work import Work, complete, in_slices, part_of

FITS, MAX_FITS = 50, 1000
_NEW_ROWS, _LINE_POINTS = 1000, 120
_NOISE_STREAM = 4
_SEED_COUNT = int(bounds("data_seed")[1]) + 1


@dataclass(frozen=True, eq=False)
class Refits:
    """The measures are mean squares over new rows, in the target's own units."""

    bias_squared: float  # of the average fit against the truth
    variance: float  # of the fits around their average
    noise: float  # of a target around the truth
    error: float  # of the fits against noisy targets: measured, and not the sum of the others
    diverged: int  # these fits are left out
    line: Array  # (points, inputs) along the first input, with any others at 0
    truth: Array  # (points,) on that line
    fits: Array  # (fits, points) on that line
    sample: Dataset  # the first of the samples


def can_refit(experiment: Experiment) -> bool:
    """Fresh samples need a generator, and the squared error a quantity."""
    return experiment.regression and not experiment.entry.real


def check_refit(experiment: Experiment) -> None:
    if not can_refit(experiment):
        raise experiment.refusal(
            lambda say: (
                f"{say('dataset')} must be generated and have a quantity as its target, for bias "
                f"and variance: {say('dataset', 'curve', 'linear', 'surface')} "
                f"(got {say('dataset', experiment.dataset)})"
            )
        )


def bias_variance(experiment: Experiment, fits: int = FITS) -> Refits:
    """Train on `fits` samples, with `data_seed` counting up from the experiment's own."""
    return complete(refitting(experiment, fits))


def refitting(experiment: Experiment, fits: int = FITS) -> Work[Refits]:
    check_refit(experiment)
    if fits not in range(2, MAX_FITS + 1):
        raise InputError(f"fits must be a whole number from 2 to {MAX_FITS:,} (got {shown(fits)})")
    first = variant(experiment, {})
    seeds = [(first.data_seed + count) % _SEED_COUNT for count in range(int(fits) + 1)]
    sample = make_dataset(first)
    new = source_rows(first.replace(data_seed=seeds.pop(), samples=_NEW_ROWS, removed=()))
    line = np.zeros((_LINE_POINTS, new.inputs.shape[1]))
    line[:, 0] = np.linspace(new.inputs[:, 0].min(), new.inputs[:, 0].max(), _LINE_POINTS)
    inputs = np.vstack([line, new.inputs])
    predictions = yield from _predictions(first, sample, seeds, inputs)
    if len(predictions) < 2:
        raise InputError(
            f"{fits - len(predictions):,} of the {fits:,} fits diverged. Lower the learning rate."
        )

    assert new.truth is not None
    truth, noise = new.truth.function(inputs)[:, 0], new.truth.noise or 0.0
    f, fitted = truth[_LINE_POINTS:], predictions[:, _LINE_POINTS:]  # (rows,), (fits, rows)
    random = np.random.RandomState([first.data_seed, _NOISE_STREAM])
    targets = f + noise * random.standard_normal(fitted.shape)
    return Refits(
        bias_squared=float(np.square(fitted.mean(axis=0) - f).mean()),
        variance=float(fitted.var(axis=0).mean()),
        noise=noise**2,
        error=float(np.square(fitted - targets).mean()),
        diverged=len(seeds) - len(predictions),
        line=line,
        truth=truth[:_LINE_POINTS],
        fits=predictions[:, :_LINE_POINTS],
        sample=sample,
    )


def _predictions(
    first: Experiment, sample: Dataset, seeds: list[int], inputs: Array
) -> Work[Array]:
    """(fits, rows of `inputs`), without the fits that diverged."""
    predictions, done, at_once = [], 0, stack_size(first, sample, own_rows=True)
    waiting: dict[int, list[Dataset]] = {}  # by training rows, which removed points can change
    for count, seed in enumerate(seeds, 1):
        dataset = make_dataset(first.replace(data_seed=seed))
        waiting.setdefault(dataset.train_rows, []).append(dataset)
        yield done / len(seeds)
        if count % at_once and count < len(seeds):
            continue
        while waiting:
            datasets = waiting.popitem()[1]
            stack = TrainingStack([first] * len(datasets), datasets)
            start, done = done, done + len(datasets)
            training = in_slices(stack.advance, stack.plan.steps)
            yield from part_of(training, start / len(seeds), done / len(seeds))
            meter = stack.meter()
            for (data, parameters), epoch in zip(
                stack.by_dataset(), stack.diverged_in, strict=True
            ):
                if not epoch:
                    x = data.encode(inputs).astype(first.precision)
                    predictions.append(data.target_scaling.undo(meter.outputs(parameters, x)[0, 0]))
                yield done / len(seeds)
    return np.array(predictions)
