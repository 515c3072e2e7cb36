import numpy as np
import pytest

from descentlab import Experiment, InputError
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.editing import adjust
from descentlab.training.run import TrainingRun

CURVE = Experiment(dataset="curve", model="linear", samples=30, epochs=3)


def test_a_degree_is_the_same_run_as_its_powers_named_one_by_one():
    short = TrainingRun(CURVE.replace(degree=3))
    named = TrainingRun(CURVE.replace(features="x1,x1^2,x1^3"))
    short.finish()
    named.finish()
    np.testing.assert_array_equal(short.parameters, named.parameters)


@pytest.mark.parametrize("degree", [1, 2, 12])
def test_the_features_are_the_vandermonde_matrix(degree):
    data = make_dataset(CURVE.replace(degree=degree))
    expected = np.vander(data.inputs[:, 0], degree + 1, increasing=True)[:, 1:]
    np.testing.assert_allclose(data.x[:, :-1], expected)


def test_moving_the_degree_replaces_chosen_powers_and_keeps_the_sine():
    chosen = CURVE.replace(features="x1^9,sin(x1)")
    assert make_dataset(adjust(chosen, degree=2)).feature_names == ("x1", "x1^2", "sin(x1)")
    assert make_dataset(adjust(chosen, degree=1)).feature_names == ("x1", "sin(x1)")


def test_a_degree_is_checked_and_applies_to_one_input_only():
    assert Experiment(dataset="moons", degree=4) == Experiment(dataset="moons")
    assert Experiment(dataset="linear", inputs=1, degree=4).degree == 4
    with pytest.raises(InputError, match="degree must be a whole number from 1 to 12"):
        CURVE.replace(degree=13)
