"""What must be seen together fits a phone, a laptop and a small projector."""

from playwright.sync_api import expect

from tests.driver import PHONE, wait_for_status, wait_for_streamlit


def test_a_phone_shows_the_line_its_map_and_the_slider_at_once(visit):
    page = visit("/lessons?lesson=one-step&speed=max", viewport=PHONE, has_touch=True)
    page.get_by_role("button", name="B)").click()
    wait_for_status(page, "finished")
    for part in ('[data-kind="line"]', '[data-kind="path"]', ".dl-lesson-controls input"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)


def test_names_are_whole_and_apart_on_a_small_projector(visit):
    path = "/?dataset=breast_cancer&view=threshold&epochs=2&speed=max&present=1"
    page = visit(path, viewport={"width": 1024, "height": 768})
    wait_for_status(page, "finished")
    cut = "names => names.map(name => name.scrollWidth > name.clientWidth)"
    assert page.locator(".dl-readout .dl-name").evaluate_all(cut).count(True) == 0
    page.wait_for_function("""() => {
        const ticks = document.querySelectorAll('[data-kind="confusion"] .xtick text');
        const [a, b, c] = [...ticks].map((tick) => tick.getBoundingClientRect());
        return c && a.right <= b.left && b.right <= c.left;
    }""")


def test_revealing_the_test_score_does_not_move_the_charts(visit):
    page = visit("/?validation_share=0.2&epochs=2&speed=max")
    wait_for_status(page, "finished")
    wait_for_streamlit(page)
    top = page.locator(".dl-run").bounding_box()["y"]
    page.get_by_role("button", name="Reveal the test score").click()
    expect(page.locator(".dl-test-score")).to_be_visible()
    assert abs(page.locator(".dl-run").bounding_box()["y"] - top) < 4
