"""Every page works in Firefox, which Playwright cannot drive: these tests speak WebDriver BiDi."""

import json
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from descentlab import Experiment, Run
from tests.driver import PLAYER, free_port, needs

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
FINISHED = f'{PLAYER}[data-status="finished"]'
HELPERS = """
  const find = (selector) => document.querySelector(selector);
  const until = async (found) => {
    while (!found()) await new Promise(requestAnimationFrame);
    return found();
  };
  const press = async (words) => {
    const named = (button) => button.checkVisibility() && button.textContent.includes(words);
    (await until(() => [...document.querySelectorAll("button")].find(named))).click();
  };
"""


@pytest.fixture(scope="module")
def on_page(app_url, tmp_path_factory):
    """Opens a path and gives what a script returns. It fails on any error in the console."""
    needs(FIREFOX, "Firefox")
    port, profile, errors = free_port(), tmp_path_factory.mktemp("firefox"), []
    # Every name leads to loopback, so Firefox cannot call home.
    (profile / "user.js").write_text('user_pref("network.dns.forceResolve", "127.0.0.1");')
    flags = ["--headless", "--profile", profile, "--remote-debugging-port", str(port)]
    process = subprocess.Popen([FIREFOX, *flags], stderr=subprocess.PIPE, text=True)

    def send(method, **params):
        socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (answer := json.loads(socket.recv(timeout=90)))["type"] == "event":
            errors.extend([answer["params"]["text"]] * (answer["params"]["level"] == "error"))
        assert answer["type"] == "success", answer
        return answer["result"]

    def run(path, script):
        # Firefox logs the fonts and the socket that it cuts off as it leaves the last page.
        send("browsingContext.navigate", context=tab, url="about:blank", wait="complete")
        errors.clear()
        send("browsingContext.navigate", context=tab, url=app_url + path, wait="complete")
        whole = f"(async () => {{ {HELPERS} {script} }})()"
        seen = send("script.evaluate", expression=whole, target={"context": tab}, awaitPromise=True)
        assert seen["type"] == "success" and not errors, (seen, errors)
        return seen["result"]["value"]

    try:
        assert any("BiDi listening" in line for line in process.stderr)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            send("session.new", capabilities={})
            send("session.subscribe", events=["log.entryAdded"])
            tab = send("browsingContext.getTree")["contexts"][0]["context"]
            yield run
    finally:
        process.terminate()
        process.communicate()


def test_the_playground_plays_and_takes_another_unit(on_page):
    script = f"""
      await until(() => find('{FINISHED}') && find(".dl-chart .point"));
      const old = find('{PLAYER}').dataset.run;
      find('[aria-label="More units in layer 1"]').click();
      await until(() => find('{FINISHED}')?.dataset.run.localeCompare(old));
      return find(".dl-value").textContent;
    """
    run = Run(Experiment(hidden=(9, 8)))
    run.finish()
    assert on_page("/?view=network&speed=100", script) == f"{run.metrics['train_loss']:.4f}"


@pytest.mark.parametrize(
    ("path", "button", "selector", "words"),
    [
        ("/lessons?lesson=outliers&speed=max", "B) ", ".dl-goal", "Not yet"),
        ("/compare?epochs=3&speed=max", "Optimisers", ".dl-ranks", "Adam"),
        ("/compare?mode=sweep&epochs=3", "Learning rates", ".dl-progress", "Best:"),
        ("/step-by-step", "Next", ".st-key-equations", "tanh"),
        ("/your-data", "Read", "[role=alert]", "empty"),
        ("/take-it-home?epochs=7", "Training", ".st-key-scripts", "for epoch in"),
        ("/make-a-lesson", "", "[data-testid=stAlert]", "a title and a goal"),
    ],
)
def test_each_other_page_answers(on_page, path, button, selector, words):
    script = f"""
      {f"await press({button!r});" * bool(button)}
      await until(() => find({selector!r})?.textContent.includes({words!r}));
      return document.querySelectorAll("[data-testid=stException], .katex-error").length;
    """
    assert on_page(path, script) == 0
