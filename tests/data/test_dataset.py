"""A feature that never changes in the training rows has no effect, wherever the model goes."""

import io
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest

from descentlab import Run
from descentlab.data.dataset import is_constant
from descentlab.sharing.downloads import weights_npz
from descentlab.sharing.scripts import script

X = np.linspace(-1, 1, 40)
CONSTANTS = {"zero": [0.0], "seven": [7.0], "rounded": [0.3, 0.1 + 0.2], "residue": [0, 5.6e-17]}


def trained(constant, **fields):
    """The column `rare` is 600 in the test rows, and y = 3x + 1 whatever it is."""
    frame = pd.DataFrame({"x": X, "rare": np.resize(CONSTANTS[constant], 40), "y": 3 * X + 1})
    plain = Run.from_table(frame, features="x").dataset
    frame.loc[plain.row_ids[plain.test], "rare"] = 600
    run = Run.from_table(frame, features="x,rare", **fields)
    run.finish()
    return run


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("constant", CONSTANTS)
def test_linear_regression_gives_it_no_weight(constant, standardize):
    result = trained(constant, standardize=standardize, init="large").report()
    assert result["metrics"]["test_r2"] == pytest.approx(1)
    for fit in ("learned", "closed_form"):
        assert result[fit]["coefficients"] == {"x": pytest.approx(3, rel=1e-4), "rare": 0}


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("constant", ["zero", "rounded"])
def test_a_network_its_weights_file_and_its_script_ignore_it(constant, standardize):
    run = trained(constant, model="network", standardize=standardize, epochs=20)
    rows = np.array([[0.5, 0], [0.5, 600]])
    expected = run.predict(rows[:1]).repeat(2)
    assert run.predict(rows) == pytest.approx(expected)

    saved = np.load(io.BytesIO(weights_npz(run)))
    hidden = np.tanh((rows - saved["x_offset"]) / saved["x_scale"] @ saved["W1"] + saved["b1"])
    output = (hidden @ saved["W2"] + saved["b2"]) * saved["y_scale"] + saved["y_offset"]
    assert output.ravel() == pytest.approx(expected)

    variables = {}
    with redirect_stdout(io.StringIO()), np.errstate():
        exec(script(run.experiment, "numpy", run.table), variables)
    assert variables["test_loss"] == pytest.approx(run.metrics["test_loss"])


def test_tiny_units_and_large_offsets_are_not_rounding():
    assert not is_constant(np.c_[1e-19 * X, 1.7e9 + X, 1.7e12 + 10 * X]).any()
