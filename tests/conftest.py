import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import Error, expect, sync_playwright
from threadpoolctl import threadpool_limits

from descentlab.lessons.lesson import Lesson
from tests.driver import launch_chromium

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """As in the app and the command."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def make_lesson():
    """A small lesson whose goal a learning rate of 0.5 meets."""

    def make(**fields):
        return Lesson.model_validate(
            {
                "title": "Rates",
                "controls": ["learning_rate"],
                "goal": {"measure": "train_accuracy", "at_least": 0.8},
                "experiment": {
                    "samples": 80,
                    "hidden": [3],
                    "epochs": 10,
                    "learning_rate": 1e-5,
                    "init": "small",
                    "seed": 1,
                },
                **fields,
            }
        )

    return make


@pytest.fixture(scope="session", autouse=True)
def own_data_folder(tmp_path_factory):
    """No test, and no server that one starts, touches the user's own classes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESCENTLAB_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright, "chromium-headless-shell")  # a quarter less CPU
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no Chromium on PATH, and none from `playwright install chromium`")
        yield chromium
        chromium.close()


def pytest_unconfigure(config):
    """End with one line on what was skipped, and how to run it."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if skipped := reporter and reporter.stats.get("skipped"):
        reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
        listed = "; ".join(
            f"{count} as {reason.split(':')[0]}" for reason, count in reasons.items()
        )
        reporter.write_line(
            f"Skipped {listed}. On Debian, .ci/run installs these and runs all tests."
        )
