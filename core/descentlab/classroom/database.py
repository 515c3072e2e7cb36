"""The SQLite file that holds all classes. Every process of a server opens the same one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock

from platformdirs import user_data_path

from descentlab.errors import InputError

FOLDER_VARIABLE = "DESCENTLAB_DATA"
VERSION = 1


class Database:
    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, Lock()
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[sqlite3.Connection]:
        """All of it happens or none of it. The file is made when it is first needed."""
        try:
            with self._lock:
                connection = self._connection = self._connection or self._open()
                with connection:
                    connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    yield connection
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"The server cannot use its file of classes: {cause}") from None

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.path.touch(0o600)  # it holds students' names
        connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        if connection.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            connection.close()
            raise InputError("The file of classes was written by a newer release of Descent Lab")
        schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
            "PRAGMA secure_delete = ON;"
            f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {VERSION}; COMMIT;"
        )
        return connection


_at = cache(Database)


def shared() -> Database:
    folder = os.environ.get(FOLDER_VARIABLE) or user_data_path("descentlab", appauthor=False)
    return _at(Path(folder) / "classes.sqlite3")


def hashed(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
