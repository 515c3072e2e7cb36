"""Each change of a restless visitor takes effect, and no look around loses a setting."""

import random

import pytest
from playwright.sync_api import expect

from descentlab import Experiment, Run
from descentlab.data.catalogue import DATASETS
from descentlab.experiment.editing import adjust
from descentlab.experiment.experiment import SETTINGS
from descentlab.live.stream import Stream
from tests.driver import (
    OTHER_PAGES,
    PLAYER,
    PLAYGROUND,
    Drag,
    changing,
    choose,
    go_to,
    linked,
    nudge,
    query,
    settle,
    wait_for_streamlit,
)

SLIDERS = ("learning_rate", "batch_size")


def agrees(page, wanted):
    """The address, the run on screen and the controls are all of this experiment."""
    page.wait_for_selector(PLAYGROUND)
    settle(page)
    assert linked(page) == wanted
    expect(page.locator(PLAYER)).to_have_attribute("data-run", Stream([Run(wanted)]).id)
    rate = page.get_by_role("slider", name="Learning rate").get_attribute("aria-valuetext")
    assert float(rate) == wanted.learning_rate
    expect(page.get_by_role("radio", name=wanted.entry.label, exact=True)).to_be_checked()


def moved(experiment, name, by):
    stops = list(SETTINGS[name].stops)
    place = min(max(stops.index(getattr(experiment, name)) + by, 0), len(stops) - 1)
    return adjust(experiment, **{name: stops[place]})


# Each step does something on the page, and returns the experiment that should follow.
def quick_keys(page, now, chance):
    for _ in range(chance.randint(2, 5)):
        name, by = chance.choice(SLIDERS), chance.choice([-1, 1])
        nudge(page, SETTINGS[name].label, "ArrowRight" if by > 0 else "ArrowLeft")
        now = moved(now, name, by)
    return now


def drag(page, now, chance):
    held, stops = Drag(page, "Learning rate"), chance.sample([-2, -1, 1], 3)
    for by in stops:
        held.to(by)
    held.release()
    return moved(now, "learning_rate", stops[-1])


def new_weights(page, now, chance):
    clicks = chance.randint(1, 3)
    page.get_by_role("button", name="New starting weights").click(click_count=clicks)
    return now.replace(seed=now.seed + clicks)


def new_dataset(page, now, chance):
    names = [n for n in ("moons", "xor", "blobs", "curve", "linear", "iris") if n != now.dataset]
    name = chance.choice(names)
    choose(page, "Dataset", DATASETS[name].label)
    return adjust(now, dataset=name)


def back(page, now, chance):
    nudge(page, "Epochs", "ArrowLeft")
    agrees(page, moved(now, "epochs", -1))
    changing(page, page.go_back)
    return now


def scrub(page, now, chance):
    timeline, run = page.get_by_label("Timeline"), Run(now)
    run.advance(chance.randint(0, min(300, int(timeline.get_attribute("max")))))
    timeline.fill(str(run.step))
    expect(page.locator(".dl-clock")).to_contain_text(f"update {run.step:,}")
    loss = page.locator('.dl-side [data-kind="curves"] .dl-value').first.inner_text()
    assert float(loss) == pytest.approx(run.metrics["train_loss"], rel=0.01, abs=1e-4)
    return now


def view(page, now, chance):
    tab = chance.choice(page.locator(".dl-tabs button").all())
    tab.click()
    expect(tab).to_have_attribute("aria-pressed", "true")
    return now


def speed(page, now, chance):
    chosen = chance.choice(["auto", "max", "3"])
    page.get_by_label("Speed").select_option(chosen)
    settle(page)
    assert query(page).get("speed", "auto") == chosen
    return now


def reload(page, now, chance):
    page.reload()
    wait_for_streamlit(page)
    return now


def other_page(page, now, chance):
    name = chance.choice(list(OTHER_PAGES))
    go_to(page, name)
    page.wait_for_url(f"**/{name.lower().replace(' ', '-')}*")
    go_to(page, "Playground")
    page.wait_for_url("**/?*dataset=*")
    wait_for_streamlit(page)
    return now


def test_a_random_walk_in_two_tabs(visit):
    chance, first = random.Random(1), visit()
    tabs = {first: Experiment(), visit(beside=first): Experiment()}
    steps = [quick_keys, drag, new_weights, new_dataset, back, scrub, view, speed, other_page] * 3
    steps += [reload] * 2
    chance.shuffle(steps)
    for page in tabs:
        wait_for_streamlit(page)
    for step in steps:
        page = chance.choice(list(tabs))
        page.bring_to_front()
        agrees(page, tabs[page])  # the other tab has not changed this one
        tabs[page] = step(page, tabs[page], chance)
        agrees(page, tabs[page])
