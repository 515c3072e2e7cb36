import csv
from pathlib import Path

from playwright.sync_api import expect

from descentlab.lessons.drafts import Draft
from descentlab.lessons.files import pack
from tests.driver import PLAYGROUND, downloaded, goal_says, linked
from tests.lessons.handed_in import zipped


def test_marked_homework_goes_from_the_form_to_the_table_of_marks(visit, tmp_path):
    draft = Draft(
        title="Rings",
        text="A circle is $x^2$.",
        questions=[{"text": "x1*x2 or x2*x1?", "choices": "This\nThat", "answer": 2}],
        explanation="The secret.",
        written="Why?",
        controls=["model"],
        own_data=True,
        goal=[{"measure": "test_accuracy", "at_least": 0.9}],
    )
    page = visit(f"/make-a-lesson?dataset=circles&model=softmax&epochs=30&draft={draft.packed()}")
    preview = page.locator(".lesson-preview")
    expect(preview).to_contain_text("x1*x2 or x2*x1?")
    expect(preview.locator("math")).to_be_visible()
    page.get_by_text("Marked: keep").click()
    expect(preview).not_to_contain_text("The secret.")
    page.get_by_role("button", name="Try it as a student").click()

    page.get_by_label("Your student ID").fill("s1")
    page.get_by_label("Your answer").fill("A line cannot close.")
    page.get_by_role("button", name="B) That").click()
    page.get_by_role("combobox", name="Model").select_option("network")
    page.get_by_role("combobox", name="Speed").select_option("max")
    goal_says(page, "Met")
    page.get_by_role("button", name="Hand in").click()
    page.get_by_label("Your name").fill("Student 1")
    result = Path(downloaded(page, "Download your result", tmp_path)).read_text()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Back to the form").click()

    page.get_by_role("button", name="Get the link and the file").click()
    assert "secret" not in Path(downloaded(page, "the students' file", tmp_path)).read_text()
    own = downloaded(page, "Download your file", tmp_path)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Mark homework").click()
    expect(page.get_by_role("button", name="Choose the lesson")).to_be_visible()
    files = {"a.json": result, "b.json": result.replace("Student 1", "Student 2")}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    page.locator("input[type=file]").set_input_files(tmp_path / "all.zip")
    expect(page.get_by_text("These results are for")).to_contain_text("Rings")
    page.get_by_role("button", name="Choose the lesson").click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(own)
    expect(page.get_by_text("2 met, 2 the same as another")).to_be_visible()
    expect(page.get_by_test_id("stText")).to_have_text("A line cannot close.")

    page.get_by_role("button", name="Open this run").click()
    page.wait_for_selector(PLAYGROUND)
    page.wait_for_url("**model=network*")
    assert linked(page).data_seed != 0
    page.get_by_role("link", name="Mark homework").click()
    with Path(downloaded(page, "Download the CSV", tmp_path)).open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["student_id"], row["prediction"], row["same_as"]) == (
        "s1",
        "right",
        "all.zip/b.json",
    )


def test_a_presented_lesson_is_large_and_its_code_is_in_view(visit, make_lesson):
    asked = {"text": "Which?", "choices": ["This", "That", "Neither"], "answer": 1}
    lesson = make_lesson(text="Some words. " * 30, question=[asked, asked])
    page = visit(
        f"/lessons?present=1&shared={pack(lesson)}", viewport={"width": 1280, "height": 720}
    )
    size = page.locator(".dl-markup").first.evaluate("words => getComputedStyle(words).fontSize")
    assert float(size.removesuffix("px")) >= 22
    expect(page.locator(".dl-goal")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
