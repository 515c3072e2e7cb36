"""Scheduler: all the Labs of a server work in short slices, one at a time.

Threads that train at once fight for the GIL and get less done in all. So a second slice starts only
beside one that has overrun, which is large array work that lets go of the GIL.
"""

import logging
from threading import Condition, Thread
from time import monotonic
from typing import Protocol

from descentlab.live.jobs import Urgency

# The worker that has waited longest goes first, after this many seconds' head start.
_HANDICAP = {Urgency.CHANGE: 0.0, Urgency.USUAL: 0.5, Urgency.BACKGROUND: 1.5}
_OVERRUN = 0.05  # seconds
_RECENT = 2.0  # seconds for which a worker counts as one of the crowd
_THREADS = 3


class Worker(Protocol):
    @property
    def urgency(self) -> Urgency | None: ...

    def step(self) -> None: ...


class Scheduler:
    def __init__(self) -> None:
        self._changed = Condition()
        self._due: dict[Worker, float] = {}
        self._running: dict[Worker, float] = {}  # since when
        self._slow: set[int] = set()  # ids of workers whose last slice overran
        self._seen: dict[int, float] = {}
        self._threads: list[Thread] = []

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
            self._changed.notify()

    def _queue(self, worker: Worker) -> None:
        if worker not in self._running and (urgency := worker.urgency) is not None:
            due = monotonic() + _HANDICAP[urgency]
            self._due[worker] = min(due, self._due.get(worker, due))

    def _next(self) -> Worker | None:
        now = monotonic()
        if any(now - since < _OVERRUN for since in self._running.values()):
            return None
        # Slow workers queue behind each other, which leaves a thread for everyone else.
        ready = [w for w in self._due if not (self._running and id(w) in self._slow)]
        return min(ready, key=self._due.__getitem__, default=None)

    def _serve(self) -> None:
        while True:
            self._slice()

    def _slice(self) -> None:
        with self._changed:
            while (worker := self._next()) is None:
                self._changed.wait(_OVERRUN if self._due else None)
            del self._due[worker]
            began = self._running[worker] = monotonic()
            self._seen.pop(id(worker), None)
            self._seen[id(worker)] = began
            while began - self._seen[oldest := next(iter(self._seen))] > _RECENT:
                del self._seen[oldest]
            if self._due:
                self._changed.notify()  # another thread must watch for an overrun
        try:
            worker.step()
        except Exception:
            logging.getLogger(__name__).exception("A visitor's work failed")
        with self._changed:
            del self._running[worker]
            self._slow.discard(id(worker))
            self._queue(worker)
            if worker in self._due and monotonic() - began > _OVERRUN:
                self._slow.add(id(worker))
