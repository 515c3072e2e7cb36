"""The static site in headless Chromium, from a host that compresses nothing."""

import zlib
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlsplit

from benchmarks.browsing import chromium, spread, watch
from descentlab.site.build import build
from tests.driver import LAPTOP, PLAYER, Drag, nudge, settle, wait_for_status
from tests.site.host import hosting

ROWS = "samples=500&test_share=0.5&batch_size=10"
NETS = {"4-2": "4,2", "8-8": "8,8", "six layers of 8": "8,8,8,8,8,8"}
LINES = {"loopback": None, "20 Mbit/s": 2.5e6}  # bytes a second
VISITS = 3


@contextmanager
def visit(browser, url):
    """A new visitor with an empty cache, once Python answers."""
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        for script in ("probe.js", "site_probe.js"):
            page.add_init_script(path=Path(__file__).with_name(script))
        page.goto(url)
        settle(page)
        yield page


def loading(browser, folder):
    print("| Empty cache | moving picture | live | kB before the picture |\n|---|---|---|---|")
    for name, rate in LINES.items():
        seen = []
        for _ in range(VISITS):
            with hosting(folder, rate) as host, visit(browser, host.url) as page:
                seen.append(page.evaluate("loading"))
                page.wait_for_function("navigator.serviceWorker.controller")
        moving, live, early = (median(column) / 1000 for column in zip(*seen, strict=True))
        print(f"| {name} | {moving:.2f} s | {live:.1f} s | {early:.0f} |", flush=True)
    asked = [folder / (urlsplit(path).path[1:] or "index.html") for path in set(host.asked)]
    compressed = sum(len(zlib.compress(path.read_bytes())) for path in asked)
    print(f"\nA visit, with all that is kept for offline use: {compressed / 1e6:.1f} MB compressed")
    print(f"The same from a host that compresses nothing: {host.sent / 1e6:.1f} MB")


def follow(page, query):
    """Go to a link as Forward does, which keeps Python running."""
    move = "(to) => (history.pushState(null, '', to), dispatchEvent(new Event('popstate')))"
    page.evaluate(move, f"?{query}")
    settle(page)
    page.wait_for_timeout(700)


def answers(page):
    follow(page, "dataset=moons&seed=1")
    print(f"\nThe default run: {watch(page)['fps']:.0f} frames/s")
    times = []
    for index in range(20):
        page.evaluate("probe.timeNewRun('keydown')")
        nudge(page, "Learning rate", ("ArrowRight", "ArrowLeft")[index % 2])
        times.append(page.evaluate("probe.took"))
        page.wait_for_timeout(400)
    print(f"A change, to the new run's first frame: {spread(times)}")

    follow(page, "dataset=moons&speed=max")
    wait_for_status(page, "finished")
    drag = Drag(page, "Noise")
    stops = [*range(-drag.start, drag.last - drag.start + 1)][:14]
    page.evaluate(f"countResults(document.querySelector('{PLAYER}'))")
    began = perf_counter()
    for stop in stops:  # each for the first time, so that none has been kept
        drag.to(stop)
        page.wait_for_timeout(110)
    results = page.evaluate("results.size") / (perf_counter() - began)
    drag.release()
    print(f"Finished results a second while dragging: {results:.1f}")


def top_speed(page):
    print("\n| At max, network view | epochs/s | frames/s |\n|---|---|---|")
    for name, hidden in NETS.items():
        follow(page, f"{ROWS}&view=network&hidden={hidden}&epochs=100000&speed=max")
        seen = watch(page)
        print(f"| {name} | {seen['epochs']:,.0f} | {seen['fps']:.0f} |", flush=True)


def measure(folder):
    with chromium() as browser:
        loading(browser, folder)
        with hosting(folder) as host, visit(browser, host.url) as page:
            page.wait_for_function("navigator.serviceWorker.controller")
            answers(page)
            top_speed(page)


def main():
    with TemporaryDirectory() as scratch:
        began = perf_counter()
        build(Path(scratch), None, lambda step: None)
        print(f"Building: {perf_counter() - began:.0f} s\n")
        measure(Path(scratch))
