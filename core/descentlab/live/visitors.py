"""Visitors: the Labs of a server, each under a token that only its own browser tab knows."""

import re
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from threading import Event, Lock, RLock
from time import monotonic
from typing import Any, Protocol

from descentlab.live.class_page.pulse import Pulse
from descentlab.live.class_page.screen import served_screens
from descentlab.live.jobs import Urgency
from descentlab.live.lab import Lab
from descentlab.live.outbox import Outbox
from descentlab.live.scheduler import Scheduler
from descentlab.training.work import Work

TOKEN = re.compile(r"\blab\.([0-9a-f]{32})\b")  # as it stands among a socket's subprotocols
MOST_LABS = 2000
MOST_DOWNLOADS = 4  # that one visitor waits for; each holds one of the server's threads


class Connection(Protocol):
    """The way to a player. Any thread may use it."""

    @property
    def is_behind(self) -> bool:
        """Whether the player has so much left to read that nothing more should be made for it."""

    def send(self, reply: bytes) -> None: ...

    def close(self) -> None: ...


class Task[T](Future[T]):
    """Work that another thread waits for."""

    progress = 0.0


class Visitor:
    """Lets the socket, the scheduler and Streamlit's threads share one Lab."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.lab, self._scheduler = Lab(served_screens), scheduler
        self.lab.state.crowd = scheduler.crowd
        self.connection: Connection | None = None
        self.greeted = Event()  # a browser is connected, and the Lab has its address and storage
        self.last_seen = monotonic()
        self._lock = RLock()
        self._editors = 0
        self._dropped = self._failed = False
        self._old_outbox: Outbox | None = None  # it leaves out what an earlier connection was sent
        self._downloads: list[Task[Any]] = []

    @property
    def urgency(self) -> Urgency | None:
        connection = self.connection
        if self._editors:
            return None
        if self._dropped:
            return Urgency.CHANGE
        return self.lab.urgency if connection and not connection.is_behind else None

    def step(self) -> None:
        # A page that has the Lab must not hold up a thread that all visitors share.
        if self._lock.acquire(blocking=False):
            try:
                self._step()
            finally:
                self._lock.release()

    def _step(self) -> None:
        self._stop_if_dropped()
        if not (connection := self.connection):
            return
        failed_before, self._failed = self._failed, True
        try:
            replies = self.lab.step()
        except Exception:
            if failed_before:  # it would go on failing, as fast as the processor allows
                self.drop(connection)
            raise
        self._failed = False
        if self.lab.state.outbox is not self._old_outbox and connection is self.connection:
            for reply in replies:
                connection.send(reply)
            self.greeted.set()

    def wake(self) -> None:
        self._scheduler.wake(self)

    def connect(self, connection: Connection) -> None:
        """It takes the place of any other, and is sent nothing until its player says hello."""
        if self.connection:
            self.drop(self.connection)
        self._old_outbox, self.connection = self.lab.state.outbox, connection

    def receive(self, message: str | bytes) -> None:
        self.lab.receive(message)
        self.wake()

    def drop(self, connection: Connection) -> None:
        """End a connection. A slice may be running, so the next one cancels the work."""
        connection.close()
        if connection is self.connection:
            self.last_seen, self._dropped, self.connection = monotonic(), True, None
            self.greeted.clear()
            self.wake()

    def _stop_if_dropped(self) -> None:
        if self._dropped:
            self._dropped = False
            self.lab.disconnect()

    @contextmanager
    def editing(self) -> Iterator[Lab]:
        """The Lab for another thread, after all that the player has said so far."""
        try:
            with self._lock:
                self._editors += 1
                try:
                    self._stop_if_dropped()
                    if self.lab.waiting:
                        self.lab.apply_waiting()
                    yield self.lab
                finally:
                    self._editors -= 1
        finally:
            self.wake()

    def submit[T](self, work: Work[T]) -> Task[T]:
        """Do work in turns with the other visitors, until it is cancelled or the visitor leaves."""
        task: Task[T] = Task()
        job = _reporting(work, task)
        next(job)  # only a generator that has started hears that it is closed
        with self.editing() as lab:
            lab.state.jobs.start(f"task {id(task)}", job)
            if self.connection is None:
                lab.disconnect()
        return task

    def download[T](self, work: Work[T]) -> Task[T]:
        """As `submit`, but one after another, so that many clicks take no more memory than one."""
        with self.editing():
            if len(self._downloads) == MOST_DOWNLOADS:
                self._downloads[0].cancel()
            task = self.submit(_after(list(self._downloads), work))
            self._downloads.append(task)
            task.add_done_callback(self._downloads.remove)  # type: ignore[arg-type]
        return task


def _after[T](earlier: list[Task[Any]], work: Work[T]) -> Work[T]:
    while earlier := [task for task in earlier if not task.done()]:
        yield 0.0
    return (yield from work)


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
    finally:
        work.close()


class Visitors:
    def __init__(self) -> None:
        self.scheduler, self._lock = Scheduler(), Lock()
        self._by_token: dict[str, Visitor] = {}

    def poll_classes(self, pulse: Pulse) -> None:
        connected = {v.lab: v for v in list(self._by_token.values()) if v.connection}
        for lab in pulse.beat(connected):
            connected[lab].receive('{"kind": "poll"}')

    def __len__(self) -> int:
        return len(self._by_token)

    def get(self, token: str) -> Visitor | None:
        """The token's visitor, new if need be. None if the server is full of connected ones."""
        with self._lock:
            known = self._by_token
            if token not in known:
                if len(known) >= MOST_LABS:
                    if not (gone := [key for key in known if not known[key].connection]):
                        return None
                    del known[min(gone, key=lambda key: known[key].last_seen)]
                known[token] = Visitor(self.scheduler)
            known[token].last_seen = monotonic()
            return known[token]

    def forget_those_gone(self, seconds: float) -> int:
        """Let go of the Labs that have been without a connection for so long. Returns how many."""
        with self._lock:
            before, oldest = len(self._by_token), monotonic() - seconds
            self._by_token = {
                token: visitor
                for token, visitor in self._by_token.items()
                if visitor.connection or visitor.last_seen > oldest
            }
            return before - len(self._by_token)


VISITORS = Visitors()
