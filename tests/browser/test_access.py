"""Everyone can use it: by keyboard, with a screen reader, in both themes, and in Firefox."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from descentlab import Experiment, Run
from tests.driver import PLAYER, free_port, shown, wait_for_new_run, wait_for_status

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def needs(found, what):
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{what} is not installed")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup(visit, scheme):
    needs(AXE.exists(), "axe-core (`make lint` installs it)")
    for path in (
        "/?preset=linear-from-scratch",
        "/?view=network&learning_rate=5",
        "/?dataset=linear&view=surface",
        "/compare?",
    ):
        page = visit(f"{path}&speed=max", color_scheme=scheme)
        wait_for_status(page, "finished")
        page.add_script_tag(path=AXE)
        found = page.evaluate(f"axe.run('{PLAYER}')")["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []


def test_every_control_of_the_player_is_reached_by_tab(visit):
    page = visit("/?view=network&speed=max")
    wait_for_status(page, "finished")
    controls = page.locator(f"{PLAYER} :is(button, select, input):visible:enabled")
    controls.first.focus()
    for control in controls.all():
        expect(control).to_be_focused()
        page.keyboard.press("Tab")


def test_a_point_can_be_added_by_keyboard(visit):
    page = visit("/?speed=max&epochs=5")
    wait_for_status(page, "finished")
    old = shown(page, "run")
    page.get_by_label("Add or remove points").select_option(label="Add class 1")
    page.locator(".dl-brush").focus()
    for key in ("ArrowUp", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    wait_for_new_run(page, old)
    assert "added=" in page.url


def test_each_live_chart_has_a_summary_in_words(visit):
    page = visit("/?dataset=softmax&speed=max")
    wait_for_status(page, "finished")
    labels = [c.get_attribute("aria-label") for c in page.locator(".dl-body canvas").all()]
    assert [label.split(" at epoch 50.0: ")[0] for label in labels] == [
        "Decision boundary",
        "Loss",
        "Weights",
    ]
    assert "of the training points" in labels[0] and "accuracy" in labels[1] and "true" in labels[2]


def test_the_charts_follow_a_change_of_theme(visit):
    page = visit("/?speed=max", color_scheme="light")
    tick = page.locator(".dl-chart .xtick text").first
    light = tick.evaluate("text => text.style.fill")
    page.emulate_media(color_scheme="dark")
    expect(tick).not_to_have_css("fill", light)


@contextmanager
def firefox(profile):
    """Yields a function that sends a WebDriver BiDi command: Playwright cannot drive this."""
    port = free_port()
    flags = ["--headless", "--profile", profile, "--remote-debugging-port", str(port)]
    process = subprocess.Popen([FIREFOX, *flags], stderr=subprocess.PIPE, text=True)
    try:
        assert any("BiDi listening" in line for line in process.stderr)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:

            def send(method, **params):
                socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                answer = json.loads(socket.recv(timeout=90))
                assert answer["type"] == "success", answer
                return answer["result"]

            send("session.new", capabilities={})
            yield send
    finally:
        process.terminate()
        process.communicate()


def test_it_plays_in_firefox(app_url, tmp_path):
    needs(FIREFOX, "Firefox")
    script = f"""(async () => {{
      const faults = [], find = (selector) => document.querySelector(selector);
      addEventListener("error", ({{ message }}) => faults.push(message));
      const until = async (done) => {{ while (!done()) await new Promise(requestAnimationFrame) }};
      await until(() => find('{PLAYER}[data-status="finished"]') && find(".dl-chart .point"));
      const old = find('{PLAYER}').dataset.run;
      find('[aria-label="More units in layer 1"]').click();
      await until(() => find('{PLAYER}[data-status="finished"]')?.dataset.run.localeCompare(old));
      return [find(".dl-value").textContent, ...faults].join();
    }})()"""
    with firefox(tmp_path) as send:
        tab = send("browsingContext.getTree")["contexts"][0]["context"]
        address = f"{app_url}/?view=network&speed=100"
        send("browsingContext.navigate", context=tab, url=address, wait="complete")
        seen = send(
            "script.evaluate", expression=script, target={"context": tab}, awaitPromise=True
        )
    run = Run(Experiment(hidden=(9, 8)))
    run.finish()
    assert seen["result"]["value"] == f"{run.metrics['train_loss']:.4f}"
