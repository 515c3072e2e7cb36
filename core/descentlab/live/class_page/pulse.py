"""Tells the Labs of this process when their class has changed, in this process or another."""

from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from weakref import WeakKeyDictionary

from descentlab.classroom import database
from descentlab.classroom.student import counters, note_present
from descentlab.classroom.teacher import HERE_SECONDS
from descentlab.errors import InputError
from descentlab.live.class_page.screen import PAGE, ClassScreen
from descentlab.live.lab import Lab

SECONDS = 0.25  # between two beats
_ROLL_CALL_SECONDS = HERE_SECONDS / 3


class Pulse:
    def __init__(self) -> None:
        self._told: WeakKeyDictionary[Lab, object] = WeakKeyDictionary()
        self._roll_call = 0.0

    def beat(self, connected: Iterable[Lab]) -> list[Lab]:
        """Returns the Labs that should poll. With nobody in a class, the database is left alone."""
        screens = ((lab, lab.screens[PAGE]) for lab in connected)
        parts = [(lab, s.attendance, s.board) for lab, s in screens if isinstance(s, ClassScreen)]
        if not (parts := [part for part in parts if any(part[1:])]):
            return []
        due = []
        with suppress(InputError):  # the next beat tries again
            if monotonic() > self._roll_call + _ROLL_CALL_SECONDS:
                self._roll_call = monotonic()
                note_present(database.shared(), [a.student.id for _, a, _ in parts if a])
            counted = counters(database.shared())
            for lab, attendance, board in parts:
                # A student needs only the teacher's changes. A board also shows who is here.
                news = (
                    attendance and counted.get(attendance.student.class_id, (None,))[0],
                    board and (counted.get(board.teacher.class_id), self._roll_call),
                )
                if self._told.get(lab) != news:
                    self._told[lab] = news
                    due.append(lab)
        return due
