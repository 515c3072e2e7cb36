"""The public Run, as a notebook uses it."""

import numpy as np
import pandas as pd
import pytest

from descentlab import Experiment, InputError, Run, Sweep

X = np.linspace(-3, 3, 40)[:, None]


@pytest.mark.parametrize("labels", [(0, 1), (False, True), (7, 3), ("0", "1"), ("cat", "dog")])
def test_classes_are_predicted_as_they_were_given(labels):
    y = np.array(labels)[(X[:, 0] > 0).astype(int)]
    frame = pd.DataFrame({"class": y, "x": X[:, 0]})
    for run in (Run.from_arrays(X, y), Run.from_table(frame)):
        run.finish()
        assert run.predict([[-2.0], [2.0]]).tolist() == list(labels)


def test_arrays_are_paired_by_position():
    assert Run.from_arrays([[1, 2], [3, 4]], ["a", "b"]).table.names == ("x1", "x2", "y")
    run = Run.from_arrays(pd.DataFrame({"a": [1, 2]}), pd.Series([5, 6], [1, 0], name="b"))
    assert run.table.column("b").values.tolist() == [5, 6]
    with pytest.raises(InputError, match=r"\(2, 1\) and \(3,\)"):
        Run.from_arrays([[1], [2]], [1, 2, 3])


def test_numpy_values_and_whole_floats_are_taken():
    run = Run(Experiment(hidden=np.array([3, 2])))
    run.advance(1e2)
    assert (run.network.sizes, run.step) == ((2, 3, 2, 2), 100)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: Run("moons"), "takes an Experiment"),
        (lambda: Run(Experiment()).advance(2.5), "whole number"),
        (lambda: Run.from_table({"a": [1]}), "not dict"),
    ],
)
def test_a_slip_is_named(slip, cause):
    with pytest.raises(InputError, match=cause):
        slip()


def test_a_table_that_ends_far_from_the_closed_form_says_so():
    years = np.arange(1990.0, 2020)
    slow = Run.from_arrays(np.c_[years, years**2], (years - 2005) ** 2, epochs=5000)
    easy = Run.from_arrays(years, 2 * years + np.sin(years))
    for run in (slow, easy):
        run.finish()
    assert slow.report()["message"].startswith("Not converged")
    assert easy.report()["message"] == ""


def test_a_run_and_a_sweep_say_how_they_stand():
    run = Run(Experiment(epochs=2))
    run.finish()
    assert repr(run).startswith("<Run: network 2-8-8-2 on moons, finished at epoch 2 of 2; ")
    assert f"test_loss {run.metrics['test_loss']:.4g}" in repr(run)
    assert "<th>train_loss</th>" in run._repr_html_()
    sweep = Sweep(Experiment(dataset="linear", epochs=2), learning_rate=[1e-4, 0.1, 900], seeds=2)
    assert repr(sweep) == "<Sweep: learning_rate (3 values) × 2 seeds, 0 of 6 runs done>"
    sweep.finish()
    assert "2 diverged; best" in repr(sweep) and repr(sweep).endswith("at learning_rate=0.1>")
    assert sweep._repr_html_().count("<td>diverged</td>") == 2
