"""Input features: what the model is shown in place of the plain inputs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from descentlab.arrays import Array

MAX_POWER = 12
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Feature:
    """A product of functions of one input each, such as x₁·x₂ or sin x₁.

    In this form a feature on a grid is an outer product, so the player needs one short table
    an axis and knows nothing of the function.
    """

    name: str
    label: str
    factors: tuple[tuple[int, Callable[[Array], Array]], ...]  # (input column, function)

    def __call__(self, inputs: Array) -> Array:
        values: Array = np.prod([f(inputs[:, column]) for column, f in self.factors], axis=0)
        return values


def input_label(column: int) -> str:
    return "x" + str(column + 1).translate(_LOWERED)


def _power(column: int, power: int) -> Feature:
    name, label = f"x{column + 1}", input_label(column)
    if power > 1:
        name, label = f"{name}^{power}", label + str(power).translate(_RAISED)
    return Feature(name, label, ((column, lambda x: x**power),))


def _sine(column: int) -> Feature:
    return Feature(f"sin(x{column + 1})", f"sin {input_label(column)}", ((column, np.sin),))


def powers(degree: int) -> tuple[str, ...]:
    """The names of x₁, x₁², … up to this degree."""
    return tuple(_power(0, power).name for power in range(1, degree + 1))


def features_for(inputs: int) -> dict[str, Feature]:
    """The features on offer for generated data with this many inputs, plain inputs first."""
    offer = [_power(column, 1) for column in range(inputs)]
    if inputs == 1:
        offer += [*(_power(0, power) for power in range(2, MAX_POWER + 1)), _sine(0)]
    if inputs == 2:
        product = Feature("x1*x2", "x₁x₂", ((0, np.positive), (1, np.positive)))
        offer += [_power(0, 2), _power(1, 2), product, _sine(0), _sine(1)]
    return {feature.name: feature for feature in offer}
