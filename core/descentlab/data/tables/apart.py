"""Reads a table in a process of its own, through pipes.

Splitting a large file holds the GIL for seconds, and every other viewer's training waits for it.
"""

import pickle
import subprocess
import sys

from descentlab.data.tables.reference import Reading
from descentlab.data.tables.table import Table, read_table
from descentlab.errors import InputError


def read_table_apart(data: bytes, reading: Reading, name: str) -> Table:
    question = pickle.dumps((data, reading, name))
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__], input=question, stdout=subprocess.PIPE
    )
    if done.returncode:
        raise InputError("The server could not read the table, perhaps for lack of memory.")
    answer: Table | InputError = pickle.loads(done.stdout)
    if isinstance(answer, InputError):
        raise answer
    return answer


if __name__ == "__main__":
    try:
        pickle.dump(read_table(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except InputError as error:
        pickle.dump(error, sys.stdout.buffer)
