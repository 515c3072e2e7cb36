"""Whole runs against PyTorch and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge

from descentlab import Experiment, InputError, Run
from descentlab.experiment.datasets import make_dataset
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.model.schedules import SCHEDULES
from descentlab.training.trainer import Trainer

SPARSE = {
    "dataset": "linear",
    "true_weights": (2, 0, -3, 0.05, 0),
    "correlation": 0.3,
    "samples": 120,
    "batch_size": "full",
}


def fitted(**fields):
    run = Run(Experiment(**fields))
    run.finish()
    data = run.dataset
    return run.weights[0], data.x[data.train, :-1], data.y[data.train]


def assert_same_fit(weights, oracle, tolerance=1e-7):
    expected = np.column_stack([np.atleast_2d(oracle.coef_), np.atleast_1d(oracle.intercept_)])
    np.testing.assert_allclose(weights, expected, atol=tolerance)


def test_l2_converges_to_ridge():
    weights, x, y = fitted(**SPARSE, l2=0.3, learning_rate=0.3, epochs=300)
    assert_same_fit(weights, Ridge(alpha=0.3 * len(x)).fit(x, y))  # Ridge sums over the rows


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_l1_converges_to_the_lasso_with_its_exact_zeros(optimizer):
    rate = {"adagrad": 1, "rmsprop": 0.02}.get(optimizer, 0.1)
    weights, x, y = fitted(
        **SPARSE, l1=0.2, optimizer=optimizer, learning_rate=rate, schedule="cosine", epochs=1500
    )
    lasso = Lasso(alpha=0.2, tol=1e-14).fit(x, y)
    assert_same_fit(weights, lasso, 1e-6)
    assert (weights[0, :-1] == 0).tolist() == [False, True, False, True, True]


def test_both_penalties_converge_to_the_elastic_net():
    weights, x, y = fitted(**SPARSE, l1=0.1, l2=0.3, learning_rate=0.3, epochs=300)
    assert_same_fit(weights, ElasticNet(alpha=0.4, l1_ratio=0.25, tol=1e-14).fit(x, y))


@pytest.mark.parametrize("classes", [2, 4])
def test_softmax_regression_converges_to_logistic_regression(classes):
    fields = {"dataset": "softmax", "samples": 200, "batch_size": "full", "classes": classes}
    weights, x, y = fitted(**fields, model="softmax", l2=0.05, learning_rate=1, epochs=800)
    strength = 1 / (0.05 * len(x))
    if classes == 2:
        # Its one weight vector is our w₁ − w₀, and we pay for w₀ = −w₁ half of what it would.
        weights, strength = weights[1:] - weights[:1], 2 * strength
    assert_same_fit(weights, LogisticRegression(alpha=1 / strength, tol=1e-12).fit(x, y), 1e-6)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_weight_that_l1_has_set_to_zero_can_return(optimizer):
    # Started high, the second weight stands in for its near twin, which is driven through 0.
    twins = {"dataset": "linear", "true_weights": (1, 1), "true_bias": 0, "correlation": 0.9}
    rate = {"sgd": 0.1, "adagrad": 1, "rmsprop": 0.03, "adam": 0.1}.get(optimizer, 0.01)
    run = Run(
        Experiment(
            **twins,
            batch_size="full",
            epochs=600,
            l1=0.5,
            optimizer=optimizer,
            learning_rate=rate,
            changes=[{"step": 0, "weights": [[0, 0, 0, -0.5], [0, 0, 1, 4]]}],
        )
    )
    path = []
    while run.status == "running":
        run.advance()
        path.append(run.parameters[0])
    assert 0 in path
    assert path[-1] > 0.3


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_network_follows_pytorch_update_for_update(schedule):
    torch = pytest.importorskip("torch")
    fields = {"samples": 40, "hidden": (4,), "batch_size": 8, "epochs": 6, "l2": 0.01}
    experiment = Experiment(**fields, optimizer="adam", schedule=schedule)
    data = make_dataset(experiment)
    trainer = Trainer(experiment, data)
    layers = trainer.network.layers(trainer.parameters)
    weights = [torch.tensor(layer[:, :-1], requires_grad=True) for layer in layers]
    biases = [torch.tensor(layer[:, -1], requires_grad=True) for layer in layers]
    adam = torch.optim.Adam([{"params": weights, "weight_decay": 0.01}, {"params": biases}])
    shuffle = np.random.RandomState([0, 2])
    for epoch in range(6):
        for group in adam.param_groups:
            group["lr"] = 0.01 * SCHEDULES[schedule].share(epoch, 6)
        for rows in np.split(shuffle.permutation(30), [8, 16, 24]):  # the last has 6 rows
            hidden = torch.tanh(torch.tensor(data.inputs[rows]) @ weights[0].T + biases[0])
            logits = hidden @ weights[1].T + biases[1]
            adam.zero_grad()
            torch.nn.functional.cross_entropy(logits, torch.tensor(data.y[rows])).backward()
            adam.step()
            trainer.advance(trainer.step + 1)
            for layer, w, b in zip(layers, weights, biases, strict=True):
                np.testing.assert_allclose(layer, torch.column_stack([w, b]).detach(), atol=1e-11)


def test_dropout_drops_its_share_and_keeps_the_mean():
    experiment = Experiment(hidden=(128,), dropout=0.3, batch_size="full")
    trainer = Trainer(experiment, make_dataset(experiment))
    trainer.advance(1)
    mask = trainer.passes.layers[0].mask
    assert (mask == 0).mean() == pytest.approx(0.3, abs=0.01)
    assert mask.mean() == pytest.approx(1, abs=0.02)


def test_dropout_leaves_the_starting_weights_and_the_batch_order_alone():
    plain, dropped = (Experiment(dropout=dropout) for dropout in (0, 0.5))
    trainers = [Trainer(experiment, make_dataset(plain)) for experiment in (plain, dropped)]
    np.testing.assert_array_equal(*(trainer.parameters for trainer in trainers))
    for trainer in trainers:
        trainer.advance(100)
    np.testing.assert_array_equal(*(trainer.order for trainer in trainers))


def test_each_run_of_a_stack_ends_as_it_would_alone():
    base = Experiment(samples=60, batch_size=16, epochs=5, dropout=0.2, optimizer="adam")
    differences = [
        {},
        {"learning_rate": 0.1},
        {"seed": 7, "l1": 0.01},
        {"l2": 0.1, "init": "large"},
    ]
    members, data = [base.replace(**fields) for fields in differences], make_dataset(base)
    stack = Trainer(members, data)
    stack.advance(stack.plan.steps)
    for member, parameters in zip(members, stack.parameters, strict=True):
        alone = Trainer(member, data)
        alone.advance(alone.plan.steps)
        np.testing.assert_allclose(parameters, alone.parameters, atol=1e-10)


def test_an_edit_of_a_weight_that_is_not_there_is_refused():
    with pytest.raises(InputError, match="2-8-8-2"):
        Run(Experiment(changes=[{"step": 3, "weights": [[0, 8, 0, 1.0]]}]))
