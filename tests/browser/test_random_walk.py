"""A restless visitor never sees a traceback, a console error, the wrong run or a lost setting."""

import random
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from descentlab import Run
from descentlab.live.stream import Stream
from descentlab.sharing.links import from_query
from tests.driver import PLAYER, choose, nudge, shown

DATASETS = ("Moons", "XOR", "Blobs", "Curve", "Linear, known weights", "Iris")
PAGES = ("Lessons", "Compare", "Step by step", "Your data", "Take it home", "Make a lesson")
SLIDERS = ("Learning rate", "Batch size")


def linked(page):
    query = dict(parse_qsl(urlsplit(page.url).query, keep_blank_values=True))
    return from_query({k: v for k, v in query.items() if k not in ("speed", "view")})


def settled(page):
    """Waits until the player shows the address bar's run and the sidebar its settings."""
    expect(page.locator(PLAYER)).to_have_attribute("data-status", re.compile("."))
    agreed = 0
    for _ in range(200):
        page.wait_for_timeout(150)
        experiment = linked(page)
        rate = page.get_by_role("slider", name="Learning rate").get_attribute("aria-valuetext")
        same = shown(page, "run") == Stream([Run(experiment)]).id
        idle = page.get_by_test_id("stApp").get_attribute("data-test-script-state") == "notRunning"
        agreed = agreed + idle if same and float(rate) == experiment.learning_rate else 0
        if agreed == 3:
            return experiment
    raise AssertionError(f"the player, the sidebar and {page.url} disagree")


def fast_changes(page, chance):
    for _ in range(chance.randint(2, 5)):
        nudge(page, chance.choice(SLIDERS), chance.choice(["ArrowLeft", "ArrowRight"]))
        page.wait_for_timeout(chance.choice([0, 30, 250]))


def new_dataset(page, chance):
    choose(page, "Dataset", chance.choice(DATASETS))


def back(page, chance):
    before = linked(page)
    nudge(page, "Epochs", "ArrowLeft" if before.epochs > 5 else "ArrowRight")
    page.wait_for_url(lambda url: f"epochs={before.epochs}&" not in url)
    settled(page)
    page.go_back()
    assert settled(page) == before


def scrub(page, chance):
    timeline = page.get_by_label("Timeline")
    step = chance.randint(0, min(300, int(timeline.get_attribute("max"))))
    timeline.fill(str(step))
    run = Run(linked(page))
    run.advance(step)
    expect(page.locator(".dl-clock")).to_contain_text(f"update {run.step:,}")
    loss = float(page.locator('[data-kind="curves"] .dl-value').nth(-4).inner_text())
    if shown(page, "view") != "gradients":
        assert loss == pytest.approx(run.metrics["train_loss"], rel=0.01, abs=1e-4)


def view(page, chance):
    chance.choice(page.locator(".dl-tabs button").all()).click()


def speed(page, chance):
    page.get_by_label("Speed").select_option(chance.choice(["auto", "max", "3"]))


def reload(page, chance):
    page.reload()


def other_page(page, chance):
    page.get_by_role("link", name=chance.choice(PAGES)).first.click()
    page.wait_for_timeout(chance.choice([50, 600]))
    page.get_by_role("link", name="Playground", exact=True).first.click()
    page.wait_for_url("**/?*dataset=*")
    page.get_by_role("button", name="Continue from here").wait_for()


CHANGES = (fast_changes, new_dataset, back)
LOOKS = (scrub, view, speed, reload, other_page)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_walk_in_two_tabs(visit, seed):
    chance, first = random.Random(seed), visit()
    tabs = {first: settled(first)}
    second = first.context.new_page()
    second.goto(first.url)
    tabs[second] = settled(second)
    steps = [*CHANGES, *LOOKS] * 2
    chance.shuffle(steps)
    for step in steps:
        page = chance.choice([first, second])
        page.bring_to_front()
        assert settled(page) == tabs[page], "the other tab changed this one"
        step(page, chance)
        now = settled(page)
        assert step in CHANGES or now == tabs[page], f"{step.__name__} lost a setting"
        tabs[page] = now
        expect(page.get_by_test_id("stException")).to_have_count(0)
