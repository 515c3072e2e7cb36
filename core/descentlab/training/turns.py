"""Taking turns: all viewers of a process train in short slices, one at a time.

Threads that train at once fight for the GIL and get less done in all.
"""

from collections.abc import Callable, Hashable
from threading import Lock
from time import monotonic
from typing import Protocol

from descentlab.data.dataset import Dataset
from descentlab.model.network import Network
from descentlab.training.run import TrainingRun
from descentlab.training.work import Pace, T, Work


class Trainable(Protocol):
    dataset: Dataset
    network: Network


_HEAVY = 1e8  # rows × parameters: about 20 ms of work that cannot be cut short
_RECENT = 2.0  # seconds
_light, _heavy, _counting = Lock(), Lock(), Lock()
_seen: dict[Hashable, float] = {}


def turn(heavy: bool = False) -> Lock:
    """Hold this for some tens of milliseconds at most.

    Work that cannot be cut so short waits in a queue of its own. It is large matrix products,
    which let go of the GIL, so the light turns go on beside it.
    """
    return _heavy if heavy else _light


def is_heavy(run: Trainable) -> bool:
    return run.dataset.rows * (run.network.size + 100) > _HEAVY


def viewers(me: Hashable) -> int:
    """How many viewers have trained lately, this one included."""
    with _counting:
        now = _seen[me] = monotonic()
        for viewer in [viewer for viewer, when in _seen.items() if now - when > _RECENT]:
            del _seen[viewer]
        return len(_seen)


def in_slices(
    advance: Callable[[int], object],
    steps: int,
    heavy: bool = False,
    progress: Callable[[float], object] | None = None,
) -> None:
    """Call `advance(count)` in turns until the counts add up to `steps`."""
    pace, done = Pace(), 0
    while done < steps:
        count = min(pace.steps_in(0.02), steps - done)
        with turn(heavy):
            pace.time(lambda count=count: advance(count), count)  # type: ignore[misc]
        done += count
        if progress is not None:
            progress(done / steps)


def finish(run: TrainingRun, progress: Callable[[float], object] | None = None) -> None:
    """Finish a run without keeping other viewers waiting."""
    in_slices(run.advance, run.plan.steps - run.step, is_heavy(run), progress)


def complete(
    work: Work[T], heavy: bool = False, progress: Callable[[float], object] | None = None
) -> T:
    """Do all of some work, a slice a turn. `progress` hears of each further hundredth."""
    told = -1.0
    while True:
        try:
            with turn(heavy):
                done = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        if progress is not None and done >= told + 0.01:
            progress(told := done)
