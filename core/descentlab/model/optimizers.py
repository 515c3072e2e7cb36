"""Optimisers. They know no model: only a flat vector θ, its gradient g and their own moments.

The formulas and constants are PyTorch's. `step` may overwrite g.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy import multiply, subtract

from descentlab.arrays import Array

MOMENTUM = 0.9


class Optimizer(ABC):
    """What every rule offers. Its attributes are its whole state, and start at 0."""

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


class Momentum(Optimizer):
    """v ← 0.9·v + g;  θ ← θ − η·v"""

    label = "Momentum"
    has_velocity = True

    def __init__(self, parameters: Array) -> None:
        self.velocity = np.zeros_like(parameters)

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.velocity *= MOMENTUM
        self.velocity += gradient
        parameters -= rate * self.velocity

    def gain(self) -> float:
        return 1 / (1 - MOMENTUM)


class Nesterov(Optimizer):
    """v ← 0.9·v + g;  θ ← θ − η·(g + 0.9·v)"""

    label = "Nesterov"
    has_velocity = True

    def __init__(self, parameters: Array) -> None:
        self.velocity = np.zeros_like(parameters)

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.velocity *= MOMENTUM
        self.velocity += gradient
        parameters -= rate * (gradient + MOMENTUM * self.velocity)

    def gain(self) -> float:
        return 1 / (1 - MOMENTUM)


class AdaGrad(Optimizer):
    """s ← s + g²;  θ ← θ − η·g / (√s + ε)"""

    label = "AdaGrad"
    default_rate = 0.1

    def __init__(self, parameters: Array) -> None:
        self.squares = np.zeros_like(parameters)

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.squares += gradient * gradient
        parameters -= rate * gradient * self.gain()

    def gain(self) -> Array:
        gain: Array = 1 / (np.sqrt(self.squares) + 1e-10)
        return gain


class RMSProp(Optimizer):
    """s ← 0.99·s + 0.01·g²;  θ ← θ − η·g / (√s + ε)"""

    label = "RMSProp"
    default_rate = 0.005

    def __init__(self, parameters: Array) -> None:
        self.squares = np.zeros_like(parameters)

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.squares += 0.01 * (gradient * gradient - self.squares)
        parameters -= rate * gradient * self.gain()

    def gain(self) -> Array:
        gain: Array = 1 / (np.sqrt(self.squares) + 1e-8)
        return gain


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

    def step(self, parameters: Array, gradient: Array, rate: Array) -> None:
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.squares += 0.001 * (gradient * gradient - self.squares)
        parameters -= rate / (1 - 0.9**self.steps) * self.mean * self.gain()

    def gain(self) -> Array:
        gain: Array = 1 / (np.sqrt(self.squares / (1 - 0.999**self.steps)) + 1e-8)
        return gain


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": AdaGrad,
    "rmsprop": RMSProp,
    "adam": Adam,
}
