"""Quick clicks, a server that goes away, reloads and other tabs lose none of a visitor's work."""

import random
from urllib.parse import urlencode

from playwright.sync_api import expect

from descentlab import Experiment
from descentlab.lessons.drafts import Draft
from descentlab.sharing.links import to_query
from tests.driver import (
    PLAYER,
    PLAYGROUND,
    changing,
    choose,
    free_port,
    go_to,
    jump,
    linked,
    nudge,
    query,
    serving,
    settle,
    shown,
    type_in,
    wait_for_epoch,
    wait_for_new_run,
    wait_for_status,
    wait_for_streamlit,
)

ROWS = "size,age,price\n" + "".join(f"{n},{n * 7 % 11},{3 * n + n % 2}\n" for n in range(30))


def paste(page, rows=ROWS):
    page.get_by_role("textbox", name="paste").fill(rows)
    page.get_by_role("button", name="Read", exact=True).click()
    page.get_by_text(f"{len(rows.splitlines()) - 1} rows are used").wait_for()
    wait_for_streamlit(page)


class AtWork:
    """Three tabs in the middle of something, on the server at this address."""

    def __init__(self, open_tab, url):
        self.playground = open_tab(f"{url}/?dataset=xor&epochs=20&speed=max")
        self.form = open_tab(f"{url}/make-a-lesson?epochs=2")
        self.table = open_tab(f"{url}/your-data")
        nudge(self.playground, "Learning rate")
        type_in(self.form, "Title", "Rings")
        self.form.wait_for_url("**draft=*")
        self.form.get_by_role("textbox", name="A few sentences").fill("Typed before.")
        paste(self.table)
        self.table.wait_for_url("**dataset=table*")

    def wait_for_streamlit_to_be(self, connected):
        for page in (self.form, self.table):
            state = expect(page.get_by_test_id("stApp"))
            check = state.to_have_attribute if connected else state.not_to_have_attribute
            check("data-test-connection-state", "CONNECTED")

    def edit_while_away(self):
        page = self.playground
        expect(page.locator(PLAYER)).to_have_attribute("data-live", "false")
        self.wait_for_streamlit_to_be(connected=False)
        self.wanted = linked(page).replace(hidden=(10, 8))
        self.old = shown(page, "run")
        page.get_by_test_id("add-unit").first.dblclick()

    def check_once_back(self):
        wait_for_new_run(self.playground, self.old)
        settle(self.playground)
        assert linked(self.playground) == self.wanted
        wait_for_status(self.playground, "finished")

        self.wait_for_streamlit_to_be(connected=True)
        type_in(self.form, "A question to predict (optional)", "Typed after?")
        self.form.wait_for_url(
            lambda _: Draft.unpacked(query(self.form)["draft"]).questions[0].text
        )
        draft = Draft.unpacked(query(self.form)["draft"])
        assert (draft.title, draft.text, draft.questions[0].text) == (
            "Rings",
            "Typed before.",
            "Typed after?",
        )


def test_the_first_edits_after_a_restart_count(visit):
    port = free_port()
    with serving(port=port) as server:
        tabs = AtWork(lambda url: visit(url, offline_ok=True), server.url)
        steady = visit(f"{server.url}/?epochs=20000&speed=10", offline_ok=True)
        wait_for_epoch(steady, 0)
        run, address, chosen = shown(steady, "run"), steady.url, linked(tabs.table)
    tabs.edit_while_away()
    epoch = float(shown(steady, "epoch"))
    with serving(port=port):
        wait_for_epoch(steady, epoch + 20)  # further than the frames that it had
        assert (shown(steady, "run"), steady.url) == (run, address)
        steady.get_by_role("button", name="Pause").click()
        tabs.check_once_back()
        # The rows were in the old server's memory. Given again, they get the same choices.
        tabs.table.get_by_role("button", name="Read", exact=True).click()
        tabs.table.get_by_role("button", name="Open in the Playground").click()
        tabs.table.wait_for_selector(PLAYGROUND)
        assert linked(tabs.table) == chosen


def test_the_first_edits_after_a_dropped_connection_count(visit, app_url):
    sockets, network = [], {"up": True}

    def relay(socket):
        if network["up"]:
            sockets.extend([socket.connect_to_server(), socket])
        else:
            socket.close(code=4000)

    def open_tab(url):
        page = visit("about:blank", offline_ok=True)
        page.route_web_socket("**/{lab,stream}", relay)
        page.goto(url)
        return page

    def drop():
        for socket in [sockets.pop() for _ in range(len(sockets))]:
            socket.close(code=4000)

    tabs = AtWork(open_tab, app_url)
    network["up"] = False
    drop()
    tabs.edit_while_away()
    network["up"] = True
    tabs.check_once_back()
    choose(tabs.table, "Target", "age")
    tabs.table.wait_for_url("**target=age*")

    page = tabs.playground
    changing(page, lambda: jump(page, "/?epochs=20000&speed=10"))
    run, epoch = shown(page, "run"), float(shown(page, "epoch"))
    drop()
    wait_for_epoch(page, epoch + 20)
    assert shown(page, "run") == run


def test_every_quick_click_counts(visit):
    page = visit("/?hidden=9,2&epochs=5")
    wait_for_streamlit(page)
    page.get_by_test_id("add-unit").first.dblclick()
    page.get_by_test_id("remove-unit").first.click(click_count=8)
    page.get_by_role("button", name="+ layer").dblclick()
    page.get_by_role("button", name="New starting weights").click(click_count=3)
    page.get_by_role("checkbox", name="x₁x₂").click(click_count=3)
    settle(page)
    assert linked(page) == Experiment(hidden="3,2,2,2", epochs=5, seed=3, features="x1,x2,x1*x2")


def test_pins_are_shared_by_tabs_and_outlive_a_reload_in_a_race(visit):
    first = visit("/?epochs=2")
    second = visit("/?epochs=3", beside=first)
    first.get_by_role("button", name="Pin").click()
    second.get_by_role("button", name="Pin (1 pinned)").click()
    first.get_by_role("button", name="Unpin (2 pinned)").wait_for()
    assert (linked(first).epochs, linked(second).epochs) == (2, 3)
    jump(first, "/compare?mode=race&epochs=2")
    first.reload()
    choose(first, "What to compare", "Pinned")
    expect(first.get_by_role("button", name="✕")).to_have_count(2)


def test_a_link_of_many_points_opens_and_one_more_keeps_the_weights_set_by_hand(visit):
    chance = random.Random(0)
    points = [[round(chance.random(), 4), round(chance.random(), 4), i % 2] for i in range(199)]
    by_hand = [{"step": 0, "weights": [[0, 0, 0, -7]]}]
    experiment = Experiment(epochs=2, added=points, changes=by_hand)
    page = visit(f"/?{urlencode(to_query(experiment))}")
    page.get_by_label("Add or remove points").select_option(label="Add class 1")
    changing(page, page.locator(".dl-brush").click)
    assert (len(linked(page).added), linked(page).changes) == (200, experiment.changes)


def test_a_tables_choices_outlive_other_features_a_second_paste_and_a_look_at_moons(visit):
    page = visit("/your-data")
    paste(page)
    page.get_by_role("button", name="Open in the Playground").click()
    choose(page, "Model", "Neural network")
    for label in ("Learning rate", "Batch size", "Epochs"):
        nudge(page, label, "ArrowLeft")
    settle(page)

    def settings():
        e = linked(page)
        return e.dataset, e.model, e.learning_rate, e.batch_size, e.epochs

    chosen = settings()
    choose(page, "Dataset", "Moons")
    go_to(page, "Your data")
    page.get_by_role("combobox", name="Features").press("Backspace")
    page.keyboard.press("Escape")
    page.wait_for_url(lambda _: query(page).get("features") == "size")
    assert settings() == chosen
    paste(page, ROWS + "30,1,90\n")
    page.get_by_role("button", name="Open in the Playground").click()
    page.wait_for_selector(PLAYGROUND)
    assert (settings(), linked(page).features) == (chosen, ("size",))
