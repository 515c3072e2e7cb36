"""What the page benchmarks share: a watched tab, and a slider moved by the mouse."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.driver import LAPTOP, PLAYER, launch_chromium


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@contextmanager
def tab(browser, url, throttle=1):
    """A new visitor with an empty cache, once the first chart is there."""
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.set_default_timeout(20_000)
        page.add_init_script(path=Path(__file__).with_name("probe.js"))
        page.goto(url)
        page.wait_for_selector(f"{PLAYER}[data-epoch]")
        page.wait_for_selector(".dl-chart .main-svg")
        if throttle > 1:
            context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": throttle})
        yield page


def watch(page, seconds=4, blanks=False):
    return page.evaluate("([seconds, blanks]) => probe.watch(seconds, blanks)", [seconds, blanks])


def slide(page, label, pixels):
    """Milliseconds from releasing a slider to the new run's first frame."""
    box = page.get_by_role("slider", name=label).locator("../..").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.evaluate("probe.timeNewRun('pointerup')")
    page.mouse.up()
    return page.evaluate("probe.took")


def slides(page, label, count=20, pause=0.4, pixels=24):
    times = []
    for index in range(count):
        times.append(slide(page, label, pixels * (-1) ** index))
        page.wait_for_timeout(1000 * pause)
    return times


def spread(times):
    return f"median {np.median(times):.0f} ms, p95 {np.percentile(times, 95):.0f} ms"
