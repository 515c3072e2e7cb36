from playwright.sync_api import expect

from descentlab import Experiment, Run
from tests.driver import PHONE


def go_to(page, number):
    page.get_by_role("spinbutton").fill(str(number))
    page.get_by_role("spinbutton").press("Enter")


def test_next_walks_through_an_update_to_the_runs_next_weights(visit):
    page = visit("/step-by-step?hidden=2&optimizer=adam&dropout=0.1&l1=0.001&l2=0.01")
    go_to(page, 45)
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
    go_to(page, 500)
    expect(page.get_by_text("The next update diverges")).to_be_visible()
    run = Run(Experiment(dataset="linear", learning_rate=3))
    run.finish()
    expect(page.get_by_role("spinbutton")).to_have_value(str(run.step))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
