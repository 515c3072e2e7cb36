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
    PLAYER,
    free_port,
    needs,
    nudge,
    serving,
    shown,
    wait_for_new_run,
    wait_for_status,
)
from tests.viewer import Viewer


def listening(server):
    links = psutil.Process(server.process.pid).net_connections()
    return {link.laddr.ip for link in links if link.status == psutil.CONN_LISTEN}


def plays_on(page, epochs=10):
    goal = float(shown(page, "epoch")) + epochs
    page.wait_for_function(f"Number(document.querySelector('{PLAYER}')?.dataset.epoch) > {goal}")


def test_after_a_restart_the_page_recovers_its_experiment_and_plays_on(visit):
    port = free_port()
    with serving(port=port) as server:
        assert listening(server) == {"127.0.0.1"}
        page = visit(f"{server.url}/?dataset=xor&epochs=20000&speed=10", offline_ok=True)
        wait_for_status(page, "playing")
        old = shown(page, "run")
        nudge(page, "Learning rate")
        wait_for_new_run(page, old)
        plays_on(page)
        run, address, epoch = shown(page, "run"), page.url, float(shown(page, "epoch"))
    with serving(port=port):
        plays_on(page, 40)
        assert (shown(page, "run"), page.url) == (run, address)
        assert float(shown(page, "epoch")) > epoch


def test_a_dropped_connection_resumes_the_run(visit, app_url):
    page = visit("about:blank", offline_ok=True)
    sockets = []
    page.route_web_socket(
        "**/stream", lambda socket: sockets.append(socket) or socket.connect_to_server()
    )
    page.goto(f"{app_url}/?epochs=20000&speed=10")
    wait_for_status(page, "playing")
    plays_on(page)
    run = shown(page, "run")
    sockets[0].close(code=4000)
    plays_on(page, 40)
    assert len(sockets) > 1 and shown(page, "run") == run


def test_classroom_says_that_it_is_open_and_shows_how_to_join(visit, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as file, serving("--classroom", log=file) as server:
        assert listening(server) == {"0.0.0.0"}
        join = server.url.replace("127.0.0.1", (local_addresses() or ["127.0.0.1"])[0])
        page = visit(server.url, offline_ok=True)
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_role("dialog")).to_contain_text(join)
        expect(page.get_by_role("dialog").locator("img")).to_be_visible()
    printed = log.read_text("utf-8")
    assert "open to everyone" in printed and f"Students join at {join}" in printed
    assert "external" not in printed.lower() and "Network URL" not in printed  # no look-up


def test_presentation_mode_has_large_type_and_no_navigation(visit):
    page = visit("/?present=1")
    wait_for_status(page, "playing")
    assert page.locator(PLAYER).evaluate("p => parseFloat(getComputedStyle(p).fontSize)") > 18
    expect(page.get_by_role("link", name="Lessons")).to_be_hidden()
    box = page.locator(PLAYER).bounding_box()
    assert box["y"] + box["height"] <= 768
    page.get_by_role("button", name="Stop presenting").click()
    expect(page.get_by_role("link", name="Lessons").first).to_be_visible()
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
        page.wait_for_selector(".dl-chart .point")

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
    (tmp_path / "site/descentlab/_app/pages/ui/page.css").write_text("body { tab-size: 3 }")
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


def test_the_player_outlives_a_first_batch_that_a_second_overtakes(visit):
    """Streamlit cleans up after a call that was still loading when the next batch came."""
    page = visit("/your-data")
    loader = (Path(__file__).parents[2] / "pages/static/loader.js").read_text()
    counts = page.evaluate(
        """async (source) => {
          const type = "text/javascript";
          const script = (text) => URL.createObjectURL(new Blob([text], { type }));
          const fake = script(`export const mount = () => ({
            batches: 0, ends: 0, receive() { this.batches++ }, destroy() { this.ends++ } })`);
          const { default: load } = await import(script(source.replace("MOUNT", fake)));
          const parentElement = document.body.appendChild(document.createElement("div"));
          const [overtaken, live] = [load({ parentElement }), load({ parentElement })];
          const player = await parentElement.player;
          const after = async (cleanUp) => (cleanUp(), await 0, player.ends);
          const early = await after(overtaken);
          parentElement.remove();
          return [player.batches, early, await after(live)];
        }""",
        loader,
    )
    assert counts == [2, 0, 1]
