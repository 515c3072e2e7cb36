"""What the holder of a class's private key can read and do."""

import json
import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import time
from typing import Any, NamedTuple

from descentlab.classroom.activity import Activity
from descentlab.classroom.database import Database, hashed
from descentlab.errors import InputError

MOST_CLASSES, MOST_ACTIVITIES = 200, 100
KEPT_DAYS = 180  # after a class was last used
CODE_LETTERS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 6  # none that look alike
HERE_SECONDS = 12  # since a student was last seen
_EMPTY_SECONDS = 3600  # after which a class that nobody has joined makes way for a new one
ACTIVITY = "SELECT id, page, query, title, revealed, ranked FROM activities"


class NoSuchClassError(InputError):
    pass


class Member(NamedTuple):
    name: str  # numbered, if an earlier student has the same
    here: bool


class Attempt(NamedTuple):
    student: int
    settings: dict[str, Any]
    score: float | None
    met: bool


class Standing(NamedTuple):
    """A class as it is now."""

    code: str
    joinable: bool
    changes: int
    activity: Activity | None
    students: dict[int, Member]


def start_class(database: Database) -> str:
    """Returns the new class's private key."""
    key, now = secrets.token_urlsafe(24), time()
    with database.transaction() as sql:
        sql.execute("DELETE FROM classes WHERE used < ?", [now - KEPT_DAYS * 86_400])
        if sql.execute("SELECT count(*) FROM classes").fetchone()[0] >= MOST_CLASSES:
            joined = "SELECT class FROM students"
            empty = f"SELECT min(id) FROM classes WHERE used < ? AND id NOT IN ({joined})"
            if not sql.execute(
                f"DELETE FROM classes WHERE id = ({empty})", [now - _EMPTY_SECONDS]
            ).rowcount:
                raise InputError(
                    f"This server holds {MOST_CLASSES} classes already. Delete one first"
                )
        taken = {code for (code,) in sql.execute("SELECT code FROM classes")}
        while (code := "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))) in taken:
            pass
        sql.execute(
            "INSERT INTO classes (code, key_hash, used) VALUES (?, ?, ?)", [code, hashed(key), now]
        )
    return key


class Teacher:
    def __init__(self, database: Database, key: str) -> None:
        self._database, self.key = database, key
        with database.transaction(writes=False) as sql:
            row = sql.execute(
                "SELECT id, code FROM classes WHERE key_hash = ?", [hashed(key)]
            ).fetchone()
        if row is None:
            raise NoSuchClassError("it opens no board here. The class may have been deleted")
        self.class_id: int = row[0]
        self.code: str = row[1]

    def standing(self) -> Standing | None:
        """None once the class has been deleted."""
        with self._database.transaction(writes=False) as sql:
            query = "SELECT joinable, changes, activity FROM classes WHERE id = ?"
            if (row := sql.execute(query, [self.class_id]).fetchone()) is None:
                return None
            activity = sql.execute(f"{ACTIVITY} WHERE id = ?", [row[2]]).fetchone()
            query = "SELECT id, name, seen > ? FROM students WHERE class = ? ORDER BY id"
            rows = sql.execute(query, [time() - HERE_SECONDS, self.class_id]).fetchall()
        students, counts = {}, Counter[str]()
        for number, name, here in rows:
            counts[name] += 1
            students[number] = Member(
                f"{name} ({counts[name]})" if counts[name] > 1 else name, bool(here)
            )
        return Standing(self.code, bool(row[0]), row[1], activity and Activity(*activity), students)

    def activities(self) -> list[Activity]:
        return [
            Activity(*row)
            for row in self._read(f"{ACTIVITY} WHERE class = ? ORDER BY id", self.class_id)
        ]

    def predictions(self, activity: Activity) -> dict[int, int]:
        """Each student's choice."""
        return dict(
            self._read("SELECT student, choice FROM predictions WHERE activity = ?", activity.id)
        )

    def attempts(self, activity: Activity, after: int = 0) -> dict[int, Attempt]:
        """By their numbers, which only ever rise."""
        query = (
            "SELECT id, student, settings, score, met FROM attempts WHERE activity = ? AND id > ?"
        )
        return {
            number: Attempt(student, json.loads(settings), score, bool(met))
            for number, student, settings, score, met in self._read(
                f"{query} ORDER BY id", activity.id, after
            )
        }

    def send_to(self, page: str, link: str, title: str) -> None:
        """An activity that the class has had before comes back with its results."""
        with self._ordering() as sql:
            known = "SELECT id FROM activities WHERE class = ? AND page = ? AND query = ?"
            if (row := sql.execute(known, [self.class_id, page, link]).fetchone()) is None:
                count = "SELECT count(*) FROM activities WHERE class = ?"
                if sql.execute(count, [self.class_id]).fetchone()[0] >= MOST_ACTIVITIES:
                    raise InputError(
                        f"A class can have {MOST_ACTIVITIES} activities. Start a new one"
                    )
                insert = "INSERT INTO activities (class, page, query, title) VALUES (?, ?, ?, ?)"
                row = (sql.execute(insert, [self.class_id, page, link, title]).lastrowid,)
            update = "UPDATE classes SET activity = ?, sendings = sendings + 1 WHERE id = ?"
            sql.execute(update, [row[0], self.class_id])

    def reveal(self, activity: Activity, revealed: bool) -> None:
        self._order(
            "UPDATE activities SET revealed = ? WHERE id = ? AND class = ?", revealed, activity.id
        )

    def rank(self, activity: Activity, ranked: bool) -> None:
        self._order(
            "UPDATE activities SET ranked = ? WHERE id = ? AND class = ?", ranked, activity.id
        )

    def let_join(self, joinable: bool) -> None:
        self._order("UPDATE classes SET joinable = ? WHERE id = ?", joinable)

    def remove(self, student: int) -> None:
        """With all of that student's predictions and attempts."""
        self._order("DELETE FROM students WHERE id = ? AND class = ?", student)

    def delete_class(self) -> None:
        self._order("DELETE FROM classes WHERE id = ?")

    def _read(self, query: str, *values: object) -> list[Any]:
        with self._database.transaction(writes=False) as sql:
            return sql.execute(query, values).fetchall()

    def _order(self, statement: str, *values: object) -> None:
        """The statement's last value is this class, so that it can touch no other."""
        with self._ordering() as sql:
            sql.execute(statement, [*values, self.class_id])

    @contextmanager
    def _ordering(self) -> Iterator[sqlite3.Connection]:
        with self._database.transaction() as sql:
            counted = "orders = orders + 1, changes = changes + 1"
            update = f"UPDATE classes SET {counted}, used = ? WHERE id = ?"
            if not sql.execute(update, [time(), self.class_id]).rowcount:
                raise InputError("This class has been deleted")
            yield sql
