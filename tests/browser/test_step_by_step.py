from playwright.sync_api import expect

from descentlab import Experiment, Run
from tests import calculator
from tests.driver import (
    PHONE,
    go_to,
    query,
    settle,
    wait_for_epoch,
    wait_for_status,
)

SHEET, DETAIL = '[data-key="workings"]', '[data-key="number"]'
# Its middle, once the chart has been drawn to the size of its place in Streamlit's page.
THIRD_BAR = """() => {
  const chart = document.querySelector(".dl-stepping .js-plotly-plot");
  const box = chart.querySelectorAll(".point")[2]?.getBoundingClientRect();
  const drawn = box?.width && chart.layout.width === chart.clientWidth;
  return drawn && [box.x + box.width / 2, box.y + box.height / 2];
}"""


def checked(page, where):
    lines = calculator.lines(page.inner_html(where))
    for line in lines:
        calculator.check(line)
    return {line.name: float(line.result) for line in lines}


def test_the_keyboard_goes_through_the_worked_example_after_a_run_has_played(visit):
    page = visit("/?speed=max")
    wait_for_status(page, "finished")
    go_to(page, "Step by step")
    expect(page.get_by_role("button", name="Worked example")).to_have_attribute(
        "aria-current", "true"
    )
    for stage in ("forward", "loss", "gradient-2", "gradient-1", "chain-rule", "update"):
        page.keyboard.press("ArrowRight")
        settle(page)
        assert (query(page)["update"], query(page)["stage"]) == ("1", stage)
        assert checked(page, SHEET)
    page.locator(f'{SHEET} [data-pick="g-1-1-1"]').press("Enter")
    settle(page)
    assert list(checked(page, DETAIL)) == ["g-1-1-1"]
    page.keyboard.press("Escape")
    expect(page.locator(DETAIL)).to_have_count(0)


def test_clicks_choose_an_example_a_weight_and_a_path_and_the_link_keeps_them(visit):
    page = visit("/step-by-step?hidden=2&optimizer=adam&l1=0.001&update=45&stage=loss")
    page.wait_for_selector('[data-testid="stMain"] .dl-stepping .point')
    page.mouse.move(*page.wait_for_function(THIRD_BAR).json_value())
    page.wait_for_selector(".dl-stepping .hovertext")  # Plotly takes a click only on what it labels
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_label("Example", exact=True)).to_have_value("3")
    page.get_by_role("button", name="Chain rule").click()
    line = page.locator('[data-pick="edge-1-2-2"]').bounding_box()
    page.mouse.click(line["x"] + line["width"] / 2, line["y"] + line["height"] / 2)
    expect(page.locator(".dl-lit")).to_have_count(2)
    page.locator('.dl-result[data-pick="path-1-2-3-2-1"]').click()
    expect(page.locator(".dl-lit")).to_have_count(1)
    page.reload()
    expect(page.locator(DETAIL)).to_contain_text("Example 3. The path")
    page.get_by_role("button", name="Next").click()
    page.get_by_label("NumPy code").check()
    expect(page.locator("pre")).to_contain_text("def update")
    run = Run(Experiment(hidden=2, optimizer="adam", l1=0.001))
    run.advance(45)
    assert abs(checked(page, SHEET)["new-1-2-2"] - run.weights[0][1, 1]) < 1e-4


def test_on_a_phone_nothing_is_cut_off_and_a_tapped_number_opens_in_view(visit):
    page = visit("/step-by-step?dataset=iris&stage=forward", viewport=PHONE)
    page.locator(f"{SHEET} .dl-result").first.click()
    expect(page.locator(DETAIL)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    for part in (page.get_by_test_id("stMain"), page.locator(SHEET), page.locator(DETAIL)):
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")


def test_it_opens_where_the_playground_was_paused_and_back_undoes_a_typed_update(visit):
    page = visit("/?epochs=10&speed=1")
    wait_for_epoch(page, 0)
    page.get_by_label("Timeline").fill("44")
    expect(page.locator(".dl-clock")).to_contain_text("update 44")
    go_to(page, "Step by step")
    update = page.get_by_role("textbox", name="Update")
    expect(update).to_have_value("45")
    update.fill("100")
    update.press("ArrowLeft")  # it moves the caret, and not the stage
    update.press("Enter")
    page.wait_for_url("**update=100&stage=minibatch")
    page.go_back()
    expect(update).to_have_value("45")
