"""Work: a long computation as a generator, so that its caller can pause it, share time or stop.

A `Work` yields its progress, from 0 to 1, after each slice of a few milliseconds, and returns its
result. It needs no thread, so it also runs inside a browser.
"""

from collections.abc import Callable, Generator
from functools import partial
from time import perf_counter

type Work[T] = Generator[float, None, T]
SLICE = 0.005  # seconds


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


def in_slices(advance: Callable[[int], object], steps: int) -> Work[None]:
    """Call `advance(count)` until the counts add up to `steps`."""
    pace, done = Pace(), 0
    while done < steps:
        count = min(pace.steps_in(SLICE), steps - done)
        pace.time(partial(advance, count), count)
        done += count
        yield done / steps


def part_of[T](work: Work[T], start: float, end: float) -> Work[T]:
    """Some work as the stretch from `start` to `end` of a larger one's progress."""
    while True:
        try:
            yield start + (end - start) * next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result


def complete[T](work: Work[T]) -> T:
    """Do all of some work at once."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
