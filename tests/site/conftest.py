import fcntl
import os
import pickle
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from descentlab.cli import main
from descentlab.site import build
from tests.driver import LAPTOP, needs
from tests.site.host import hosting

PATH = "courses/ml 101"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A folder with a teacher's `lessons`, and the site under `www`. Workers share one build."""
    needs(shutil.which("npm"), "npm")
    base = tmp_path_factory.getbasetemp()
    root = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "site"
    (root / "lessons").mkdir(parents=True, exist_ok=True)
    with (root / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (root / "contents").exists():
            lesson = Path(__file__).parents[1] / "fixtures" / "v1" / "lesson.toml"
            shutil.copy(lesson, root / "lessons" / "1-ours.toml")
            command = ["site", str(root / "www" / PATH), "--lessons", str(root / "lessons")]
            with patch.object(build, "with_pages", wraps=build.with_pages) as with_pages:
                assert main(command) == 0
            (root / "contents").write_bytes(pickle.dumps(with_pages.call_args.args[0]))
    return root


@pytest.fixture(scope="session")
def contents(built):
    """The slow part of the build, from which a test can make another version of the site."""
    return pickle.loads((built / "contents").read_bytes())


@pytest.fixture(scope="session")
def site_folder(built):
    return built / "www" / PATH


@pytest.fixture(scope="session")
def hosted(built):
    """Serves the site under a sub-path. The host's `site` is its address."""

    @contextmanager
    def serve():
        with hosting(built / "www") as host:
            host.site = f"{host.url}/{PATH.replace(' ', '%20')}/"
            yield host

    return serve


@pytest.fixture
def host(hosted):
    with hosted() as host:
        yield host


@pytest.fixture(scope="session")
def visitor(browser):
    """Gives a new visitor's page, and fails on an error there or a request to another host."""

    @contextmanager
    def visit(failing=False, **options):
        faults = []

        def note_request(request):
            if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
                faults.append(request.url)

        def note_error(message):
            if message.type == "error" and not failing:
                faults.append(message.text)

        with browser.new_context(**{"viewport": LAPTOP} | options) as context:
            context.set_default_timeout(60_000)
            context.on("request", note_request)
            context.on("console", note_error)
            context.on("weberror", lambda error: faults.append(error.error.stack))
            yield context.new_page()
        assert not faults

    return visit
