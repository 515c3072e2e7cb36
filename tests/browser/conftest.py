import pytest

from tests.driver import LAPTOP, serving


@pytest.fixture(scope="session")
def app_url(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as file, serving(log=file) as server:
        yield server.url
    assert "Traceback" not in log.read_text()
    assert "Warning" not in log.read_text()


@pytest.fixture
def visit(browser, app_url):
    """Opens a path, or a whole address, as a new visitor; takes Playwright's context options.

    The test fails on any console error, exception on the page, or request to another host.
    `offline_ok` is for a page that outlives its server, and logs that it cannot reach it.
    With `beside`, it is another tab of that page's browser, and shares its storage.
    """
    pages, faults = [], []

    def note_error(message):
        if message.type == "error":
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(request.url)

    def open_page(path="/", offline_ok=False, beside=None, **options):
        context = (
            beside.context if beside else browser.new_context(**{"viewport": LAPTOP} | options)
        )
        page = context.new_page()
        page.set_default_timeout(30_000)
        if not offline_ok:
            page.on("console", note_error)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(path if not path.startswith("/") else app_url + path)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
    for page in pages:
        page.context.close()
    assert not faults
