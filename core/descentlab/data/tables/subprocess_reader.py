"""Reads a table in a process of its own, through pipes.

Splitting a large file holds the GIL for seconds, and every other viewer's training waits for it.
"""

import pickle
import subprocess
import sys
from typing import Any

from descentlab.data.tables.table import Table, read_table
from descentlab.errors import InputError


def read_in_subprocess(*arguments: Any) -> Table:
    """Takes the arguments of `read_table`."""
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=pickle.dumps(arguments), stdout=subprocess.PIPE)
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
