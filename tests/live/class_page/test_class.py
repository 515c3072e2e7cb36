import csv
import io
import json
import sqlite3
from pathlib import Path

import pytest

from descentlab import Run
from descentlab.classroom import database, student, teacher
from descentlab.live.class_page.screen import served_screens
from descentlab.live.lab import Lab

V1 = Path(__file__).parents[2] / "fixtures" / "v1"


def everything(tab):
    return json.dumps([tab.nodes, tab.stored, tab.history], ensure_ascii=False)


def points(board):
    traces = json.loads(board.nodes["attempts-chart"]["figure"])["data"]
    return {t["name"]: list(zip(t["x"], t["y"], t["customdata"], strict=True)) for t in traces}


def results(room):
    room.manage("class-csv")
    return list(csv.DictReader(io.StringIO(room.teacher.downloads[f"class-{room.code}.csv"][1:])))


def test_students_follow_the_teacher_once_and_late_ones_catch_up(room):
    early = room.join("Student 1")
    assert early.page == "class" and room.teacher.nodes["names-here"]["text"] == "Student 1"
    room.send()
    late = room.join("Student 1")
    assert early.page == late.page == "lessons" and late.nodes["title"]["text"] == "Rates"
    assert room.teacher.nodes["names-here"]["text"] == "Student 1 · Student 1 (2)"
    early.set("learning_rate", 0.5)
    early.go_to("")
    room.teacher.press("Reveal")
    room.beat()
    assert early.page == "" and early.nodes["follow"]["label"] == "Go to: Rates"
    room.send()
    assert early.page == "lessons" and early.query["learning_rate"] == "0.5"


def test_predictions_are_hidden_until_revealed_and_only_first_timely_ones_count(room):
    students = [room.join(f"Student {n}") for n in range(4)]
    room.send()
    for tab, choice in zip(students, "ABB", strict=False):
        tab.press(f"{choice})")
    students[0].go_to("lessons", **students[0].query | {"prediction": "2"})
    room.beat()
    board = room.teacher
    assert board.nodes["predicted"]["text"] == "3 of 4 have predicted."
    assert not {"bar-1", "attempts-chart"} & set(board.nodes)
    board.press("Reveal")
    students[3].press("B)")
    room.beat()
    assert [board.nodes[f"bar-{n}"]["label"] for n in (1, 2)] == ["1", "2"]
    empty = json.loads(board.nodes["attempts-chart"]["figure"])["layout"]
    assert not empty["xaxis"]["showticklabels"] and not empty["yaxis"]["showticklabels"]
    assert "✓" not in board.nodes["choice-2"]["html"]
    board.press("Mark the answer")
    assert "✓" in board.nodes["choice-2"]["html"]


def test_attempts_carry_the_servers_own_scores_and_one_goes_on_show_without_its_name(room):
    first, second = room.join("First"), room.join("Second")
    room.send()
    room.attempt(first, 0.0001)
    room.attempt(first, 0.5)
    second.set("learning_rate", 0.001)
    second.tell(kind="frames", playhead=second.playhead | {"ended": True})  # it has trained nothing
    room.beat()
    board = room.teacher
    board.press("Reveal")
    assert board.nodes["met"]["label"] == "1 of 2 have met the goal."
    shown = points(board)
    for rate, score, _ in shown["goal met"] + shown["goal not met"]:
        run = Run(room.lesson.experiment.replace(learning_rate=rate))
        run.finish()
        assert score == run.metrics["train_accuracy"]
    ((rate, _, (number,)),) = shown["goal met"]
    board.set("attempts-chart", f"attempt,{number}")
    assert board.start["playing"] and "First" not in everything(board) and rate == 0.5
    board.press("Show the name")
    assert board.nodes["whose"]["text"] == "First’s run: learning rate 0.5"
    board.press("Back to the board")
    board.press("Leaderboard")
    leaders = [node["label"] for key, node in board.nodes.items() if key.startswith("leader ")]
    assert [label.split(":")[0] for label in leaders] == ["1. First", "2. Second"]


def test_a_class_can_be_sent_to_an_experiment(room):
    tab = room.join("Student")
    room.send("/?dataset=circles&samples=40&epochs=3&speed=max")
    assert (tab.page, tab.query["dataset"]) == ("", "circles")
    tab.set("hidden", "2,2")
    tab.watch_to_the_end()
    tab.set("dataset", "xor")
    tab.watch_to_the_end()
    room.beat()
    assert [x for x, _, _ in points(room.teacher)["a run"]] == ["2-2"]


def test_a_reload_and_a_restart_lose_nothing(room):
    tab = room.join("Student")
    room.send()
    tab.press("B)")
    database._at.cache_clear()
    for one in (tab, room.teacher):
        one.connect(Lab(served_screens))
    tab = room.tab(tab.page, tab.stored, **tab.query)
    room.attempt(tab, 0.5)
    row = results(room)[0]
    assert [row[name] for name in ("student", "prediction", "right", "attempts", "met")] == [
        *("Student", "B", "yes", "1", "yes")
    ]


def test_only_the_private_link_opens_the_board_and_it_leaves_the_address(room):
    secret = room.private_query["board"]
    token = room.join("Student").stored["class"]
    for query in ({"teach": room.code}, {"board": room.code}, {"board": token}, {"board": ""}):
        assert "class-code" not in room.tab("class", **query).nodes
    forged = room.tab("class", {f"board:{room.code}": room.code}, teach=room.code)
    assert "class-code" not in forged.nodes
    other = room.tab("class", board=secret)
    assert other.history == [("class", {"teach": room.code})]
    assert secret.encode() not in b"".join(
        p.read_bytes() for p in database.shared().path.parent.iterdir()
    )


def test_no_message_of_a_student_reads_or_changes_the_board_or_another_student(room):
    other, tab = room.join("Somebody Else"), room.join("Student")
    room.send()
    other.press("A)")
    room.attempt(other, 0.5)
    room.teacher.press("Reveal")
    room.teacher.press("Leaderboard")
    keys = set(room.teacher.nodes)
    for dialog in ("send", "manage"):
        room.teacher.set(dialog, "true")
        keys |= set(room.teacher.nodes)
    before = results(room)
    for page in ("class", "lessons"):
        tab.go_to(page, code=room.code) if page == "class" else tab.go_to(page)
        for key in sorted(keys - {"present"}):
            for value in ("true", "1", "attempt,1"):
                tab.at_once({"kind": "control", "key": key, "value": value})
                assert "Somebody" not in everything(tab)
    room.beat()
    assert results(room) == before and not tab.downloads
    assert room.private_query["board"] not in everything(tab)


def test_a_removed_student_is_told_and_a_deleted_class_leaves_nothing(room):
    tab, other = room.join("=1+1"), room.join("Student")
    room.send()
    other.press("A)")
    assert results(room)[0]["student"] == "'=1+1"
    room.manage("student", 2)
    room.manage("remove")
    other.go_to("class")
    assert "no longer" in other.nodes["class-notice"]["text"] and "class" not in other.stored
    assert room.teacher.nodes["predicted"]["text"] == "0 of 1 have predicted."
    room.manage("delete")
    assert (
        "banner" not in tab.nodes
        and "start" in room.teacher.nodes
        and not room.teacher.stored.get(f"board:{room.code}")
    )
    with database.shared().transaction() as sql:
        for table in ("classes", "activities", "students", "predictions", "attempts"):
            assert sql.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_codes_are_taken_as_typed_and_guessing_is_slowed(room):
    tab = room.tab("class")
    tab.set("code", f" {room.code[:3].lower()}-{room.code[3:]} ")
    tab.set("join")
    assert tab.alerts == ["Type a name of up to 40 letters."]
    tab.set("name", "Student")
    tab.set("join")
    assert "joined" in tab.nodes
    guesser = room.tab("class", code="AAAAA")
    guesser.set("name", "Guesser")
    for _ in range(10):
        guesser.set("join")
        assert "no class with this code" in guesser.alerts[0]
    guesser.set("code", room.code)
    guesser.set("join")
    assert "Too many" in guesser.alerts[0]


def test_classes_students_and_attempts_are_bounded(room, monkeypatch):
    monkeypatch.setattr(teacher, "MOST_CLASSES", 1)
    monkeypatch.setattr(student, "MOST_STUDENTS", 1)
    monkeypatch.setattr(student, "MOST_ATTEMPTS", 1)
    second = room.tab("class")
    second.press("Start a class")
    tab = room.join("Student")
    assert "classes already" in second.alerts[0] and "full" in room.join("Another").alerts[0]
    room.manage("joinable", "false")
    assert "closed" in room.join("Another").alerts[0]
    room.send()
    for rate in (0.0001, 0.0002, 0.5, 0.6):
        room.attempt(tab, rate)
    assert (results(room)[0]["attempts"], results(room)[0]["met"]) == ("2", "yes")


def test_a_file_of_version_1_opens_whole(room, tmp_path, monkeypatch):
    monkeypatch.setenv(database.FOLDER_VARIABLE, str(tmp_path / "old"))
    (tmp_path / "old").mkdir()
    sqlite3.connect(tmp_path / "old" / "classes.sqlite3").executescript(
        (V1 / "classes.sql").read_text()
    )
    room.tabs.clear()
    room.teacher, room.code = room.tab("class", board="the-key"), "ABC234"
    assert list(results(room)[0].values()) == [
        "Student 1",
        "Rates",
        "B",
        "yes",
        "1",
        "yes",
        "train_accuracy",
        "0.9",
    ]
    assert room.tab("class", {"class": "the-token"}).nodes["title"]["text"] == "Rates"


@pytest.mark.parametrize(
    ("script", "cause"), [("PRAGMA user_version = 2", "newer release"), (None, "cannot use")]
)
def test_a_file_that_cannot_be_used_gets_a_message(room, tmp_path, monkeypatch, script, cause):
    path = tmp_path / "other" / "classes.sqlite3"
    path.parent.mkdir()
    sqlite3.connect(path).executescript(script) if script else path.write_text("no database" * 99)
    monkeypatch.setenv(database.FOLDER_VARIABLE, str(path.parent))
    tab = room.tab("class")
    tab.press("Start a class")
    assert cause in tab.alerts[0]
