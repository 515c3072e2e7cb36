"""Each lesson's words hold for a student who follows them from the lesson's own start."""

import numpy as np
import pytest
from pytest import approx

from descentlab.experiment.experiment import SETTINGS
from tests.lessons.course import (
    LESSONS,
    answer,
    curve,
    line,
    meets,
    play,
    rivals,
    solved,
    trained,
    value,
)


def best_line(run):
    return np.polyfit(run.dataset.inputs[:, 0], run.dataset.targets, 1)


def validation_counts(run):
    """Positive rows found, positive rows, and false alarms."""
    data = run.dataset
    rows = slice(data.train_rows, data.test.start)
    called = run.outputs(data.inputs[rows])[:, data.positive] > run.experiment.threshold
    actual = data.targets[rows] == data.positive
    return (called & actual).sum(), actual.sum(), (called & ~actual).sum()


def gradient_sizes(run):
    gradient = run.meter.gradients(run.trainer_near(run.step).parameters[None])[0]
    return [np.median(abs(layer[:, :-1])) for layer in run.network.layers(gradient)]


def test_a_bias_lifts_the_line_and_the_best_fit_by_eye_meets_the_goal():
    name, x = "line-by-hand", np.array([[-1.0], [3.0]])
    lift = play(name, **line(2, 3)).outputs(x) - solved(name).outputs(x)
    assert answer(name).startswith("Move it up") and lift.ravel() == approx([2, 2])
    assert value(solved(name), "weight_error") == approx(0, abs=1e-9)
    assert meets(name, **line(*best_line(play(name))))


def test_the_loss_is_half_the_mean_squared_residual_and_bottoms_out_near_a_tenth():
    data = play("loss").dataset
    assert answer("loss").startswith("9")
    assert value(play("loss"), "train_loss") == approx(np.mean(data.targets**2) / 2)
    best = play("loss", **line(*best_line(play("loss"))))
    assert value(best, "train_loss") == approx(0.1, abs=0.01)


def test_one_step_covers_a_tenth_or_all_of_the_way_or_overshoots():
    name = "one-step"
    run, far = play(name), play(name, learning_rate=3)
    assert run.step == 1 and run.weights[0][0] / best_line(run) == approx([0.1, 0.1], abs=0.02)
    assert answer(name).startswith("Jump past") and (far.weights[0][0] > best_line(run)).all()
    assert value(far, "train_loss") > curve(far, "train_loss")[0]


def test_steps_shrink_by_a_tenth_each_and_a_large_rate_diverges():
    name = "linear-regression"
    run = play(name)
    path = np.array([play(name, epochs=epochs).weights[0][0] for epochs in (1, 2, 3)])
    left = np.linalg.norm(path - best_line(run), axis=1)
    assert answer(name) == "Get shorter" and left[1:] / left[:-1] == approx([0.9, 0.9], abs=0.02)
    assert not meets(name, epochs=20)
    assert play(name, epochs=20, learning_rate=3).diverged


def test_single_rows_jump_about_until_the_rate_or_the_batch_calms_them():
    name = "learning-rate-and-batch-size"
    loss = curve(play(name), "train_loss")
    assert "jumping" in answer(name)
    assert loss[1:].max() < loss[0] / 4 and np.ptp(loss[1:]) > 0.3
    assert meets(name, learning_rate=0.005)
    assert value(solved(name), "train_loss") == approx(0.5, abs=0.025)


def test_24_vectorised_updates_beat_3000_single_ones():
    slow, quick = play("why-vectorise"), solved("why-vectorise")
    assert (slow.dataset.train_rows, slow.step, quick.step) == (1000, 3000, 24)
    assert value(quick, "weight_error") < value(slow, "weight_error") / 2


def test_outliers_pull_a_squared_loss_up_and_not_a_capped_one():
    squared = play("outliers")
    assert answer("outliers").startswith("Between") and 0.5 < squared.weights[0][0, -1] - 4.2 < 2
    for loss in ("huber", "absolute"):
        assert meets("outliers", loss=loss)
        assert value(play("outliers", loss=loss), "train_r2") < value(squared, "train_r2")


def test_no_learning_rate_suits_badly_scaled_inputs():
    name = "scaling"
    assert "diverge" in answer(name) and play(name, learning_rate=0.03).diverged
    assert (np.diff(curve(play(name, learning_rate=0.02), "train_loss")) > 0).all()
    assert play(name).step == 50
    assert not any(meets(name, learning_rate=rate) for rate in SETTINGS["learning_rate"].stops)


def test_momentum_wins_the_race_at_one_rate_and_adam_arrives_at_its_own():
    name = "optimiser-race"
    errors = {label: value(run, "weight_error") for label, run in rivals(name).items()}
    assert answer(name) == "Momentum" and play(name).step == 100
    assert 4 * errors["Momentum"] < errors["Adam"] < value(play(name), "weight_error")
    assert meets(name, optimizer="adam", learning_rate=1)


def test_the_validation_loss_falls_then_rises_and_too_little_patience_stops_too_soon():
    name = "early-stopping"
    run = play(name)
    loss = curve(run, "validation_loss")
    assert answer(name) == "Fall, then rise" and loss[0] > 1.5 * loss.min() < loss[-1]
    assert run.dataset.train_rows == 20
    assert value(run, "train_loss") < value(solved(name), "train_loss") / 2
    assert not meets(name, patience=1) and play(name, patience=1).epoch < solved(name).best_epoch


def test_a_high_degree_changes_with_its_rows_and_a_middling_one_does_best():
    name, x = "bias-and-variance", np.linspace(-1, 1, 41)[:, None]
    fits = {label: run.outputs(x).ravel() for label, run in rivals(name).items()}
    stiff = abs(play(name).outputs(x).ravel() - fits["Degree 1, new rows"])
    bendy = abs(fits["Degree 12"] - fits["Degree 12, new rows"])
    assert answer(name) == "Degree 12" and bendy.mean() > 2 * stiff.mean()
    assert bendy.argmax() in (0, 40) and play(name).dataset.train_rows == 15
    assert [degree for degree in range(1, 13) if meets(name, degree=degree)] == [3, 4, 5, 6]


def test_weight_decay_removes_the_random_start_that_20_rows_cannot_correct():
    name = "weight-decay"
    free, decayed = play(name), solved(name)
    assert free.dataset.train_rows == 20 and value(free, "train_loss") < 1e-6
    assert answer(name) == "hardly move"
    assert value(free, "validation_loss") == approx(curve(free, "validation_loss")[0], rel=0.1)
    assert value(decayed, "validation_loss") < value(free, "validation_loss") / 4
    assert value(decayed, "train_loss") > 100 * value(free, "train_loss")
    assert value(decayed, "validation_r2") == approx(0, abs=0.15)


def test_l1_zeroes_the_useless_inputs_and_l2_none():
    name = "l1-against-l2"
    truth = np.array(LESSONS[name].experiment.true_weights)
    assert answer(name) == "None"
    assert not any(value(play(name, l2=l2), "zero_weights") for l2 in SETTINGS["l2"].stops)
    assert list(solved(name).weights[0][0, :-1] == 0) == list(truth == 0)
    assert not meets(name, l1=0.5)


def test_longer_training_steepens_the_sigmoid_and_leaves_the_accuracy():
    name = "logistic-regression"
    short, long = play(name), solved(name)
    assert answer(name).startswith("The loss")
    assert abs(long.weights[0][0, 0]) > 2 * abs(short.weights[0][0, 0])
    assert curve(long, "validation_score")[5:] == approx(0.85, abs=0.015)
    assert value(long, "validation_loss") < 0.7 * value(short, "validation_loss")


def test_a_lower_threshold_misses_fewer_cancers_and_raises_more_alarms():
    name = "thresholds"
    before, after = validation_counts(play(name)), validation_counts(solved(name))
    assert play(name).dataset.class_names[play(name).dataset.positive] == "malignant"
    assert (before[:2], after[:2]) == ((50, 53), (52, 53)) and after[2] > before[2]
    assert answer(name).startswith("Fewer misses")
    assert (play(name).weights[0] == solved(name).weights[0]).all()


def test_accuracy_hides_that_a_rare_class_is_hardly_found():
    name = "imbalance"
    before, after = play(name), solved(name)
    assert answer(name) == "95%" and value(play(name, threshold=1), "validation_accuracy") == 0.95
    assert (validation_counts(before)[:2], validation_counts(after)[:2]) == ((4, 30), (17, 30))
    assert value(after, "validation_f1") / value(before, "validation_f1") == approx(2, abs=0.2)
    assert value(after, "validation_accuracy") < value(before, "validation_accuracy")


def test_softmax_accuracy_stops_where_the_true_weights_do():
    name = "softmax-regression"
    run = solved(name)
    data = run.dataset
    best = np.mean(data.truth.function(data.inputs).argmax(axis=1) == data.targets)
    assert "Under 100%" in answer(name) and data.train_rows == data.rows / 2
    assert value(run, "validation_accuracy") == approx(best, abs=0.02) and best < 0.87
    assert value(play(name), "weight_error") > 5 * value(run, "weight_error")
    assert np.exp([2, 1, 0]) / np.exp([2, 1, 0]).sum() == approx([0.67, 0.24, 0.09], abs=0.005)


def test_one_unit_gets_three_corners_at_most_and_two_get_all_without_learning():
    name = "xor-by-hand"
    assert "three" in answer(name) and value(play(name), "train_accuracy") == 0.75
    corners = np.array([[-1, -1], [1, 1], [1, -1], [-1, 1]])
    scores = np.maximum(corners @ np.random.RandomState(0).randn(2, 5000) + 0.3, 0)
    parted = (scores[2:].min(0) > scores[:2].max(0)) | (scores[2:].max(0) < scores[:2].min(0))
    assert not parted.any()
    assert solved(name).weights[0] == approx(np.array([[1, -1, 0], [-1, 1, 0]]), abs=1e-9)


def test_squares_do_with_three_parameters_what_a_layer_does_with_22():
    name = "features-against-layers"
    (rival,) = rivals(name).values()
    assert answer(name) == "x₁² and x₂²"
    assert (solved(name).network.size, rival.network.size) == (3, 22)
    assert value(rival, "validation_accuracy") > 0.95
    assert value(play(name, features=["sin(x1)", "sin(x2)"]), "validation_accuracy") < 0.7


def bend(run):
    """How far the log odds are from a plane, as a share of their variance."""
    points = run.dataset.inputs
    log_odds = np.log(run.outputs(points)) @ [1, -1]
    residual = np.linalg.lstsq(np.column_stack([points, np.ones(len(points))]), log_odds)[1]
    return residual[0] / len(points) / log_odds.var()


def test_linear_layers_collapse_into_one_line():
    name = "why-a-non-linearity"
    assert answer(name) == "A straight line" and bend(play(name)) < 1e-15
    assert value(play(name), "validation_accuracy") < 0.6 and meets(name, activation="relu")


def test_the_moons_boundary_is_straight_before_it_bends():
    name = "backpropagation"
    early, whole = play(name, epochs=200), play(name)
    assert answer(name).startswith("Straight first")
    assert curve(early, "train_score")[50:] == approx(0.87, abs=0.02)
    assert value(whole, "train_accuracy") > 0.96 and bend(whole) > 2 * bend(early)
    assert value(solved(name), "train_loss") <= value(whole, "train_loss")


def test_three_units_are_enough_and_fifty_no_better():
    def accuracy(units, seed=1):
        run = trained(LESSONS["capacity"].experiment.replace(hidden=[units], seed=seed))
        return value(run, "validation_accuracy")

    assert answer("capacity") == "3 or 4" and meets("capacity", hidden=[4])
    assert accuracy(2) <= accuracy(1) < 0.95 and accuracy(50) <= accuracy(3)
    assert min(accuracy(3, seed) for seed in range(5)) < 0.95
    assert min(accuracy(50, seed) for seed in range(5)) > 0.96


def test_no_weight_leaves_zero_and_only_scaled_ones_learn():
    name = "starting-weights"
    assert answer(name) == "Nothing"
    assert not any(layer[:, :-1].any() for layer in play(name).weights)
    assert not meets(name, init="small") and not meets(name, init="large")


def test_sigmoid_starves_the_first_layer_and_relu_and_tanh_do_not():
    name = "vanishing-gradients"
    sizes = gradient_sizes(play(name))
    assert answer(name) == "The first" and sizes[0] == min(sizes) < sizes[-1] / 200
    assert value(play(name), "validation_accuracy") < 0.6 and meets(name, activation="tanh")


def test_the_validation_loss_gets_better_and_then_worse_as_the_penalty_grows():
    name = "overfitting"
    free, calm, crushed = play(name), solved(name), play(name, l2=1)
    assert answer(name) == "get better, then worse"
    assert (free.network.size, free.dataset.train_rows) == (1218, 60)
    assert value(free, "train_loss") < 0.01 < value(calm, "train_loss")
    assert value(free, "validation_loss") > 3 * value(calm, "validation_loss")
    assert value(crushed, "validation_loss") == approx(np.log(2), abs=0.01)


def test_dropout_raises_the_training_loss_and_quarters_the_validation_loss():
    free, dropped = play("dropout"), solved("dropout")
    assert answer("dropout") == "Raise it" and free.dataset.train_rows == 60
    assert value(dropped, "train_loss") > 10 * value(free, "train_loss")
    assert value(dropped, "validation_loss") < value(free, "validation_loss") / 4


@pytest.mark.parametrize("alone", [{"optimizer": "adam"}, {"hidden": [8, 8, 8]}])
def test_the_spiral_takes_both_capacity_and_an_optimiser(alone):
    assert answer("spiral-challenge").startswith("Neither")
    assert value(play("spiral-challenge", **alone), "validation_accuracy") < 0.8


def test_the_projects_first_network_cannot_fit_even_its_training_rows():
    run = play("project")
    assert "cannot fit" in answer("project") and value(run, "train_accuracy") < 0.7
    assert (run.dataset.rows, run.network.sizes) == (1797, (64, 2, 10))
