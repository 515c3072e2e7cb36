"""A second process that replays homework on another core. Marking gets by without it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Lock, Thread

from threadpoolctl import threadpool_limits

from descentlab.lessons.checker import Replay, Row, replay
from descentlab.training.work import complete

_ONLY_ONE = Lock()  # however many visitors mark at once


@contextmanager
def second_marker(replays: Sequence[Replay], verdicts: dict[Replay, Row]) -> Iterator[None]:
    """Adds to `verdicts`, in the order of `replays`, until the block is left."""
    if not replays or (os.cpu_count() or 1) < 2 or not _ONLY_ONE.acquire(blocking=False):
        yield
        return
    try:
        # -P, or a student's numpy.py in the working folder would be imported.
        command = [sys.executable, "-P", "-m", __name__]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        collector = Thread(target=_collect, args=(process, replays, verdicts), daemon=True)
        collector.start()
        try:
            yield
        finally:
            process.kill()
            collector.join()
    finally:
        _ONLY_ONE.release()


def _collect(
    process: subprocess.Popen[bytes], replays: Sequence[Replay], verdicts: dict[Replay, Row]
) -> None:
    assert process.stdin and process.stdout
    with suppress(OSError, EOFError, pickle.UnpicklingError), process:  # it has been stopped
        pickle.dump(replays, process.stdin)
        process.stdin.close()
        for one in replays:
            verdicts[one] = pickle.load(process.stdout)


def main() -> None:
    with threadpool_limits(1):
        for one in pickle.load(sys.stdin.buffer):
            pickle.dump(complete(replay(*one)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
