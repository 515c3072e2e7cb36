"""Jobs: the long work that one Lab has under way, done a slice at a time."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from descentlab.training.work import Work

_URGENT_SLICES = 8  # enough for a change's first frames


class Urgency(IntEnum):
    CHANGE = 0  # the visitor has just done something
    USUAL = 1
    BACKGROUND = 2


@dataclass
class _Job:
    work: Work[Any]
    urgency: Urgency
    slices: int = 0


class Jobs:
    """A job has a name, and takes the place of any unfinished job of that name."""

    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._jobs

    @property
    def urgency(self) -> Urgency | None:
        """That of the most urgent job, or None if there is no job. Any thread may ask."""
        return min((job.urgency for job in tuple(self._jobs.values())), default=None)

    def start(self, name: str, work: Work[Any], urgency: Urgency = Urgency.USUAL) -> None:
        self.cancel(name)
        self._jobs[name] = _Job(work, urgency)

    def cancel(self, *names: str) -> None:
        for name in names:
            if name in self._jobs:
                self._jobs.pop(name).work.close()

    def cancel_all(self) -> None:
        self.cancel(*self._jobs)

    def step(self) -> None:
        """Do one slice of the most urgent job. Equally urgent jobs take turns."""
        name = min(self._jobs, key=lambda name: self._jobs[name].urgency)
        job = self._jobs.pop(name)
        if next(job.work, None) is not None:
            job.slices += 1
            if job.slices == _URGENT_SLICES:  # a long job must not keep other visitors waiting
                job.urgency = max(job.urgency, Urgency.USUAL)
            self._jobs.setdefault(name, job)
