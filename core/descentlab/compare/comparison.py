"""Comparison: everything that determines what the Compare page shows."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from descentlab.compare import race
from descentlab.compare.refits import can_refit, check_refit
from descentlab.compare.sweep import MEASURES, Sweep, counted_seeds, read_axes
from descentlab.compare.variation import sets_rates, shares_rate, usual_values, variable, variant
from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown

if TYPE_CHECKING:
    from descentlab.data.tables.table import Table

MODES = {"race": "Race", "pinned": "Pinned", "sweep": "Sweep", "refits": "Refits"}
VALUES_HELP = (
    "Separate the values with commas. 1 to 5 is every whole number, 0.001 to 10 in 9 is nine "
    "values on a log scale, and 8-8 is two hidden layers."
)


class Varied(NamedTuple):
    setting: str
    values: str  # as they were typed


_RATES = Varied("learning_rate", "0.001 to 10 in 17")


@dataclass(frozen=True)
class Comparison:
    """It keeps the choices of all the modes, and checks those of the mode that it is in."""

    base: Experiment = field(default_factory=Experiment)
    mode: str = "race"
    raced: Varied = field(default_factory=lambda: usual(Experiment(), "learning_rate"))
    pins: tuple[Experiment, ...] = ()
    swept: tuple[Varied, ...] = (_RATES,)
    seeds: int = 3
    new_data: bool = False
    measure: str = "test_loss"
    # Whether optimisers share the learning rate. With None they do once it has left its default.
    same_rate: bool | None = None
    example: Experiment | None = None  # a ready-made sweep's own, which stands in for `base`
    folds: int = 0  # of a sweep's cross-validation, in place of its seeds
    refitted: Experiment | None = None  # stands in for `base` in the mode "refits"

    def __post_init__(self) -> None:
        for name, value, choices in (
            ("mode", self.mode, MODES),
            ("measure", self.measure, MEASURES),
        ):
            if value not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)} (got {shown(value)})")
        if len(self.pins) > race.MAX_RACERS:
            raise InputError(f"at most {race.MAX_RACERS} runs can be pinned (got {len(self.pins)})")
        if self.mode == "race":
            _ = self.racers  # which refuses values that cannot race
        elif self.mode == "sweep":
            if len(dict(self.swept)) < len(self.swept):
                raise InputError(
                    f"a sweep's two settings must differ (got {shown(self.swept[0][0])})"
                )
            read_axes(self.experiment, dict(self.swept), self.seeds, self.new_data, self.folds)
        elif self.mode == "refits":
            check_refit(self.experiment)

    @property
    def experiment(self) -> Experiment:
        """What the runs on show are variants of."""
        if self.mode == "refits":
            return self.refitted or (self.base if can_refit(self.base) else REFIT_EXAMPLE)
        return self.example if self.example and self.mode == "sweep" else self.base

    @property
    def lists(self) -> tuple[Varied, ...]:
        """What the mode on show varies."""
        return {"race": (self.raced,), "sweep": self.swept}.get(self.mode, ())

    @property
    def varied(self) -> list[str]:
        """The settings in `lists`, which the shared settings cannot change."""
        return [setting for setting, _ in self.lists]

    @property
    def shares_rate(self) -> bool | None:
        """Whether the optimisers on show share a learning rate. None if that does not arise."""
        return shares_rate(self.experiment, self.same_rate) if sets_rates(self.varied) else None

    @property
    def repeats(self) -> bool:
        """Whether `seeds` has any effect on the sweep."""
        return not self.folds and bool(counted_seeds(dict(self.swept), self.new_data))

    @property
    def subject(self) -> str:
        """What the runs on show have in common, in a line."""
        return race.subject(self.experiment, self.varied, self.same_rate)

    def offered(self, axis: int = 0) -> list[str]:
        """The settings that the first list, or a sweep's second, can vary."""
        if axis:
            return [name for name in variable(self.experiment) if name != self.varied[0]]
        names = dict.fromkeys([*variable(self.base), *self.varied[:1]])
        return [name for name in names if name not in self.varied[1:]]

    @cached_property
    def racers(self) -> dict[str, Experiment]:
        if self.mode == "pinned":
            return race.named(self.pins)
        return race.varied(self.base, *self.raced, self.same_rate)

    @property
    def sweep_key(self) -> tuple[object, ...]:
        """Equal for comparisons whose sweeps train the same runs."""
        repeats = self.folds or (self.seeds, self.new_data)
        return (self.example or self.base, self.swept, repeats, self.same_rate)

    def sweep(self, table: Table | None = None, dataset: Dataset | None = None) -> Sweep:
        """A new sweep. `dataset` is that of `experiment`, for a caller that has made it."""
        lists: dict[str, Any] = dict(self.swept)
        return Sweep(
            self.example or self.base,
            seeds=self.seeds,
            new_data=self.new_data,
            folds=self.folds,
            same_rate=self.same_rate,
            table=table,
            dataset=dataset,
            **lists,
        )

    def moved(self, base: Experiment, mode: str) -> Comparison:
        """With another base or mode. Lists that no longer fit give way to learning rates."""
        now = self if base == self.base else replace(self._without_example(), refitted=None)
        with suppress(InputError):
            return replace(now, base=base, mode=mode)
        if mode == "race":
            return replace(now, base=base, mode=mode, raced=usual(base, "learning_rate"))
        return replace(now, base=base, mode=mode, swept=(_RATES,))

    def with_shared(self, edited: Experiment) -> Comparison:
        """After `experiment` was edited here. A rate that is set here is for every optimiser."""
        if self.mode == "refits":
            return replace(self, refitted=edited)
        now = self
        if sets_rates(self.varied) and edited.dataset == self.experiment.dataset:
            rates = {variant(each, {}).learning_rate for each in (edited, self.experiment)}
            now = replace(self, same_rate=True) if len(rates) > 1 else self
        if self.example and self.mode == "sweep":
            with suppress(InputError):
                return replace(now, example=edited)
        return now.moved(edited, self.mode)

    def varying(self, setting: str, axis: int = 0) -> Comparison:
        """With one list for another setting, at its usual values. "" drops a sweep's second."""
        if self.mode != "sweep":
            return replace(self, raced=usual(self.base, setting))
        now = self if axis else self._without_example()
        chosen = [usual(now.experiment, setting)] if setting else []
        return replace(now, swept=(*now.swept[:axis], *chosen, *now.swept[axis + 1 :]))

    def with_values(self, values: str, axis: int = 0) -> Comparison:
        """With one list typed anew."""
        if self.mode != "sweep":
            return replace(self, raced=self.raced._replace(values=values))
        swept = [v._replace(values=values) if i == axis else v for i, v in enumerate(self.swept)]
        return replace(self, swept=tuple(swept))

    def pinned(self, experiment: Experiment) -> Comparison:
        return replace(self, mode="pinned", pins=tuple(dict.fromkeys((*self.pins, experiment))))

    def unpinned(self, experiment: Experiment) -> Comparison:
        return replace(self, pins=tuple(pin for pin in self.pins if pin != experiment))

    def ready_made(self, name: str) -> Comparison:
        sweep = READY_SWEEPS[name]
        return replace(self, new_data=sweep.example is not None, **sweep._asdict())

    def textbook(self, name: str) -> Comparison:
        """One of TEXTBOOK_PLOTS, from any mode."""
        if name not in TEXTBOOK_SWEEPS:
            return replace(self, mode="refits", refitted=REFIT_EXAMPLE)
        return replace(self, mode="sweep", new_data=True, **TEXTBOOK_SWEEPS[name]._asdict())

    def _without_example(self) -> Comparison:
        """Back on the visitor's own experiment, without the choices that came with the example."""
        return self.ready_made("Learning rates") if self.example else self


def usual(base: Experiment, setting: str) -> Varied:
    return Varied(setting, usual_values(base, setting))


READY_RACES = {
    "learning_rate": "Learning rates",
    "optimizer": "Optimisers",
    "batch_size": "Batch sizes",
    "hidden": "Hidden sizes",
}


class ReadySweep(NamedTuple):
    swept: tuple[Varied, ...]
    seeds: int = 3
    measure: str = "test_loss"
    example: Experiment | None = None  # one that brings its own data draws it anew for each seed
    folds: int = 0


READY_SWEEPS = {
    "Learning rates": ReadySweep((_RATES,)),
    "Rate × batch size": ReadySweep(
        (Varied("learning_rate", "0.001 to 10 in 9"), Varied("batch_size", "4, 16, 64, full"))
    ),
    "Cross-validate L2": ReadySweep(
        (Varied("l2", "0, 0.0001, 0.001, 0.01, 0.1, 1"),), measure="validation_loss", folds=5
    ),
    "Weight error by rows": ReadySweep(
        (Varied("samples", "10 to 10000 in 10"),),
        seeds=9,
        measure="weight_error",
        # Full batches converge, so that the error which is left comes from the data alone.
        example=Experiment(
            dataset="linear", test_share=0, batch_size="full", learning_rate=0.3, epochs=200
        ),
    ),
}

# Few rows and much noise, so that a model can overfit, and full batches, so that it gets there.
_SMALL: dict[str, Any] = {"batch_size": "full", "test_share": 0.2, "validation_share": 0.5}
_POLYNOMIAL = Experiment(
    dataset="curve", samples=50, noise=0.3, model="linear", degree=3, standardize=True,
    optimizer="nesterov", schedule="constant", learning_rate=0.1, epochs=2000, **_SMALL,
)  # fmt: skip
_NETWORK = Experiment(
    samples=300, noise=0.25, hidden=(4,), optimizer="adam", learning_rate=0.02, epochs=500, **_SMALL
)
_LINEAR = Experiment(
    dataset="linear", samples=100, inputs=20, noise=5, learning_rate=0.1, epochs=300, **_SMALL
)
REFIT_EXAMPLE = _POLYNOMIAL.replace(samples=30, degree=8, test_share=0, validation_share=0)


def _error_by(setting: str, values: str, example: Experiment, seeds: int = 15) -> ReadySweep:
    return ReadySweep((Varied(setting, values),), seeds, "validation_loss", example)


TEXTBOOK_SWEEPS = {
    "Error by degree": _error_by("degree", "1 to 12", _POLYNOMIAL),
    "Error by width": _error_by("hidden", "1, 2, 3, 4, 8, 16, 32", _NETWORK, seeds=9),
    "Error by L2": _error_by("l2", "0.001 to 10 in 9", _LINEAR),
    "Error by rows": _error_by("samples", "80 to 4000 in 9", _LINEAR),
}
TEXTBOOK_PLOTS = (*TEXTBOOK_SWEEPS, "Bias and variance")
