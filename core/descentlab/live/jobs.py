"""Jobs: the long work that one Lab has under way, done a slice at a time."""

from enum import IntEnum
from typing import Any

from descentlab.training.work import Work


class Urgency(IntEnum):
    CHANGE = 0  # the visitor has just done something
    USUAL = 1
    BACKGROUND = 2


class Jobs:
    """A job has a name, and takes the place of any unfinished job of that name."""

    def __init__(self) -> None:
        self._jobs: dict[str, tuple[Urgency, Work[Any]]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._jobs

    @property
    def urgency(self) -> Urgency | None:
        """That of the most urgent job, or None if there is no job."""
        return min((urgency for urgency, _ in self._jobs.values()), default=None)

    def start(self, name: str, work: Work[Any], urgency: Urgency = Urgency.USUAL) -> None:
        self.cancel(name)
        self._jobs[name] = urgency, work

    def cancel(self, *names: str) -> None:
        for name in names:
            if name in self._jobs:
                self._jobs.pop(name)[1].close()

    def cancel_all(self) -> None:
        self.cancel(*self._jobs)

    def step(self) -> None:
        """Do one slice of the most urgent job. Equally urgent jobs take turns."""
        name = min(self._jobs, key=lambda name: self._jobs[name][0])
        urgency, work = self._jobs.pop(name)
        if next(work, None) is not None:
            # Only its first slice is urgent, so that a long job cannot keep other visitors waiting.
            self._jobs[name] = max(urgency, Urgency.USUAL), work
