"""What every suspected cause is made of, and the run that it is asked about."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from descentlab.analysis.evidence import Evidence
from descentlab.experiment import editing
from descentlab.experiment.experiment import Experiment, parse


class Remedy(NamedTuple):
    label: str  # of a button
    fields: dict[str, Any]  # for `editing.adjust`


class Cause(NamedTuple):
    sentence: str
    remedies: list[Remedy]
    evident: bool = False  # it can be named without a trial


@dataclass
class Case:
    evidence: Evidence
    kind: str

    @cached_property
    def now(self) -> Experiment:
        return editing.latest(self.evidence.run.experiment)

    @cached_property
    def usual(self) -> Experiment:
        names = ("dataset", "task", "model", "optimizer")
        return parse({name: getattr(self.now, name) for name in names})

    @property
    def unstable(self) -> bool:
        return self.kind in ("diverged", "overshooting", "oscillating")

    @property
    def memorising(self) -> bool:
        """The training rows are learned, and the trouble is with the test rows."""
        return self.kind in ("overfitting", "test_guessing")


def nearest(value: float, stops: Any) -> Any:
    return min((stop for stop in stops if stop), key=lambda stop: abs(np.log(stop / value)))
