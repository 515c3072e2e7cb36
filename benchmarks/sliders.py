"""The first picture, a change's first frame, and results while a slider is dragged."""

import numpy as np

from benchmarks.browsing import chromium, slides, spread, tab
from tests.driver import Drag, serving, wait_for_status, wait_for_streamlit

CHANGES = {
    "Learning rate": ("Learning rate", ""),
    "Noise": ("Noise", ""),
    "with the network view": ("Learning rate", "view=network"),
    "32-32 on 4,000 rows": ("Learning rate", "samples=4000&hidden=32,32"),
}
# Each drag goes one way, so it comes to no stop twice.
DRAGS = (("Learning rate", -1), ("Noise", 1), ("Batch size", 1), ("Batch size", -1))


def first_picture(browser, url):
    pictures, charts = [], []
    for _ in range(6):
        with tab(browser, url) as page:
            pictures.append(page.evaluate("probe.firstPicture") / 1000)
            charts.append(page.wait_for_function("probe.firstChart").json_value() / 1000)
    print("| With an empty cache | a server's first visit | later, median |\n|---|---|---|")
    for name, times in {"first picture": pictures, "with Plotly's axes": charts}.items():
        print(f"| {name} | {times[0]:.2f} s | {np.median(times[1:]):.2f} s |", flush=True)


def changes(browser, url):
    print("\n| From a click on a slider to the new run's first frame | |\n|---|---|")
    for name, (label, query) in CHANGES.items():
        with tab(browser, f"{url}/?{query}") as page:
            wait_for_streamlit(page)
            print(f"| {name} | {spread(slides(page, label))} |", flush=True)


def drag(page, label, direction):
    """Results a second. The finger moves on as soon as it sees one, and so never rests."""
    held = Drag(page, label)
    stops = held.last - held.start if direction > 0 else held.start
    places = [held._place(held.start + direction * (stop + 1)) for stop in range(stops)]
    times = []
    for place in places:
        page.evaluate("probe.timeNewRun('input')")
        page.mouse.move(**place)
        times.append(page.evaluate("probe.took"))
    held.release()
    return 1000 * len(times) / sum(times)


def drags(browser, url):
    print("\n| Results a second while dragging | at epoch 100 | at the end |\n|---|---|---|")
    for label, direction in DRAGS:
        rates = []
        for epochs in (100, 200):
            with tab(browser, f"{url}/?speed=max&epochs={epochs}") as page:
                wait_for_streamlit(page)
                wait_for_status(page, "finished")
                rates.append(f"{drag(page, label, direction):.1f}")
        print(f"| {label}, {'up' if direction > 0 else 'down'} | {' | '.join(rates)} |", flush=True)


def main():
    with chromium() as browser, serving() as server:
        for part in (first_picture, changes, drags):
            part(browser, server.url)
