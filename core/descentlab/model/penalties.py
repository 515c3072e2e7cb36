"""Penalties on the weights: objective = mean loss + l2/2·Σw² + l1·Σ|w|.

L2 joins the gradient as l2·w. L1 has no gradient at 0, so it is a step of its own.
"""

import numpy as np

from descentlab.arrays import Array


def penalty(weights: Array, l1: Array | float, l2: Array | float) -> Array:
    total: Array = l2 / 2 * np.square(weights).sum(axis=-1) + l1 * np.abs(weights).sum(axis=-1)
    return total


def shrink(parameters: Array, amount: Array) -> None:
    """L1's proximal step: move toward 0 by `amount`, and stop at exactly 0.

    A weight at 0 leaves it again as soon as its gradient is larger than l1.
    """
    parameters -= np.minimum(np.maximum(parameters, -amount), amount)
