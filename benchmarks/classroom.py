"""A class beside a heavy visitor, and behind nginx: the viewers of `crowd` and one Chromium."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.browsing import chromium, slide, tab, watch
from benchmarks.crowd import EVERY, HEADING, SECONDS, attend, report
from benchmarks.player import LARGEST
from benchmarks.tables import write_table
from tests.cluster import NGINX, cluster
from tests.driver import serving


def take_part(page, url):
    times, rates = [], []
    for index in range(SECONDS // EVERY - 1):
        times.append(slide(page, "Learning rate", 2 * (-1) ** index))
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
    report(name, viewers, seen)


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


def memory(browser, file):
    """Labs and sessions are kept for two seconds here, in place of two minutes."""
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="2") as server:
        process = psutil.Process(server.process.pid)

        def size(after=5):
            time.sleep(after)
            return f"{process.memory_info().rss / 1e6:.0f}"

        sizes = [size(0)]
        for _ in range(3):
            with tab(browser, server.url) as page:
                upload(page, server.url, file)
                sizes.append(size(1))
            sizes.append(size())
        print(f"Server MB at first, then with an upload and after it, 3 times: {', '.join(sizes)}")
        sizes = []
        for _ in range(3):
            with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop
                pool.submit(asyncio.run, attend(server.url, 100, 0.7)).result()
            sizes.append(size())
        print(f"Server MB after each 100 of 300 more visits: {', '.join(sizes)}")


def main():
    print(f"{HEADING} Chromium |\n{'|---' * 7}|")
    with chromium() as browser, TemporaryDirectory() as folder:
        write_table(file := Path(folder) / "table.csv", 500_000)
        with serving() as server:
            lesson(browser, "30", server.url, 30)
            lesson(browser, "30 and the largest net", server.url, 30, [f"{LARGEST}&samples=100000"])
            lesson(browser, "30 and a sweep", server.url, 30, busy=sweep)
            lesson(browser, "30 and an upload", server.url, 30, busy=partial(upload, file=file))
        if NGINX:
            with cluster(2) as (url, _):
                lesson(browser, "100, nginx and 2 processes", url, 100)
        with serving() as server:
            idle_cost(browser, server)
        write_table(file, 150_000)  # 20 MB
        memory(browser, file)
