"""Each layer's arrays, laid out once so that an update allocates nothing."""

from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np

from descentlab.arrays import Array
from descentlab.model.activations import Activation
from descentlab.model.network import Network


@dataclass(slots=True)
class Layer:
    """What every layer has. In a stack of networks, each array has one more leading axis."""

    weights: Array  # W: (units, inputs + 1), a view of the parameters
    weights_t: Array  # Wᵀ
    gradient: Array  # ∂loss/∂W, a view of the flat gradient
    z: Array  # (units, rows)
    delta: Array  # δ = ∂loss/∂z


@dataclass(slots=True)
class HiddenLayer(Layer):
    activation: Activation
    h: Array  # f(z)
    mask: Array | None  # under dropout: 0, or 1 / (1 − dropout) for a unit that stays
    kept: Array  # h after dropout
    a: Array  # `kept` above a row of ones: what the next layer is given
    a_t: Array  # aᵀ
    slope: Array  # f′(z), times the mask
    pulled: Array  # Wᵀδ of the next layer. It is `delta` with a spare last row, for the biases


@dataclass(slots=True)
class Block:
    """Neighbouring layers with one activation, as tall arrays: one call finds all their slopes."""

    activation: Activation
    z: Array
    h: Array
    mask: Array | None
    slope: Array


def lay_out(
    network: Network, parameters: Array, gradient: Array, rows: int, dropout: bool
) -> tuple[list[HiddenLayer], Layer, list[Block]]:
    """The hidden layers, the output layer, and the hidden layers again in blocks.

    The hidden layers stand one below another in a few tall arrays. Each has a row a unit, and
    then a row for the constant 1.
    """
    tops = [0, *accumulate(units + 1 for units in network.sizes[1:-1])]

    def tall(height: int = tops[-1]) -> Array:
        """Each run of a stack is laid out as a lone run is, so BLAS rounds both alike."""
        return np.zeros((*parameters.shape[:-1], height, rows), parameters.dtype)

    z, h, slope, delta = tall(), tall(), tall(), tall()
    a, mask = (tall(), tall()) if dropout else (h, None)
    weights, gradients = network.layers(parameters), network.layers(gradient)

    hidden = []
    for index, (top, bottom) in enumerate(pairwise(tops)):
        units, with_ones = np.s_[..., top : bottom - 1, :], np.s_[..., top:bottom, :]
        a[..., bottom - 1, :] = 1
        layer = HiddenLayer(
            weights=weights[index],
            weights_t=weights[index].mT,
            gradient=gradients[index],
            z=z[units],
            delta=delta[units],
            activation=network.activations[index],
            h=h[units],
            mask=None if mask is None else mask[units],
            kept=a[units],
            a=a[with_ones],
            a_t=a[with_ones].mT,
            slope=slope[units],
            pulled=delta[with_ones],
        )
        hidden.append(layer)

    outputs = network.sizes[-1]
    output = Layer(weights[-1], weights[-1].mT, gradients[-1], tall(outputs), tall(outputs))

    blocks = []
    for activation, group in groupby(range(len(hidden)), network.activations.__getitem__):
        alike = list(group)
        span = np.s_[..., tops[alike[0]] : tops[alike[-1] + 1], :]
        masks = None if mask is None else mask[span]
        blocks.append(Block(activation, z[span], h[span], masks, slope[span]))
    return hidden, output, blocks
