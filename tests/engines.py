"""Firefox and WebKit, which Playwright cannot drive. Each gives `run(url, script)`.

That opens the address and returns what the script returns, a text or a number.
"""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import Request

from websockets.sync.client import connect

from tests.driver import fetch, free_port, needs

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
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
FAILURE = """new Promise((_, fail) => {
  // This notice only says that a resize is left for the next frame.
  window.onerror = (text) => text.startsWith("ResizeObserver loop") || fail(new Error(text));
  window.onunhandledrejection = ({ reason }) => fail(new Error(`${reason}`));
})"""


@contextmanager
def firefox(profile):
    """Through WebDriver BiDi. It fails on any error in the console."""
    needs(FIREFOX, "Firefox")
    port, errors = free_port(), []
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

    def run(url, script):
        # Firefox logs the fonts and the socket that it cuts off as it leaves the last page.
        send("browsingContext.navigate", context=tab, url="about:blank", wait="complete")
        errors.clear()
        send("browsingContext.navigate", context=tab, url=url, wait="complete")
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


@contextmanager
def webkit(profile):
    """Through WebDriver, on a virtual screen. It fails on an uncaught error in the page."""
    needs(shutil.which("WebKitWebDriver") and shutil.which("xvfb-run"), "WebKitWebDriver or Xvfb")
    port = free_port()
    homes = dict.fromkeys(("XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(profile))
    process = subprocess.Popen(
        ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"],
        env=os.environ | homes | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"},
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

    def send(path, **body):
        request = Request(f"http://127.0.0.1:{port}/session{path}", json.dumps(body).encode())
        try:
            with fetch(request, timeout=120) as answer:
                return json.load(answer)["value"]
        except HTTPError as error:
            raise AssertionError(error.read().decode()) from None

    def run(url, script):
        send(f"/{session}/url", url=url)
        whole = f"return Promise.race([{FAILURE}, (async () => {{ {HELPERS} {script} }})()])"
        return send(f"/{session}/execute/sync", script=whole, args=[])

    try:
        for _ in range(600):
            with suppress(OSError), fetch(f"http://127.0.0.1:{port}/status"):
                break
            time.sleep(0.05)
        wishes = {"alwaysMatch": {"timeouts": {"script": 90_000}}}
        session = send("", capabilities=wishes)["sessionId"]
        yield run
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()
