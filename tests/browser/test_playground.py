import json
import re
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from descentlab import Experiment, Run
from descentlab.figures.plane import extent
from descentlab.live.replay import replay_html
from descentlab.training.work import complete
from tests.driver import (
    PLAYER,
    changing,
    choose,
    linked,
    loss_after,
    nudge,
    settle,
    shown,
    table_cells,
    training_loss,
    wait_for_epoch,
    wait_for_status,
    wait_for_streamlit,
)


def at_update(page, update):
    expect(page.locator(".dl-clock")).to_contain_text(f"update {update:,}")


def test_opens_on_moons_already_training_and_fits_a_laptop(visit):
    page = visit()
    wait_for_status(page, "playing")
    assert linked(page) == Experiment(dataset="moons")
    wait_for_epoch(page, 5)
    box = page.locator(PLAYER).bounding_box()
    assert box["y"] + box["height"] <= 768


def test_a_slider_retrains_and_the_address_and_back_button_follow(visit):
    page = visit("/?speed=max")
    wait_for_status(page, "finished")
    first = shown(page, "run")
    changing(page, lambda: nudge(page, "Learning rate"))
    wait_for_status(page, "finished")
    assert linked(page) == Experiment(learning_rate=0.05)
    assert training_loss(page) == pytest.approx(loss_after(linked(page)), abs=1e-4)

    elsewhere = visit(page.url)
    wait_for_status(elsewhere, "finished")
    assert (shown(elsewhere, "run"), training_loss(elsewhere)) == (
        shown(page, "run"),
        training_loss(page),
    )
    changing(page, page.go_back)
    assert shown(page, "run") == first
    expect(page.get_by_role("slider", name="Learning rate")).to_have_attribute(
        "aria-valuetext", "0.03"
    )


def test_keys_buttons_and_timeline_reach_exact_updates(visit):
    page = visit("/?speed=max&optimizer=adam&dropout=0.1")
    wait_for_status(page, "finished")
    experiment = linked(page)
    page.keyboard.press("ArrowLeft")
    at_update(page, 5999)
    assert shown(page, "status") == "paused"
    page.get_by_label("Timeline").fill("47")
    at_update(page, 47)
    assert training_loss(page) == pytest.approx(loss_after(experiment, 47), abs=1e-4)
    page.get_by_role("button", name="+1 update").click()
    at_update(page, 48)
    page.get_by_role("button", name="+1 epoch").click()
    at_update(page, 60)
    assert training_loss(page) == pytest.approx(loss_after(experiment, 60), abs=1e-4)
    page.get_by_label("Speed").select_option("0.1")
    page.get_by_role("slider", name="Noise").focus()
    page.keyboard.press(" ")
    wait_for_status(page, "playing")
    wait_for_epoch(page, 2.05)
    page.wait_for_url("**speed=0.1*")
    page.get_by_role("button", name="Gradients").click()
    page.keyboard.press(" ")  # it pauses, and does not press the tab again
    wait_for_status(page, "paused")
    page.keyboard.press("Tab")
    page.keyboard.press(" ")
    expect(page.locator(PLAYER)).to_have_attribute("data-view", "results")


@pytest.mark.parametrize(
    "link",
    [
        "dataset=blobs&classes=3&features=x1,x2,x1*x2&standardize=true",
        "dataset=moons&activation=gelu,relu&features=x2,sin(x1),x1^2&epochs=30",
    ],
)
def test_the_painted_field_is_numpys_prediction(visit, link):
    page = visit(f"/?{link}&speed=max")
    wait_for_status(page, "finished")
    page.wait_for_selector('[data-testid="field"] .main-svg')
    places, colors = page.get_by_test_id("field").evaluate(
        """panel => {
          const { xaxis, yaxis } = panel.querySelector('.dl-chart')._fullLayout;
          const context = panel.querySelector('canvas').getContext('2d'), places = [], colors = [];
          for (let x = 5; x < xaxis._length; x += 23) for (let y = 5; y < yaxis._length; y += 23) {
            places.push([xaxis.p2d(x + 0.5), yaxis.p2d(y + 0.5)]);
            colors.push([...context.getImageData(xaxis._offset + x, yaxis._offset + y, 1, 1).data]);
          }
          return [places, colors];
        }"""
    )
    run = Run(linked(page))
    run.finish()
    places, colors, inputs = np.array(places), np.array(colors), run.dataset.inputs
    apart = np.abs(places[:, None] - inputs) / np.ptp(inputs, axis=0)
    uncovered = apart.max(axis=2).min(axis=1) > 0.025  # by the data's points
    chances, colors = run.predict_proba(places[uncovered]), colors[uncovered]
    assert len(colors) > 100
    palette = np.array([[0x2B, 0x87, 0xD1], [0xE6, 0x9F, 0x00], [0x00, 0x9E, 0x73]])
    painted = np.abs(colors[:, None, :3] - palette).sum(axis=2).argmin(axis=1)
    clear = chances.max(axis=1) > 0.8
    assert clear.mean() > 0.6
    assert (painted == chances.argmax(axis=1))[clear].all()
    assert np.corrcoef(colors[clear, 3], chances.max(axis=1)[clear])[0, 1] > 0.95


def test_zoom_and_hover_survive_frames_and_a_new_run(visit):
    page = visit("/?speed=3")
    chart = page.locator('[data-testid="field"] .dl-chart')
    page.wait_for_selector('[data-testid="field"] .xtick')
    wait_for_streamlit(page)
    box, ranges = chart.bounding_box(), "chart => chart.layout.xaxis.range"
    whole = chart.evaluate(ranges)
    page.mouse.move(box["x"] + 150, box["y"] + 120)
    page.mouse.down()
    page.mouse.move(box["x"] + 380, box["y"] + 380, steps=4)
    page.mouse.up()
    page.wait_for_function(
        f"chart => ({ranges})(chart)[0] > {whole[0]}", arg=chart.element_handle()
    )
    zoomed = chart.evaluate(ranges)
    assert whole[0] < zoomed[0] < zoomed[1] < whole[1]
    changing(page, lambda: nudge(page, "Learning rate"))
    page.locator('[data-kind="curves"] .dl-body').hover(position={"x": 64, "y": 60})
    wait_for_epoch(page, 2)
    assert chart.evaluate(ranges) == zoomed
    expect(page.locator('[data-kind="curves"] .dl-tip')).to_contain_text("training: 0.")


def test_a_diverged_run_says_so_and_its_remedy_works(visit):
    page = visit("/?dataset=linear&learning_rate=5&speed=max")
    wait_for_status(page, "diverged")
    text = page.locator(PLAYER).inner_text()
    assert "Diverged after update 10" in text
    assert re.search(r"training\s+2\.05e13", text)
    assert "NaN" not in text and "Infinity" not in text
    page.get_by_role("button", name="Try learning rate").click()
    wait_for_status(page, "finished")
    assert linked(page).learning_rate < 1


def test_a_preset_shows_ours_beside_the_published_values(visit):
    page = visit("/?preset=moons-from-scratch&speed=max")
    wait_for_status(page, "finished")
    table = np.array(table_cells(page, '[data-kind="published"] tbody tr'), dtype=float)
    assert table[:14, 2] == pytest.approx(table[:14, 1], abs=2e-6)
    expect(page.get_by_role("slider", name="Epochs")).to_have_attribute("aria-valuetext", "2,000")


def test_clicks_add_and_remove_points(visit):
    page = visit("/?speed=max&samples=20&epochs=20")
    wait_for_status(page, "finished")
    field = page.get_by_test_id("field")

    def click():
        field.locator(".dl-brush").click(position={"x": 200, "y": 200})

    field.get_by_role("combobox").select_option(label="Add class 1")
    changing(page, click)
    assert [point[2] for point in linked(page).added] == [1]
    field.get_by_role("combobox").select_option(label="Remove")
    changing(page, click)
    assert linked(page) == Experiment(samples=20, epochs=20)


def test_an_edited_weight_and_new_settings_go_on_from_there_and_survive_in_the_link(visit):
    page = visit("/?speed=max&view=network&hidden=3&epochs=20")
    wait_for_status(page, "finished")
    changing(page, page.get_by_role("button", name="More units in layer 1").click)
    wait_for_status(page, "finished")
    page.get_by_label("Timeline").fill("100")
    at_update(page, 100)
    page.get_by_role("button", name="Edit a weight").click()
    page.get_by_label("Weight", exact=True).fill("-7")
    changing(page, lambda: page.keyboard.press("Enter"))
    at_update(page, 100)
    assert shown(page, "status") == "paused"
    changing(page, lambda: nudge(page, "Learning rate"))
    wait_for_status(page, "finished")

    change = {"step": 100, "settings": {"learning_rate": 0.05}, "weights": [[0, 0, 0, -7]]}
    wanted = Experiment(hidden=(4,), epochs=20, changes=json.dumps([change]))
    assert linked(page) == wanted
    assert training_loss(page) == pytest.approx(loss_after(wanted), abs=1e-4)

    changing(page, page.get_by_role("button", name="Continue from here").click)
    expect(page.get_by_role("slider", name="Epochs")).to_have_attribute("aria-valuetext", "40")
    changing(page, page.get_by_role("button", name="Start over").click)
    assert linked(page) == Experiment(hidden=(4,), epochs=20, learning_rate=0.05)
    expect(page.locator(".dl-play")).to_be_focused()


def test_every_view_draws_and_none_changes_the_run(visit):
    page = visit("/?speed=max&epochs=3")
    wait_for_status(page, "finished")
    for dataset in ("Digits", "Cat, chicken, dog", "Linear, known weights", "Curve"):
        changing(page, partial(choose, page, "Dataset", dataset))
        wait_for_status(page, "finished")
        before = shown(page, "run"), shown(page, "epoch")
        for tab in page.locator(".dl-tabs button").all():
            tab.click()
            expect(tab).to_have_attribute("aria-pressed", "true")
            for canvas in page.locator(".dl-body canvas:visible").all():
                expect(canvas).to_have_accessible_name(re.compile("at epoch"))
        assert (shown(page, "run"), shown(page, "epoch")) == before


def test_a_png_holds_the_canvas_marks(visit, tmp_path):
    from PIL import Image

    page = visit("/?speed=max")
    wait_for_status(page, "finished")
    page.wait_for_selector('[data-testid="field"] .xtick')
    with page.expect_download() as download:
        page.get_by_test_id("field").get_by_role("button", name="Save as PNG").click()
    pixels = np.array(Image.open(download.value.path()).convert("RGB")).astype(int)
    tint = pixels[..., 2] - pixels[..., 0]
    assert (tint > 30).mean() > 0.2 and (tint < -30).mean() > 0.2


def test_a_replay_file_plays_offline(visit, tmp_path):
    experiment = Experiment(dataset="xor", epochs=30)
    file = tmp_path / "run.html"
    file.write_text(complete(replay_html(Run(experiment))), "utf-8")
    page = visit(file.as_uri(), offline=True)
    wait_for_status(page, "playing")
    page.get_by_role("button", name="Network").click()
    page.get_by_label("Speed").select_option("max")
    wait_for_status(page, "finished")
    expect(page.locator('[data-kind="network"]')).to_be_visible()
    expect(page.locator(".xtick").first).to_be_visible()
    assert training_loss(page) == pytest.approx(loss_after(experiment), abs=1e-4)


def test_reduced_motion_shows_the_end_without_playing(visit):
    page = visit(reduced_motion="reduce")
    page.wait_for_selector(f"{PLAYER}[data-status]")
    assert (shown(page, "status"), shown(page, "epoch")) in (("paused", "0"), ("finished", "200"))
    wait_for_status(page, "finished")


def test_a_new_dataset_gets_its_own_defaults_even_as_the_player_asks_for_frames(visit):
    page = visit("/?speed=max")
    for label, name in [("Spirals", "spiral"), ("Digits", "digits"), ("Moons", "moons")] * 2:
        wait_for_epoch(page, 0)
        changing(page, partial(choose, page, "Dataset", label))
        settle(page)
        assert linked(page) == Experiment(dataset=name)


def test_a_network_comes_back_as_it_was_typed(visit):
    page = visit("/?speed=max&activation=relu")
    wait_for_status(page, "finished")
    box = page.get_by_role("textbox", name="Hidden layers")
    box.fill("4 3-2")
    changing(page, lambda: box.press("Enter"))
    menu = page.get_by_role("combobox", name="Model")
    for model in ({"index": 0}, {"label": "Neural network"}):
        changing(page, partial(menu.select_option, **model))
    assert linked(page) == Experiment(hidden=(4, 3, 2), activation="relu")


def test_a_page_switch_keeps_the_view_and_a_reload_the_truth_and_the_pins(visit):
    page = visit("/?view=network&speed=max")
    page.get_by_label("Truth").check()
    page.get_by_role("button", name="Pin").click()
    settle(page)
    page.get_by_role("link", name="Your data").click()
    page.wait_for_selector("input[type=file]", state="attached")
    page.get_by_role("link", name="Playground", exact=True).click()
    page.wait_for_url("**/?*view=network*")
    page.reload()
    expect(page.locator(PLAYER)).to_have_attribute("data-view", "network")
    expect(page.get_by_label("Speed")).to_have_value("max")
    expect(page.get_by_label("Truth")).to_be_checked()
    expect(page.get_by_role("button", name="Unpin (1 pinned)")).to_be_visible()


def test_circles_are_round(visit):
    page = visit("/?dataset=circles&view=network")
    area = page.locator('[data-testid="field"] .nsewdrag')
    spans = np.ptp(extent(Run(Experiment(dataset="circles")).dataset), axis=1)
    box = area.bounding_box()
    assert box["width"] / box["height"] == pytest.approx(spans[0] / spans[1], rel=0.02)


def test_points_follow_a_zoom(visit):
    page = visit("/?dataset=circles&samples=4000&epochs=1&speed=max")
    wait_for_status(page, "finished")
    wait_for_streamlit(page)
    field = page.get_by_test_id("field")
    field.locator(".xtick").first.wait_for()
    # The boundary's colours are see-through, so solid pixels are nearly all of points.
    solid = """() => {
      const canvas = document.querySelector("[data-testid=field] canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((value, at) => at % 4 === 3 && value === 255).length;
    }"""
    whole = page.evaluate(solid)
    assert whole > 8000
    box = field.locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 40, box["y"] + 40, steps=5)  # a corner, outside both rings
    page.mouse.up()
    page.wait_for_function(f"({solid})() < {whole / 10}")


def test_pointing_at_a_row_names_it_and_its_values(visit):
    page = visit("/?dataset=iris&features=petal length (cm),petal width (cm)&epochs=1&speed=max")
    wait_for_status(page, "finished")
    wait_for_streamlit(page)
    field = page.get_by_test_id("field")
    field.locator(".xtick").first.wait_for()
    data = Run(linked(page)).dataset
    row = data.inputs[:, 0].argmax()
    (x, y), part = data.inputs[row], "training" if row < data.train_rows else "test"
    box, shares = field.locator(".nsewdrag").bounding_box(), []
    for value, (low, high) in zip((x, y), extent(data), strict=True):
        shares.append((value - low) / (high - low))
    page.mouse.move(box["x"] + shares[0] * box["width"], box["y"] + (1 - shares[1]) * box["height"])
    expect(field.locator(".dl-tip")).to_contain_text(f"virginica, {part}: {x:.3f}, {y:.3f}")
