"""Scheduler: all the Labs of a server work in short slices, one at a time.

Threads that train at once fight for the GIL and get less done in all. So a second slice starts only
beside one that has overrun, which is large array work that lets go of the GIL.
"""

import logging
from dataclasses import dataclass
from threading import Condition, Thread
from time import monotonic, thread_time
from typing import Protocol
from weakref import WeakKeyDictionary

from descentlab.live.jobs import Urgency

# The worker that has waited longest goes first, after this many seconds' head start.
_HANDICAP = {Urgency.CHANGE: 0.0, Urgency.USUAL: 1.5, Urgency.BACKGROUND: 4.0}
_MOST_DEBT = 3.0  # seconds; more than USUAL's handicap, so a flood of changes cannot stop frames
_OVERRUN = 0.05  # seconds
_RECENT = 2.0  # seconds for which a worker counts as one of the crowd
_THREADS = 3


class Worker(Protocol):
    @property
    def urgency(self) -> Urgency | None: ...

    def step(self) -> None: ...


@dataclass
class _Account:
    # A worker that takes over twice its share of the time queues as if it had only come then.
    paid_at: float = 0.0
    slow: bool = False  # its last slice overran


class Scheduler:
    def __init__(self) -> None:
        self._changed = Condition()
        self._due: dict[Worker, float] = {}
        self._running: dict[Worker, float] = {}  # since when
        self._accounts = WeakKeyDictionary[Worker, _Account]()
        self._seen: dict[int, float] = {}  # by the worker's id, the longest ago first
        self._threads: list[Thread] = []
        self._watching = 0  # threads that will wake by themselves, to look for an overrun

    def crowd(self) -> int:
        """How many workers have had a slice lately."""
        return max(1, len(self._seen))

    def wake(self, worker: Worker) -> None:
        """Call this whenever a worker may have work to do."""
        with self._changed:
            while len(self._threads) < _THREADS:
                self._threads.append(Thread(target=self._serve, name="scheduler", daemon=True))
                self._threads[-1].start()
            self._queue(worker)
            self._call_a_thread()

    def _queue(self, worker: Worker) -> None:
        if worker not in self._running and (urgency := worker.urgency) is not None:
            account = self._accounts.setdefault(worker, _Account())
            due = max(monotonic(), account.paid_at) + _HANDICAP[urgency]
            self._due[worker] = min(due, self._due.get(worker, due))

    def _call_a_thread(self) -> None:
        """Each thread that wakes for nothing takes the GIL from the one that works."""
        if self._due and not (self._watching and self._is_busy()):
            self._changed.notify()

    def _is_busy(self) -> bool:
        now = monotonic()
        return any(now - since < _OVERRUN for since in self._running.values())

    def _next(self) -> Worker | None:
        if self._is_busy():
            return None
        # Slow workers queue behind each other, which leaves a thread for everyone else.
        ready = [w for w in self._due if not (self._running and self._accounts[w].slow)]
        return min(ready, key=self._due.__getitem__, default=None)

    def _serve(self) -> None:
        while True:
            self._slice()

    def _slice(self) -> None:
        worker, started = self._take(), thread_time()
        try:
            worker.step()
        except Exception:
            logging.getLogger(__name__).exception("A visitor's work failed")
        spent = thread_time() - started
        with self._changed:
            account, began = self._accounts[worker], self._running.pop(worker)
            owed = max(account.paid_at, began) + spent * max(2, self.crowd() / 2)
            account.paid_at, account.slow = min(owed, monotonic() + _MOST_DEBT), spent > _OVERRUN
            self._queue(worker)

    def _take(self) -> Worker:
        with self._changed:
            while (worker := self._next()) is None:
                watching = bool(self._due)
                self._watching += watching
                self._changed.wait(_OVERRUN if watching else None)
                self._watching -= watching
            del self._due[worker]
            began = self._running[worker] = monotonic()
            self._seen.pop(id(worker), None)
            self._seen[id(worker)] = began
            while began - self._seen[oldest := next(iter(self._seen))] > _RECENT:
                del self._seen[oldest]
            self._call_a_thread()
            return worker
