"""A held slider shows where each value gets to. All else plays from the start."""

import pytest
from playwright.sync_api import expect

from descentlab import Experiment
from tests.driver import (
    PHONE,
    PLAYER,
    Drag,
    changing,
    choose,
    entries,
    linked,
    loss_after,
    nudge,
    settle,
    shown,
    training_loss,
    wait_for_epoch,
    wait_for_status,
    wait_for_streamlit,
)


def paused_at_epoch_ten(visit, link="epochs=20", **options):
    page = visit(f"/?{link}&speed=0.3", **options)
    wait_for_streamlit(page)
    wait_for_epoch(page, 0)
    page.get_by_label("Timeline").fill("300")
    expect(page.locator(PLAYER)).to_have_attribute("data-epoch", "10")
    return page


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_the_picture_follows_the_finger_and_goes_on_from_there_as_one_step(visit, touch):
    phone = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
    page = paused_at_epoch_ten(visit, **phone if touch else {})
    before, steps = page.url, entries(page)
    canvas = page.get_by_test_id("field").locator("canvas")
    pictures, drag = set(), Drag(page, "Learning rate", touch)
    for stops in (2, 3, -2):
        changing(page, lambda stops=stops: drag.to(stops))
        rate = float(drag.slider.get_attribute("aria-valuetext"))
        wanted = Experiment(epochs=20, learning_rate=rate)
        assert (shown(page, "epoch"), shown(page, "status"), page.url) == ("10", "paused", before)
        assert training_loss(page) == pytest.approx(loss_after(wanted, 300), abs=1e-4)
        pictures.add(canvas.evaluate("canvas => canvas.toDataURL()"))
    assert len(pictures) == 3
    drag.release()
    wait_for_status(page, "playing")
    assert 10 <= float(shown(page, "epoch")) < 20
    assert (linked(page), entries(page)) == (wanted, steps + 1)
    changing(page, page.go_back)
    expect(drag.slider).to_have_attribute("aria-valuetext", "0.03")


def test_a_finished_run_is_followed_to_its_end_and_a_drag_back_changes_nothing(visit):
    page = visit("/?epochs=20&speed=max")
    wait_for_streamlit(page)
    wait_for_status(page, "finished")
    steps, first, drag = entries(page), shown(page, "run"), Drag(page, "Epochs")
    changing(page, lambda: drag.to(1))
    assert shown(page, "epoch") == drag.slider.get_attribute("aria-valuetext") != "20"
    changing(page, lambda: drag.to(0))
    drag.release()
    settle(page)
    assert (shown(page, "run"), shown(page, "status"), entries(page)) == (first, "finished", steps)


def test_a_click_a_key_and_a_menu_play_from_the_start(visit):
    page = paused_at_epoch_ten(visit)
    for change in (
        lambda: page.get_by_role("slider", name="Noise").click(position={"x": 30, "y": 8}),
        lambda: nudge(page, "Learning rate"),
        lambda: choose(page, "Activation", "ReLU"),
    ):
        changing(page, change)
        assert shown(page, "status") == "playing" and float(shown(page, "epoch")) < 10
        page.get_by_label("Timeline").fill("300")
        expect(page.locator(PLAYER)).to_have_attribute("data-epoch", "10")


def test_a_run_too_large_to_follow_plays_from_the_start(visit):
    page = visit("/?epochs=1&samples=2000&speed=max")
    wait_for_streamlit(page)
    wait_for_status(page, "finished")
    page.get_by_label("Speed").select_option("1")
    drag = Drag(page, "Epochs")
    changing(page, lambda: drag.to(drag.last))
    assert shown(page, "status") == "playing" and float(shown(page, "epoch")) < 100
    drag.release()
    settle(page)
    wait_for_epoch(page, float(shown(page, "epoch")))
    assert linked(page).epochs > 1000
