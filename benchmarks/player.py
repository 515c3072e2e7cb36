"""The live player in headless Chromium: frames, top speed and the largest network."""

from benchmarks.browsing import chromium, slides, spread, tab, watch
from tests.driver import serving

ROWS = "samples=500&test_share=0.5&batch_size=10"
NETS = {"4-2": "4,2", "8-8": "8,8", "six layers of 8": "8,8,8,8,8,8", "64-64": "64,64"}
LARGEST = "hidden=" + ",".join(["128"] * 8) + "&optimizer=adam&epochs=100000&speed=max&view=network"
OTHERS = {
    "default": "",
    "linear-from-scratch": "preset=linear-from-scratch",
    "moons-from-scratch": "preset=moons-from-scratch",
    "digits": "dataset=digits",
    "threshold view": "view=threshold",
    "threshold view, breast cancer": "dataset=breast_cancer&view=threshold",
    "spirals, hidden space": "dataset=spiral&classes=5&view=hidden",
    "a race of eight": "compare?vary=learning_rate&values=0.001 to 3 in 8",
    "4,000 points": "dataset=circles&samples=4000",
}


def frames(browser, url):
    print("| Run | frames/s | CPU throttled 4× |\n|---|---|---|")
    networks = {
        f"{name}, network view": f"{ROWS}&view=network&hidden={h}" for name, h in NETS.items()
    }
    for name, query in (OTHERS | networks).items():
        rates = []
        for throttle in (1, 4):
            with tab(browser, f"{url}/{query if '?' in query else '?' + query}", throttle) as page:
                page.wait_for_timeout(500)
                rates.append(f"{watch(page, 2.5)['fps']:.0f}")
        print(f"| {name} | {' | '.join(rates)} |", flush=True)


def top_speed(browser, url):
    print("\n| At max, network view | epochs/s | frames/s |\n|---|---|---|")
    for name, hidden in NETS.items():
        query = f"{ROWS}&view=network&hidden={hidden}&epochs=100000&speed=max"
        with tab(browser, f"{url}/?{query}") as page:
            page.wait_for_timeout(500)
            seen = watch(page)
        print(f"| {name} | {seen['epochs']:,.0f} | {seen['fps']:.0f} |", flush=True)


def blanks(browser, url):
    with tab(browser, url) as page:
        page.evaluate("() => { probe.seen = probe.watch(3, true) }")
        slides(page, "Noise", 6)
        print(f"\nBlank frames while sliding: {page.evaluate('probe.seen')['blanks']}")


def cut(browser, url):
    """From each move of a dragged cut to its new numbers on screen, while the run plays."""
    with tab(browser, f"{url}/?view=threshold&speed=3") as page:
        box, times = page.get_by_test_id("cut").bounding_box(), []
        page.mouse.move(box["x"] + 40, box["y"] + 50)
        page.mouse.down()
        for move in range(1, 21):
            page.evaluate("probe.timeCut()")
            page.mouse.move(box["x"] + 40 + 25 * move, box["y"] + 50)
            times.append(page.evaluate("probe.took"))
    print(f"A dragged threshold: {spread(times)}")


def largest(browser, url):
    for rows in (400, 100_000):
        with tab(browser, f"{url}/?{LARGEST}&samples={rows}") as page:
            times = spread(slides(page, "Learning rate", 6, pause=1))
        print(f"Eight layers of 128 on {rows:,} rows: slider {times}")


def main():
    with chromium() as browser, serving() as server:
        for part in (frames, top_speed, blanks, cut, largest):
            part(browser, server.url)
