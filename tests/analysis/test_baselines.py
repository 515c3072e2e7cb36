import numpy as np
import pytest
from sklearn.linear_model import Lasso, QuantileRegressor, Ridge

from descentlab import Experiment, Run
from descentlab.analysis.baselines import closed_form, largest_stable_rate, optimum
from descentlab.experiment.datasets import make_dataset
from descentlab.model.losses import Absolute, Squared

DATA = make_dataset(Experiment(dataset="linear", inputs=4, outliers=0.1, correlation=0.5))
X, Y = DATA.x[DATA.train], DATA.y[DATA.train]


def fitted(model):
    model.fit(X[:, :-1], Y)
    return np.append(model.coef_, model.intercept_)


@pytest.mark.parametrize("l2", [0, 0.3])
def test_the_closed_form_is_ridge(l2):
    assert closed_form(DATA, l2).weights[0] == pytest.approx(fitted(Ridge(len(X) * l2)))


def test_collinear_inputs_are_called_not_unique():
    assert closed_form(DATA).unique
    assert not closed_form(make_dataset(Experiment(dataset="linear", correlation=1))).unique


def test_the_optimum_of_other_objectives_is_scikit_learns():
    assert optimum(X, Y, Squared(), 0.5, 0) == pytest.approx(fitted(Lasso(0.5, tol=1e-9)), abs=1e-3)
    median = fitted(QuantileRegressor(alpha=0))
    assert optimum(X, Y, Absolute(), 0, 0) == pytest.approx(median, abs=5e-3)


@pytest.mark.parametrize(("factor", "status"), [(0.98, "finished"), (1.02, "diverged")])
def test_full_batch_descent_is_stable_up_to_the_stated_rate(factor, status):
    fields = {"dataset": "linear", "correlation": 0.7, "batch_size": "full", "epochs": 1000}
    rate = largest_stable_rate(make_dataset(Experiment(**fields)))
    run = Run(Experiment(**fields, learning_rate=factor * rate))
    run.finish()
    assert run.status == status
