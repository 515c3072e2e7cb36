"""Comparison: everything that determines what the Compare page shows."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from descentlab.compare import race
from descentlab.compare.sweep import MEASURES, read_axes
from descentlab.compare.variation import usual_values
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown

MODES = {"race": "Race", "pinned": "Pinned", "sweep": "Sweep"}


class Varied(NamedTuple):
    setting: str
    values: str  # as they were typed


_RATES = Varied("learning_rate", "0.001 to 10 in 17")


@dataclass(frozen=True)
class Comparison:
    """It keeps the choices of all three modes, and checks those of the mode that it is in."""

    base: Experiment = field(default_factory=Experiment)
    mode: str = "race"
    raced: Varied = field(default_factory=lambda: usual(Experiment(), "learning_rate"))
    pins: tuple[Experiment, ...] = ()
    swept: tuple[Varied, ...] = (_RATES,)
    seeds: int = 3
    new_data: bool = False
    measure: str = "test_loss"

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
            self.racers()
        elif self.mode == "sweep":
            if len(dict(self.swept)) < len(self.swept):
                raise InputError(
                    f"a sweep's two settings must differ (got {shown(self.swept[0][0])})"
                )
            read_axes(self.base, dict(self.swept), self.seeds)

    def racers(self) -> dict[str, Experiment]:
        if self.mode == "pinned":
            return race.named(self.pins)
        return race.varied(self.base, *self.raced)

    def moved(self, base: Experiment, mode: str) -> "Comparison":
        """With another base or mode. Lists that no longer fit give way to learning rates."""
        with suppress(InputError):
            return replace(self, base=base, mode=mode)
        if mode == "race":
            return replace(self, base=base, mode=mode, raced=usual(base, "learning_rate"))
        return replace(self, base=base, mode=mode, swept=(_RATES,))

    def pinned(self, experiment: Experiment) -> "Comparison":
        return replace(self, mode="pinned", pins=tuple(dict.fromkeys((*self.pins, experiment))))

    def unpinned(self, experiment: Experiment) -> "Comparison":
        return replace(self, pins=tuple(pin for pin in self.pins if pin != experiment))

    def ready_made(self, name: str) -> "Comparison":
        sweep = READY_SWEEPS[name]
        return replace(
            self,
            base=sweep.base or self.base,
            swept=sweep.swept,
            seeds=sweep.seeds,
            new_data=sweep.base is not None,
            measure=sweep.measure,
        )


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
    base: Experiment | None = None  # one that brings its own data draws it anew for each seed


READY_SWEEPS = {
    "Learning rates": ReadySweep((_RATES,)),
    "Rate × batch size": ReadySweep(
        (Varied("learning_rate", "0.001 to 10 in 9"), Varied("batch_size", "4, 16, 64, full"))
    ),
    "Weight error by rows": ReadySweep(
        (Varied("samples", "10 to 10000 in 10"),),
        seeds=9,
        measure="weight_error",
        # Full batches converge, so that the error which is left comes from the data alone.
        base=Experiment(
            dataset="linear", test_share=0, batch_size="full", learning_rate=0.3, epochs=200
        ),
    ),
}
