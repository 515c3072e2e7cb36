"""Exported notebooks run, and their pictures show the app's own numbers."""

import json

import matplotlib
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from descentlab import Experiment, Run
from descentlab.sharing.scripts import STYLES, write_notebook

matplotlib.use("agg")
CASES = {
    "regions": {"dataset": "blobs", "classes": 3, "dropout": 0.1, "hidden": (4,)},
    "more features": {"dataset": "xor", "features": "x1*x2,x2,x1", "standardize": True},
    "other features": {"dataset": "circles", "features": "x1^2,x2^2", "precision": "float32"},
    "curve": {"dataset": "linear", "inputs": 1, "features": "x1,x1^2", "standardize": True},
    "one logit": {"dataset": "breast_cancer", "model": "logistic", "threshold": 0.3},
    "stopped early": {"dataset": "xor", "validation_share": 0.2, "patience": 5},
    "quantities": {"dataset": "diabetes"},
    "counts": {"dataset": "iris"},
}


def pictures(run, style, monkeypatch):
    """The axes of each picture, and the notebook's variables."""
    if style != "numpy":
        torch = pytest.importorskip("torch")
    text = write_notebook(run.experiment, run.dataset, style)
    nbformat.validate(nbformat.reads(text, 4))
    drawn, names = [], {}
    monkeypatch.setattr(plt, "show", lambda: (drawn.append(plt.gcf().axes[0]), plt.close()))
    with np.errstate(), plt.rc_context():
        for cell in json.loads(text)["cells"]:
            if cell["cell_type"] == "code":
                exec(cell["source"], names)
            else:
                assert len(cell["source"].split()) > 20
    if style != "numpy":
        torch.set_default_dtype(torch.float32)
    return *drawn, names


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("case", CASES)
def test_the_pictures_show_the_apps_loss_and_fit(case, style, monkeypatch):
    run = Run(Experiment(epochs=3, **CASES[case]))
    run.finish()
    loss, fit, names = pictures(run, style, monkeypatch)
    assert np.allclose(loss.lines[0].get_ydata(), run.history["train_loss"][1:], rtol=1e-4)
    expected = run.predict(run.dataset.inputs[run.dataset.train])
    drawn = names["predicted"](names["inputs"])
    if classes := run.dataset.class_names:
        drawn = [classes.index(names["classes"][k]) for k in drawn]
    assert np.allclose(np.sort(drawn), np.sort(expected))
    if case == "curve":
        across, up = fit.lines[0].get_data()
        assert np.allclose(up, run.predict(across))
    if case == "more features":
        assert (names["fit"] == run.predict(np.column_stack([names["x1"], names["x2"]]))).all()
        assert (fit.get_xlabel(), fit.get_ylabel()) == ("x1", "x2")


def test_a_tables_names_stay_text(monkeypatch):
    name = "$\\oops$ '\")\n# %% cost"
    table = pd.DataFrame({name: range(20), "$y$": np.arange(20) ** 1.5})
    run = Run.from_table(table, target="$y$", epochs=2)
    _, fit, _ = pictures(run, "numpy", monkeypatch)
    fit.figure.canvas.draw()
    assert fit.get_xlabel() == run.dataset.input_names[0]


def test_a_run_that_diverges_still_gets_its_pictures(monkeypatch):
    run = Run(Experiment(dataset="linear", learning_rate=1000, batch_size=1, epochs=3))
    assert len(pictures(run, "numpy", monkeypatch)[-1]["losses"]) == 1
