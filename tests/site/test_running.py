"""The site in Chromium once Python is there. One page serves all, as starting Python is slow."""

import csv
import io
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from descentlab import Experiment, Run
from descentlab.cli import main
from descentlab.data.catalogue import DATASETS
from descentlab.lessons.catalogue import load_lesson
from descentlab.lessons.files import pack
from descentlab.sharing import downloads, files, links
from tests.driver import (
    PLAYER,
    changing,
    choose,
    linked,
    query,
    settle,
    shown,
    type_in,
    wait_for_status,
)
from tests.site.host import hosting

SAVED = Path(__file__).parents[1] / "fixtures" / "v1"


@pytest.fixture(scope="module")
def site(hosted):
    with hosted() as host:
        yield host.site


@pytest.fixture(scope="module")
def page(visitor, site):
    with visitor() as page:
        page.goto(f"{site}?epochs=1&speed=max")
        settle(page)
        yield page


def follow(page, **link):
    """Go to a link as Back or Forward would, which keeps Python running."""
    move = "(link) => { history.pushState(null, '', link); dispatchEvent(new Event('popstate')); }"
    page.keyboard.press("Escape")
    page.evaluate(move, "?" + urlencode(link))
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, *names):
    with page.expect_download() as download:
        for name in names:
            press(page, name)
    return Path(download.value.path())


def numbers(text):
    return np.genfromtxt(io.StringIO(text), delimiter=",", skip_header=1)


@pytest.mark.parametrize("name", [name for name, entry in DATASETS.items() if entry.make])
def test_a_calm_run_agrees_with_the_native_trainer(page, name):
    experiment = Experiment(dataset=name, epochs=5)
    follow(page, **links.to_query(experiment), speed="max")
    theirs, run = numbers(downloaded(page, "Save", "History").read_text()), Run(experiment)
    run.finish()
    assert theirs.shape[0] == 6
    np.testing.assert_allclose(theirs, numbers(downloads.history_csv(run)), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("dataset", ["moons", "linear", "digits"])
def test_every_view_draws(page, dataset):
    changing(page, lambda: follow(page, dataset=dataset, epochs=2, speed="max"))
    wait_for_status(page, "finished")
    tabs = page.locator(".dl-tabs button")
    views = {shown(page, "view")}
    for tab in tabs.all()[1:]:
        tab.click()
        settle(page)
        page.wait_for_selector(f'{PLAYER}[data-view="{query(page)["view"]}"]')
        views.add(shown(page, "view"))
    assert len(views) == tabs.count() > 2


def test_a_saved_script_trains_to_the_same_loss(page):
    follow(page, dataset="xor", epochs=3)
    printed = subprocess.check_output([sys.executable, downloaded(page, "Save", "NumPy script")])
    run = Run(Experiment(dataset="xor", epochs=3))
    run.finish()
    assert float(printed.split()[-1]) == pytest.approx(run.metrics["train_loss"], rel=1e-9)


def test_an_experiment_saved_by_the_first_release_opens_and_saves_again(page):
    follow(page, lesson="outliers")
    press(page, "Open")
    page.get_by_label("A saved experiment").set_input_files(SAVED / "experiment.json")
    page.wait_for_selector(f'{PLAYER}[data-page=""]')
    expected = files.read_experiment((SAVED / "experiment.json").read_bytes())
    assert linked(page) == expected
    assert files.read_experiment(downloaded(page, "Save", "Experiment").read_bytes()) == expected


@pytest.mark.parametrize("kind", ["lesson", "shared"])
def test_a_result_of_a_teachers_lesson_passes_check(page, built, kind, capsys):
    lesson = built / "lessons" / "1-ours.toml"
    link = {"lesson": "ours"} if kind == "lesson" else {"shared": pack(load_lesson(lesson))}
    follow(page, **link, hidden=6, epochs=40, speed="max")
    expect(page.locator(".dl-goal")).to_contain_text("Met")
    press(page, "Hand in")
    type_in(page, "Your name", "Student 1")
    result = downloaded(page, "Download your result")
    capsys.readouterr()
    assert main(["check", str(lesson), str(result)]) == 0
    [row] = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (row["student"], row["status"]) == ("Student 1", "met")


def test_the_pages_are_a_click_apart_and_back_returns(page):
    follow(page, dataset="circles", epochs=2, speed="max")
    choose(page, "Page", "Compare")
    page.wait_for_selector('[data-race="true"] canvas[aria-label]')
    assert query(page)["dataset"] == "circles"
    choose(page, "Page", "Lessons")
    page.wait_for_selector(".dl-lesson")
    page.go_back()
    page.wait_for_selector(".dl-compare")
    page.go_back()
    page.wait_for_selector(".dl-playground")
    assert linked(page) == Experiment(dataset="circles", epochs=2)


def test_a_sweep_draws_and_saves_its_results(page):
    follow(page, mode="sweep", vary="l2", values="0,0.1", vary2="noise", values2="0,0.1", epochs=2)
    page.wait_for_selector('[data-testid="sweep"][data-status="finished"] .heatmaplayer image')
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "Results as CSV").read_text())))
    assert len({(row["l2"], row["noise"]) for row in rows}) == 4


def test_the_timed_lesson_can_time_a_sum(page):
    follow(page, lesson="why-vectorise")
    page.get_by_role("button", name="C) ").click()
    page.get_by_role("button", name="Time a sum").click()
    expect(page.locator('[data-key="timing"]')).to_contain_text("times as fast")


def test_what_cannot_run_here_gets_a_message(page):
    follow(page, samples=100_000, batch_size="full", hidden="128,128")
    expect(page.get_by_role("alert")).to_contain_text("batch_size must be at most")
    follow(page, **links.to_query(files.read_experiment((SAVED / "flats.json").read_bytes())))
    expect(page.locator(".dl-notice")).to_contain_text("Only the full app")


def test_share_gives_the_sites_addresses_and_its_frame_plays_elsewhere(
    page, visitor, site, tmp_path
):
    changing(page, lambda: follow(page, dataset="xor", epochs=4, speed="max"))
    press(page, "Share")
    link = page.get_by_role("textbox", name="Link", exact=True).input_value()
    assert link.startswith(f"{site}index.html?dataset=xor&")
    snippet = page.get_by_role("textbox", name="HTML", exact=True).input_value()
    assert f'src="{site}embed.html?dataset=xor&' in snippet

    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{snippet}')
    with hosting(tmp_path) as slides, visitor() as slide:
        slide.goto(slides.url)
        player, entries = slide.frame_locator("iframe"), slide.evaluate("history.length")
        run = f'{PLAYER}[data-run="{shown(page, "run")}"]'
        player.locator(run).wait_for()
        player.get_by_role("slider", name="Learning rate").press("ArrowRight")
        player.locator(run).wait_for(state="detached")
        assert slide.evaluate("history.length") == entries
        assert player.locator("html").evaluate("html => html.scrollHeight <= innerHeight")
        assert player.locator(".dl-site-bar").count() == 0
