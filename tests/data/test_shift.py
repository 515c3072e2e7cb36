import numpy as np
import pytest

from descentlab import Experiment, InputError, Run
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.editing import adjust
from descentlab.model.losses import softmax


def pair(shift, **fields):
    return (make_dataset(Experiment(**fields, shift=size)) for size in (0, shift))


@pytest.mark.parametrize("dataset", ["moons", "curve", "linear", "softmax"])
def test_only_the_test_rows_move_and_only_along_the_first_input(dataset):
    before, after = pair(1.5, dataset=dataset, validation_share=0.2)
    expected = before.inputs.copy()
    expected[before.test, 0] += 1.5 * before.inputs[:, 0].std()
    np.testing.assert_allclose(after.inputs, expected, atol=1e-12)
    kept = slice(before.test.start if dataset != "moons" else None)
    np.testing.assert_array_equal(after.targets[kept], before.targets[kept])


def test_a_curve_goes_on_with_the_same_noise():
    noises = [
        data.targets - np.sin(4 * data.inputs[:, 0]) - data.inputs[:, 0] / 2
        for data in pair(2, dataset="curve")
    ]
    np.testing.assert_allclose(*noises, atol=1e-12)


def test_drawn_labels_follow_the_rule_at_the_new_place_and_change_gradually():
    fields = {"dataset": "softmax", "samples": 20_000, "test_share": 0.9, "noise": 1}
    _, far = pair(2, **fields)
    chances = softmax(far.truth.function(far.inputs[far.test]).T).mean(axis=1)
    shares = np.bincount(far.targets[far.test]) / far.test_rows
    np.testing.assert_allclose(shares, chances, atol=0.01)
    before, near = pair(0.001, **fields)
    assert np.mean(before.targets != near.targets) < 0.002


def test_the_diagnosis_blames_the_shift():
    run = Run(Experiment(dataset="curve", shift=3, epochs=40))
    run.finish()
    assert "Turn the shift off" in run.report()["message"]


def test_one_true_weight_serves_up_to_200_inputs():
    wide = Experiment(dataset="linear", inputs=200, true_weights=0.01)
    assert wide.true_weights == (0.01,) * 200
    assert adjust(adjust(wide, inputs=50), inputs=100, l2=1).true_weights == (0.01,) * 100
    assert adjust(wide, true_weights="2").true_weights == (2,) * 200
    with pytest.raises(InputError, match="samples must be at most 25,000 for 200 inputs"):
        wide.replace(samples=100_000)
