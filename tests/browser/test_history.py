import pytest
from playwright.sync_api import expect

from tests.driver import OTHER_PAGES, PLAYER, PLAYGROUND, nudge, shown, wait_for_new_run

PAGES = OTHER_PAGES | {"Playground": PLAYGROUND}
# The orders in which Streamlit writes the address on the way from /compare?old to /?new.
ORDERS = [
    ["/compare?new", "/?new"],
    ["/", "/?new"],
    ["/compare", "/", "/?new"],
    ["/compare", "/compare?new", "/?new"],
]


def entries(page):
    addresses = page.evaluate("navigation.entries().map((entry) => entry.url)")
    return ["/" + address.split("/", 3)[3] for address in addresses]


@pytest.mark.parametrize("order", ORDERS, ids=" ".join)
def test_a_change_of_page_is_one_entry_in_any_order(visit, order):
    page = visit("/your-data")
    page.wait_for_url("**&v=1")
    page.wait_for_selector(PAGES["Your data"], state="attached")
    write = "(addresses) => addresses.forEach((address) => history.pushState({}, '', address))"
    for addresses in (["/compare?old"], order, ["/compare?old"], order):
        page.keyboard.press("Shift")
        page.evaluate(write, addresses)
    assert entries(page)[1:] == ["/compare?old", "/?new"] * 2


def test_back_retraces_every_page_and_then_undoes_a_change(visit):
    page = visit("/?dataset=circles&samples=40&epochs=5")
    page.wait_for_selector(f"{PLAYER}[data-epoch]")
    page.wait_for_url("**&v=1")
    opened, old = page.url, shown(page, "run")
    nudge(page, "Learning rate")
    wait_for_new_run(page, old)
    trail = [(page.url, PAGES["Playground"])]
    for name, selector in PAGES.items():
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_selector(selector, state="attached")
        trail.append((page.url, selector))
    assert len(entries(page)) == 1 + len(trail)
    for address, selector in [*trail[-2::-1], (opened, PAGES["Playground"])]:
        page.go_back()
        page.wait_for_selector(selector, state="attached")
        expect(page).to_have_url(address)
