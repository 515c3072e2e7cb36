"""The hand-derived gradients against finite differences."""

import numpy as np
import pytest

from descentlab.model.activations import ACTIVATIONS
from descentlab.model.backprop import Pass
from descentlab.model.losses import LOSSES, make_loss
from descentlab.model.network import Network

ROWS = 7
HEADS = [(name, 4 if name == "cross_entropy" else 1) for name in LOSSES] + [("cross_entropy", 2)]


def problem(activations, loss_name, outputs, stack=(), dropout=False):
    random = np.random.RandomState(1)
    hidden = (5, 4, 3)[: len(activations)]
    network = Network((3, *hidden, outputs), [ACTIVATIONS[name] for name in activations])
    parameters = random.normal(0, 0.8, (*stack, network.size))
    loss = make_loss(loss_name, outputs)
    x = np.vstack([random.normal(size=(3, ROWS)), np.ones(ROWS)])
    targets = random.normal(0, 2, ROWS) if outputs == 1 else random.randint(outputs, size=ROWS)
    passes = Pass(network, loss, parameters, ROWS, dropout)
    return passes, parameters, x, loss.encode(targets, outputs)


def assert_matches_finite_differences(passes, parameters, x, y):
    passes.forward(x)
    gradient = passes.backward(x.T, y).copy()
    measured = np.empty_like(gradient)
    for index, value in enumerate(parameters.tolist()):
        losses = []
        for nudge in (1e-6, -1e-6, 0):
            parameters[index] = value + nudge
            losses.append(passes.loss.value(passes.forward(x), y).mean())
        measured[index] = (losses[0] - losses[1]) / 2e-6
    assert np.abs(gradient).max() > 0.01
    np.testing.assert_allclose(gradient, measured, atol=1e-7)


@pytest.mark.parametrize("head", HEADS, ids=str)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_match_finite_differences(activation, head):
    assert_matches_finite_differences(*problem([activation] * 2, *head))


@pytest.mark.parametrize("head", HEADS, ids=str)
@pytest.mark.parametrize("activations", [(), ("relu", "gelu", "gelu"), ("tanh", "sigmoid", "tanh")])
def test_gradients_hold_without_layers_and_with_mixed_ones(activations, head):
    assert_matches_finite_differences(*problem(activations, *head))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_hold_under_a_dropout_mask(activation):
    passes, *rest = problem([activation] * 2, "cross_entropy", 3, dropout=True)
    random = np.random.RandomState(2)
    for mask in (layer.mask for layer in passes.layers):
        mask[...] = (random.random_sample(mask.shape) > 0.3) / 0.7
    assert_matches_finite_differences(passes, *rest)


@pytest.mark.parametrize("head", HEADS, ids=str)
def test_a_stack_gives_each_network_its_own_gradient(head):
    activations = ("tanh", "relu")
    stacked, parameters, x, y = problem(activations, *head, stack=(3,))
    stacked.forward(x)
    gradients = stacked.backward(x.T, y)
    alone, own, _, _ = problem(activations, *head)
    for member, gradient in zip(parameters, gradients, strict=True):
        own[...] = member
        alone.forward(x)
        np.testing.assert_allclose(alone.backward(x.T, y), gradient, atol=1e-14)
