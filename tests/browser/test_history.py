"""The address bar: Back and Forward, bad links, and the links of the first release."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.driver import (
    OTHER_PAGES,
    PLAYER,
    PLAYGROUND,
    changing,
    entries,
    go_to,
    jump,
    linked,
    nudge,
    query,
    training_loss,
    wait_for_status,
    wait_for_streamlit,
)

PAGES = OTHER_PAGES | {"Playground": PLAYGROUND}
SAVED = Path(__file__).parents[1] / "fixtures" / "v1"
BAD_LINKS = {
    "/?learning_rate=-1": ("Playground", "learning_rate must be a number from 1e-12 to 1,000"),
    "/?speed=fast": ("Playground", "speed must be max, or epochs a second"),
    "/?dataset=iris&features=**a**": ("Playground", "(got '**a**')"),
    "/lessons?lesson=unheard-of": ("Lessons", "unheard-of"),
    "/compare?vary=hidden&values=1,500": ("Compare", "1 to 128 units"),
    "/step-by-step?stage=gradient-9": ("Step by step", "stage must be one of"),
    "/your-data?epochs=0": ("Your data", "epochs must be"),
    "/take-it-home?noise=loud": ("Take it home", "(got 'loud')"),
    "/make-a-lesson?draft=torn": ("Make a lesson", "cannot be opened"),
}


def shows(page, name):
    """The navigation and the page both say that this is where the visitor is."""
    expect(page.locator('[aria-current="page"]')).to_have_text(name)
    page.wait_for_selector(PAGES[name], state="attached")
    wait_for_streamlit(page)


def test_back_retraces_every_page_and_then_undoes_a_change_however_quickly(visit):
    page = visit("/?dataset=circles&samples=40&epochs=5")
    page.wait_for_selector(PLAYGROUND)
    opened = page.url
    changing(page, lambda: nudge(page, "Learning rate"))
    trail = [(page.url, "Playground")]
    for name in PAGES:
        go_to(page, name)
        shows(page, name)
        trail.append((page.url, name))
    assert entries(page) == 1 + len(trail)
    for address, name in [*trail[-2::-1], (opened, "Playground")]:
        page.go_back()
        shows(page, name)
        expect(page).to_have_url(address)

    place = -1
    for moves in ([1] * 5, [1, -1, -1, -1], [1, 1, 1, 1, -1], [1, 1, -1, 1, -1, -1, -1, -1]):
        page.evaluate(
            """async (moves) => {
              for (const move of moves) await navigation[move > 0 ? "forward" : "back"]().finished;
            }""",
            moves,
        )
        address, name = trail[place := place + sum(moves)]
        shows(page, name)
        assert (page.url, entries(page)) == (address, 1 + len(trail))


def test_quick_clicks_in_the_navigation_end_on_the_last_page(visit):
    page = visit("/?dataset=circles&epochs=5")
    wait_for_streamlit(page)
    for names in (["Your data", "Lessons", "Take it home"], ["Compare", "Step by step", "Lessons"]):
        for name in names:
            page.get_by_role("link", name=name, exact=True).dispatch_event("click")
        shows(page, name)
        page.wait_for_url(f"**/{name.lower().replace(' ', '-')}?*")
    go_to(page, "Playground")
    shows(page, "Playground")
    assert linked(page).dataset == "circles"


# Streamlit's socket passes on nothing from the server until `release()`.
HOLD_STREAMLIT = """
  const released = new Promise((release) => (window.release = release));
  const listen = WebSocket.prototype.addEventListener;
  WebSocket.prototype.addEventListener = function (type, hear) {
    const late = (event) => ((window.isHeld = true), released.then(() => hear(event)));
    listen.call(this, type, type === "message" ? late : hear);
  };
"""


def test_back_counts_while_streamlit_is_still_starting(visit, app_url):
    page = visit("data:text/html,")
    page.add_init_script(HOLD_STREAMLIT)
    page.goto(f"{app_url}/your-data")
    page.wait_for_function("window.isHeld")
    jump(page, "/?epochs=1")
    page.evaluate("release()")
    shows(page, "Playground")


def test_a_bad_link_names_its_fault_on_every_page_and_offers_a_fresh_start(visit):
    page = visit("/step-by-step?update=0")
    expect(page.get_by_role("alert")).to_contain_text("update must be a whole number")
    for path, (name, message) in BAD_LINKS.items():
        jump(page, path)
        expect(page.get_by_role("alert").filter(has_text=message)).to_be_visible()
        fault = dict(parse_qsl(urlsplit(path).query)).items()
        assert fault <= query(page).items()  # it is still there to be mended
        afresh = page.get_by_role("button", name="Start afresh")
        expect(afresh).to_have_count(1)
        afresh.click()
        shows(page, name)
        expect(page.get_by_text("cannot be opened")).to_have_count(0)
        page.wait_for_url(lambda _, fault=fault: not fault <= query(page).items())


def test_links_of_the_first_release_open_their_pages(visit):
    page = visit("/?epochs=1")
    wait_for_streamlit(page)
    for link, loss in list(json.loads((SAVED / "links.json").read_text()).items())[:3]:
        jump(page, f"{link}&speed=max")
        wait_for_status(page, "finished")
        assert abs(training_loss(page) - loss) < 1e-3
    race, pinned, sweep = (SAVED / "compare-links.txt").read_text().split()[:3]
    for link, selector in (
        (race, '[data-kind="curves"]:has-text("Adam")'),
        (pinned, 'button:has-text("✕ 2.")'),
        (sweep, '[data-testid="sweep"] .heatmaplayer image'),
        ((SAVED / "lesson-link.txt").read_text().strip(), ".dl-goal"),
        ((SAVED / "draft-link.txt").read_text().strip(), "text=Leave out the rival runs"),
    ):
        jump(page, link)
        page.locator(selector).first.wait_for()
    # The draft opens on the Network view, which a race does not have.
    page.get_by_text("Network does not fit this run").wait_for()
    page.get_by_text("Leave out the rival runs").click()
    page.get_by_role("button", name="Get the link").wait_for()


def test_the_player_stays_in_its_place_from_one_of_its_pages_to_another(visit):
    page = visit("/?epochs=2&speed=max")
    place = page.wait_for_selector(f'[data-testid="stMain"] div:has(> {PLAYER})')
    go_to(page, "Step by step")
    page.wait_for_selector(".dl-stepping-work")
    page.wait_for_selector('[data-testid="stTopNavLink"][aria-current][href$="step-by-step"]')
    wait_for_streamlit(page)
    assert place.evaluate("place => place.isConnected && place.childElementCount > 0")
