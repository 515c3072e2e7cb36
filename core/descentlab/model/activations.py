"""Activation functions h = f(z), each beside its slope f′(z)."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt

import numpy as np

from descentlab.arrays import ONE, Array

LEAK = 0.01


@dataclass(frozen=True, slots=True)
class Activation:
    label: str
    apply: Callable[[Array, Array], object]  # (z, out)
    slope: Callable[[Array, Array, Array], object]  # (z, h, out)
    period: float | None = None  # without one, it is a straight line far from 0
    gain: float = 1.0  # scaled starting weights have the spread gain / √inputs


def tanh_slope(z: Array, h: Array, out: Array) -> None:
    """1 − h²"""
    np.subtract(ONE[h.dtype], np.multiply(h, h, out), out)


def relu(z: Array, out: Array) -> None:
    """max(z, 0)"""
    np.maximum(z, 0.0, out=out)


def relu_slope(z: Array, h: Array, out: Array) -> None:
    """1 where z > 0, else 0"""
    np.sign(h, out)


def leaky_relu(z: Array, out: Array) -> None:
    """max(z, 0.01·z)"""
    np.maximum(z, LEAK * z, out=out)


def leaky_relu_slope(z: Array, h: Array, out: Array) -> None:
    """1 where z > 0, else 0.01"""
    np.maximum(np.sign(z, out), LEAK, out=out)


def sigmoid(z: Array, out: Array) -> None:
    """1 / (1 + e⁻ᶻ), written with tanh, which cannot overflow"""
    np.add(0.5 * np.tanh(0.5 * z), 0.5, out)


def sigmoid_slope(z: Array, h: Array, out: Array) -> None:
    """h·(1 − h)"""
    np.multiply(h, np.subtract(ONE[h.dtype], h, out), out)


def gelu(z: Array, out: Array) -> None:
    """z·Φ(z), with the usual tanh approximation of the normal distribution Φ"""
    np.multiply(z, _phi(z), out)


def gelu_slope(z: Array, h: Array, out: Array) -> None:
    """Φ(z) + z·Φ′(z)"""
    phi = _phi(z)
    np.add(phi, h * (1 - phi) * (2 * sqrt(2 / pi)) * (1 + 3 * 0.044715 * z * z), out)


def _phi(z: Array) -> Array:
    phi: Array = 0.5 + 0.5 * np.tanh(sqrt(2 / pi) * z * (1 + 0.044715 * z * z))
    return phi


def sine_slope(z: Array, h: Array, out: Array) -> None:
    """cos z"""
    np.cos(z, out)


def linear_slope(z: Array, h: Array, out: Array) -> None:
    """1"""
    out.fill(1)


ACTIVATIONS = {
    "tanh": Activation("tanh", np.tanh, tanh_slope),
    "relu": Activation("ReLU", relu, relu_slope, gain=sqrt(2)),
    "leaky_relu": Activation("Leaky ReLU", leaky_relu, leaky_relu_slope, gain=sqrt(2)),
    "sigmoid": Activation("Sigmoid", sigmoid, sigmoid_slope),
    "gelu": Activation("GELU", gelu, gelu_slope, gain=sqrt(2)),
    "sine": Activation("Sine", np.sin, sine_slope, period=2 * pi),
    "linear": Activation("Linear", np.positive, linear_slope),
}
