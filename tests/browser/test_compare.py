import csv
import re

from playwright.sync_api import expect

from descentlab import Experiment, Run
from tests.driver import (
    OTHER_PAGES,
    PLAYER,
    choose,
    go_to,
    linked,
    nudge,
    query,
    shown,
    type_in,
    wait_for_epoch,
    wait_for_new_run,
    wait_for_status,
)

SWEEP = '[data-testid="sweep"]'
HEATMAP = (
    "/compare?dataset=linear&samples=40&epochs=10&seeds=3"
    "&vary=learning_rate&values=0.01,0.1,50&vary2=batch_size&values2=5,full"
)


def table_rows(page):
    return [row.split("\t") for row in page.locator(".dl-results tbody tr").all_inner_texts()]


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

    losses = {row[1]: float(row[3]) for row in table_rows(page)}
    best = min(losses, key=losses.get)
    winner = page.get_by_role("status").filter(has_text="Winner")
    expect(winner).to_contain_text(f"{best}, with a test loss of {losses[best]:.4g}")
    expect(page.get_by_role("table")).to_be_in_viewport(ratio=1)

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
    page.get_by_role("button", name="Pin").click()
    page.get_by_role("button", name="Unpin").wait_for()
    nudge(page, "Noise")
    page.get_by_role("button", name="Pin (1 pinned)").click()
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

    best = min(rows[:12], key=lambda row: float(row["test_loss"]))
    cell = f"learning rate {best['learning_rate']}, batch size {best['batch_size']}"
    expect(page.get_by_label("choose a cell")).to_have_value(cell)
    expect(page.locator(f"{SWEEP} .legend")).to_contain_text("best")

    tile = page.locator(".heatmap-label").first  # the lowest row's first
    number, box = tile.text_content(), tile.bounding_box()
    page.mouse.move(box["x"], box["y"])
    page.wait_for_selector(".hovertext")
    page.mouse.click(box["x"], box["y"])
    page.wait_for_selector(f"{PLAYER}[data-run]")
    opened = linked(page)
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
    expect(page.locator(f"{SWEEP} .point")).to_have_count(3 + 1)  # and a ring round the best
    assert chart.evaluate("node => node.isConnected")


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


def test_a_race_is_where_it_was_left_and_a_ready_sweep_leaves_the_experiment_alone(visit):
    page = visit("/compare?dataset=xor&epochs=20&speed=1")
    wait_for_epoch(page, 0)
    page.get_by_label("Timeline").fill("90")
    expect(page.locator(PLAYER)).to_have_attribute("data-epoch", "3")
    race = shown(page, "run")
    go_to(page, "Take it home")
    page.wait_for_selector(OTHER_PAGES["Take it home"])
    go_to(page, "Compare")
    page.wait_for_selector(f'{PLAYER}[data-run="{race}"][data-epoch="3"][data-status="paused"]')

    choose(page, "What to compare", "Sweep")
    page.get_by_role("button", name="Weight error by rows").click()
    page.get_by_text("Linear, known weights ·").wait_for()
    page.get_by_role("button", name="Learning rates").click()
    page.get_by_text("XOR ·").wait_for()
