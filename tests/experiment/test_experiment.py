import pytest
from pydantic import ValidationError

from descentlab import Experiment, InputError
from descentlab.experiment.experiment import SETTINGS, bounds, parse


def test_text_and_values_give_the_same_experiment():
    typed = {"hidden": " 4, 2", "activation": "Leaky ReLU", "learning_rate": "1e-1", "epochs": "5"}
    assert parse(typed) == Experiment(
        hidden=(4, 2), activation="leaky_relu", learning_rate=0.1, epochs=5
    )


def test_what_is_left_out_suits_the_dataset_and_model():
    linear, iris = Experiment(dataset="linear", inputs=3), Experiment(dataset="iris")
    assert (linear.model, linear.loss, linear.true_weights) == ("linear", "squared", (2, -3.4, 1.5))
    assert (iris.model, iris.standardize, iris.hidden) == ("softmax", True, ())
    assert Experiment(dataset="iris", hidden="5").model == "network"


def test_fields_that_do_not_apply_make_no_difference():
    assert Experiment(dataset="iris", noise=3, dropout=0.5) == Experiment(dataset="iris")


def test_it_is_frozen():
    with pytest.raises(ValidationError):
        Experiment().epochs = 3


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"epochs": "0"}, "epochs must be a whole number from 1 to 100,000"),
        ({"noise": "nan"}, "noise must be a number from 0 to 100"),
        ({"hidden": "8,129"}, "hidden must be 0 to 8 layers of 1 to 128 units"),
        ({"batch_size": 0}, "batch_size must be a whole number from 1"),
        ({"model": "linear"}, "model must be logistic, softmax or network for dataset moons"),
        ({"activation": "tanh,relu,gelu"}, "one for each of the 2 hidden layers"),
        ({"dataset": "spiral", "classes": 6}, "classes must be from 2 to 5"),
        ({"dataset": "linear", "inputs": 3, "true_weights": "1,2"}, "each of the 3 inputs"),
        ({"learningrate": 1}, "did you mean learning_rate"),
        ({"changes": '[{"step":1,"settings":{"l2":-1}}]'}, "l2 must be a number from 0"),
    ],
)
def test_bad_input_names_the_field_and_what_it_may_be(fields, message):
    with pytest.raises(InputError, match=message):
        parse(fields)


def test_sliders_stay_in_bounds_and_reach_the_reference_values():
    for name, setting in SETTINGS.items():
        if setting.stops and name not in ("batch_size", "dropout"):
            low, high = bounds(name)
            assert low <= min(setting.stops) and max(setting.stops) <= high
    assert {2.0, 0.03} <= set(SETTINGS["learning_rate"].stops)
    assert 5e-5 in SETTINGS["l2"].stops


@pytest.mark.parametrize(
    "typed", ["3,-1", "3, -1", "3 -1", "3; -1", "3\t−1", " 3 , −1, ", "[3, -1]", "3e0 –1.0"]
)
def test_a_list_of_numbers_is_read_as_people_type_it(typed):
    experiment = parse({"dataset": "linear", "true_weights": typed, "true_bias": "−1"})
    assert (experiment.true_weights, experiment.inputs, experiment.true_bias) == ((3, -1), 2, -1)


@pytest.mark.parametrize("typed", ["2,5; 3", "2,5 -1,5", "1,000", "1 000", "3 - 1", "3,,1", "3-1"])
def test_a_list_that_can_be_read_two_ways_is_refused(typed):
    with pytest.raises(InputError, match="true_weights must be"):
        parse({"dataset": "linear", "true_weights": typed})


@pytest.mark.parametrize("typed", ["8,4", "8 4", "8-4", "8x4", "8 × 4", "8; 4", "8 - 4", "8–4"])
def test_hidden_layers_are_read_as_people_type_them(typed):
    assert parse({"hidden": typed}).hidden == (8, 4)


@pytest.mark.parametrize("typed", ["0", 0, "None", "", " "])
def test_no_hidden_layer_can_be_asked_for(typed):
    assert parse({"hidden": typed}).hidden == ()
    assert parse({"dataset": "iris", "hidden": typed}) == Experiment(dataset="iris")


@pytest.mark.parametrize(
    ("fields", "setting", "on_screen"),
    [
        ({"hidden": "8,-8"}, "hidden", "Hidden layers must be 0 to 8 layers"),
        ({"optimizer": "x"}, "optimizer", "Optimiser must be one of SGD, Momentum"),
        ({"model": "linear"}, "model", "Model must be Logistic regression, Softmax regression or"),
        ({"dataset": "linear", "inputs": 3, "true_weights": "1 2"}, "true_weights", "True weights"),
        ({"changes": '[{"step":1,"settings":{"l2":-1}}]'}, "l2", "L2 penalty must be a number"),
    ],
)
def test_a_refusal_can_be_told_with_the_labels_on_screen(fields, setting, on_screen):
    with pytest.raises(InputError, match=f"^{setting} must") as caught:
        parse(fields)
    assert caught.value.setting == setting
    assert caught.value.on_screen.startswith(on_screen)
