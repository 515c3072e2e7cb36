"""The arrays that the passes write into, laid out once so that an update allocates nothing."""

from itertools import accumulate, groupby

import numpy as np

from descentlab.arrays import Array
from descentlab.model.network import Network


class Buffers:
    """All hidden layers stand one below another in a few tall arrays.

    Each layer has a row a unit, then a row for the constant 1. Neighbouring layers with the
    same activation form one block, so a single call finds all their slopes.
    """

    def __init__(self, network: Network, parameters: Array, rows: int, dropout: bool) -> None:
        stack, hidden = parameters.shape[:-1], network.sizes[1:-1]
        tops = [0, *accumulate(units + 1 for units in hidden)]

        def tall(height: int = tops[-1]) -> Array:
            """Each run of a stack is laid out as a lone run is, so BLAS rounds both alike."""
            return np.zeros((*stack, height, rows), parameters.dtype)

        def units(block: Array) -> list[Array]:
            return [block[..., tops[i] : tops[i + 1] - 1, :] for i in range(len(hidden))]

        def with_ones(block: Array) -> list[Array]:
            return [block[..., tops[i] : tops[i + 1], :] for i in range(len(hidden))]

        z, h, slope, delta = tall(), tall(), tall(), tall()
        a = tall() if dropout else h
        self.mask = tall() if dropout else None  # 0, or 1 / (1 − dropout) for a unit that stays
        self.z, self.h, self.a, self.deltas = units(z), units(h), with_ones(a), units(delta)
        self.slopes = units(slope)
        self.masks = [None] * len(hidden) if self.mask is None else units(self.mask)
        for layer in self.a:
            layer[..., -1, :] = 1
        self.output, self.output_delta = tall(network.sizes[-1]), tall(network.sizes[-1])
        self.gradient = np.zeros_like(parameters)

        weights, gradients = network.layers(parameters), network.layers(self.gradient)
        self.last_weights, self.first_gradient = weights[-1], gradients[0]
        applies = [activation.apply for activation in network.activations]
        self.upward = list(
            zip(weights[:-1], self.z, applies, self.h, self.masks, units(a), self.a, strict=True)
        )
        a_t, weights_t = [layer.mT for layer in self.a], [layer.mT for layer in weights[1:]]
        pulled = with_ones(delta)
        self.downward = list(
            zip(a_t, gradients[1:], weights_t, pulled, self.deltas, self.slopes, strict=True)
        )[::-1]
        self.alike = []
        for activation, group in groupby(range(len(hidden)), network.activations.__getitem__):
            layers = list(group)
            block = np.s_[..., tops[layers[0]] : tops[layers[-1] + 1], :]
            mask = None if self.mask is None else self.mask[block]
            self.alike.append((activation.slope, z[block], h[block], slope[block], mask))
