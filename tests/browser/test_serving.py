"""The app as a server: restarts, dropped connections, many visitors, a proxy and an install."""

import asyncio
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from playwright.sync_api import expect

from descentlab.sharing.classroom import local_addresses
from tests.cluster import NGINX, cluster
from tests.driver import (
    OTHER_PAGES,
    PLAYER,
    PLAYGROUND,
    jump,
    needs,
    serving,
    wait_for_status,
    wait_for_streamlit,
)
from tests.viewer import Viewer


def listening(server):
    links = psutil.Process(server.process.pid).net_connections()
    return {link.laddr.ip for link in links if link.status == psutil.CONN_LISTEN}


def test_classroom_says_that_it_is_open_and_shows_how_to_join(visit, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as file, serving("--classroom", log=file) as server:
        assert listening(server) == {"0.0.0.0"}
        join = server.url.replace("127.0.0.1", (local_addresses() or ["127.0.0.1"])[0])
        page = visit(server.url, offline_ok=True)
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_role("dialog")).to_contain_text(join)
        expect(page.get_by_role("dialog").locator("img")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_be_hidden()
    printed = log.read_text("utf-8")
    assert "open to everyone" in printed and f"Students join at {join}" in printed
    assert "external" not in printed.lower() and "Network URL" not in printed  # no look-up


def test_presenting_has_large_type_no_navigation_and_a_way_out_on_every_page(visit):
    page = visit("/?present=1&epochs=5")
    wait_for_streamlit(page)
    assert page.locator(PLAYER).evaluate("p => parseFloat(getComputedStyle(p).fontSize)") > 18
    box = page.locator(PLAYER).bounding_box()
    assert box["y"] + box["height"] <= 768
    link = page.get_by_role("link", name="Lessons").first
    for name, selector in {"": PLAYGROUND, **OTHER_PAGES}.items():
        jump(page, f"/{name.lower().replace(' ', '-')}?present=1")
        page.wait_for_selector(selector, state="attached")
        expect(link).to_be_hidden()
        stop = page.get_by_role("button", name="Stop presenting")
        expect(stop).to_have_count(1)
        stop.click()
        expect(link).to_be_visible()
        expect(stop).to_have_count(0)
        assert "present" not in page.url


def test_the_shipped_nginx_file_spreads_visitors_over_two_processes_under_a_prefix(visit):
    needs(NGINX, "nginx")
    with cluster() as (url, servers):
        page = visit(f"{url}/your-data", offline_ok=True)
        rows = "x,y\n" + "".join(f"{i % 7},{2 * (i % 7) + i / 50}\n" for i in range(40))
        table = {"name": "line.csv", "mimeType": "text/csv", "buffer": rows.encode()}
        page.set_input_files("input[type=file]", table)  # fails unless it reaches the same process
        page.get_by_role("button", name="Open in the Playground").click()
        wait_for_status(page, "playing")
        page.wait_for_selector(".dl-chart .xtick")
        assert page.url.startswith(f"{url}/?")
        page.go_back()
        page.get_by_text("line.csv").first.wait_for()

        async def crowd():
            viewers = [Viewer(url, cookie=f"descentlab={seat}") for seat in range(16)]
            watching = asyncio.gather(*(viewer.visit(2, 0.5) for viewer in viewers))
            while any(viewer.run is None for viewer in viewers) and not watching.done():
                await asyncio.sleep(0.05)
            links = [len(psutil.Process(s.process.pid).net_connections()) for s in servers]
            return links, await watching

        with ThreadPoolExecutor(1) as pool:
            links, viewers = pool.submit(asyncio.run, crowd()).result()
        assert min(links) > 1
        assert all(viewer.frames for viewer in viewers)


def test_a_wheel_runs_from_any_folder(visit, tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    (tmp_path / "site/descentlab/_app/pages/static/page.css").write_text("body { tab-size: 3 }")
    log = tmp_path / "log"
    with (
        log.open("w") as file,
        serving(log=file, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")) as server,
    ):
        assert (tmp_path / "site/descentlab/_app/.streamlit/config.toml").exists()
        page = visit(f"{server.url}/lessons", offline_ok=True)
        page.wait_for_selector(".dl-chart .main-svg")
        expect(page.locator("body")).to_have_css("tab-size", "3")  # it is the wheel's copy
    assert "usage statistics" not in log.read_text()
