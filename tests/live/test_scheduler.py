"""Turns, with workers that only note their steps, and clocks that only those steps move."""

from threading import Event

import pytest

from descentlab.live import scheduler
from descentlab.live.jobs import Urgency
from descentlab.live.scheduler import Scheduler

PATIENCE = 30  # seconds


class Clock:
    now = 0.0


class Worker:
    def __init__(self, clock, seconds=0.005, urgency=Urgency.USUAL):
        self.clock, self.seconds, self.urgency, self.steps = clock, seconds, urgency, 0

    def step(self):
        self.steps += 1
        self.clock.now += self.seconds


@pytest.fixture
def clock(monkeypatch):
    """The test takes the place of the scheduler's threads."""
    clock = Clock()
    monkeypatch.setattr(scheduler, "_THREADS", 0)
    monkeypatch.setattr(scheduler, "monotonic", lambda: clock.now)
    monkeypatch.setattr(scheduler, "thread_time", lambda: clock.now)
    return clock


def run(workers, clock, seconds, turns=None):
    turns, end = turns or Scheduler(), clock.now + seconds
    for worker in workers:
        turns.wake(worker)
    while clock.now < end:
        turns._slice()
    return turns


def test_equal_workers_get_equal_turns_and_each_counts_once(clock):
    workers = [Worker(clock) for _ in range(20)]
    turns = run(workers * 5, clock, 1)
    assert max(w.steps for w in workers) - min(w.steps for w in workers) <= 1
    assert turns.crowd() == 20
    for worker in workers[1:]:
        worker.urgency = None
    assert run([], clock, 3, turns).crowd() == 1


def test_a_change_goes_ahead_of_a_whole_crowd(clock):
    turns = run([Worker(clock) for _ in range(100)], clock, 3)
    change = Worker(clock, urgency=Urgency.CHANGE)
    turns.wake(change)
    turns._slice()
    assert change.steps == 1


@pytest.mark.parametrize("others", [1, 30])
@pytest.mark.parametrize(("seconds", "urgency"), [(0.01, Urgency.CHANGE), (0.045, Urgency.USUAL)])
def test_neither_a_flood_of_changes_nor_long_slices_starve_the_others(
    clock, others, seconds, urgency
):
    viewers = [Worker(clock) for _ in range(others)]
    run([Worker(clock, seconds, urgency), *viewers], clock, 30)
    assert min(viewer.steps for viewer in viewers) * 0.005 > 0.6 * 30 / (others + 1)


def test_background_work_gets_a_turn_in_a_crowd(clock):
    advice = Worker(clock, urgency=Urgency.BACKGROUND)
    run([advice, *(Worker(clock) for _ in range(30))], clock, 10)
    assert 1 <= advice.steps <= 5


class Once:
    def __init__(self, work):
        self.work, self.urgency, self.done = work, Urgency.USUAL, Event()

    def step(self):
        self.urgency = None
        self.work()
        self.done.set()


def test_a_stuck_or_failing_worker_does_not_stall_the_others(caplog):
    turns, free = Scheduler(), Event()
    stuck, last = Once(free.wait), Once(lambda: None)
    for worker in (stuck, *(Once(lambda: 1 / 0) for _ in range(5)), last):
        turns.wake(worker)
    assert last.done.wait(PATIENCE) and not stuck.done.is_set()
    free.set()
    assert "ZeroDivisionError" in caplog.text
