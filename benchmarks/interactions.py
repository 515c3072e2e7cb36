"""Each control and page switch, from the click or key to the answer on screen."""

from collections import defaultdict
from functools import partial
from statistics import median
from time import time

from benchmarks.browsing import chromium, slide, tab
from descentlab.experiment.experiment import SETTINGS
from descentlab.live.screens.settings import DRAWERS
from tests.driver import (
    OTHER_PAGES,
    PLAYER,
    PLAYGROUND,
    serving,
    wait_for_status,
    wait_for_streamlit,
)

SIZES = {"usual": "samples=400&epochs=200", "ten times": "samples=4000&epochs=200"}
ROUNDS = 3


def timed(page, act, done, event="pointerup"):
    """`done` is a JavaScript condition."""
    page.evaluate(f"probe.time('{event}', () => {done})")
    act()
    took = page.evaluate("probe.took")
    page.wait_for_timeout(300)
    return took


def appears(selector):
    return f"document.querySelector(`{selector}`)"


def changes(page, selector, what="textContent"):
    now = f"{appears(selector)}?.{what}"
    page.evaluate(f"window.before = {now}")
    return f"({now} ?? before) !== before"


def new_run(page, act, event="pointerup"):
    return timed(page, act, changes(page, PLAYER, "dataset.run"), event)


def download(page, label):
    """Until the browser reports the download, which the page itself cannot see."""
    page.evaluate("onpointerup = () => { window.clicked = Date.now() }")
    with page.expect_download():
        page.get_by_role("button", name=label).first.click()
    return 1000 * time() - page.evaluate("clicked")


def settings(page, turn):
    """Every kind of control that the Playground has for a network."""
    for name in ("noise", "learning_rate", "batch_size", "epochs", "test_share", "dropout", "l2"):
        yield "a slider", slide(page, SETTINGS[name].label, 2 * (-1) ** turn)
        page.wait_for_timeout(300)
    for label in ("Activation", "Optimiser", "Starting weights"):
        menu = page.get_by_role("combobox", name=label, exact=True)
        pick = partial(menu.select_option, index=(turn + 1) % 2)
        yield "a menu", new_run(page, pick, "input")
    yield "add a unit", new_run(page, page.get_by_test_id("add-unit").first.click)
    yield "a switch", new_run(page, page.get_by_label("Standardise", exact=True).click)
    yield "a feature", new_run(page, page.get_by_label("x₁x₂").first.click)


def player(page, turn):
    page.get_by_label("Speed").select_option("max")
    wait_for_status(page, "finished")
    timeline = page.get_by_label("Timeline")
    for share in (0.83, 0.21, 0.56):
        place = {"x": (share + turn / 50) * timeline.bounding_box()["width"], "y": 10}
        exact = f"""{appears(".dl-clock")}.textContent.replaceAll(',', '')
            .endsWith(' ' + {appears("[aria-label=Timeline]")}.value)"""
        yield (
            "scrub, to the exact update",
            timed(page, lambda p=place: timeline.click(position=p), exact),
        )
    for name in ("+1 update", "+1 epoch"):
        step = page.get_by_role("button", name=name).click
        yield name, timed(page, step, changes(page, ".dl-clock"))
    for view in ("Network", "Hidden space", "Gradients", "Predictions", "Overview"):
        tab_button = page.get_by_role("button", name=view, exact=True)
        yield "a view", timed(page, tab_button.click, changes(page, PLAYER, "dataset.view"))
    page.get_by_label("Speed").select_option("auto")
    page.get_by_label("Add or remove points").select_option(index=1)
    yield "add a point", new_run(page, page.locator(".dl-brush").click)


def pages(page, turn):
    for name, selector in OTHER_PAGES.items():
        link = page.get_by_role("link", name=name, exact=True).first
        yield f"to {name}", timed(page, link.click, appears(selector))
        page.wait_for_timeout(700)
        if name == "Step by step":
            for _ in range(4):
                step = page.get_by_role("button", name="Next").click
                yield "next stage", timed(page, step, changes(page, ".dl-stepping-work"))
        if name == "Lessons":
            step = page.get_by_role("button", name="Next").click
            yield "next lesson", new_run(page, step)
        if name == "Take it home":
            for label in ("History", "Replay", "Script"):
                yield f"download: {label}", download(page, label)
        back = page.get_by_role("link", name="Playground", exact=True).first.click
        yield "to Playground", timed(page, back, appears(PLAYGROUND))


def main():
    times = defaultdict(lambda: defaultdict(list))
    with chromium() as browser, serving() as server:
        for size, query in SIZES.items():
            for part in (settings, player, pages):
                with tab(browser, f"{server.url}/?dataset=circles&data_seed=5&{query}") as page:
                    wait_for_streamlit(page)
                    for drawer in tuple(DRAWERS.values()) * (part is settings):
                        page.get_by_text(drawer).click()
                    for turn in range(ROUNDS):
                        for name, took in part(page, turn):
                            times[name][size].append(took)
    print(f"| Milliseconds: median (worst) | {' | '.join(SIZES)} |\n|---|---|---|")
    for name, by_size in times.items():
        cells = (f"{median(took):,.0f} ({max(took):,.0f})" for took in by_size.values())
        print(f"| {name} | {' | '.join(cells)} |")
