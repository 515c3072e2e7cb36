import re
from itertools import chain, repeat

from playwright.sync_api import expect

from tests.driver import PHONE, PLAYER, linked, settle, wait_for_status

RING = [(0.5, 0.1), (0.27, 0.3), (0.27, 0.6), (0.5, 0.8), (0.73, 0.6), (0.73, 0.3), (0.5, 0.1)]


def canvas_box(page, kind):
    """The box of a panel's canvas, once Streamlit has placed the player and it has been drawn."""
    page.wait_for_selector("#dl-early", state="detached")
    canvas = page.locator(f'[data-kind="{kind}"] canvas[aria-label]')
    canvas.wait_for()
    return canvas.bounding_box()


def move_to(page, box, across, down):
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=4)


def drag(page, box, *places):
    move_to(page, box, *places[0])
    page.mouse.down()
    for place in places[1:]:
        move_to(page, box, *place)
    page.mouse.up()


def weights_by_hand(page):
    settle(page)
    return linked(page).changes[0].weights


def test_a_line_and_its_dot_on_the_contours_move_together(visit):
    query = "dataset=linear&inputs=1&true_weights=2&true_bias=0&samples=30&view=hand&speed=max"
    page = visit(f"/?{query}")
    wait_for_status(page, "finished")
    drag(page, canvas_box(page, "path"), (0.5, 0.5), (0.3, 0.3))
    wait_for_status(page, "paused")
    (*_, weight), (*_, bias) = weights_by_hand(page)
    assert weight < 1 and bias > 0
    expect(page.locator('[data-setting="weight"] input')).to_have_attribute(
        "aria-valuetext", f"{weight:g}"
    )

    line, before = canvas_box(page, "line"), page.url
    body = page.locator('[data-kind="line"] .dl-body')
    for down in range(10, 80, 4):
        move_to(page, line, 0.55, down / 100)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        if body.get_attribute("data-grab") == "true":
            break
    drag(page, line, (0.55, down / 100), (0.55, down / 100 + 0.2))
    page.wait_for_url(lambda url: url != before)
    assert weights_by_hand(page)[1][-1] < bias
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for_status(page, "finished")


def test_an_example_goes_through_the_network_and_a_weight_can_be_dragged(visit):
    page = visit("/?hidden=1&speed=max&noise=0.1")
    wait_for_status(page, "finished")
    move_to(page, canvas_box(page, "field"), 0.3, 0.25)
    network = page.locator('[data-kind="network"]')
    expect(network).to_have_attribute(
        "data-example", re.compile(r"class 0 (9\d|100)\.\d%, class 1")
    )

    box = canvas_box(page, "network")
    for down in range(30, 60):
        move_to(page, box, 0.25, down / 100)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        if "→" in network.locator(".dl-tip").inner_text():
            break
    shown = float(network.locator(".dl-tip").inner_text().split()[-1])
    drag(page, box, (0.25, down / 100), (0.25 + 80 / box["width"], down / 100))
    assert abs(weights_by_hand(page)[0][-1] - (shown + 2)) < 0.05
    expect(page.locator(PLAYER)).to_have_attribute("data-status", "paused")


def test_the_model_reads_a_drawn_digit(visit):
    page = visit("/?dataset=digits&epochs=10&view=draw&speed=max")
    wait_for_status(page, "finished")
    ring = [(0.28, 0.1), (0.15, 0.3), (0.15, 0.6), (0.28, 0.8), (0.4, 0.6), (0.4, 0.3), (0.28, 0.1)]
    drag(page, canvas_box(page, "drawing"), *ring)
    answer = page.locator('[data-kind="drawing"] canvas')
    expect(answer).to_have_attribute("aria-label", re.compile("the model says 0"))
    page.get_by_role("button", name="Clear").click()
    expect(answer).to_have_attribute("aria-label", re.compile("nothing is drawn"))


def swipe(page, box, *places):
    send = page.context.new_cdp_session(page).send
    for kind, (across, down) in zip(chain(["Start"], repeat("Move")), places, strict=False):
        finger = {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
        send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [finger]})
        page.evaluate("new Promise(requestAnimationFrame)")
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def on_a_phone(visit, path, kind):
    page = visit(path, viewport=PHONE, has_touch=True, is_mobile=True)
    canvas_box(page, kind)
    settle(page)
    page.locator(f'[data-kind="{kind}"] canvas').scroll_into_view_if_needed()
    return page, canvas_box(page, kind)


def test_a_finger_drags_a_weight(visit):
    page, box = on_a_phone(visit, "/?hidden=1&view=network&epochs=1&speed=max", "network")
    wait_for_status(page, "finished")
    with page.expect_navigation(url="**changes=*"):
        swipe(page, box, *((across / 100, 0.52) for across in range(58, 80, 3)))
    ((layer, *_),) = weights_by_hand(page)
    assert layer == 1


def test_a_finger_draws_a_digit_and_the_keyboard_draws_another(visit):
    page, box = on_a_phone(visit, "/?dataset=digits&epochs=10&view=draw&speed=max", "drawing")
    wait_for_status(page, "finished")
    swipe(page, box | {"width": 0.55 * box["width"], "height": 0.55 * box["width"]}, *RING)
    answer = page.locator('[data-kind="drawing"] canvas')
    expect(answer).to_have_attribute("aria-label", re.compile("the model says 0"))
    page.get_by_role("button", name="Clear").tap()
    for _ in range(7):
        answer.press("ArrowDown")
    expect(answer).to_have_attribute("aria-label", re.compile("the model says 1"))


def test_the_threshold_follows_a_finger_and_the_arrow_keys(visit):
    page, box = on_a_phone(visit, "/?view=threshold&epochs=5&speed=max", "scores")
    with page.expect_navigation(url="**threshold=0.*"):
        swipe(page, box, *((across / 100, 0.5) for across in range(55, 25, -4)))
    settle(page)
    dragged = linked(page).threshold
    assert dragged < 0.4
    page.get_by_test_id("cut").press("ArrowRight")
    settle(page)
    assert dragged < linked(page).threshold < 0.5
