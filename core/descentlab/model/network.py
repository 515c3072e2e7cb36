"""Network: layer sizes and activations over one flat vector of parameters.

Linear, logistic and softmax regression are networks without a hidden layer. A bias is a weight on
a constant input of 1, so a layer is one matrix (units, inputs + 1) with the biases last.
Parameters with a leading axis are a stack of networks that train side by side.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from descentlab.arrays import Array
from descentlab.model.activations import Activation


class Start(NamedTuple):
    label: str
    spread: Callable[[int, float], float]  # (inputs, the activation's gain) -> standard deviation


STARTS = {
    "scaled": Start("Scaled", lambda inputs, gain: gain / sqrt(inputs)),
    "small": Start("Small", lambda inputs, gain: 0.01),
    "large": Start("Large", lambda inputs, gain: 3.0),
    "zero": Start("Zero", lambda inputs, gain: 0.0),
}


class Network:
    def __init__(self, sizes: Sequence[int], activations: Sequence[Activation]) -> None:
        """`sizes` runs from the inputs to the outputs; each hidden layer has an activation."""
        self.sizes = tuple(sizes)
        self.activations = tuple(activations)
        self.shapes = [(units, inputs + 1) for inputs, units in pairwise(sizes)]
        self.bounds = [0, *np.cumsum([rows * columns for rows, columns in self.shapes]).tolist()]
        self.size = self.bounds[-1]
        self.is_weight = np.ones(self.size)  # 0 for a bias, which no penalty touches
        for layer in self.layers(self.is_weight):
            layer[:, -1] = 0

    def layers(self, flat: Array) -> list[Array]:
        """Views of (..., size) as one (..., units, inputs + 1) matrix a layer."""
        return [
            flat[..., start:stop].reshape(*flat.shape[:-1], *shape)
            for (start, stop), shape in zip(pairwise(self.bounds), self.shapes, strict=True)
        ]

    def starting_parameters(
        self, start: Start, random: np.random.RandomState, scale: float = 1.0
    ) -> Array:
        """Normal weights and zero biases. `scale` multiplies the weights' spread."""
        parameters = np.zeros(self.size)
        gains = [*(activation.gain for activation in self.activations), 1.0]
        for layer, gain in zip(self.layers(parameters), gains, strict=True):
            weights = layer[:, :-1].T
            spread = scale * start.spread(len(weights), gain)
            weights += random.standard_normal(weights.shape) * spread
        return parameters
