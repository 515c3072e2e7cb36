import numpy as np
import pytest

from descentlab import Experiment, InputError, Run, bias_variance
from descentlab.compare.comparison import REFIT_EXAMPLE


@pytest.mark.parametrize(
    "experiment",
    [
        REFIT_EXAMPLE.replace(degree=1, epochs=100),
        REFIT_EXAMPLE.replace(degree=12, epochs=500),
        Experiment(dataset="surface", samples=40, epochs=5, noise=0.5),
        Experiment(dataset="linear", samples=20, outliers=0.1, removed=(1, 2), epochs=5),
    ],
)
def test_bias_variance_and_noise_add_up_to_the_measured_error(experiment):
    found = bias_variance(experiment)
    assert found.bias_squared + found.variance + found.noise == pytest.approx(found.error, rel=0.02)
    assert (len(found.fits), found.noise) == (50, experiment.noise**2)


def test_least_squares_has_no_bias_and_the_variance_of_the_textbook():
    rows, inputs, noise = 40, 3, 2
    fields = {"samples": rows, "inputs": inputs, "noise": noise, "test_share": 0}
    exact = Experiment(dataset="linear", batch_size="full", learning_rate=0.3, epochs=100, **fields)
    found = bias_variance(exact, fits=400)
    expected = noise**2 * ((1 + 1 / rows) * (1 + inputs / (rows - inputs - 2)) - 1)
    assert found.variance == pytest.approx(expected, rel=0.12)
    assert found.bias_squared < found.variance / 50


def test_each_fit_is_the_run_on_its_own_sample():
    experiment = Experiment(dataset="curve", samples=30, epochs=8, standardize=True, data_seed=7)
    found = bias_variance(experiment, fits=3)
    for count, fit in enumerate(found.fits):
        run = Run(experiment.replace(data_seed=7 + count))
        run.finish()
        assert np.allclose(run.predict(found.line), fit)


def test_what_cannot_be_decomposed_is_refused():
    with pytest.raises(InputError, match="must be generated and have a quantity"):
        bias_variance(Experiment(dataset="diabetes"))
    with pytest.raises(InputError, match="50 of the 50 fits diverged"):
        bias_variance(Experiment(dataset="linear", samples=20, learning_rate=100))
    with pytest.raises(InputError, match="fits must be"):
        bias_variance(REFIT_EXAMPLE, fits=1)
