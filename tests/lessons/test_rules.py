"""Hidden settings follow a student's choices, and results saved without that still count."""

import pytest

from descentlab.errors import InputError
from descentlab.experiment.experiment import parse
from descentlab.lessons.results import Result, write_result
from descentlab.lessons.rules import attempt, check_rules, fitting_datasets
from tests.lessons.handed_in import check_result

RINGS = {
    "experiment": {"dataset": "circles", "model": "softmax", "epochs": 30},
    "controls": ["model"],
    "goal": {"measure": "test_accuracy", "at_least": 0.95},
}


def status(lesson, experiment):
    return check_result(lesson, write_result(Result(experiment=experiment)).encode())["status"]


def test_circles_can_be_solved_by_choosing_a_network(make_lesson):
    lesson = make_lesson(**RINGS)
    chosen = attempt(lesson, {"model": "network"})
    assert chosen == parse({"dataset": "circles", "epochs": 30})
    assert status(lesson, chosen) == "met"
    assert status(lesson, chosen.replace(init="small")) == "not met"  # as version 1 saved it
    assert status(lesson, chosen.replace(init="large")) == "refused"


def test_a_setting_that_is_shown_or_was_chosen_stays(make_lesson):
    assert attempt(make_lesson(**RINGS, locked=["init"]), {"model": "network"}).init == "small"
    chosen = make_lesson(**RINGS | {"experiment": RINGS["experiment"] | {"init": "zero"}})
    assert attempt(chosen, {"model": "network"}).init == "zero"


@pytest.mark.parametrize(
    ("start", "choice", "follows"),
    [
        ({}, {"optimizer": "adam"}, {"learning_rate": parse({"optimizer": "adam"}).learning_rate}),
        ({}, {"dataset": "wine"}, {"standardize": True, "model": "network"}),
        ({"activation": "tanh,relu"}, {"hidden": "4,4,4"}, {"activation": "tanh,relu,relu"}),
        (
            {"dataset": "blobs", "classes": 2, "model": "logistic"},
            {"classes": 3},
            {"model": "softmax"},
        ),
        ({"removed": [399]}, {"samples": 100}, {"removed": ()}),
        ({"validation_share": 0.2, "patience": 5}, {"validation_share": 0}, {"patience": 0}),
    ],
)
def test_a_hidden_setting_follows_a_free_one(make_lesson, start, choice, follows):
    lesson = make_lesson(experiment=start, controls=list(choice))
    assert attempt(lesson, {}) == lesson.experiment
    experiment = attempt(lesson, choice)
    assert {name: getattr(experiment, name) for name in follows} == follows
    check_rules(lesson, experiment)


def test_a_bad_choice_is_still_refused(make_lesson):
    with pytest.raises(InputError, match="model must be"):
        attempt(make_lesson(**RINGS), {"model": "linear"})


def test_datasets_fit_if_the_goal_can_be_measured_on_them(make_lesson):
    fitting = fitting_datasets(make_lesson(controls=["dataset"]))
    assert {"moons", "blobs", "iris"} <= set(fitting)
    assert not {"linear", "curve", "diabetes", "table"} & set(fitting)
