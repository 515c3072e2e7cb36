"""Everyone can use it: by keyboard, by touch, with a screen reader, and in both themes."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.driver import (
    LAPTOP,
    PHONE,
    PLAYER,
    jump,
    needs,
    shown,
    wait_for_new_run,
    wait_for_status,
    wait_for_streamlit,
)

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FINISHED = f'{PLAYER}[data-status="finished"]'
SHARED = "/?epochs=2&speed=max"
# path -> what is there once the page is whole
PAGES = {
    "/?preset=linear-from-scratch&speed=max": FINISHED,
    "/?view=network&learning_rate=5&epochs=20&speed=max": FINISHED,
    "/?dataset=linear&view=surface&speed=max": FINISHED,
    "/?view=threshold&imbalance=0.2&validation_share=0.2&epochs=2&speed=max": FINISHED,
    "/?view=gradients&epochs=2&speed=max": FINISHED,
    "/?dataset=digits&view=draw&epochs=1&speed=max": FINISHED,
    "/lessons?lesson=line-by-hand": '[data-kind="line"] canvas[aria-label]',
    "/?epochs=0": ".dl-notice [role=alert]",
    "/lessons?lesson=xor-by-hand": ".dl-counts",
    "/lessons?contents=1": "button:text('Open a lesson')",
    "/class": ".dl-card",
    "/compare?epochs=5&speed=max": FINISHED,
    "/compare?mode=sweep&epochs=2": '[data-testid="sweep"][data-status="finished"]',
    "/compare?mode=refits&dataset=curve&epochs=2": "text=variance",
    "/step-by-step?stage=chain-rule": "text=reaches the loss",
    "/step-by-step?stage=forward": ".dl-working",
    "/your-data": "[data-testid=stMetric]",
    "/take-it-home": ".st-key-scripts code",
    "/make-a-lesson?epochs=2": "textarea",
    "/mark-homework": "text=1 broken",
    SHARED: FINISHED,  # last, since its dialog stays open
}
ROWS = "size,town,price\n" + "".join(f"{n},{'AB'[n % 2]},{3 * n + n % 2}\n" for n in range(20))

RESULTS = [
    Path(__file__).parents[1] / "fixtures" / "v1" / name for name in ("result.json", "flats.json")
]


def show_whole(page, path):
    jump(page, path)
    if path == "/your-data":
        page.get_by_role("textbox", name="paste").fill(ROWS)
        page.get_by_role("button", name="Read", exact=True).press("Enter")
    if path == "/mark-homework":
        page.get_by_text("1. The results").wait_for()
        page.set_input_files("input[type=file]", RESULTS)
        page.get_by_role("button", name="Choose the lesson").click()
        lesson = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
        lesson.set_input_files(RESULTS[0].with_name("lesson.toml"))
    page.wait_for_selector(PAGES[path], state="attached")
    if path == SHARED:
        page.get_by_role("button", name="Share").click()
        page.wait_for_selector(".dl-share-link")
    wait_for_streamlit(page)
    page.wait_for_function("!document.querySelector('[data-stale=true]')")


def serious_faults(page):
    needs(AXE.exists(), "axe-core")
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=AXE)
    # Plotly's thousands of marks are hidden from screen readers, and slow to go through.
    found = page.evaluate("axe.run({exclude: '.scatterlayer'}, {resultTypes: ['violations']})")
    return [
        (page.url, fault["id"], fault["nodes"][0]["html"])
        for fault in found["violations"]
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("scheme", "size"), [("light", LAPTOP), ("dark", PHONE)])
def test_axe_finds_nothing_serious_on_any_page(visit, scheme, size):
    page = visit("/?epochs=1", viewport=size, color_scheme=scheme)
    page.add_style_tag(content="* { transition-duration: 1ms !important }")
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
    serious = []
    for path in PAGES:
        show_whole(page, path)
        serious += serious_faults(page)
        main = page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth"), path
    assert serious == []


def test_axe_finds_nothing_serious_in_an_embed(visit):
    size = {"width": 800, "height": 450}
    page = visit("/embed?controls=noise,dataset&epochs=2&speed=max", viewport=size)
    wait_for_status(page, "finished")
    assert serious_faults(page) == []


def tab_to(page, control):
    for _ in range(80):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def test_a_lesson_is_done_and_handed_in_by_keyboard(visit):
    page = visit("/lessons?lesson=scaling&speed=max")
    wait_for_status(page, "paused")
    tab_to(page, page.get_by_role("button", name="B) "))
    page.keyboard.press("Enter")
    wait_for_status(page, "finished")
    expect(page.locator(".dl-play")).to_be_focused()
    old = shown(page, "run")
    tab_to(page, page.get_by_role("slider", name="Learning rate"))
    page.keyboard.press("ArrowLeft")
    wait_for_new_run(page, old)
    expect(page.get_by_role("slider", name="Learning rate")).to_be_focused()
    tab_to(page, page.get_by_role("button", name="Hand in"))
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.type("Student 2")
    download = page.get_by_role("button", name="Download your result")
    expect(download).to_be_enabled()
    tab_to(page, download)
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    assert '"prediction": 2' in started.value.path().read_text()


def test_a_class_is_started_and_joined_by_keyboard_and_passes_axe(visit):
    board = visit("/class")
    wait_for_streamlit(board)
    tab_to(board, board.get_by_role("button", name="Start a class"))
    board.keyboard.press("Enter")
    link = board.locator('[data-key="class-link"]').inner_text()
    student = visit(f"http://{link}", viewport=PHONE, color_scheme="dark")
    wait_for_streamlit(student)
    tab_to(student, student.get_by_role("textbox", name="Your name"))
    student.keyboard.type("Student 1\n")
    expect(board.get_by_text("Student 1")).to_be_visible()

    tab_to(board, board.get_by_role("button", name="Send the class to"))
    board.keyboard.press("Enter")
    tab_to(board, board.get_by_role("textbox", name="Or paste the link"))
    board.keyboard.type("/lessons?lesson=outliers\n")
    tab_to(student, student.get_by_role("button", name="B) "))
    student.keyboard.press("Enter")
    expect(board.get_by_text("1 of 1 have predicted.")).to_be_visible()
    tab_to(board, board.get_by_role("button", name="Reveal the predictions"))
    board.keyboard.press("Enter")
    board.wait_for_selector(".dl-histogram")
    assert serious_faults(board) + serious_faults(student) == []


def test_by_touch_a_point_is_added_a_page_chosen_and_a_chart_scrolled_over(visit):
    page = visit("/?speed=max&epochs=5", viewport=PHONE, has_touch=True, is_mobile=True)
    wait_for_status(page, "finished")
    wait_for_streamlit(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= PHONE["width"]
    page.get_by_label("Speed").select_option("0.1")
    page.get_by_role("button", name="Play", exact=True).tap()
    page.get_by_role("button", name="Pause").tap()
    wait_for_status(page, "paused")
    old = shown(page, "run")
    page.get_by_label("Add or remove points").select_option(label="Add class 1")
    page.locator(".dl-brush").tap()
    wait_for_new_run(page, old)
    expect(page.locator(".dl-tip:visible")).to_have_count(0)

    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Compare").tap()
    page.wait_for_selector('[data-race="true"]')
    expect(page.get_by_role("button", name="Optimisers")).not_to_be_in_viewport()

    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Step by step").tap()
    page.locator(".dl-stepping .nsewdrag").hover(trial=True)  # once the sidebar is off it
    chart = page.locator(".dl-stepping .nsewdrag").bounding_box()
    touch = page.context.new_cdp_session(page).send
    for kind, rise in (("Start", 0), ("Move", 40), ("Move", 80), ("Move", 120)):
        finger = {"x": 200, "y": chart["y"] + 150 - rise}
        touch("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [finger]})
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 50")


@pytest.mark.parametrize("query", ["view=network", "view=threshold&validation_share=0.2"])
def test_every_control_of_the_player_is_reached_by_tab(visit, query):
    page = visit(f"/?{query}&speed=max")
    wait_for_status(page, "finished")
    wait_for_streamlit(page)
    # The arrow keys move among radio buttons, and a control's help is its description.
    skipped = "[type=radio]:not(:checked), .dl-help"
    kinds = "button, select, input, summary, [role=slider]"
    controls = page.locator(f"{PLAYER} :is({kinds}):visible:not({skipped})")
    controls.first.focus()
    for control in controls.all():
        expect(control).to_be_focused()
        page.keyboard.press("Tab")


def test_a_point_can_be_added_by_keyboard(visit):
    page = visit("/?speed=max&epochs=5")
    wait_for_status(page, "finished")
    old = shown(page, "run")
    page.get_by_label("Add or remove points").select_option(label="Add class 1")
    page.locator(".dl-brush").focus()
    for key in ("ArrowUp", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    wait_for_new_run(page, old)
    assert "added=" in page.url


def test_each_live_chart_has_a_summary_in_words(visit):
    page = visit("/?dataset=softmax&speed=max")
    wait_for_status(page, "finished")
    labels = [c.get_attribute("aria-label") for c in page.locator(".dl-body canvas").all()]
    assert [label.split(" at epoch 50.0: ")[0] for label in labels] == [
        "Decision boundary",
        "Weights",
        "Cross-entropy loss",
    ]
    assert "of the training points" in labels[0] and "true" in labels[1] and "accuracy" in labels[2]


def test_the_charts_follow_a_change_of_theme(visit):
    page = visit("/?speed=max", color_scheme="light")
    wait_for_streamlit(page)
    tick = page.locator(".dl-chart .xtick text").first
    light = page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).color")
    expect(tick).to_have_css("fill", light)
    page.emulate_media(color_scheme="dark")
    expect(tick).not_to_have_css("fill", light)
    page.get_by_test_id("stMainMenuButton").click()
    page.get_by_role("menuitemradio", name="Light").click()
    expect(tick).to_have_css("fill", light)
