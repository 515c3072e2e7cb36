"""Starts the app and a browser on loopback, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

import pytest

PLAYER = '[data-testid="player"]'
# What each page shows once it is there.
PLAYGROUND = ".st-key-playground [data-epoch]"
OTHER_PAGES = {
    "Lessons": ".st-key-lesson .dl-player[data-epoch]",
    "Compare": '[data-race="true"] canvas[aria-label]',
    "Step by step": ".katex",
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


def wait_until_up(url, process):
    for _ in range(600):
        assert process.poll() is None, "the server stopped"
        with suppress(OSError), fetch(f"{url}/_stcore/health", timeout=2):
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


def launch_chromium(playwright):
    """A Chromium on PATH, or else Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path, args=QUIET)


def wait_for_status(page, status):
    page.wait_for_selector(f'{PLAYER}[data-status="{status}"]')


def wait_for_new_run(page, old):
    page.wait_for_selector(f'{PLAYER}[data-run]:not([data-run="{old}"])')


def shown(page, name):
    """The player's data-run, data-epoch, data-status or data-view."""
    return page.get_attribute(PLAYER, f"data-{name}")


def choose(page, label, option):
    """Pick an option of a Streamlit select box."""
    box = page.get_by_role("combobox", name=label, exact=True)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def nudge(page, label, key="ArrowRight"):
    """Move a Streamlit slider one stop."""
    page.get_by_role("slider", name=label).press(key)
