"""Losses. Each owns its gradient with respect to the network's output.

Outputs are (..., outputs, rows). Targets are (outputs, rows), as `encode` writes them.
"""

from abc import ABC, abstractmethod

import numpy as np

from descentlab.arrays import Array


class Loss(ABC):
    label: str
    # `delta` leaves out this constant factor, which the backward pass applies along with 1/rows.
    delta_scale = 1.0

    def encode(self, targets: Array, outputs: int) -> Array:
        """(rows,) -> (outputs, rows)"""
        return targets[None, :]

    @abstractmethod
    def value(self, output: Array, y: Array) -> Array:
        """The loss of each row: (..., rows)."""

    @abstractmethod
    def delta(self, output: Array, y: Array, out: Array) -> None:
        """Write ∂loss/∂output into `out`."""


class Squared(Loss):
    """½(ŷ − y)², with the gradient ŷ − y."""

    label = "Squared"

    def value(self, output: Array, y: Array) -> Array:
        losses: Array = 0.5 * np.square(output - y)[..., 0, :]
        return losses

    def delta(self, output: Array, y: Array, out: Array) -> None:
        np.subtract(output, y, out)


class Absolute(Loss):
    """|ŷ − y|, with the gradient sign(ŷ − y)."""

    label = "Absolute"

    def value(self, output: Array, y: Array) -> Array:
        losses: Array = np.abs(output - y)[..., 0, :]
        return losses

    def delta(self, output: Array, y: Array, out: Array) -> None:
        np.sign(np.subtract(output, y, out), out)


class Huber(Loss):
    """Squared for errors up to 1 and absolute beyond, with the gradient clip(ŷ − y, −1, 1)."""

    label = "Huber"

    def value(self, output: Array, y: Array) -> Array:
        error = np.abs(output - y)[..., 0, :]
        near = np.minimum(error, 1.0)
        losses: Array = near * (error - 0.5 * near)
        return losses

    def delta(self, output: Array, y: Array, out: Array) -> None:
        np.subtract(output, y, out).clip(-1.0, 1.0, out)


class CrossEntropy(Loss):
    """−log softmax(logits)[class], with the gradient softmax(logits) − y for a one-hot y."""

    label = "Cross-entropy"

    def encode(self, targets: Array, outputs: int) -> Array:
        return np.equal.outer(np.arange(outputs), targets).astype(float)

    def value(self, output: Array, y: Array) -> Array:
        shifted = output - output.max(axis=-2, keepdims=True)
        losses: Array = np.log(np.exp(shifted).sum(axis=-2)) - (shifted * y).sum(axis=-2)
        return losses

    def delta(self, output: Array, y: Array, out: Array) -> None:
        np.subtract(softmax(output, out), y, out)


class TwoClassCrossEntropy(CrossEntropy):
    """The same loss in far fewer calls, for two classes.

    With y = ±1 in place of one-hot: softmax(z)₀ − one-hot₀ = ½·(tanh((z₀ − z₁)/2) − y₀).
    """

    delta_scale = 0.5

    def __init__(self, precision: str) -> None:
        self._half_gap = np.array([[0.5, -0.5], [-0.5, 0.5]], precision)

    def encode(self, targets: Array, outputs: int) -> Array:
        return np.where(super().encode(targets, outputs), 1.0, -1.0)

    def value(self, output: Array, y: Array) -> Array:
        return softplus((output[..., 1, :] - output[..., 0, :]) * y[0])

    def delta(self, output: Array, y: Array, out: Array) -> None:
        if output.ndim == 2:
            self._half_gap.dot(output, out)
        else:
            np.matmul(self._half_gap, output, out)
        np.subtract(np.tanh(out, out), y, out)


class BinaryCrossEntropy(CrossEntropy):
    """For one logit z with p = σ(z): −y ln p − (1 − y) ln(1 − p), with the gradient p − y.

    With y = ±1 in place of 1 and 0, the gradient is ½·(tanh(z/2) − y), which cannot overflow.
    """

    delta_scale = 0.5

    def __init__(self, positive: int, precision: str) -> None:
        self._positive, self._half = positive, np.array(0.5, precision)

    def encode(self, targets: Array, outputs: int) -> Array:
        return np.where(targets[None, :] == self._positive, 1.0, -1.0)

    def value(self, output: Array, y: Array) -> Array:
        return softplus(output[..., 0, :] * -y[0])

    def delta(self, output: Array, y: Array, out: Array) -> None:
        np.subtract(np.tanh(np.multiply(output, self._half, out), out), y, out)


def softplus(z: Array) -> Array:
    """ln(1 + eᶻ), without overflow."""
    values: Array = np.maximum(z, 0.0) + np.log1p(np.exp(-np.abs(z)))
    return values


def softmax(logits: Array, out: Array | None = None) -> Array:
    """Probabilities from logits (..., classes, rows). Taking off the largest avoids overflow."""
    p: Array = np.subtract(logits, np.maximum.reduce(logits, axis=-2, keepdims=True), out=out)
    np.exp(p, p)
    p /= np.add.reduce(p, axis=-2, keepdims=True)
    return p


LOSSES: dict[str, type[Loss]] = {
    "squared": Squared,
    "absolute": Absolute,
    "huber": Huber,
    "cross_entropy": CrossEntropy,
}


def make_loss(name: str, outputs: int, precision: str = "float64", positive: int = 1) -> Loss:
    if name == "cross_entropy" and outputs == 1:
        return BinaryCrossEntropy(positive, precision)
    if name == "cross_entropy" and outputs == 2:
        return TwoClassCrossEntropy(precision)
    return LOSSES[name]()
