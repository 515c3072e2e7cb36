"""Visitors: the Labs of a server, each under a token that only its own browser tab knows."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from threading import Event, Lock, RLock
from time import monotonic
from typing import Any

from descentlab.live.jobs import Urgency
from descentlab.live.lab import Lab
from descentlab.live.scheduler import Scheduler
from descentlab.training.work import T, Work

TOKEN = re.compile(r"\blab\.([0-9a-f]{32})\b")  # as it stands among a socket's subprotocols
MOST_LABS = 2000
KEPT_SECONDS = 120  # after its connection drops
Send = Callable[[bytes], None]


class Task(Future[T]):
    """Work that another thread waits for."""

    progress = 0.0


class Visitor:
    """Lets the socket, the scheduler and Streamlit's threads share one Lab."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.lab, self._scheduler = Lab(), scheduler
        self.lab.state.crowd = scheduler.crowd
        self.send: Send | None = None
        self.greeted = Event()  # the Lab has the browser's address and storage
        self.last_seen = monotonic()
        self._lock = RLock()
        self._dropped = False

    @property
    def urgency(self) -> Urgency | None:
        return Urgency.CHANGE if self._dropped else self.lab.urgency if self.send else None

    def step(self) -> None:
        with self._lock:
            if self._dropped:
                self._dropped = False
                self.lab.disconnect()
            if send := self.send:
                for reply in self.lab.step():
                    send(reply)
            if self.lab.opened:
                self.greeted.set()

    def receive(self, message: str | bytes) -> None:
        self.lab.receive(message)
        self._scheduler.wake(self)

    def drop(self) -> None:
        """The connection has ended. A slice may be running, so the next one cancels the work."""
        self.send, self._dropped, self.last_seen = None, True, monotonic()
        self._scheduler.wake(self)

    @contextmanager
    def editing(self) -> Iterator[Lab]:
        """The Lab for another thread, after all that the player has said so far."""
        try:
            with self._lock:
                if self.lab.waiting:
                    self.lab.apply_waiting()
                yield self.lab
        finally:
            self._scheduler.wake(self)

    def submit(self, work: Work[T]) -> Task[T]:
        """Do work in turns with the other visitors, until it is cancelled or the visitor leaves."""
        task: Task[T] = Task()
        job = _reporting(work, task)
        next(job)  # only a generator that has started hears that it is closed
        with self.editing() as lab:
            lab.state.jobs.start(f"task {id(task)}", job)
            if self.send is None:
                lab.disconnect()
        return task


def _reporting(work: Work[Any], task: Task[Any]) -> Work[None]:
    try:
        yield 0.0
        while not task.cancelled():
            task.progress = next(work)
            yield task.progress
    except StopIteration as end:
        if task.set_running_or_notify_cancel():
            task.set_result(end.value)
    except GeneratorExit:
        if task.set_running_or_notify_cancel():
            task.set_exception(CancelledError())
    except Exception as error:
        if task.set_running_or_notify_cancel():
            task.set_exception(error)


class Visitors:
    def __init__(self) -> None:
        self.scheduler, self._lock = Scheduler(), Lock()
        self._by_token: dict[str, Visitor] = {}

    def __len__(self) -> int:
        return len(self._by_token)

    def get(self, token: str) -> Visitor | None:
        """The token's visitor, new if need be. None if the server is full."""
        with self._lock:
            if token not in self._by_token and len(self._by_token) < MOST_LABS:
                self._by_token[token] = Visitor(self.scheduler)
            return self._by_token.get(token)

    def forget_those_gone(self) -> int:
        """Let go of the Labs that have been without a connection for long. Returns how many."""
        with self._lock:
            before, oldest = len(self._by_token), monotonic() - KEPT_SECONDS
            self._by_token = {
                token: visitor
                for token, visitor in self._by_token.items()
                if visitor.send or visitor.last_seen > oldest
            }
            return before - len(self._by_token)


VISITORS = Visitors()
