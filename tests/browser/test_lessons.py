import csv
import io
import re

from playwright.sync_api import expect

from descentlab.cli import main
from tests.driver import (
    PHONE,
    PLAYER,
    PLAYGROUND,
    choose,
    downloaded,
    goal_says,
    nudge,
    shown,
    wait_for_new_run,
    wait_for_status,
)
from tests.lessons.course import LESSONS


def marked(page, lesson, folder, capsys):
    page.get_by_role("button", name="Hand in").click()
    page.get_by_label("Your name").fill("Student 1")
    assert main(["check", lesson, downloaded(page, "Download your result", folder)]) == 0
    return next(csv.DictReader(io.StringIO(capsys.readouterr().out)))


def test_predict_run_solve_read_and_hand_in(visit, tmp_path, capsys):
    page = visit("/lessons?lesson=outliers&speed=max")
    wait_for_status(page, "paused")
    assert shown(page, "epoch") == "0"
    page.get_by_text("B) Between").click()
    goal_says(page, "Not yet")
    expect(page.get_by_text("You predicted it")).to_be_hidden()
    choose(page, "Loss", "Huber")
    goal_says(page, "Met")
    expect(page.get_by_text("You predicted it")).to_be_visible()
    page.reload()
    goal_says(page, "Met")
    row = marked(page, "outliers", tmp_path, capsys)
    assert (row["student"], row["status"], row["prediction"]) == ("Student 1", "met", "right")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Next").dblclick()
    page.wait_for_url("**lesson=optimiser-race*")
    page.reload()
    page.get_by_role("button", name="Contents").click()
    page.get_by_role("button", name="7. Outliers and Huber loss ✓").click()
    expect(page.get_by_text("You said: Between")).to_be_visible()
    expect(page.get_by_role("combobox", name="Loss")).to_have_value("huber")
    reset = page.get_by_role("button", name="Reset")
    reset.press("Enter")
    expect(page.get_by_role("combobox", name="Loss")).to_have_value("squared")
    expect(reset).to_be_focused()


def test_xor_is_solved_by_setting_three_weights(visit):
    page = visit("/lessons?lesson=xor-by-hand")
    goal_says(page, "75.0%")
    for source, target, value in (
        ("x₁", "layer 1, unit 2", "-1"),
        ("x₂", "layer 1, unit 2", "1"),
        ("layer 1, unit 2", "class 1", "2"),
    ):
        page.get_by_role("button", name="Edit a weight").click()
        old = shown(page, "run")
        page.get_by_label("To", exact=True).select_option(label=target)
        page.get_by_label("From", exact=True).select_option(label=source)
        page.get_by_label("Weight", exact=True).fill(value)
        page.keyboard.press("Enter")
        wait_for_new_run(page, old)
    goal_says(page, "Met")


def test_next_opens_each_lessons_own_view_and_back_returns(visit):
    page = visit("/lessons?lesson=backpropagation&speed=max")
    wait_for_status(page, "paused")
    nudge(page, "Learning rate")
    goal_says(page, "Not yet")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(PLAYER)).to_have_attribute("data-view", "overview")
    page.go_back()
    expect(page.get_by_role("heading", name="How a network learns")).to_be_visible()
    expect(page).to_have_url(re.compile("learning_rate=1"))


def test_on_a_phone_the_goal_controls_and_picture_share_a_screen(visit):
    page = visit("/lessons?lesson=overfitting", viewport=PHONE)
    wait_for_status(page, "paused")
    goal = page.locator(".dl-goal").bounding_box()
    slider = page.locator(".dl-slider").first.bounding_box()
    picture = page.get_by_test_id("field").bounding_box()
    assert goal["y"] < picture["y"] < slider["y"]
    assert slider["y"] + slider["height"] - goal["y"] < PHONE["height"]
    assert picture["x"] + picture["width"] <= PHONE["width"]
    page.get_by_role("button", name="C) ").click()
    expect(page.get_by_test_id("field")).to_be_in_viewport(ratio=1)


def test_the_first_lesson_has_no_play_bar_and_a_term_explains_itself(visit):
    page = visit("/lessons")
    goal_says(page, "Not yet")
    expect(page.get_by_role("button", name="+1 epoch")).to_be_hidden()
    meaning = page.get_by_text("One example in the data")
    expect(meaning).to_be_hidden()
    page.locator(".dl-term").first.click()
    expect(meaning).to_be_in_viewport(ratio=1)


def test_every_lesson_has_its_question_and_goal_in_view_at_a_projector(visit):
    page = visit("/lessons?present=1")
    for lesson in LESSONS.values():
        expect(page.get_by_role("heading", name=lesson.title)).to_be_in_viewport()
        expect(page.locator(".dl-goal")).to_be_in_viewport(ratio=1)
        if lesson is not LESSONS["project"]:
            page.get_by_role("button", name="Next").click()


def test_a_teacher_makes_a_lesson_that_a_student_solves(visit, tmp_path, capsys):
    teacher = visit("/make-a-lesson?dataset=circles&hidden=1&epochs=20")
    words = '<img src="/fetched"> :color[a]{background="url(/fetched)"}'
    teacher.get_by_label("Title").fill("<b>Rings</b>")
    for label, option in (("Students may change", "Hidden layers"), ("goal is", "Test accuracy")):
        box = teacher.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)  # a long list draws only the options that are in sight
        teacher.get_by_role("option", name=option).click()
        teacher.keyboard.press("Escape")
    teacher.get_by_label("Per cent").fill("90")
    teacher.get_by_role("textbox", name="A few sentences").fill(words)
    teacher.get_by_role("link", name="Playground", exact=True).click()
    teacher.wait_for_selector(PLAYGROUND)
    teacher.reload()
    teacher.get_by_role("link", name="Make a lesson").click()
    teacher.wait_for_url("**/make-a-lesson?*draft=*")
    teacher.reload()
    teacher.get_by_role("textbox", name="The explanation").fill("Typed last.")
    teacher.get_by_role("button", name="Get the link and the file").click()
    lesson_file = downloaded(teacher, "Download the file", tmp_path)
    expect(teacher.get_by_role("dialog")).to_contain_text("this computer only")
    link = teacher.get_by_role("dialog").locator("pre code").inner_text()

    student = visit(f"{link}&speed=max")
    requests = []
    student.on("request", lambda request: requests.append(request.url))
    goal_says(student, "Not yet")
    expect(student.get_by_role("heading")).to_have_text(re.compile("<.?b>.?Rings"))
    expect(student.get_by_text('<img src="/fetched">')).to_be_visible()
    student.get_by_role("textbox", name="Hidden layers").fill("6")
    student.keyboard.press("Enter")
    goal_says(student, "Met")
    expect(student.get_by_text("Typed last.")).to_be_visible()
    assert not [url for url in requests if "fetched" in url]
    row = marked(student, lesson_file, tmp_path, capsys)
    assert (row["status"], row["epochs"], row["settings"]) == ("met", "20.0", "hidden=6")
    assert main(["check", link, row["file"]]) == 0 and ",met," in capsys.readouterr().out


def test_the_pop_up_stays_for_a_refusal_and_closes_on_a_lesson(visit, app_url):
    page = visit("/lessons?contents=1")
    page.get_by_role("button", name="Open a lesson").click()
    link = page.get_by_role("textbox", name="Or a lesson's link")
    link.fill("not a link")
    link.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("This link")
    expect(link).to_have_value("not a link")
    link.fill(f"{app_url}/lessons?lesson=outliers")
    link.press("Enter")
    page.wait_for_url("**lesson=outliers*")
    expect(link).to_be_hidden()

    page.get_by_role("link", name="Make a lesson").click()
    page.get_by_role("button", name="Edit a lesson").click()
    page.get_by_role("button", name="One of the Lessons").click()
    page.get_by_role("menuitem", name="An optimiser race").click()
    expect(page.get_by_role("textbox", name="Title")).to_have_value("An optimiser race")
    expect(link).to_be_hidden()
