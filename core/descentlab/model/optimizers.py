"""Optimisers. They know no model: only a flat vector θ, its gradient g and their own moments.

The formulas and constants are PyTorch's. `step` may overwrite g, and works in place, an operation
a line, because at classroom sizes a new array or a Python number costs as much as the arithmetic.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy import multiply, reciprocal, sqrt, subtract

from descentlab.arrays import Array

MOMENTUM = 0.9


def constants(like: Array, *values: float) -> list[Array]:
    return [np.array(value, like.dtype) for value in values]


def blend(average: Array, value: Array, share: Array) -> None:
    """average ← (1 − share)·average + share·value. It overwrites `value`."""
    value -= average
    value *= share
    average += value


def inverse_root(squares: Array, epsilon: Array) -> Array:
    """1 / (√s + ε)"""
    root: Array = sqrt(squares)
    root += epsilon
    reciprocal(root, root)
    return root


class Optimizer(ABC):
    """What every rule offers. Its moments start at 0."""

    label: str
    default_rate: float | None = None  # None: the dataset knows best
    has_velocity = False  # if so, its steps add up, and it needs a lower rate than SGD

    @abstractmethod
    def __init__(self, parameters: Array) -> None: ...

    @abstractmethod
    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        """Move θ in place, at the learning rate η."""

    @abstractmethod
    def gain(self) -> Array | float:
        """How far a steady gradient of 1 moves θ in a step, in units of η."""


class SGD(Optimizer):
    """θ ← θ − η·g"""

    label = "SGD"

    def __init__(self, parameters: Array) -> None:
        pass

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        subtract(parameters, multiply(gradient, rate, gradient), parameters)

    def gain(self) -> float:
        return 1.0


class WithVelocity(Optimizer):
    """A rule that keeps the share β, the momentum, of its velocity from one step to the next."""

    has_velocity = True

    def __init__(self, parameters: Array) -> None:
        self.velocity = np.zeros_like(parameters)
        self.set_momentum(np.array(MOMENTUM))

    def set_momentum(self, momentum: Array) -> None:
        """One number, or in a stack a column with a number a run."""
        self.momentum = momentum.astype(self.velocity.dtype)
        self._gain = np.asarray(1 / (1 - momentum), self.velocity.dtype)

    def gain(self) -> Array:
        return self._gain


class Momentum(WithVelocity):
    """v ← β·v + g;  θ ← θ − η·v"""

    label = "Momentum"

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.velocity *= self.momentum
        self.velocity += gradient
        parameters -= rate * self.velocity


class Nesterov(WithVelocity):
    """v ← β·v + g;  θ ← θ − η·(g + β·v)"""

    label = "Nesterov"

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.velocity *= self.momentum
        self.velocity += gradient
        gradient += self.momentum * self.velocity
        gradient *= rate
        parameters -= gradient


class AdaGrad(Optimizer):
    """s ← s + g²;  θ ← θ − η·g / (√s + ε)"""

    label = "AdaGrad"
    default_rate = 0.1

    def __init__(self, parameters: Array) -> None:
        self.squares = np.zeros_like(parameters)
        (self.epsilon,) = constants(parameters, 1e-10)

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.squares += gradient * gradient
        gradient *= rate
        gradient *= self.gain()
        parameters -= gradient

    def gain(self) -> Array:
        return inverse_root(self.squares, self.epsilon)


class RMSProp(Optimizer):
    """s ← 0.99·s + 0.01·g²;  θ ← θ − η·g / (√s + ε)"""

    label = "RMSProp"
    default_rate = 0.005

    def __init__(self, parameters: Array) -> None:
        self.squares = np.zeros_like(parameters)
        self.squares_share, self.epsilon = constants(parameters, 0.01, 1e-8)

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        blend(self.squares, gradient * gradient, self.squares_share)
        gradient *= rate
        gradient *= self.gain()
        parameters -= gradient

    def gain(self) -> Array:
        return inverse_root(self.squares, self.epsilon)


class Adam(Optimizer):
    """m ← 0.9·m + 0.1·g;  s ← 0.999·s + 0.001·g²;  θ ← θ − η·m̂ / (√ŝ + ε)

    After t steps m̂ = m / (1 − 0.9ᵗ) and ŝ = s / (1 − 0.999ᵗ), because both start at 0.
    """

    label = "Adam"
    default_rate = 0.01

    def __init__(self, parameters: Array) -> None:
        self.mean = np.zeros_like(parameters)
        self.squares = np.zeros_like(parameters)
        self.steps = 0
        self.mean_share, self.squares_share, self.epsilon = constants(parameters, 0.1, 0.001, 1e-8)
        (self.squares_filled,) = constants(parameters, 0)

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.steps += 1
        blend(self.squares, gradient * gradient, self.squares_share)
        blend(self.mean, gradient, self.mean_share)
        self.squares_filled[()] = 1 - 0.999**self.steps
        if (mean_filled := 1 - 0.9**self.steps) < 1:  # it rounds to 1 after 355 steps
            rate = rate / mean_filled
        move = multiply(rate, self.mean, gradient)
        move *= self.gain()
        parameters -= move

    def gain(self) -> Array:
        return inverse_root(self.squares / self.squares_filled, self.epsilon)


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": AdaGrad,
    "rmsprop": RMSProp,
    "adam": Adam,
}
