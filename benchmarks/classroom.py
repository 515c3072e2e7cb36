"""A class on one process, and on two behind nginx: protocol clients and one Chromium, on loopback.

Everyone watches 2-8-8-2 with batch 10 and moves a slider every 5 seconds.
"""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.browsing import chromium, slide, spread, tab, watch
from benchmarks.player import LARGEST
from benchmarks.tables import write_table
from tests.cluster import NGINX, cluster
from tests.driver import serving
from tests.viewer import Viewer

SECONDS, EVERY = 25, 5


async def attend(url, count, seconds, extra=()):
    viewers = [Viewer(url, cookie=f"descentlab={seat}") for seat in range(count)]
    visits = [v.visit(seconds, EVERY, 1 + EVERY * seat / count) for seat, v in enumerate(viewers)]
    await asyncio.gather(*visits, *(Viewer(url, query).visit(seconds) for query in extra))
    return viewers


def take_part(page, url):
    times, rates = [], []
    for index in range(SECONDS // EVERY - 1):
        times.append(slide(page, "Learning rate", 24 * (-1) ** index))
        rates.append(watch(page, EVERY - 0.3)["fps"])
    return f"{np.mean(rates):.0f} frames/s, {np.median(times):.0f} ms"


def sweep(page, url):
    page.goto(f"{url}/compare?mode=sweep&vary=learning_rate&values=0.001 to 1 in 50&seeds=20")
    page.wait_for_selector('[data-testid="sweep"][data-status="training"]')
    return "sweeps 1,000 runs"


def upload(page, url, file):
    page.get_by_role("link", name="Your data").first.click()
    page.set_input_files("input[type=file]", file)
    page.get_by_role("button", name="Open in the Playground").click(timeout=120_000)
    return "uploads 500,000 rows"


def lesson(browser, name, url, count, extra=(), busy=None):
    """`extra` are more viewers' queries, and `busy` is what Chromium does instead of watching."""
    with tab(browser, url) as page, ThreadPoolExecutor(1) as pool:
        attending = pool.submit(asyncio.run, attend(url, count, SECONDS, extra))
        page.wait_for_timeout(3000)
        seen = (busy or take_part)(page, url)
        viewers = attending.result()  # raises if anybody was dropped
    fps = [60 * (1 - viewer.stalled / SECONDS) for viewer in viewers]
    epochs = [60 * viewer.ticks / viewer.frames / 30 for viewer in viewers]
    answers = 1000 * np.concatenate([viewer.answers for viewer in viewers])
    cells = (
        name,
        f"{np.median(fps):.0f} ({min(fps):.0f})",
        f"{min(epochs):.0f} to {max(epochs):.0f}",
        spread(answers),
        f"{np.mean([viewer.bytes for viewer in viewers]) / SECONDS / 1000:.0f}",
        f"{max(viewer.first_frame for viewer in viewers):.1f} s",
        seen,
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def idle_cost(browser, server):
    process = psutil.Process(server.process.pid)

    def busy():
        time.sleep(2)
        return process.cpu_percent(3)

    with tab(browser, f"{server.url}/?epochs=100000&speed=max") as page:
        page.get_by_role("button", name="Pause").click()
        paused = busy()
        page.get_by_role("button", name="Play").click()
        # Headless tabs are never hidden. What hiding does is to stop the animation frames.
        page.evaluate("() => { window.requestAnimationFrame = () => 1 }")
        hidden = busy()
    with tab(browser, f"{server.url}/?epochs=100000&speed=max"):
        pass
    print(
        f"\nServer CPU with a tab paused {paused:.0f}%, hidden {hidden:.0f}%, closed {busy():.0f}%"
    )


def memory(server):
    process, sizes = psutil.Process(server.process.pid), []
    for _ in range(6):
        for _ in range(4):
            asyncio.run(attend(server.url, 25, 0.7))
        sizes.append(f"{process.memory_info().rss / 1e6:.0f}")
    print(f"Server memory after each 100 of 600 visits: {', '.join(sizes)} MB")


def main():
    print("| Viewers | frames/s (worst) | epochs/s | slider | kB/s | last first frame | Chromium |")
    print("|---|---|---|---|---|---|---|")
    with chromium() as browser:
        with serving() as server:
            lesson(browser, "30", server.url, 30)
            lesson(browser, "30 and the largest net", server.url, 30, [f"{LARGEST}&samples=100000"])
            lesson(browser, "30 and a sweep", server.url, 30, busy=sweep)
            with TemporaryDirectory() as folder:
                write_table(file := Path(folder) / "table.csv", 500_000)
                lesson(browser, "30 and an upload", server.url, 30, busy=partial(upload, file=file))
            lesson(browser, "100", server.url, 100)
        for processes in (1, 2) if NGINX else ():
            with cluster(processes) as (url, _):
                lesson(browser, f"100, nginx and {processes}", url, 100)
        with serving() as server:
            idle_cost(browser, server)
    with serving() as server:
        memory(server)
