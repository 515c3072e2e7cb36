"""Each activation function and its slope, as a calculator can work them out."""

import math
from collections.abc import Callable
from typing import NamedTuple

from descentlab.figures.stepping.arithmetic import Constant, Term, call, exp
from descentlab.model.activations import LEAK

PI = Constant(math.pi, "π")


class Formulas(NamedTuple):
    value: Callable[[Term], Term]  # of z
    slope: Callable[[Term, Term], Term]  # of z and h = f(z)
    in_words: str


def _tanh(z: Term) -> Term:
    return call("tanh", math.tanh, z)


def _step(z: Term) -> Term:
    return call("step", lambda z: float(z > 0), z)


def _gate(z: Term) -> Term:
    return _tanh(_ROOT * (z + 0.044715 * z**3))


def _gelu_slope(z: Term, h: Term) -> Term:
    bend = 1 - _gate(z) ** 2
    return 0.5 * (1 + _gate(z)) + 0.5 * z * bend * _ROOT * (1 + 0.134145 * z**2)


_ROOT = Constant(round(math.sqrt(2 / math.pi), 12), "√(2/π)")
_STEP = "where step(z) is 1 if z is above 0, and 0 otherwise"

FORMULAS = {
    "tanh": Formulas(_tanh, lambda z, h: 1 - h**2, "f(z) = tanh(z), so f′(z) = 1 − f(z)²"),
    "relu": Formulas(
        lambda z: call("max", max, z, 0),
        lambda z, h: _step(z),
        f"f(z) = max(z, 0), so f′(z) = step(z), {_STEP}",
    ),
    "leaky_relu": Formulas(
        lambda z: call("max", max, z, LEAK * z),
        lambda z, h: call("max", max, _step(z), LEAK),
        f"f(z) = max(z, {LEAK} z), so f′(z) = max(step(z), {LEAK}), {_STEP}",
    ),
    "sigmoid": Formulas(
        lambda z: 1 / (1 + exp(-z)),
        lambda z, h: h * (1 - h),
        "f(z) = 1 / (1 + exp(−z)), so f′(z) = f(z) × (1 − f(z))",
    ),
    "gelu": Formulas(
        lambda z: 0.5 * z * (1 + _gate(z)),
        _gelu_slope,
        "f(z) = 0.5 z (1 + t) with t = tanh(√(2/π) (z + 0.044715 z³)), so "
        "f′(z) = 0.5 (1 + t) + 0.5 z (1 − t²) √(2/π) (1 + 0.134145 z²)",
    ),
    "sine": Formulas(
        lambda z: call("sin", math.sin, z),
        lambda z, h: call("cos", math.cos, z),
        "f(z) = sin(z), so f′(z) = cos(z), with z in radians",
    ),
    "linear": Formulas(lambda z: z, lambda z, h: Constant(1), "f(z) = z, so f′(z) = 1"),
}
