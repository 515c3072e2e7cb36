import csv
import io
import threading

import numpy as np
import pytest

from descentlab.cli import main
from descentlab.errors import InputError
from descentlab.lessons import checker
from descentlab.lessons import pile as piles
from descentlab.lessons.checker import read_entry, replay
from descentlab.lessons.copies import find_copies
from descentlab.lessons.files import write_lesson
from descentlab.lessons.pile import Pile
from descentlab.lessons.results import Result, write_result
from descentlab.lessons.second_marker import second_marker
from descentlab.training.work import complete
from tests.lessons.handed_in import check_result, zipped

FREE = ["learning_rate", "hidden", "optimizer", "activation", "weights"]
UNUSUAL = {"learning_rate": 0.3, "hidden": (7, 5), "optimizer": "rmsprop"}
ESSAY = "The steps were so small that the weights hardly moved in ten epochs."


def result(lesson, student, settings=None, **signature):
    own = lesson.for_student(signature.get("student_id", "")).experiment
    fields = {"student": student, "lesson": lesson.title, **signature}
    return write_result(Result(experiment=own.replace(**settings or {}), **fields)).encode()


def copies(lesson, *results):
    return find_copies([read_entry(lesson, data) for data in results])


@pytest.mark.parametrize(
    ("settings", "suspect"),
    [
        ({}, False),
        ({"optimizer": "adam"}, False),
        ({"learning_rate": 0.5, "activation": "relu"}, False),
        ({"changes": [{"step": 0, "weights": [[0, 0, 0, 1], [0, 0, 1, -1], [0, 1, 0, 2]]}]}, False),
        ({"changes": [{"step": 0, "weights": [[0, 0, 0, 1.372]]}]}, True),
        ({"learning_rate": 0.437}, True),
        (UNUSUAL, True),
    ],
)
def test_equal_settings_are_pointed_out_only_if_chance_is_unlikely(make_lesson, settings, suspect):
    lesson = make_lesson(controls=FREE)
    found = copies(lesson, *(result(lesson, name, settings) for name in "AB"))
    assert found == ({0: 1, 1: 0} if suspect else {})


def test_in_an_honest_class_only_the_one_copy_is_found(make_lesson):
    lesson, random = make_lesson(controls=FREE), np.random.RandomState(0)
    offer = {
        "learning_rate": [0.01, 0.03, 0.1, 0.3],
        "hidden": ["8", "8,8", "16,8", "8,8,8"],
        "optimizer": ["adam", "adam", "sgd"],
    }
    picks = [{n: random.choice(values).item() for n, values in offer.items()} for _ in range(148)]
    results = [result(lesson, f"S{n}", p) for n, p in enumerate([*picks, UNUSUAL, UNUSUAL])]
    assert copies(lesson, *results) == {148: 149, 149: 148}


def test_equal_words_are_a_copy_unless_they_are_few_or_ones_own(make_lesson):
    lesson = make_lesson(written="Why?")
    said = [("A", ESSAY), ("B", ESSAY.upper()), ("C", "Too slow."), ("D", "Too slow.")]
    results = [result(lesson, name, written=words) for name, words in said]
    assert copies(lesson, *results) == {0: 1, 1: 0}
    assert not copies(lesson, results[0], result(lesson, " a", written=ESSAY))


def test_own_data_follows_the_id_and_gives_a_renamed_file_away(make_lesson):
    lesson = make_lesson(own_data=True)
    seeds = [lesson.for_student(typed).experiment.data_seed for typed in ("s1", " S 1", "s2")]
    assert seeds[0] == seeds[1] != seeds[2]
    assert seeds[0] == 3551877689  # saved results rest on it
    honest = result(lesson, "Student A", student_id="s1")
    renamed = honest.replace(b"Student A", b"Student B")
    forged = renamed.replace(b'"s1"', b'"s2"')
    assert check_result(lesson, honest)["status"] == "not met"
    assert "not that of the student ID 's2'" in check_result(lesson, forged)["reason"]
    assert "no student ID" in check_result(lesson, result(lesson, "C"))["reason"]
    assert copies(lesson, honest, renamed) == copies(lesson, honest, forged) == {0: 1, 1: 0}
    assert not copies(lesson, honest, result(lesson, "B", student_id="s2"))


def test_a_run_that_meets_its_goal_needs_no_twins(make_lesson, monkeypatch):
    monkeypatch.delattr(checker, "assess")
    lesson = make_lesson()
    assert check_result(lesson, result(lesson, "A", {"learning_rate": 0.5}))["status"] == "met"


def test_the_second_marker_gives_the_same_verdicts(make_lesson, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    lesson, arrived = make_lesson(), threading.Semaphore(0)
    replays = [(lesson.goal, lesson.experiment.replace(learning_rate=r)) for r in (0.5, 0.001)]

    class Verdicts(dict):
        def __setitem__(self, key, value):
            super().__setitem__(key, value)
            arrived.release()

    with second_marker(replays, verdicts := Verdicts()):
        assert all(arrived.acquire(timeout=60) for _ in replays)
    assert verdicts == {one: complete(replay(*one)) for one in replays}


def test_the_pile_and_the_command_give_one_table_for_a_zip(make_lesson, tmp_path, capsys):
    asked = {"text": "Which?", "choices": ["This", "That"], "answer": 2}
    lesson = make_lesson(question=[asked, asked], marked=True)
    answers = {"prediction": 2, "later_predictions": [1], "written": "=" + ESSAY}
    files = {n: result(lesson, n, {"learning_rate": 0.5}, **answers) for n in "AB"}
    (path := tmp_path / "all.zip").write_bytes(zipped(files | {"C": "?", ".DS_Store": ""}))
    (tmp_path / "rates.toml").write_text(write_lesson(lesson))
    assert main(["check", "rates", str(path), "--lessons", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    first, _, third = csv.DictReader(io.StringIO(printed))
    assert [first[n] for n in ("prediction", "prediction_2", "choices")] == [
        "right",
        "wrong",
        "B A",
    ]
    assert (first["same_as"], first["written"][:2]) == (f"{path}/B", "'=")
    assert (first["status"], third["status"]) == ("met", "broken")

    pile, table = Pile(), io.StringIO()
    pile.add(str(path), path.read_bytes())
    assert pile.lesson_among({"other": make_lesson(title="Other"), "rates": lesson}) is lesson
    progress = list(pile.mark(lesson))
    assert progress == sorted(progress) and progress[-1] <= 1
    checker.write_rows(lesson, pile.rows, table)
    assert table.getvalue() == printed


def test_a_pile_counts_each_file_once_and_replays_only_what_is_new(make_lesson, monkeypatch):
    lesson, pile = make_lesson(), Pile()
    pile.add("result.json", result(lesson, "A"))
    complete(pile.mark(lesson))
    monkeypatch.delattr(checker, "TrainingRun")
    for name in "AB":
        pile.add("result.json", result(lesson, name))
    complete(pile.mark(lesson))
    assert [row["file"] for row in pile.rows] == ["result.json", "result.json (2)"]
    monkeypatch.setattr(piles, "MAX_FILES", 2)
    with pytest.raises(InputError, match="json was left out"):
        pile.add("late.json", b"{}")
    assert len(pile.submissions) == 2
