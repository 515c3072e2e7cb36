"""Training a sweep without keeping other viewers waiting."""

from functools import partial
from time import perf_counter, sleep

from descentlab.compare.sweep import Sweep
from descentlab.training.turns import is_heavy, turn
from descentlab.training.work import Pace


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
