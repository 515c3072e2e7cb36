"""The first screen invites, and every screen is whole at the sizes that people have."""

import re

import pytest
from playwright.sync_api import expect

from descentlab import Experiment
from tests.driver import (
    PHONE,
    PLAYER,
    changing,
    jump,
    linked,
    settle,
    table_cells,
    type_in,
    wait_for_status,
    wait_for_streamlit,
)

RATES = "0.001,0.003,0.01,0.03,0.1,0.3,1,3"
SCREENS = [
    "/?hidden=8-8-8-8-8-8&epochs=2",
    "/?preset=linear-from-scratch",
    "/?dataset=linear&learning_rate=5",
    "/lessons?lesson=optimiser-race&prediction=1&edition=2",
    f"/compare?vary=learning_rate&values={RATES}&epochs=2",
]
# Words and numbers that do not fit their place, and charts that have no room.
CUT = """async player => {
  // The type's size follows the window's through a transition, which starts in the next frame.
  do await new Promise(requestAnimationFrame);
  while (player.getAnimations().length);
  await document.fonts.ready;
  const words = ".dl-value, .dl-name, .dl-title, .dl-table, button, select";
  const cut = (node) =>
    node.getBoundingClientRect().right > innerWidth ||
    (node.localName !== "select" && node.scrollWidth > node.clientWidth + 1);
  const shown = (selector) => [...player.querySelectorAll(selector)].filter((n) => n.offsetWidth);
  const flat = shown(".dl-body").filter((body) => body.offsetHeight < 70);
  return [...shown(words).filter(cut), ...flat].map((n) => n.className + " " + n.textContent);
}"""


def test_the_network_the_boundary_and_the_loss_show_together_and_all_can_be_clicked(visit):
    page = visit("/?speed=max&epochs=5")
    wait_for_status(page, "finished")
    for kind in ("network", "field", "curves"):
        expect(page.locator(f'[data-kind="{kind}"]')).to_be_in_viewport(ratio=1)
    assert min(page.get_by_test_id("field").bounding_box()[s] for s in ("width", "height")) > 500
    expect(page.get_by_text("Watch a model learn")).to_be_in_viewport()

    page.locator(".dl-thumbnail:has(svg)").get_by_role("radio", name="XOR").click()
    page.get_by_role("button", name="+ layer").click()
    page.get_by_test_id("add-unit").nth(2).click()
    page.get_by_role("checkbox", name="x₁x₂").click()
    page.get_by_role("button", name="New starting weights").click()
    settle(page)
    chosen = {"hidden": (8, 8, 9), "features": "x1,x2,x1*x2", "seed": 1}
    assert linked(page) == Experiment(dataset="xor", epochs=5, **chosen)

    page.get_by_role("button", name="Start with lesson 1").click()
    expect(page.get_by_role("heading", name="Fit a line by hand")).to_be_visible()
    expect(page.locator('[aria-current="page"]')).to_have_text("Lessons")


def test_true_and_learned_weights_stand_side_by_side_and_are_taken_as_typed(visit):
    page = visit("/?dataset=linear&noise=0&speed=max")
    page.get_by_text("More about the data").click()
    wait_for_status(page, "finished")
    box = page.get_by_role("textbox", name="True weights")

    type_in(page, "True weights", "3 one")
    refusal = page.locator('[data-setting="true_weights"]').get_by_role("alert")
    expect(refusal).to_have_text(re.compile("^True weights .*one"))
    expect(box).to_have_value("3 one")

    for typed, weights in (("3 -1", [3, -1]), ("−1", [-1])):
        changing(page, lambda typed=typed: type_in(page, "True weights", typed))
        wait_for_status(page, "finished")
        expect(refusal).to_have_count(0)
        rows = table_cells(page, '[data-kind="weights"] tr')
        assert rows[0] == ["weight", "true", "learned"]
        for column in (1, 2):
            numbers = [float(row[column]) for row in rows[1:-1]]
            assert numbers == pytest.approx(weights, abs=0.01)


def test_nothing_is_cut_on_a_laptop_a_projector_or_a_phone(visit):
    page = visit("/?epochs=1")
    wait_for_streamlit(page)
    sizes = {"": [(1366, 768), (390, 844)], "&present=1": [(1280, 720), (1024, 768)]}
    for path in SCREENS:
        for mode, windows in sizes.items():
            jump(page, f"{path}&speed=max{mode}")
            page.wait_for_selector('[data-status="finished"], [data-status="diverged"]')
            for width, height in windows:
                page.set_viewport_size({"width": width, "height": height})
                assert page.locator(PLAYER).evaluate(CUT) == [], (path, width)
                if width > PHONE["width"]:
                    expect(page.locator(".dl-stage")).to_be_in_viewport(ratio=0.999)
                elif path.startswith("/?"):  # the picture comes first
                    expect(page.get_by_test_id("field")).to_be_in_viewport(ratio=1)
