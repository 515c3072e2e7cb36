"""/embed inside a page of another site, and the Share dialog that writes its snippet."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.driver import PLAYER, changing, nudge, shown, wait_for_status

# What sticks out of the frame, and the charts that are too small to read.
MISFITS = """() => [...document.querySelectorAll("button, input, select, .dl-body")]
  .filter((node) => node.checkVisibility())
  .filter((node) => {
    const { left, top, right, bottom, width, height } = node.getBoundingClientRect();
    const cramped = node.matches(".dl-body") && Math.min(width, height) < 75;
    return cramped || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  })
  .map((node) => `${node.parentNode.dataset.kind} ${node.clientWidth}×${node.clientHeight}`)"""
FRAMES = """async (count) => {
  while (count--) await new Promise(requestAnimationFrame);
}"""


@pytest.fixture
def course_page(visit, tmp_path):
    """Opens a long page around some HTML. A port of its own makes it another origin."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()

        def open_page(html):
            head = '<!doctype html><link rel="icon" href="data:,">'
            (tmp_path / "index.html").write_text(f'{head}{html}<p style="height: 4000px">')
            page = visit(f"http://127.0.0.1:{server.server_port}/")
            return page, page.query_selector("iframe").content_frame()

        yield open_page
        server.shutdown()


def test_a_copied_snippet_plays_in_another_page_and_leaves_it_alone(visit, course_page):
    app = visit("/?epochs=20000&speed=10")
    app.evaluate("delete Navigator.prototype.clipboard")  # as on plain http
    app.get_by_role("button", name="Share").click()
    app.get_by_role("checkbox", name="Noise").check()
    expect(app.get_by_label("HTML", exact=True)).to_have_value(re.compile("controls=noise"))
    app.get_by_title("Copy: HTML").click()
    expect(app.get_by_title("Copy: HTML")).to_have_text("Copied")
    app.goto("data:text/html,<textarea></textarea>")
    app.locator("textarea").press("ControlOrMeta+v")

    page, frame = course_page(app.locator("textarea").input_value())
    wait_for_status(frame, "playing")
    entries = page.evaluate("history.length")
    expect(frame.locator("[data-setting]")).to_have_count(2)
    changing(frame, lambda: nudge(frame, "Noise"))
    frame.get_by_role("button", name="Network", exact=True).click()
    frame.locator(".dl-title").first.click()
    page.keyboard.press("Space")
    wait_for_status(frame, "paused")
    page.keyboard.press("Space")
    wait_for_status(frame, "playing")
    assert page.evaluate("[scrollY, history.length]") == [0, entries]
    assert frame.evaluate("localStorage.length + sessionStorage.length") == 0
    assert not page.context.cookies()
    loaded = frame.evaluate("performance.getEntriesByType('resource').map((r) => r.name)")
    assert loaded and all("/player/" in name for name in loaded)

    frame.locator(".dl-main .dl-body").hover()
    page.mouse.wheel(0, 2000)
    page.wait_for_function("scrollY >= 2000")
    page.evaluate(FRAMES, 20)
    epoch = shown(frame, "epoch")
    page.evaluate(FRAMES, 20)
    assert shown(frame, "epoch") == epoch
    page.evaluate("scrollTo(0, 0)")
    expect(frame.locator(PLAYER)).not_to_have_attribute("data-epoch", epoch)


def test_a_frame_starts_only_once_it_is_in_sight(app_url, course_page):
    page, frame = course_page(f'<iframe src="{app_url}/embed" style="margin-top: 2000px"></iframe>')
    page.evaluate(FRAMES, 20)
    assert shown(frame, "live") == "false"
    page.locator("iframe").scroll_into_view_if_needed()
    wait_for_status(frame, "playing")


@pytest.mark.parametrize("query", ["hidden=4,4", "dataset=linear&inputs=1"])
def test_every_view_is_whole_at_both_sizes(query, app_url, course_page):
    source = f"{app_url}/embed?{query}&epochs=20&speed=max&controls=noise,learning_rate"
    page, frame = course_page(f'<iframe src="{source}"></iframe>')
    wait_for_status(frame, "finished")
    for size in ({"width": 800, "height": 450}, {"width": 400, "height": 600}):
        page.locator("iframe").evaluate("(frame, size) => Object.assign(frame, size)", size)
        frame.wait_for_function(f"innerWidth === {size['width']}")
        for tab in frame.locator(".dl-tabs button").all():
            tab.click()
            expect(tab).to_have_attribute("aria-pressed", "true")
            assert frame.evaluate(MISFITS) == [], (size, tab.inner_text())
            assert frame.evaluate("document.documentElement.scrollHeight") == size["height"]
