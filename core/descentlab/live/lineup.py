"""Lineup: the runs that a screen wants played, which are one experiment or a race of several."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from descentlab.experiment import editing
from descentlab.experiment.experiment import Experiment
from descentlab.figures.scene import Permissions


@dataclass(frozen=True)
class Lineup:
    experiments: tuple[Experiment, ...]
    names: tuple[str, ...] = ()
    permissions: Permissions = field(default_factory=Permissions)
    paused: bool = False  # it opens standing still
    occasion: Hashable = None  # the same runs start afresh when this changes

    def trains_like(self, other: Lineup) -> bool:
        """Whether only thresholds differ, so that the same runs can go on."""
        mine, theirs = self.experiments, other.experiments
        alike = len(mine) == len(theirs) and all(
            map(editing.train_alike, mine, theirs, strict=True)
        )
        return alike and replace(self, experiments=theirs) == other
