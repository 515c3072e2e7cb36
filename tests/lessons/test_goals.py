"""Rounding never decides a tick or a mark."""

import pytest

from descentlab import Run
from descentlab.lessons.goals import Goal, assess
from descentlab.lessons.results import Result, write_result
from descentlab.training.work import complete
from tests.lessons.handed_in import check_result

LIVELY = {"samples": 100, "epochs": 60, "learning_rate": 3}


@pytest.fixture(scope="module")
def lively(make_lesson):
    """A run, and the final losses of it and its twins from the lowest up."""
    run = Run(make_lesson(experiment=LIVELY).experiment)
    run.finish()
    verdicts = complete(assess((Goal(measure="train_loss", at_most=1),), run)).verdicts
    return run, sorted(verdict.values["train_loss"] for verdict in verdicts)


def marked(make_lesson, goal):
    lesson = make_lesson(experiment=LIVELY, goal=goal.model_dump(exclude_none=True))
    result = Result(lesson=lesson.title, experiment=lesson.experiment)
    return check_result(lesson, write_result(result).encode())


@pytest.mark.parametrize("rank", [0, -2])
def test_a_goal_that_only_some_twins_meet_is_not_ticked_but_earns_the_mark(
    lively, make_lesson, rank
):
    run, losses = lively
    goal = Goal(measure="train_loss", at_most=losses[rank])
    easy = Goal(measure="hidden_units", at_most=99)
    assessment = complete(assess((goal, easy), run))
    assert list(assessment.strict.missed) == [goal] and not assessment.strict.met
    assert "Only rounding decides" in assessment.sentence
    row = marked(make_lesson, goal)
    assert row["status"] == "met"
    assert ("rounding" in row["reason"]) == (run.metrics["train_loss"] > goal.at_most)
    assert row["train_loss"] <= goal.at_most


def test_a_goal_that_all_twins_meet_or_miss_has_nothing_to_do_with_rounding(lively, make_lesson):
    run, losses = lively
    for bound, status in ((losses[-1], "met"), (losses[0] / 2, "not met")):
        goal = Goal(measure="train_loss", at_most=bound)
        assessment, row = complete(assess((goal,), run)), marked(make_lesson, goal)
        assert assessment.strict.met == (status == "met") and not assessment.sentence
        assert row["status"] == status and "rounding" not in row["reason"]
