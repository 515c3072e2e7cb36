"""What a student can read and do: the class's orders, and that student's own answers."""

import json
import secrets
from collections import deque
from collections.abc import Collection
from time import monotonic, time
from typing import Any, NamedTuple

from descentlab.classroom.activity import Activity
from descentlab.classroom.database import Database, hashed
from descentlab.classroom.teacher import ACTIVITY
from descentlab.errors import InputError

MOST_STUDENTS, MOST_LETTERS = 500, 40
MOST_ATTEMPTS, _MOST_SETTINGS = 200, 20_000  # of one student at one activity; characters in each


class Misses:
    """Counts wrong codes, so that a code cannot be found by trying."""

    def __init__(self, most_a_minute: int) -> None:
        self._times = deque[float](maxlen=most_a_minute)

    def check(self) -> None:
        if len(self._times) == self._times.maxlen and monotonic() - self._times[0] < 60:
            raise InputError("Too many wrong codes have been tried. Wait a minute")

    def note(self) -> None:
        self._times.append(monotonic())


_OF_EVERYONE = Misses(600)


class Orders(NamedTuple):
    """All that a student is told of a class."""

    code: str
    name: str
    number: int  # goes up whenever the teacher changes something
    sendings: int
    activity: Activity | None


def plain_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed[:40])).upper()


def join(database: Database, code: str, name: str, misses: Misses) -> str:
    """Returns the token that stands for the new student. `misses` are this visitor's own."""
    name = " ".join("".join(c if c.isprintable() else " " for c in name[:1000]).split())
    if not 1 <= len(name) <= MOST_LETTERS:
        raise InputError(f"Type a name of up to {MOST_LETTERS} letters")
    token = secrets.token_urlsafe(24)
    for counted in (misses, _OF_EVERYONE):
        counted.check()
    with database.transaction() as sql:
        found = sql.execute("SELECT id, joinable FROM classes WHERE code = ?", [plain_code(code)])
        if (row := found.fetchone()) is None:
            misses.note()
            _OF_EVERYONE.note()
            raise InputError("There is no class with this code. Compare it with your teacher's")
        if not row[1]:
            raise InputError("The teacher has closed this class to new students")
        if (
            sql.execute("SELECT count(*) FROM students WHERE class = ?", row[:1]).fetchone()[0]
            >= MOST_STUDENTS
        ):
            raise InputError(f"This class is full: it has {MOST_STUDENTS} students")
        insert = "INSERT INTO students (class, token_hash, name, seen) VALUES (?, ?, ?, ?)"
        sql.execute(insert, [row[0], hashed(token), name, time()])
        sql.execute(
            "UPDATE classes SET changes = changes + 1, used = ? WHERE id = ?", [time(), row[0]]
        )
    return token


class Student:
    """Each statement finds its student by the token, so it can touch nobody else's rows."""

    def __init__(self, database: Database, token: str) -> None:
        self._database, self.token, self._hash = database, token, hashed(token)
        self.id = self.class_id = 0  # known once the orders have been read

    def orders(self) -> Orders | None:
        """None if the student has been removed, or the class deleted."""
        with self._database.transaction(writes=False) as sql:
            row = sql.execute(
                "SELECT s.id, c.id, code, name, orders, sendings, activity FROM students s "
                "JOIN classes c ON c.id = s.class WHERE token_hash = ?",
                [self._hash],
            ).fetchone()
            if row is None:
                return None
            self.id, self.class_id, code, name, number, sendings, activity = row
            found = sql.execute(f"{ACTIVITY} WHERE id = ?", [activity]).fetchone()
        return Orders(code, name, number, sendings, found and Activity(*found))

    def predict(self, activity: Activity, choice: int) -> None:
        """Only the first prediction counts, and only before the teacher has revealed them."""
        self._record(
            "INSERT OR IGNORE INTO predictions SELECT a.id, s.id, :choice FROM students s "
            "JOIN activities a USING (class) "
            "WHERE token_hash = :me AND a.id = :at AND NOT revealed",
            {"at": activity.id, "choice": choice},
        )

    def attempt(
        self, activity: Activity, settings: dict[str, Any], score: float | None, met: bool
    ) -> None:
        """Beyond the limit, only the first attempt that meets the goal is kept."""
        text = json.dumps(settings, separators=(",", ":"))
        own = "FROM attempts WHERE activity = a.id AND student = s.id"
        if len(text) <= _MOST_SETTINGS:
            self._record(
                "INSERT OR IGNORE INTO attempts (activity, student, settings, score, met) "
                "SELECT a.id, s.id, :settings, :score, :met FROM students s "
                "JOIN activities a USING (class) WHERE token_hash = :me AND a.id = :at "
                f"AND ((SELECT count(*) {own}) < :most OR :met > (SELECT max(met) {own}))",
                {
                    "at": activity.id,
                    "settings": text,
                    "score": score,
                    "met": met,
                    "most": MOST_ATTEMPTS,
                },
            )

    def _record(self, statement: str, values: dict[str, Any]) -> None:
        with self._database.transaction() as sql:
            if sql.execute(statement, values | {"me": self._hash}).rowcount:
                update = "UPDATE classes SET changes = changes + 1, used = ? WHERE id = ?"
                sql.execute(update, [time(), self.class_id])


def note_present(database: Database, students: Collection[int]) -> None:
    with database.transaction() as sql:
        sql.executemany(
            "UPDATE students SET seen = ? WHERE id = ?", [(time(), s) for s in students]
        )


def counters(database: Database) -> dict[int, tuple[int, int]]:
    """For each class, how many orders and how many changes it has had."""
    with database.transaction(writes=False) as sql:
        return {row[0]: row[1:] for row in sql.execute("SELECT id, orders, changes FROM classes")}
