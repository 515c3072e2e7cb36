import re

from playwright.sync_api import expect

from descentlab.lessons.files import pack
from tests.driver import PHONE, nudge, settle, type_in, wait_for_status, wait_for_streamlit


def test_a_class_joins_predicts_and_sees_one_students_run_on_the_projector(visit, make_lesson):
    question = {
        "text": "Which rate is best?",
        "choices": ["A small one", "A large one"],
        "answer": 2,
    }
    board = visit("/class?present=1", viewport={"width": 1280, "height": 720})
    board.get_by_role("button", name="Start a class").click()
    link = board.locator('[data-key="class-link"]')
    for part in (link, board.get_by_role("img", name="QR code"), board.locator(".dl-class-code")):
        expect(part).to_be_in_viewport(ratio=1)

    phone = visit(f"http://{link.inner_text()}", viewport=PHONE, has_touch=True)
    phone.wait_for_selector("#dl-early", state="detached")
    type_in(phone, "Your name", "<b>Student</b>")
    expect(board.get_by_text("<b>Student</b>")).to_be_visible()
    board.get_by_role("button", name="Send the class to").click()
    type_in(
        board,
        "Or paste the link of a lesson or an experiment",
        f"/?shared={pack(make_lesson(question=question))}",
    )
    phone.get_by_role("button", name="B)").click()
    expect(board.get_by_text("1 of 1 have predicted.")).to_be_visible()
    phone.get_by_label("Speed").select_option("max")
    nudge(phone, "Learning rate", "End")
    settle(phone)
    phone.reload()
    wait_for_streamlit(phone)
    expect(phone.get_by_text(re.compile("You are in class .* as <b>Student</b>"))).to_be_visible()
    wait_for_status(phone, "finished")

    board.reload()
    board.get_by_role("button", name="Reveal the predictions").click()
    board.get_by_label("Leaderboard").check()
    board.locator(".scatterlayer .point").first.wait_for()
    board.locator(".scatterlayer .point").last.click(force=True)
    expect(board.get_by_text(re.compile("^A student’s run"))).to_be_visible()
    expect(board.get_by_text("<b>Student</b>")).to_have_count(0)
    board.wait_for_selector('[data-kind="field"] canvas[aria-label]')
