import csv
import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from descentlab import Experiment, Run
from descentlab.sharing.links import from_query
from tests.driver import PLAYER, choose, nudge, shown, wait_for_new_run, wait_for_status

SWEEP = '[data-testid="sweep"]'
HEATMAP = (
    "/compare?dataset=linear&samples=40&epochs=10&seeds=3"
    "&vary=learning_rate&values=0.01,0.1,50&vary2=batch_size&values2=5,full"
)


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def go_to(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def type_in(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")


def final_metrics(experiment):
    run = Run(experiment)
    run.finish()
    return run.metrics


def test_a_race_its_table_a_mistyped_list_and_a_page_switch(visit):
    page = visit("/compare?epochs=5&speed=max")
    wait_for_status(page, "finished")
    expect(page.get_by_test_id("field")).to_have_count(6)

    page.get_by_role("button", name="Optimisers").click()
    loss = final_metrics(Experiment(epochs=5, optimizer="adam"))["test_loss"]
    expect(page.get_by_role("row").filter(has_text="Adam")).to_contain_text(f"{loss:.4g}")

    type_in(page, "Values", "sgd, **adm**")
    expect(page.get_by_role("alert")).to_contain_text("(got '**adm**')")
    expect(page.get_by_role("textbox", name="Values")).to_have_value("sgd, **adm**")
    old = shown(page, "run")
    type_in(page, "Values", "sgd, adam")
    wait_for_new_run(page, old)
    page.get_by_text("Shared settings").click()
    old = shown(page, "run")
    type_in(page, "Hidden layers", "3")
    wait_for_new_run(page, old)
    race = shown(page, "run")

    go_to(page, "Playground")
    wait_for_new_run(page, race)
    go_to(page, "Compare")
    page.wait_for_selector(f'{PLAYER}[data-run="{race}"]')
    assert [query(page)[key] for key in ("values", "hidden")] == ["sgd, adam", "3"]


def test_pinned_runs_race_and_their_link_opens_the_same_race(visit):
    page = visit("/?epochs=3")
    page.get_by_role("button", name="Pin to compare").click()
    page.get_by_role("button", name="Unpin").wait_for()
    nudge(page, "Noise")
    page.get_by_role("button", name="Pin to compare (1 pinned)").click()
    page.get_by_role("button", name="Unpin (2 pinned)").wait_for()
    go_to(page, "Compare")
    page.get_by_text("Each run has its own data (noise)").wait_for()
    expect(page.get_by_test_id("field")).to_have_count(2)

    other = visit(page.url)
    other.wait_for_selector(f'{PLAYER}[data-run="{shown(page, "run")}"]')
    other.get_by_role("button", name="1. noise 0.2").click()
    expect(other.get_by_test_id("field")).to_have_count(1)


def test_a_cell_opens_its_run_by_click_and_by_keyboard(visit):
    page = visit(HEATMAP)
    page.wait_for_selector(f'{SWEEP}[data-status="finished"]')
    page.get_by_text("6 of 18 runs diverged").wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Results as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert [row["status"] for row in rows] == ["finished"] * 12 + ["diverged"] * 6

    tile = page.locator(".heatmap-label").first  # the lowest row's first
    number, box = tile.text_content(), tile.bounding_box()
    page.mouse.move(box["x"], box["y"])
    page.wait_for_selector(".hovertext")
    page.mouse.click(box["x"], box["y"])
    page.wait_for_selector(f"{PLAYER}[data-run]")
    opened = from_query(query(page))
    assert (opened.learning_rate, opened.batch_size) == (0.01, 5)
    assert f"{final_metrics(opened)['test_loss']:.3g}" == number

    go_to(page, "Compare")
    page.wait_for_selector(f'{SWEEP}[data-done="18"] .heatmap-label')
    assert (query(page)["seed"], query(page)["batch_size"]) == ("0", "10")
    choose(page, "Click a mark, or choose a cell", "learning rate 50, batch size full")
    page.get_by_role("button", name="Open in the Playground").press("Enter")
    wait_for_status(page, "diverged")
    page.go_back()
    page.wait_for_selector(f'{SWEEP}[data-done="18"] .heatmap-label')


def test_a_long_sweep_can_be_cancelled_and_taken_up_without_redrawing_from_scratch(visit):
    page = visit("/compare?mode=sweep&vary=epochs&values=1,100000&seeds=1")
    page.wait_for_selector(f'{SWEEP}[data-done="1"] .point')
    chart = page.query_selector(f"{SWEEP} .main-svg")
    page.get_by_role("button", name="Cancel").click()
    page.wait_for_selector(f'{SWEEP}[data-status="stopped"]')
    page.get_by_role("button", name="Go on").click()
    page.wait_for_selector(f'{SWEEP}[data-status="training"]')
    type_in(page, "Values", "1, 2, 3")
    page.wait_for_selector(f'{SWEEP}[data-status="finished"][data-done="3"]')
    expect(page.locator(f"{SWEEP} .point")).to_have_count(3)
    assert chart.evaluate("node => node.isConnected")


def test_a_bad_link_names_its_fault_and_offers_a_fresh_start(visit):
    page = visit("/compare?vary=hidden&values=1,500")
    expect(page.get_by_role("alert")).to_contain_text("1 to 128 units", timeout=30_000)
    page.get_by_role("button", name="Start afresh").click()
    wait_for_status(page, "playing")


def test_a_visitors_own_table_races_and_sweeps(visit):
    page = visit("/your-data")
    rows = "size,price\n" + "".join(f"{n % 17},{2 * (n % 17) + n % 3}\n" for n in range(40))
    file = {"name": "flats.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.set_input_files("input[type=file]", file)
    page.get_by_role("button", name="Open in the Playground").click()
    page.wait_for_url(re.compile(r"/\?.*dataset=table"))
    go_to(page, "Compare")
    page.get_by_text("flats.csv · Linear regression").wait_for()
    page.wait_for_selector(f"{PLAYER}[data-epoch]")
    page.get_by_role("radio", name="Sweep").click()
    page.wait_for_selector(f'{SWEEP}[data-status="finished"][data-done="51"]')
