"""Twins: copies of a run that differ from it only as another computer's rounding would.

A calm run's twins end where it does. A lively run magnifies the difference until it shows.
"""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Self

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.experiment.experiment import Experiment
from descentlab.training.cost import stack_size, training_seconds
from descentlab.training.metrics import MEASURES, Meter, reported, score_name
from descentlab.training.stack import TrainingStack
from descentlab.training.trainer import make_network
from descentlab.training.work import Work, in_slices, part_of

TWINS = 8
# A few hundred of float64's last digits, and a few of float32's, which has none to spare.
NUDGE = {"float64": 1e-13, "float32": 5e-7}
# Final losses that are this close, or this close in proportion if above 1, are the same loss.
AGREEMENT = {"float64": 1e-6, "float32": 1e-4}
_RANGE_TWINS = 32
_COMFORTABLE, _MOST_SECONDS = 4.0, 20.0  # as `training_seconds` estimates them


@dataclass(frozen=True, eq=False)
class Twin:
    """How a twin ended. One that diverged has no metrics."""

    parameters: Array
    metrics: dict[str, float | None]
    diverged: bool

    @classmethod
    def measured(cls, parameters: Array, diverged: bool, meter: Meter, dataset: Dataset) -> Self:
        names = (name.replace("score", score_name(dataset)) for name in MEASURES)
        with np.errstate(all="ignore"):
            values = dict(zip(names, meter.measure(parameters[None])[0], strict=True))
            metrics = reported(values | meter.two_class_measures(parameters), dataset)
        return cls(parameters, dict.fromkeys(metrics) if diverged else metrics, diverged)


def twins(experiment: Experiment, dataset: Dataset, most: int = TWINS) -> Work[list[Twin]]:
    """Train `most` twins to the end, or as few as 2 of a costly run. Each time, the same ones."""
    count = most
    while count > 2 and training_seconds(experiment, dataset, count) > _COMFORTABLE:
        count -= 1
    random, size = np.random.RandomState(0), make_network(experiment, dataset).size
    at_once = stack_size(experiment, dataset)
    ended: list[Twin] = []
    while (done := len(ended)) < count:
        runs = min(at_once, count - done)
        nudges = 1 + NUDGE[experiment.precision] * random.standard_normal((runs, size + 1))
        stack = TrainingStack([experiment] * runs, dataset, nudges)
        training = in_slices(stack.advance, stack.plan.steps)
        yield from part_of(training, done / count, (done + runs) / count)
        meter = stack.meter()
        for parameters, epoch in zip(stack.parameters, stack.diverged_in, strict=True):
            ended.append(Twin.measured(parameters, bool(epoch), meter, dataset))
            yield (done + runs) / count
    return ended


@dataclass(frozen=True)
class Expectation:
    """The final training loss that a run gives on any computer."""

    sentence: str
    low: float | None = None  # None: the run diverges, or is too long to try
    high: float | None = None
    rounding_decides: bool = False


UNTRIED = Expectation(
    "This run is too long to try in advance, so there is no final loss to quote. If its loss "
    "jumps about, rounding can make the app and each script end on different losses."
)


def expectation(experiment: Experiment, dataset: Dataset) -> Work[Expectation]:
    """The loss to expect or, where rounding decides it, the range."""
    if training_seconds(experiment, dataset, 2) > _MOST_SECONDS:
        return UNTRIED
    ended = yield from part_of(twins(experiment, dataset, 4), 0, 0.3)
    losses = _losses(ended)
    if not losses:
        return Expectation("Expect this run to diverge, as it does in the app.")
    # The margin of ten is for a script whose rounding happens to count for more than the twins'.
    agreement = AGREEMENT[experiment.precision] * max(1, *losses) / 10
    if len(losses) == len(ended) and np.ptp(losses) <= agreement:
        loss = float(np.median(losses))
        # Only the digits that the twins share. A tiny loss can agree in none.
        most = 6 if experiment.precision == "float64" else 4
        shared = int(np.log10(loss / (np.ptp(losses) + 1e-20))) if loss > 1e-20 else 0
        shown = f"{loss:.{min(shared, most)}g}" if shared > 0 else "almost 0"
        return Expectation(f"Expect a final training loss of {shown}, as in the app.", loss, loss)
    if len(ended) == 4:
        ended = yield from part_of(twins(experiment, dataset, _RANGE_TWINS), 0.3, 1)
        losses += _losses(ended)
    low, high = _range(losses, len(ended))
    or_worse = ", or divergence" if any(twin.diverged for twin in ended) else ""
    sentence = (
        f"Expect a final training loss from about {low:.12g} to {high:.12g}{or_worse}. This run "
        "magnifies rounding, so the app, each script and each computer end on a different loss."
    )
    return Expectation(sentence, low, high, rounding_decides=True)


def _losses(ended: list[Twin]) -> list[float]:
    return [loss for twin in ended if (loss := twin.metrics["train_loss"]) is not None]


def _range(losses: list[float], count: int) -> tuple[float, float]:
    """One more twin often ends outside the others, the more so the fewer they are: leave room."""
    low, high = max(min(losses), 1e-300), max(*losses, 1e-300)
    room = min((high / low) ** min(0.25 + 4 / count, 1), 3)
    low, high = low / room, high * room
    digits = int(np.clip(2 - np.log10(max(1 - low / high, 1e-9)), 2, 9))
    return (
        float(Context(digits, ROUND_FLOOR).create_decimal(low)),
        float(Context(digits, ROUND_CEILING).create_decimal(high)),
    )
