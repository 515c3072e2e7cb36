"""100 viewers without browsers on one process, on loopback.

Everyone watches the default run, and moves a slider every 5 seconds.
"""

import asyncio
import time

import numpy as np
import psutil

from benchmarks.browsing import spread
from tests.driver import serving
from tests.viewer import Viewer

SECONDS, EVERY, UPDATES_AN_EPOCH = 20, 5, 30
HEADING = "| Viewers | frames/s (worst) | epochs/s | slider | kB/s | last first frame |"


async def attend(url, count, seconds=SECONDS, extra=()):
    """All open the page at once. `extra` are more viewers' queries."""
    viewers = [Viewer(url, cookie=f"descentlab={seat}") for seat in range(count)]
    visits = [v.visit(seconds, EVERY, 1 + EVERY * seat / count) for seat, v in enumerate(viewers)]
    await asyncio.gather(*visits, *(Viewer(url, query).visit(seconds) for query in extra))
    return viewers


def report(name, viewers, last_cell):
    fps = [60 * (1 - viewer.stalled / SECONDS) for viewer in viewers]
    epochs = [viewer.ticks / UPDATES_AN_EPOCH / SECONDS for viewer in viewers]
    cells = (
        name,
        f"{np.median(fps):.0f} ({min(fps):.0f})",
        f"{min(epochs):.1f} to {max(epochs):.1f}",
        spread(1000 * np.concatenate([viewer.answers for viewer in viewers])),
        f"{np.mean([viewer.bytes for viewer in viewers]) / SECONDS / 1000:.0f}",
        f"{max(viewer.first_frame for viewer in viewers):.1f} s",
        last_cell,
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    print(f"{HEADING} server CPU |\n{'|---' * 7}|")
    with serving() as server:
        process = psutil.Process(server.process.pid)
        asyncio.run(Viewer(server.url).visit(0.1))
        before, began = sum(process.cpu_times()[:2]), time.monotonic()
        viewers = asyncio.run(attend(server.url, 100))
        spent = sum(process.cpu_times()[:2]) - before
        each = 1000 * 60 * spent / sum(viewer.frames for viewer in viewers)
        report(
            "100", viewers, f"{spent / (time.monotonic() - began):.0%}, {each:.1f} ms for 60 frames"
        )
