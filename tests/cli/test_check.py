import csv
import io
import os
import shutil

import pytest

from descentlab.cli import main
from descentlab.lessons.catalogue import BUILT_IN, FOLDER_VARIABLE, load_catalogue
from descentlab.lessons.results import Result, write_result


@pytest.fixture
def homework(tmp_path):
    lesson = load_catalogue().lessons["outliers"]
    folder = tmp_path / "homework"
    (folder / "late").mkdir(parents=True)
    for name, fields, prediction in (
        ("a.json", {"loss": "huber"}, 2),
        ("b.json", {}, 1),
        ("late/c.json", {"outliers": 0}, None),
    ):
        experiment = lesson.experiment.replace(**fields)
        result = Result(student=f"Élève {name[-6]}", prediction=prediction, experiment=experiment)
        (folder / name).write_text(write_result(result), "utf-8-sig")
    (folder / "photo.png").write_bytes(b"\x89PNG\r\n")
    (folder / ".DS_Store").write_bytes(b"\0")
    return folder


@pytest.fixture
def own_lessons(tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    shutil.copy(BUILT_IN / "07-outliers.toml", folder / "week-1.toml")
    (folder / "week-2.toml").write_text('format = "descentlab-lesson"\nversion = 1')
    return folder


def test_every_file_in_a_folder_gets_a_row(homework, capsys):
    assert main(["check", "outliers", str(homework), str(homework / "a.json")]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["student"], row["status"], row["prediction"]) for row in rows] == [
        ("Élève a", "met", "right"),
        ("Élève b", "not met", "wrong"),
        ("Élève c", "refused", ""),
        ("", "broken", ""),
    ]
    assert float(rows[0]["weight_error"]) < 0.25 < float(rows[1]["weight_error"])


def test_a_lesson_file_and_an_output_beside_the_results_can_be_used_twice(homework):
    lesson, marks = shutil.copy(BUILT_IN / "07-outliers.toml", homework), homework / "marks.csv"
    for _ in range(2):
        assert main(["check", str(lesson), str(homework), "-o", str(marks)]) == 0
        assert marks.read_bytes().startswith(b"\xef\xbb\xbffile,student,")
        assert len(marks.read_text("utf-8-sig").splitlines()) == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "nope", "homework"], "there is no lesson 'nope'"),
        (["check", "nope.toml", "homework"], "nope.toml: cannot be read"),
        (["check", "outliers", "nope"], "there is no file or folder nope"),
        (["check", "outliers", "homework", "-o", "homework/a.json"], "must end in .csv"),
        (["check", "outliers", "homework", "-o", "nope/marks.csv"], "cannot write"),
        (["lessons", "--lessons", "nope"], "--lessons must be a folder"),
        (["--lessons", "nope"], "--lessons must be a folder"),
    ],
)
def test_bad_input_is_one_line(homework, capsys, monkeypatch, arguments, cause):
    monkeypatch.chdir(homework.parent)
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert not out and cause in err and len(err.splitlines()) == 1


def test_lessons_are_listed_one_a_line_despite_a_mistake(own_lessons, capsys):
    assert main(["lessons", "--lessons", str(own_lessons)]) == 0
    out, err = capsys.readouterr()
    names = [line.split()[0] for line in out.splitlines()]
    assert names == ["week-1", *load_catalogue(BUILT_IN).lessons]
    assert err == "descentlab: week-2.toml: title: is missing\n"


def test_serve_hands_the_folder_to_the_app(own_lessons, monkeypatch):
    offered = []
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(
        "streamlit.web.cli.main", lambda *_, **__: offered.extend(load_catalogue().lessons)
    )
    assert main(["serve", "--port", "0", "--lessons", str(own_lessons)]) == 0
    assert os.environ[FOLDER_VARIABLE] == str(own_lessons) and offered[0] == "week-1"
