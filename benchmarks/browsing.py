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


def slide(page, label, stops):
    """Milliseconds from a click on a slider, so many stops on, to the new run's first frame."""
    slider = page.get_by_role("slider", name=label)
    slider.scroll_into_view_if_needed()
    here, last = slider.evaluate("slider => [slider.valueAsNumber, Number(slider.max)]")
    there, box = here + (stops if 0 <= here + stops <= last else -stops), slider.bounding_box()
    page.mouse.move(box["x"] + 8 + (box["width"] - 16) * there / last, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.evaluate("probe.timeNewRun('pointerup')")
    page.mouse.up()
    return page.evaluate("probe.took")


def slides(page, label, count=20, pause=0.3):
    times = []
    for index in range(count):
        times.append(slide(page, label, 2 * (-1) ** index))
        page.wait_for_timeout(1000 * pause)
    return times


def spread(times):
    return f"median {np.median(times):.0f} ms, p95 {np.percentile(times, 95):.0f} ms"
