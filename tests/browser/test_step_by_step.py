from playwright.sync_api import expect

from descentlab import Experiment, Run
from tests.driver import (
    PHONE,
    go_to,
    jump,
    nudge,
    wait_for_epoch,
)


def go_to_update(page, number):
    page.get_by_role("spinbutton").fill(str(number))
    page.get_by_role("spinbutton").press("Enter")


def test_next_walks_through_an_update_to_the_runs_next_weights(visit):
    page = visit("/step-by-step?hidden=2&optimizer=adam&dropout=0.1&l1=0.001&l2=0.01")
    go_to_update(page, 45)
    expect(page.get_by_text("epoch 2, batch 15 of 30")).to_be_visible()
    page.get_by_text("The NumPy code").click()
    expect(page.locator("pre.python")).to_contain_text("def batches")
    for words in ("goes through", "costs", "comes from the loss", "comes back", "Adam moves"):
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text(words)).to_be_visible()
        expect(page.locator(".katex-error")).to_have_count(0)

    run = Run(Experiment(hidden=2, optimizer="adam", dropout=0.1, l1=0.001, l2=0.01))
    run.advance(45)
    last_line = page.locator(".katex annotation").last
    expect(last_line).to_contain_text(" & ".join(f"{w:.3f}" for w in run.weights[-1][-1]))
    expect(page.locator("pre.python")).to_contain_text("m[...] = 0.9 * m")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("epoch 2, batch 16 of 30")).to_be_visible()


def test_past_a_divergence_it_stops_and_says_so_on_a_phone(visit):
    page = visit("/step-by-step?dataset=linear&learning_rate=3", viewport=PHONE)
    go_to_update(page, 500)
    expect(page.get_by_text("The next update diverges")).to_be_visible()
    run = Run(Experiment(dataset="linear", learning_rate=3))
    run.finish()
    expect(page.get_by_role("spinbutton")).to_have_value(str(run.step))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    steep = "true_weights=1,0&scale_ratio=1000&init=large&learning_rate=1000"
    jump(page, f"/step-by-step?dataset=linear&{steep}")
    expect(page.get_by_text("Try a lower learning rate")).to_be_visible()


def test_it_starts_at_the_playgrounds_pause_if_that_is_in_the_same_experiment(visit):
    page = visit("/?epochs=10&speed=1")

    def pause_at(update):
        wait_for_epoch(page, 0)
        page.get_by_label("Timeline").fill(str(update))
        expect(page.locator(".dl-clock")).to_contain_text(f"update {update}")

    def starts_at(number):
        go_to(page, "Step by step")
        expect(page.get_by_role("spinbutton")).to_have_value(str(number))
        page.wait_for_url(f"**update={number}&*")

    pause_at(44)
    starts_at(45)
    go_to_update(page, 100)
    page.wait_for_url("**update=100&*")
    go_to(page, "Playground")
    pause_at(300)
    starts_at(300)  # the run's last update
    go_to(page, "Playground")
    pause_at(44)
    nudge(page, "Noise")
    starts_at(1)


def test_the_address_holds_the_update_and_the_stage_through_a_reload_and_back(visit):
    page = visit("/step-by-step")
    go_to_update(page, 50)
    page.wait_for_url("**update=50&*")
    stage = page.get_by_role("radio").nth(4)
    stage.click()
    page.wait_for_url("**update=50&stage=gradient-2")
    page.reload()
    expect(page.get_by_role("spinbutton")).to_have_value("50")
    expect(stage).to_be_checked()
    go_to_update(page, 60)
    page.wait_for_url("**update=60&*")
    page.go_back()
    expect(page.get_by_role("spinbutton")).to_have_value("50")
