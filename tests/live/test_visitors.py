"""Visitors, with the test in the scheduler's place."""

import gc
import json
import weakref
from concurrent.futures import CancelledError, ThreadPoolExecutor
from itertools import repeat

import pytest

from descentlab.live import visitors, wire
from descentlab.live.visitors import MOST_DOWNLOADS, Visitor, Visitors


class NoScheduler:
    def crowd(self):
        return 1

    def wake(self, worker):
        pass


class Line:
    def __init__(self):
        self.replies, self.is_behind, self.closed = [], False, False

    def send(self, reply):
        self.replies.append(wire.decode(reply)[0])

    def close(self):
        self.closed = True


def say(visitor, **message):
    visitor.receive(json.dumps(message))


def work_off(visitor):
    while visitor.urgency is not None:
        visitor.step()


def endless(started=None):
    if started is not None:
        started.append(True)
    yield from repeat(0.5)


@pytest.fixture
def visitor():
    visitor = Visitor(NoScheduler())
    visitor.connect(Line())
    say(visitor, kind="hello", query={"epochs": "5"})
    work_off(visitor)
    return visitor


def test_a_new_connection_gets_nothing_that_was_meant_for_the_old_one(visitor):
    old, new = visitor.connection, Line()
    say(visitor, kind="control", key="noise", value="0.3", number=1)
    visitor.connect(new)
    work_off(visitor)
    assert old.closed and not new.replies and not visitor.greeted.is_set()
    say(visitor, kind="hello")
    with visitor.editing():  # a page may be the first to get to the message
        pass
    visitor.drop(old)  # its socket is late in noticing
    work_off(visitor)
    state, batch = new.replies
    assert state["confirmed"] == 1 and batch["ticks"] and all(batch["parts"].values())
    assert visitor.greeted.is_set()


def test_a_player_that_is_behind_pauses_its_lab(visitor):
    visitor.connection.is_behind = True
    say(visitor, kind="control", key="noise", value="0.3")
    assert visitor.urgency is None
    visitor.connection.is_behind = False
    assert visitor.urgency is not None


def test_a_page_that_holds_the_lab_holds_up_no_thread_of_the_scheduler(visitor):
    with ThreadPoolExecutor(1) as pool, visitor.editing():
        say(visitor, kind="control", key="noise", value="0.3")
        pool.submit(visitor.step).result(30)
        assert visitor.urgency is None and visitor.lab.waiting


@pytest.mark.parametrize(
    "leave", [lambda v: v.drop(v.connection), lambda v: say(v, kind="open", page="your-data")]
)
def test_work_is_cancelled_when_its_visitor_leaves(visitor, leave):
    tasks = visitor.submit(endless()), visitor.download(endless())
    visitor.step()
    leave(visitor)
    work_off(visitor)
    for task in tasks:
        with pytest.raises(CancelledError):
            task.result(0)


def test_downloads_go_one_at_a_time_and_only_a_few_wait(visitor):
    started = []
    tasks = [visitor.download(endless(started)) for _ in range(3 * MOST_DOWNLOADS)]
    for _ in range(100):
        visitor.step()
    assert len(started) == 1 and sum(not task.done() for task in tasks) == MOST_DOWNLOADS


def test_a_lab_that_keeps_failing_is_dropped_and_not_stepped_for_ever(visitor):
    line, visitor.lab.screen.lineup = visitor.connection, lambda: 1 / 0
    say(visitor, kind="view")
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            visitor.step()
    work_off(visitor)
    assert line.closed


def test_only_those_who_have_gone_are_forgotten_or_make_room(monkeypatch):
    monkeypatch.setattr(visitors, "MOST_LABS", 2)
    everyone = Visitors()
    here = everyone.get("here")
    here.connect(Line())
    gone = weakref.ref(everyone.get("gone").lab.state)
    assert everyone.forget_those_gone(1000) == 0 and everyone.forget_those_gone(-1) == 1
    gc.collect()
    assert gone() is None and everyone.get("here") is here
    everyone.get("gone too")
    everyone.get("new").connect(Line())
    assert len(everyone) == 2 and everyone.get("one too many") is None
