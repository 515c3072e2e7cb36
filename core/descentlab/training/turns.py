"""Taking turns: all viewers of a process train in short slices, one at a time.

Threads that train at once fight for the GIL and get less done in all.
"""

from collections.abc import Callable, Hashable
from functools import partial
from threading import Lock
from time import monotonic, perf_counter, sleep

from descentlab.training.run import Run
from descentlab.training.stack import Stack
from descentlab.training.sweep import Sweep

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


def is_heavy(run: Run | Stack) -> bool:
    return run.dataset.rows * (run.network.size + 100) > _HEAVY


def viewers(me: Hashable) -> int:
    """How many viewers have trained lately, this one included."""
    with _counting:
        now = _seen[me] = monotonic()
        for viewer in [viewer for viewer, when in _seen.items() if now - when > _RECENT]:
            del _seen[viewer]
        return len(_seen)


class Pace:
    """Learns how long a step of some work takes, to cut that work into slices of time."""

    def __init__(self) -> None:
        self.seconds = 0.0  # a step; 0 until one has been timed
        self._largest = 1

    def steps_in(self, seconds: float) -> int:
        """At least 1, and at most a few times as many as have been timed at once."""
        return max(1, min(int(seconds / self.seconds), 8 * self._largest)) if self.seconds else 1

    def time(self, work: Callable[[], object], steps: int) -> None:
        started = perf_counter()
        work()
        if steps > 0:
            each = max(perf_counter() - started, 1e-7) / steps
            # The first few steps also pay for setting up, so a longer slice overrules them.
            weight = 1.0 if steps > 2 * self._largest or not self.seconds else 0.3
            self.seconds += weight * (each - self.seconds)
            self._largest = max(self._largest, steps)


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


def finish(run: Run, progress: Callable[[float], object] | None = None) -> None:
    """Finish a run without keeping other viewers waiting."""
    in_slices(run.advance, run.plan.steps - run.step, is_heavy(run), progress)


def advance_sweep(sweep: Sweep, seconds: float) -> None:
    """Train a sweep for about this long, waiting included, in short turns."""
    deadline = perf_counter() + seconds
    while not sweep.finished and perf_counter() < deadline:
        stack, pace = sweep.stack(), Pace()
        while stack.progress < 1:
            count = pace.steps_in(0.01)
            with turn(is_heavy(stack)):
                pace.time(partial(sweep.advance, count), count)
            if perf_counter() > deadline:
                return
            sleep(0)  # a lock is not fair: let a thread that waits for it take it
