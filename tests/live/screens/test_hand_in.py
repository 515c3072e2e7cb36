"""Homework, as a student does it: several questions, own data, a written answer, no answers."""

import json
from base64 import b64encode

import pytest

from descentlab.lessons.catalogue import FOLDER_VARIABLE, load_catalogue
from descentlab.lessons.files import pack, unsqueeze, write_lesson
from descentlab.site.lab import SiteLab
from descentlab.site.packs import public_lessons
from tests.lessons.handed_in import check_result
from tests.live.questions import QUESTIONS
from tests.live.tab import Tab


@pytest.fixture
def homework(make_lesson):
    return make_lesson(
        question=QUESTIONS,
        explanation="Because of the secret.",
        written="Why?",
        own_data=True,
        marked=True,
        goal={"measure": "train_accuracy", "at_least": 0.7},
    )


def test_homework_is_done_across_a_reload_and_handed_in_on_the_site(homework):
    tab = Tab(lab=SiteLab(), shared=pack(homework))
    tab.press("Hand in")
    tab.press("Download your result")
    assert "student ID" in tab.alerts[0]
    tab.set("hand-in", "false")
    tab.watch_to_the_end()
    assert tab.nodes["goal-standing"]["text"] == "needs your student ID"
    tab.set("own-data", "S-17")
    tab.press("A) This")
    tab.press("Take back")
    tab.press("B) That")
    assert not tab.start["playing"]
    tab.press("A) Up")
    assert tab.start["playing"]
    tab.set(tab.key("Your answer"), "It moves\nfurther.")
    tab.set("learning_rate", 0.5)

    tab = Tab("", tab.stored, SiteLab(), **tab.query)
    tab.watch_to_the_end()
    assert tab.nodes["goal-standing"]["text"] == "Met"
    assert not {"explanation", "show-explanation"} & set(tab.nodes)
    tab.press("Hand in")
    assert tab.nodes["student-id"]["disabled"] and "result-gaps" not in tab.nodes
    tab.set("student", "Student 1")
    tab.press("Download your result")
    row = check_result(homework, tab.downloads["rates-student-1-s-17.json"].encode())
    assert (row["status"], row["student_id"], row["written"]) == (
        "met",
        "S-17",
        "It moves\nfurther.",
    )
    assert (row["prediction"], row["prediction_2"]) == ("right", "wrong")
    assert row["settings"] == "learning_rate=0.5"


def test_a_marked_lessons_answers_reach_no_link_and_no_page(homework, tmp_path, monkeypatch):
    text = write_lesson(homework)
    (tmp_path / "week.toml").write_text(text)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    opened = Tab("lessons", contents=1)
    opened.press("Open a lesson")
    opened.set("lesson-file", b64encode(text.encode()).decode())
    links = [unsqueeze(link).decode() for link in (pack(homework), opened.query["shared"])]
    on_a_site = public_lessons(tmp_path)["week.toml"]
    for copy in (*links, on_a_site, write_lesson(load_catalogue().lessons["week"])):
        assert "secret" not in copy and "answer" not in copy and "Second?" in copy
    tab = Tab("lessons", {"shown:week": "explanation"}, lesson="week")
    assert "secret" not in json.dumps(tab.nodes) and "explanation" not in tab.nodes


def test_an_unmarked_lesson_answers_each_question_in_the_end(make_lesson):
    tab = Tab("lessons", shared=pack(make_lesson(question=QUESTIONS)))
    tab.press("B) That")
    assert "show-explanation" not in tab.nodes
    tab.press("Hand in")
    assert tab.nodes["result-gaps"]["text"] == "You have not answered 1 question."
    tab = tab.reloaded()
    tab.press("A) Up")
    tab.press("Stuck?")
    html = tab.nodes["explanation"]["html"]
    assert "1. You predicted it:</b> That" in html and "2. The answer:</b> Level" in html


def test_every_dataset_on_offer_is_accepted(make_lesson):
    tab = Tab("lessons", shared=pack(make_lesson(controls=["dataset", "epochs"], budget=10)))
    offered = [name for name, _ in tab.nodes["dataset"]["choices"]]
    assert "iris" in offered and "linear" not in offered
    for name in offered:
        tab.set("dataset", name)
        assert not tab.alerts and tab.nodes["dataset"]["value"] == name


def test_a_continued_run_says_so(make_lesson):
    changes = [{"step": 60, "settings": {"learning_rate": 0.5}}]
    tab = Tab("lessons", shared=pack(make_lesson(experiment={"epochs": 4, "changes": changes})))
    assert "continued at epoch 2 with learning rate 0.5" in tab.nodes["continued"]["text"]
