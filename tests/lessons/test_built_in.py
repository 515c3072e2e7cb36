"""Every built-in lesson is trained: its goal, a known solution, and what its words claim."""

from functools import cache

import numpy as np
import pytest

from descentlab.analysis.baselines import curvature, largest_stable_rate
from descentlab.experiment.presets import preset
from descentlab.lessons.catalogue import BUILT_IN, load_catalogue
from descentlab.lessons.goals import MEASURES, assess, judge
from descentlab.lessons.rules import attempt, check_rules
from descentlab.training.run import COLUMNS, TrainingRun
from descentlab.training.work import complete

LESSONS = load_catalogue(BUILT_IN).lessons
UNIT_1 = [[0, 0, 0, 1], [0, 0, 1, -1], [1, 0, 2, 2], [1, 1, 0, 2]]
UNIT_2 = [[0, 1, 0, -1], [0, 1, 1, 1], [1, 1, 1, 2]]
SOLUTIONS = {
    "linear-regression": {"learning_rate": 0.1, "epochs": 1},
    "why-vectorise": {"batch_size": 128, "learning_rate": 0.5},
    "softmax-regression": {"samples": 5000},
    "backpropagation": {"learning_rate": 5, "epochs": 200},
    "learning-rate-and-batch-size": {"learning_rate": 0.02, "batch_size": 10},
    "scaling": {"standardize": True, "learning_rate": 0.3},
    "outliers": {"loss": "huber"},
    "xor-by-hand": {"changes": [{"step": 0, "weights": UNIT_1 + UNIT_2}]},
    "features-against-layers": {"features": ["x1^2", "x2^2"]},
    "why-a-non-linearity": {"activation": "tanh"},
    "capacity": {"hidden": [3]},
    "starting-weights": {"init": "scaled"},
    "overfitting": {"l2": 0.01},
    "l1-against-l2": {"l1": 0.2, "l2": 0},
    "optimiser-race": {"optimizer": "momentum", "learning_rate": 0.5},
    "spiral-challenge": {"hidden": [8, 8, 8], "optimizer": "adam"},
    "weight-decay": {"l2": 3},
}
COUNTS = ("updates", "hidden_units", "features", "zero_weights")


@cache
def trained(experiment):
    run = TrainingRun(experiment)
    run.finish()
    return run


def play(name, **fields):
    return trained(LESSONS[name].experiment.replace(**fields))


def solved(name):
    return play(name, **SOLUTIONS[name])


def value(run, measure):
    return MEASURES[measure].of(run)


def curve(run, column):
    return run.records()[:, COLUMNS.index(column)]


def answer(name):
    question = LESSONS[name].question
    return question.choices[question.answer - 1]


def test_all_load_in_order_and_are_whole():
    assert load_catalogue(BUILT_IN).mistakes == []
    assert list(LESSONS) == list(SOLUTIONS)
    for lesson in LESSONS.values():
        assert lesson.text and lesson.question and lesson.explanation and lesson.controls
    assert all("$" in lesson.text for lesson in list(LESSONS.values())[:4])


def test_the_reference_lessons_are_the_presets():
    assert LESSONS["linear-regression"].experiment == preset("linear-from-scratch")
    assert LESSONS["backpropagation"].experiment == preset("moons-from-scratch")


@pytest.mark.parametrize("name", LESSONS)
def test_the_goal_is_not_met_at_the_start(name):
    assert not judge(LESSONS[name].goal, play(name)).met


@pytest.mark.parametrize("name", LESSONS)
def test_a_solution_within_the_rules_meets_the_goal_with_room_to_spare(name):
    lesson = LESSONS[name]
    experiment = attempt(lesson, SOLUTIONS[name])
    check_rules(lesson, experiment)
    verdict = judge(lesson.goal, trained(experiment))
    assert verdict.met
    for goal in lesson.goal:
        if goal.measure not in COUNTS and goal.bound != 1:
            assert abs(verdict.values[goal.measure] / goal.bound - 1) > 0.025


@pytest.mark.parametrize("name", LESSONS)
def test_a_solution_does_not_hang_on_rounding(name):
    assessment = complete(assess(LESSONS[name].goal, solved(name)))
    assert assessment.strict.met and not assessment.sentence


def test_linear_regression_sheds_a_share_of_its_error_down_to_the_noise_floor():
    name = "linear-regression"
    assert "same share" in answer(name)
    assert value(play(name), "train_loss") == pytest.approx(0.01**2 / 2, rel=0.1)
    errors = [value(play(name, epochs=epochs), "weight_error") for epochs in (1, 2, 3)]
    assert errors[:2] == pytest.approx([4.2 * 0.97**100, 4.2 * 0.97**200], rel=0.25)
    assert errors[2] < 0.002 < errors[1]
    assert play(name, learning_rate=2).diverged


def test_24_vectorised_updates_beat_3000_single_ones():
    slow, quick = play("why-vectorise"), solved("why-vectorise")
    assert (slow.step, quick.step) == (3000, 24)
    assert value(quick, "weight_error") < value(slow, "weight_error") / 2


def test_softmax_accuracy_stops_where_the_true_weights_do():
    name = "softmax-regression"
    run = solved(name)
    data = run.dataset
    best = np.mean(data.truth.function(data.inputs).argmax(axis=1) == data.targets)
    assert "short of 100%" in answer(name)
    assert value(run, "test_accuracy") == pytest.approx(best, abs=0.015)
    assert best == pytest.approx(0.83, abs=0.015)
    assert value(play(name), "weight_error") > 5 * value(run, "weight_error")


def test_the_moons_boundary_is_straight_before_it_bends():
    name = "backpropagation"
    accuracy = curve(play(name), "train_score")
    assert answer(name).startswith("Straight first")
    assert accuracy[30:90] == pytest.approx(0.87, abs=0.04)
    assert accuracy[-1] == pytest.approx(0.985, abs=0.006)
    for rate, arrives in ((2, False), (3, True), (5, True)):
        assert judge(LESSONS[name].goal, play(name, learning_rate=rate, epochs=200)).met == arrives


def test_single_rows_jump_about_until_the_rate_or_the_batch_calms_them():
    name = "learning-rate-and-batch-size"
    loss = curve(play(name), "train_loss")
    assert "jumping" in answer(name)
    assert loss[1:].max() < loss[0] / 5 and np.ptp(loss[1:]) > 0.3
    assert judge(LESSONS[name].goal, play(name, learning_rate=0.002)).met
    assert value(play(name, learning_rate=0.002, batch_size=10), "train_loss") > 2


def test_no_learning_rate_suits_badly_scaled_inputs():
    name = "scaling"
    data = play(name).dataset
    assert "diverge" in answer(name) and play(name, learning_rate=0.03).diverged
    assert largest_stable_rate(data) == pytest.approx(0.02, rel=0.1)
    assert curvature(data)[1, 1] / curvature(data)[0, 0] == pytest.approx(100, rel=0.2)
    for rate in np.geomspace(1e-4, 1, 20):
        assert not judge(LESSONS[name].goal, play(name, learning_rate=rate)).met


def test_outliers_pull_a_squared_loss_up_and_not_a_capped_one():
    squared, huber = play("outliers"), solved("outliers")
    assert answer("outliers").startswith("Pulled")
    assert 0.5 < squared.weights[0][0, -1] - 4.2 < 2
    assert value(huber, "train_r2") < value(squared, "train_r2")
    assert judge(LESSONS["outliers"].goal, play("outliers", loss="absolute")).met


def test_one_unit_gets_three_corners_at_most_and_two_get_all_without_learning():
    name = "xor-by-hand"
    assert "three" in answer(name) and value(play(name), "train_accuracy") == 0.75
    corners = np.array([[-1, -1], [1, 1], [1, -1], [-1, 1]])
    scores = np.maximum(corners @ np.random.RandomState(0).randn(2, 5000) + 0.3, 0)
    parted = (scores[2:].min(0) > scores[:2].max(0)) | (scores[2:].max(0) < scores[:2].min(0))
    assert not parted.any()
    hidden = solved(name).weights[0]
    assert hidden == pytest.approx(np.array([[1, -1, 0], [-1, 1, 0]]), abs=1e-9)


def test_squares_do_with_six_parameters_what_a_layer_does_with_22():
    name = "features-against-layers"
    rival = trained(LESSONS[name].rivals[0][1])
    assert answer(name) == "x₁² and x₂²"
    assert (solved(name).network.size, rival.network.size) == (6, 22)
    assert value(rival, "test_accuracy") > 0.95
    assert value(play(name, features=["sin(x1)", "sin(x2)"]), "test_accuracy") < 0.7


def test_linear_layers_collapse_into_one_line():
    name = "why-a-non-linearity"
    run = play(name)
    points = np.random.RandomState(0).randn(50, 2)
    log_odds = np.log(run.outputs(points)) @ [1, -1]
    _, residual, *_ = np.linalg.lstsq(np.column_stack([points, np.ones(50)]), log_odds)
    assert answer(name) == "A straight line" and residual < 1e-20
    assert run.network.size == 186 and value(run, "test_accuracy") < 0.6
    for activation, learns in (("relu", True), ("gelu", True), ("sigmoid", False)):
        assert judge(LESSONS[name].goal, play(name, activation=activation)).met == learns


def test_three_units_are_enough_and_fifty_no_better():
    def accuracy(units, **more):
        return value(play("capacity", hidden=[units], **more), "test_accuracy")

    assert answer("capacity") == "3 or 4"
    assert [accuracy(1), accuracy(2)] == pytest.approx([0.9, 0.9], abs=0.025)
    assert [accuracy(3), accuracy(4)] == pytest.approx([accuracy(50)] * 2, abs=0.015)
    assert accuracy(4, seed=4) < 0.93
    assert min(accuracy(50, seed=seed) for seed in range(5)) > 0.95


def test_no_weight_leaves_zero_and_only_scaled_ones_learn():
    name = "starting-weights"
    assert answer(name) == "Nothing"
    assert not any(layer[:, :-1].any() for layer in play(name).weights)
    for init in ("small", "large"):
        assert value(play(name, init=init), "test_accuracy") < 0.85


def test_the_test_loss_falls_then_rises_without_a_penalty():
    name = "overfitting"
    run, calm = play(name), solved(name)
    test = curve(run, "test_loss")
    assert answer(name) == "fall, then rise" and test[0] > 1.5 * test.min() < test[-1] / 2
    assert (run.network.size, run.dataset.train_rows, run.dataset.rows) == (1218, 60, 200)
    assert value(run, "train_loss") < 0.01 < value(calm, "train_loss")
    assert value(play(name, l2=1), "test_loss") == pytest.approx(np.log(2), abs=0.01)


def test_l1_zeroes_the_useless_inputs_and_l2_none():
    name = "l1-against-l2"
    truth = np.array(LESSONS[name].experiment.true_weights)
    learned = solved(name).weights[0][0, :-1]
    assert answer(name) == "None"
    assert [value(play(name, l2=l2), "zero_weights") for l2 in (0.01, 0.1, 1)] == [0, 0, 0]
    assert list(learned == 0) == list(truth == 0)
    assert (abs(truth) - abs(learned))[truth != 0].mean() == pytest.approx(0.2, abs=0.1)


def test_momentum_wins_the_race_at_one_rate_and_adam_arrives_at_its_own():
    name = "optimiser-race"
    errors = {label: value(trained(e), "weight_error") for label, e in LESSONS[name].rivals}
    assert answer(name) == "Momentum"
    assert 4 * errors["Momentum"] < errors["Adam"] < value(play(name), "weight_error")
    assert judge(LESSONS[name].goal, play(name, optimizer="adam", learning_rate=1)).met


def test_the_spiral_takes_both_capacity_and_an_optimiser():
    name = "spiral-challenge"
    assert answer(name).startswith("Neither")
    for alone in ({"optimizer": "adam"}, {"hidden": [8, 8, 8]}):
        assert value(play(name, **alone), "test_accuracy") < 0.8
    six = {"hidden": [6], "optimizer": "adam"}
    with_sines = play(name, **six, features=["x1", "x2", "sin(x1)", "sin(x2)"])
    assert value(with_sines, "test_accuracy") > 0.9 > value(play(name, **six), "test_accuracy")


def test_weight_decay_removes_the_random_start_that_20_rows_cannot_correct():
    name = "weight-decay"
    free, decayed = play(name), solved(name)
    assert free.dataset.train_rows == 20 and value(free, "train_loss") < 1e-6
    assert answer(name) == "hardly move"
    assert value(free, "test_loss") == pytest.approx(curve(free, "test_loss")[0], rel=0.05)
    assert value(decayed, "test_loss") < value(free, "test_loss") / 4
    assert value(decayed, "train_loss") > 100 * value(free, "train_loss")
