import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descentlab.experiment.experiment import SETTINGS
from descentlab.lessons.checker import write_rows
from descentlab.lessons.results import Result, write_result
from descentlab.lessons.rules import attempt
from descentlab.lessons.timing import add_in_a_loop
from descentlab.training.run import TrainingRun
from descentlab.training.trainer import Trainer
from tests.lessons.handed_in import check_result


def handed_in(lesson, student="Student 1", **fields):
    experiment = lesson.experiment.replace(**fields)
    return write_result(
        Result(student=student, lesson=lesson.title, experiment=experiment)
    ).encode()


def midway(**fields):
    return [{"step": 3, "settings": fields}]


def test_the_numbers_come_from_a_replay(make_lesson):
    lesson = make_lesson()
    run = TrainingRun(lesson.experiment.replace(learning_rate=0.5))
    run.finish()
    rows = run.dataset.train
    right = run.outputs(run.dataset.inputs[rows]).argmax(axis=1) == run.dataset.targets[rows]
    row = check_result(lesson, handed_in(lesson, learning_rate=0.5))
    assert (row["status"], row["train_accuracy"]) == ("met", right.mean())
    assert (row["epochs"], row["settings"]) == (10, "learning_rate=0.5")


def test_claims_in_a_result_count_for_nothing(make_lesson):
    lesson = make_lesson()
    claims = {"status": "met", "train_accuracy": 1.0, "goal": [], "controls": ["epochs"]}
    row = check_result(lesson, json.dumps(json.loads(handed_in(lesson)) | claims).encode())
    assert row == check_result(lesson, handed_in(lesson))
    assert row["status"] == "not met"
    assert row["reason"].startswith("Training accuracy at least 80% (got ")


def test_a_diverged_run_meets_no_goal(make_lesson):
    lesson = make_lesson(
        experiment={"dataset": "linear"}, goal={"measure": "updates", "at_most": 10**6}
    )
    row = check_result(lesson, handed_in(lesson, learning_rate=10))
    assert (row["status"], row["reason"]) == ("not met", "the run diverged")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"hidden": [8, 8]}, "hidden is locked at 3 (got 8,8)"),
        ({"dataset": "blobs"}, "dataset is locked at moons (got blobs)"),
        ({"model": "softmax"}, "model is locked at network (got softmax)"),
        ({"data_seed": 1}, "data_seed is locked"),
        ({"samples": 100_000}, "samples is locked"),
        ({"epochs": 21}, "budget of 20 (got 21)"),
        ({"changes": midway(epochs=100_000)}, "budget of 20 (got 100,000)"),
        ({"changes": midway(optimizer="adam")}, "optimizer is locked, and was changed"),
        ({"changes": [{"step": 0, "settings": {"l2": 0.1}}]}, "l2 is locked, and was changed"),
        ({"changes": [{"step": 0, "weights": [[0, 0, 0, 1]]}]}, "weights may not be set"),
        ({"added": [[0, 0, 1]]}, "points may not be added or removed"),
        ({"removed": [5]}, "points may not be added or removed"),
    ],
)
def test_a_broken_rule_is_refused_before_any_training(make_lesson, monkeypatch, fields, reason):
    lesson = make_lesson(controls=["learning_rate", "epochs"], budget=20)
    monkeypatch.delattr(Trainer, "advance")
    row = check_result(lesson, handed_in(lesson, **fields))
    assert (row["status"], row["student"]) == ("refused", "Student 1")
    assert reason in row["reason"]


@pytest.mark.parametrize(
    "fields", [{"epochs": 100_000}, {"hidden": [128] * 8, "epochs": 2000}], ids=["long", "wide"]
)
def test_what_a_lesson_leaves_free_still_has_limits(make_lesson, monkeypatch, fields):
    lesson = make_lesson(controls=["hidden", "epochs"])
    monkeypatch.delattr(Trainer, "advance")
    assert check_result(lesson, handed_in(lesson, **fields))["status"] == "refused"


@pytest.mark.parametrize(
    ("controls", "fields"),
    [
        (["learning_rate"], {"changes": midway(learning_rate=0.5, optimizer="sgd")}),
        (["weights"], {"changes": [{"step": 4, "weights": [[0, 0, 0, 1]]}]}),
        (["points"], {"added": [[0, 0, 1]], "removed": [5]}),
        (["model"], {"model": "softmax"}),
        (["dataset"], {"dataset": "blobs"}),
    ],
)
def test_what_is_free_is_replayed(make_lesson, controls, fields):
    lesson = make_lesson(controls=controls)
    assert check_result(lesson, handed_in(lesson, **fields))["epochs"] == 10


def test_a_setting_that_a_free_one_brings_in_is_still_locked(make_lesson):
    lesson = make_lesson(controls=["dataset"])
    row = check_result(lesson, handed_in(lesson, dataset="blobs", classes=2))
    assert row["reason"] == "classes is locked at 3 (got 2)"


def test_a_teachers_own_changes_must_stay(make_lesson):
    lesson = make_lesson(experiment={"epochs": 2, "changes": midway(l2=0.5)})
    assert check_result(lesson, handed_in(lesson))["epochs"] == 2
    assert check_result(lesson, handed_in(lesson, changes=[]))["status"] == "refused"


def test_an_attempt_takes_only_what_is_free(make_lesson):
    linear = {"experiment": {"dataset": "linear"}, "goal": {"measure": "test_r2", "at_least": 1}}
    experiment = attempt(make_lesson(controls=["inputs"], **linear), {"inputs": "5", "l2": "1"})
    assert (len(experiment.true_weights), experiment.l2) == (5, 0)


def test_a_result_for_another_lesson_is_refused_even_if_it_would_meet_the_goal(make_lesson):
    goal = {"measure": "updates", "at_least": 1}
    lesson, other = make_lesson(goal=goal), make_lesson(title="Rings", goal=goal)
    assert check_result(lesson, handed_in(lesson))["status"] == "met"
    assert check_result(lesson, handed_in(other))["status"] == "refused"


def test_a_result_for_another_lesson_says_which(make_lesson):
    other = make_lesson(title="Rings", experiment={"dataset": "circles"})
    assert "made for the lesson 'Rings'" in check_result(make_lesson(), handed_in(other))["reason"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"{", b"", "not valid JSON"),
        (b"descentlab-result", b"descentlab-experiment", "format must be"),
        (b'"version": 1', b'"version": 7', "reads version 1"),
        (b'"experiment"', b'"other"', "experiment: is missing"),
        (b'"noise": 0.2', b'"noise": NaN', "experiment: noise must be"),
        (b'"Student 1"', b"[]", "student: must be a valid string"),
        (b'"Student 1"', b'"\\ud800"', "student: "),
    ],
)
def test_a_broken_file_is_a_row_with_its_reason(make_lesson, old, new, reason):
    row = check_result(make_lesson(), handed_in(make_lesson()).replace(old, new, 1))
    assert row["status"] == "broken" and reason in row["reason"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "\t=1", " \r\n=1", "a;=1", 'a;"=1'])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_starts_a_formula(make_lesson, name, delimiter):
    lesson, output = make_lesson(), io.StringIO()
    write_rows(lesson, [{"file": name, **check_result(lesson, handed_in(lesson, name))}], output)
    _, row = csv.reader(io.StringIO(output.getvalue()), delimiter=delimiter)
    assert not [cell for cell in row if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_the_timed_loop_does_the_same_sum():
    a, b = np.random.RandomState(0).randn(2, 50)
    assert np.array_equal(add_in_a_loop(a, b), a + b)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1,[{\0", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("step"), inner),
    max_leaves=4,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([*SETTINGS, "preset"]), JSON)
def test_any_value_in_a_result_gives_a_row_and_none_slips_past_a_lock(make_lesson, name, value):
    lesson = make_lesson(controls=[])
    document = json.loads(handed_in(lesson))
    document["experiment"][name] = value
    row = check_result(lesson, json.dumps(document).encode())
    if row["status"] in ("broken", "refused"):
        assert len(row["reason"].splitlines()) == 1
    else:
        assert row["train_accuracy"] == check_result(lesson, handed_in(lesson))["train_accuracy"]
