"""Goals as data: something to measure at the end of a run, and a bound that it must keep."""

from collections.abc import Callable
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from descentlab.analysis.baselines import centre, true_weights
from descentlab.analysis.rounding import Twin, twins
from descentlab.experiment.settings import shown
from descentlab.training.class_measures import TWO_CLASS_MEASURES
from descentlab.training.metrics import TWO_CLASS_METRICS
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work


class Measure(NamedTuple):
    label: str
    # Of a run, or of a twin of it. None: there is no such thing.
    read: Callable[[TrainingRun, TrainingRun | Twin], float | None]
    style: str = ".4g"
    needs: str = ""

    @property
    def share(self) -> bool:
        return self.style.endswith("%")

    def of(self, run: TrainingRun, twin: Twin | None = None) -> float | None:
        return self.read(run, twin or run)


def _metric(name: str) -> Callable[[TrainingRun, TrainingRun | Twin], float | None]:
    return lambda _, end: end.metrics.get(name)


def _weight_error(run: TrainingRun, end: TrainingRun | Twin) -> float | None:
    truth = true_weights(run.dataset, run.experiment.model)
    if truth is None or run.experiment.hidden:
        return None
    learned = run.dataset.in_own_units(run.network.layers(end.parameters)[0])
    return float(np.abs(centre(learned) - truth).max())


def _zero_weights(run: TrainingRun, end: TrainingRun | Twin) -> float:
    return int(np.sum((end.parameters == 0) & (run.network.is_weight == 1)))


MEASURES = {
    "train_loss": Measure("Training loss", _metric("train_loss")),
    "test_loss": Measure("Test loss", _metric("test_loss"), needs="test rows"),
    "train_accuracy": Measure("Training accuracy", _metric("train_accuracy"), ".1%", "classes"),
    "test_accuracy": Measure(
        "Test accuracy", _metric("test_accuracy"), ".1%", "classes and test rows"
    ),
    "train_r2": Measure("Training R²", _metric("train_r2"), needs="a quantity to predict"),
    "test_r2": Measure("Test R²", _metric("test_r2"), needs="a quantity and test rows"),
    "validation_loss": Measure(
        "Validation loss", _metric("validation_loss"), needs="validation rows"
    ),
    "validation_accuracy": Measure(
        "Validation accuracy", _metric("validation_accuracy"), ".1%", "classes and validation rows"
    ),
    "validation_r2": Measure(
        "Validation R²", _metric("validation_r2"), needs="a quantity and validation rows"
    ),
    **{
        name: Measure(
            label[0].upper() + label[1:],
            _metric(name),
            ".3f" if name.endswith("auc") else ".1%",
            f"two classes, with {label.split()[0]} rows of both",
        )
        for name, label in TWO_CLASS_METRICS.items()
    },
    "weight_error": Measure(
        "Largest weight error", _weight_error, needs="known true weights and no hidden layer"
    ),
    "zero_weights": Measure("Weights at exactly 0", _zero_weights, ",.0f"),
    "features": Measure("Features", lambda run, _: run.network.sizes[0], ",.0f"),
    "hidden_units": Measure("Hidden units", lambda run, _: sum(run.experiment.hidden), ",.0f"),
    "updates": Measure("Updates", lambda run, _: run.plan.steps, ",.0f"),
}


class Goal(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    measure: str
    at_least: float | None = None
    at_most: float | None = None

    @field_validator("measure")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in MEASURES:
            raise ValueError(f"must be one of {', '.join(MEASURES)} (got {shown(name)})")
        return name

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if (self.at_least is None) == (self.at_most is None):
            raise ValueError("must have either at_least or at_most")
        bounded = MEASURES[self.measure].share or self.measure in TWO_CLASS_METRICS
        if bounded and not 0 <= self.bound <= 1:
            what = "an accuracy" if self.measure.endswith("accuracy") else self.measure
            raise ValueError(f"{what} is from 0 to 1, such as 0.95 (got {self.bound:g})")
        return self

    @property
    def bound(self) -> float:
        return self.at_least or self.at_most or 0.0

    @property
    def side(self) -> str:
        return "at_most" if self.at_least is None else "at_least"

    @property
    def wording(self) -> str:
        side = self.side.replace("_", " ")
        return f"{MEASURES[self.measure].label} {side} {self.show(self.bound).replace('.0%', '%')}"

    def show(self, value: float | None) -> str:
        return "none" if value is None else format(value, MEASURES[self.measure].style)

    def holds(self, value: float | None) -> bool:
        if value is None:
            return False
        return value <= self.bound if self.at_least is None else value >= self.bound


class Verdict(NamedTuple):
    """How a run that has ended stands against its goals."""

    values: dict[str, float | None]  # by measure
    missed: tuple[Goal, ...]
    diverged: bool
    epochs: float

    @property
    def met(self) -> bool:
        return not self.missed and not self.diverged

    @property
    def reason(self) -> str:
        if self.diverged:
            return "the run diverged"
        return "; ".join(
            f"{goal.wording} (got {goal.show(self.values[goal.measure])})" for goal in self.missed
        )


def equal_to(run: TrainingRun, measure: str) -> Goal:
    """A goal to do about as well as this run, for a teacher to start from."""
    value = float(f"{MEASURES[measure].of(run) or 0:.2g}")
    rising = measure.endswith(("accuracy", "r2", "zero_weights", *TWO_CLASS_MEASURES))
    return Goal(measure=measure, **{"at_least" if rising else "at_most": value})


def judge(goals: tuple[Goal, ...], run: TrainingRun, twin: Twin | None = None) -> Verdict:
    """The verdict on this one run, or on one twin of it. `assess` allows for rounding."""
    with np.errstate(all="ignore"):
        values = {goal.measure: MEASURES[goal.measure].of(run, twin) for goal in goals}
    missed = tuple(goal for goal in goals if not goal.holds(values[goal.measure]))
    return Verdict(values, missed, (twin or run).diverged, run.plan.epochs if twin else run.epoch)


class Assessment(NamedTuple):
    """The verdicts on a run and on its twins, which round as other computers might."""

    verdicts: tuple[Verdict, ...]  # the run's own comes first

    @property
    def strict(self) -> Verdict:
        """For a lesson's page: the run's own values, and each goal that any twin misses."""
        missed = (goal for verdict in self.verdicts for goal in verdict.missed)
        return self.verdicts[0]._replace(missed=tuple(dict.fromkeys(missed)))

    @property
    def lenient(self) -> Verdict:
        """For a mark: the first verdict that meets every goal, or else the run's own."""
        return next((verdict for verdict in self.verdicts if verdict.met), self.verdicts[0])

    @property
    def sentence(self) -> str:
        """What to say if only rounding decides whether a goal is met. Otherwise empty."""
        sound = [verdict for verdict in self.verdicts if not verdict.diverged]
        advice = "A lower learning rate makes a run steadier."
        if len(sound) < len(self.verdicts) and any(verdict.met for verdict in sound):
            return f"Only rounding decides whether this run diverges. {advice}"
        for goal in self.strict.missed:
            values = [v for verdict in sound if (v := verdict.values[goal.measure]) is not None]
            if any(map(goal.holds, values)):
                return (
                    f"Only rounding decides the goal “{goal.wording}”, so it is not ticked: on "
                    f"other computers this run ends anywhere from {goal.show(min(values))} to "
                    f"{goal.show(max(values))}. {advice}"
                )
        return ""


# A run's twins are trained once, and measured again after its threshold has moved.
_TWINS: WeakKeyDictionary[TrainingRun, list[Twin]] = WeakKeyDictionary()


def assess(goals: tuple[Goal, ...], run: TrainingRun) -> Work[Assessment]:
    """Judge a run that has ended, and its twins."""
    if run in _TWINS:
        ended = [
            Twin.measured(t.parameters, t.diverged, run.meter, run.dataset) for t in _TWINS[run]
        ]
    else:
        ended = _TWINS[run] = yield from twins(run.experiment, run.dataset)
    verdicts = [judge(goals, run, twin) for twin in ended]
    # The numbers that a diverged twin ends on mean nothing, and it meets no goal.
    verdicts = [v._replace(missed=goals) if v.diverged else v for v in verdicts]
    return Assessment((judge(goals, run), *verdicts))
