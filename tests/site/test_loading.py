"""The site before Python has loaded, without a network, and when something fails."""

import zlib

import pytest
from playwright.sync_api import expect

from descentlab.site import build, folder
from tests.driver import (
    PLAYER,
    choose,
    linked,
    query,
    settle,
    shown,
    wait_for_new_run,
    wait_for_status,
)
from tests.site.host import hosting

KEPT = "navigator.serviceWorker.controller !== null"


def test_the_opening_plays_first_and_a_change_is_kept_even_if_a_download_fails(visitor, host):
    host.python_allowed.clear()
    with visitor(failing=True) as page:
        page.goto(host.site)
        page.wait_for_selector(f'{PLAYER}[data-live="false"][data-status="playing"]')
        page.wait_for_function(f"document.querySelector('{PLAYER}').dataset.epoch > 30")
        choose(page, "Speed", "max")
        wait_for_status(page, "finished")
        assert shown(page, "epoch") == "200"
        expect(page.get_by_text("Loading Python")).to_be_visible()
        recorded = shown(page, "run")
        choose(page, "Activation", "ReLU")

        host.missing = "runtime.bin"
        host.python_allowed.set()
        expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
        host.missing = None
        page.get_by_role("button", name="Try again").click()
        wait_for_new_run(page, recorded)
        settle(page)
        assert linked(page).activations == ("relu", "relu")
        expect(page.locator("#python")).to_be_hidden()
        page.go_back()
        page.wait_for_selector(f'{PLAYER}[data-run="{recorded}"]')


def test_a_lesson_goes_on_from_its_recording_and_leaves_the_storage_alone(visitor, host):
    host.python_allowed.clear()
    with visitor() as page:
        page.add_init_script("localStorage['descentlab:pins'] ??= '[{\"epochs\": 7}]'")
        page.goto(f"{host.site}?lesson=outliers")
        wait_for_status(page, "paused")
        choose(page, "Speed", "max")
        page.get_by_role("button", name="Play", exact=True).click()
        wait_for_status(page, "finished")
        assert page.evaluate("Object.keys(localStorage)") == ["descentlab:pins"]

        host.python_allowed.set()
        expect(page.locator(".dl-goal")).to_contain_text("Not yet", timeout=60_000)
        assert shown(page, "status") == "finished"
        assert '"epochs":7' in page.evaluate("localStorage['descentlab:pins']").replace(" ", "")


@pytest.mark.parametrize(
    ("link", "stored"),
    [
        ("?noise=0.4", ""),
        ("?lesson=outliers&loss=huber", ""),
        ("?lesson=outliers", "localStorage['descentlab:attempt:outliers'] = 'loss=huber'"),
        ("?mode=race", ""),
        ("embed.html?dataset=xor", ""),
    ],
)
def test_no_recording_plays_for_another_run(visitor, host, link, stored):
    host.python_allowed.clear()
    with visitor() as page:
        page.add_init_script(stored)
        page.goto(host.site + link)
        assert host.python_wanted.wait(60)
        expect(page.get_by_text("Loading Python")).to_be_visible()
        assert shown(page, "run") is None
        assert not [path for path in host.asked if path.endswith("first.bin")]


def test_it_works_offline_and_a_rebuilt_site_replaces_the_kept_one(visitor, contents, tmp_path):
    folder.write(tmp_path / "site", build.with_pages(contents))
    with hosting(tmp_path) as host, visitor(failing=True, reduced_motion="reduce") as page:
        page.goto(f"{host.url}/site/")
        page.wait_for_function(KEPT)
        [first] = page.evaluate("caches.keys()")
        large = [path for path in host.asked if path.endswith(("runtime.bin", "packages.bin"))]
        assert len(large) == 2
        fetched = [tmp_path / path[1:] for path in set(host.asked) if path != "/site/"]
        assert sum(len(zlib.compress(path.read_bytes(), 1)) for path in fetched) < 15e6

        moved = {name.replace("-player/", "-new/"): data for name, data in contents.files.items()}
        player = contents.player.replace("-player", "-new")
        moved[f"{player}/dom.js"] += b"window.rebuilt = true;"
        rebuilt = build.with_pages(contents._replace(files=moved, player=player))
        folder.write(tmp_path / "site", rebuilt)
        host.asked.clear()
        page.reload()
        page.wait_for_function("window.rebuilt")
        page.evaluate(
            """async (first) => {
              while (await caches.has(first)) await new Promise(requestAnimationFrame);
            }""",
            first,
        )
        assert not [path for path in host.asked if path.endswith(".bin")]

        host.down = True
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.goto(f"{host.url}/site/index.html?dataset=iris&epochs=3&speed=max")
        wait_for_status(page, "finished")
        page.wait_for_selector(".dl-chart .main-svg")
        assert page.evaluate("window.rebuilt") and query(page)["dataset"] == "iris"


def test_a_missing_module_says_so(visitor, host):
    host.missing = "player.js"
    with visitor(failing=True) as page:
        page.goto(host.site)
        expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")


@pytest.mark.parametrize("feature", ["WebAssembly", "DecompressionStream"])
def test_an_old_browser_is_told_so(visitor, host, feature):
    with visitor() as page:
        page.add_init_script(f"delete window.{feature}")
        page.goto(host.site)
        expect(page.get_by_role("alert")).to_contain_text("too old")


def test_a_site_opened_as_a_file_asks_for_a_server(visitor, site_folder):
    with visitor(failing=True) as page:
        page.goto((site_folder / "index.html").as_uri())
        expect(page.get_by_role("alert")).to_contain_text("on a web server")
