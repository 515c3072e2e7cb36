"""Starts the app and a browser on loopback, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from descentlab import Run
from descentlab.live.display import LINK_KEYS
from descentlab.sharing.links import from_query

PLAYER = '[data-testid="player"]'
# What each page shows once it is there.
PLAYGROUND = f'{PLAYER}[data-page=""][data-epoch]'
OTHER_PAGES = {
    "Lessons": f'{PLAYER}[data-page="lessons"][data-epoch] .dl-lesson',
    "Compare": '[data-race="true"] canvas[aria-label]',
    "Step by step": ".dl-stepping-work",
    "Your data": "input[type=file]",
    "Take it home": ".st-key-scripts code",
    "Make a lesson": "textarea",
}
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
fetch = build_opener(ProxyHandler({})).open


class Server(NamedTuple):
    url: str
    process: subprocess.Popen


def needs(found, what):
    """Skip a test whose tool is missing, except in CI."""
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{what} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_up(url, process, path="/_stcore/health"):
    for _ in range(600):
        assert process.poll() is None, "the server stopped"
        with suppress(OSError), fetch(url + path, timeout=2):
            return
        time.sleep(0.05)
    raise TimeoutError(url)


@contextmanager
def serving(*flags, port=None, prefix="", log=None, cwd=None, **environment):
    port = port or free_port()
    command = [sys.executable, "-m", "descentlab", "serve", "--port", str(port), *flags]
    output = log or subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdout=output, stderr=log, cwd=cwd, env=os.environ | environment
    )
    try:
        url = f"http://127.0.0.1:{port}{prefix}"
        wait_until_up(url, process)
        yield Server(url, process)
    finally:
        process.kill()
        process.wait()


def launch_chromium(playwright, preferred="chromium"):
    """A Chromium on PATH, or else Playwright's own."""
    names = [preferred, "chromium", "chromium-browser", "google-chrome", "chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path, args=QUIET)


def wait_for_status(page, status):
    page.wait_for_selector(f'{PLAYER}[data-status="{status}"]')


def wait_for_epoch(page, epoch):
    page.wait_for_function(f"Number(document.querySelector('{PLAYER}')?.dataset.epoch) > {epoch}")


def wait_for_new_run(page, old):
    page.wait_for_selector(f'{PLAYER}[data-run]:not([data-run="{old}"])')


def shown(page, name):
    """The player's data-run, data-epoch, data-status or data-view."""
    return page.get_attribute(PLAYER, f"data-{name}")


def settle(page):
    """Wait until the Lab has answered all that was done in the player, and written the address."""
    page.wait_for_selector(f'{PLAYER}[data-live="true"][data-waiting="false"]', state="attached")


def wait_for_streamlit(page):
    """Wait until the navigation is there, and no page script runs."""
    page.wait_for_selector(
        '[data-test-script-state="notRunning"] [data-testid="stElementContainer"]', state="attached"
    )


def jump(page, path):
    """Go to another address as Back would, which spares loading the app again."""
    page.evaluate(
        """async (path) => {
          for (const _ of [1, 2]) History.prototype.pushState.call(history, null, "", path);
          await navigation.back().finished;
          await new Promise(requestAnimationFrame);
        }""",
        path,
    )
    if urlsplit(path).path in ("/", "/lessons", "/compare"):  # no other page holds the player
        settle(page)


def entries(page):
    """How many steps the tab's history has."""
    return page.evaluate("navigation.entries().length")


def changing(page, action):
    """Do something that leads to another run, and wait for that run."""
    old = shown(page, "run")
    action()
    wait_for_new_run(page, old)


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query, keep_blank_values=True))


def linked(page):
    """The experiment in the address bar."""
    return from_query({k: v for k, v in query(page).items() if k not in (*LINK_KEYS, "present")})


def table_cells(page, rows):
    """Read in one go and once filled, since a table is made anew as the player takes its place."""
    read = """rows => {
      const found = [...document.querySelectorAll(rows)];
      const texts = found.map((row) => [...row.cells].map((cell) => cell.textContent));
      return texts.length && texts.every((cells) => cells.at(-1)) && texts;
    }"""
    return page.wait_for_function(read, arg=rows).json_value()


def training_loss(page):
    return float(page.locator('[data-kind="curves"] .dl-value').first.inner_text())


def loss_after(experiment, updates=10**9):
    run = Run(experiment)
    run.advance(updates)
    return run.metrics["train_loss"]


def go_to(page, name):
    """Follow a link of the navigation."""
    page.get_by_role("link", name=name, exact=True).first.click()


def choose(page, label, option):
    """Pick an option of the player's menu or tiles, or of a Streamlit select box."""
    box = page.get_by_role("combobox", name=label, exact=True)
    box = box.or_(page.get_by_role("radiogroup", name=label, exact=True))
    kind = box.evaluate("box => box.role ?? box.localName")
    if kind == "select":
        box.select_option(label=option)
    elif kind == "radiogroup":
        box.get_by_role("radio", name=option, exact=True).click()
    else:
        box.click()
        box.fill(option)
        page.get_by_role("option", name=option, exact=True).click()


def type_in(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")


def nudge(page, label, key="ArrowRight"):
    """Move a slider one stop."""
    page.get_by_role("slider", name=label).press(key)


def goal_says(page, words):
    expect(page.locator(".dl-goal")).to_contain_text(words)


def downloaded(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return str(path)


class Drag:
    """Holds a slider of the player by its thumb, with the mouse or a finger."""

    def __init__(self, page, label, touch=False):
        self.page, self.slider = page, page.get_by_role("slider", name=label)
        self.slider.scroll_into_view_if_needed()
        self.fingers = page.context.new_cdp_session(page) if touch else None
        self.start, self.last = self.slider.evaluate("s => [s.valueAsNumber, Number(s.max)]")
        if touch:
            self._touch("touchStart", self._place(self.start))
        else:
            page.mouse.move(**self._place(self.start))
            page.mouse.down()

    def to(self, stops):
        """Move to so many stops on the right of where the drag began."""
        if self.fingers:
            self._touch("touchMove", self._place(self.start + stops))
        else:
            self.page.mouse.move(**self._place(self.start + stops))

    def release(self):
        if self.fingers:
            self._touch("touchEnd")
        else:
            self.page.mouse.up()

    def _place(self, stop):
        box, thumb = self.slider.bounding_box(), 16
        along = thumb / 2 + (box["width"] - thumb) * stop / self.last
        return {"x": box["x"] + along, "y": box["y"] + box["height"] / 2}

    def _touch(self, kind, *points):
        self.fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})
