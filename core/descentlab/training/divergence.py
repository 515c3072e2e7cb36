"""The one definition of divergence, for a run, a stack of runs and an exported script.

A run has diverged if, at the end of an epoch, its parameter vector is not shorter than a limit.
"""

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset


def divergence_limit(dataset: Dataset) -> float:
    """The squared length of parameters a million times larger than the targets ask for."""
    length = 1e6 * max(1.0, float(np.abs(dataset.y).max()))
    return length * length


def has_diverged(parameters: Array, limit: Array | float) -> Array:
    """(..., size) -> (...). NaN is not below the limit, so it counts too."""
    diverged: Array = ~(np.vecdot(parameters, parameters) < limit)
    return diverged
