"""Optimisers and schedules, step for step against PyTorch's."""

import numpy as np
import pytest

from descentlab.model.optimizers import OPTIMIZERS
from descentlab.model.schedules import SCHEDULES

ORACLES = {
    "sgd": ("SGD", {}),
    "momentum": ("SGD", {"momentum": 0.9}),
    "nesterov": ("SGD", {"momentum": 0.9, "nesterov": True}),
    "adagrad": ("Adagrad", {}),
    "rmsprop": ("RMSprop", {}),
    "adam": ("Adam", {}),
}


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_each_step_is_pytorchs(name):
    torch = pytest.importorskip("torch")
    random = np.random.RandomState(0)
    parameters = random.normal(size=6)
    tensor = torch.tensor(parameters)
    kind, options = ORACLES[name]
    ours, theirs = (
        OPTIMIZERS[name](parameters),
        getattr(torch.optim, kind)([tensor], 0.05, **options),
    )
    sizes = np.array([0, 1e-10, 1e-8, 1e-3, 1, 100])  # the small ones feel ε
    for _ in range(100):
        gradient = sizes * random.normal(size=6)
        tensor.grad = torch.tensor(gradient)
        theirs.step()
        ours.step(parameters, gradient, np.array(0.05))
        np.testing.assert_allclose(parameters, tensor, rtol=1e-11)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_gain_is_how_far_a_steady_gradient_moves(name):
    parameters = np.zeros(1)
    optimizer = OPTIMIZERS[name](parameters)
    for _ in range(300):
        before = parameters.copy()
        optimizer.step(parameters, np.array([0.3]), np.array(0.1))
    np.testing.assert_allclose(before - parameters, 0.1 * 0.3 * optimizer.gain())


@pytest.mark.parametrize("name", SCHEDULES)
def test_each_epochs_rate_is_pytorchs(name):
    torch = pytest.importorskip("torch")
    schedulers = torch.optim.lr_scheduler
    optimizer = torch.optim.SGD([torch.zeros(1)], 1.0)
    scheduler = {
        "constant": lambda: schedulers.ConstantLR(optimizer, factor=1),
        "step": lambda: schedulers.MultiStepLR(optimizer, [7, 14], gamma=0.1),
        "cosine": lambda: schedulers.CosineAnnealingLR(optimizer, 20),
    }[name]()
    for epoch in range(20):
        assert SCHEDULES[name].share(epoch, 20) == pytest.approx(scheduler.get_last_lr()[0])
        optimizer.step()
        scheduler.step()
