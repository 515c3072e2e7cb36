"""The forward and the backward pass, for one network or a stack of them.

Units run down the rows of every array and the batch runs along the columns:

    forward     zₗ = Wₗ aₗ₋₁        hₗ = f(zₗ)        aₗ = hₗ after dropout, above a row of ones
    backward    δ_L = ∂loss/∂z_L    ∂loss/∂Wₗ = δₗ aₗ₋₁ᵀ    δₗ₋₁ = (Wₗᵀ δₗ) ⊙ f′(zₗ₋₁)
"""

from collections.abc import Callable

import numpy as np
from numpy import multiply

from descentlab.arrays import Array
from descentlab.model.buffers import Buffers
from descentlab.model.losses import Loss
from descentlab.model.network import Network


class Pass:
    """Both passes over batches of `rows` rows. It follows `parameters` as they change in place."""

    def __init__(
        self, network: Network, loss: Loss, parameters: Array, rows: int, dropout: bool = False
    ) -> None:
        self.loss = loss
        self.buffers = Buffers(network, parameters, rows, dropout)
        self.gradient = self.buffers.gradient
        self.per_row = np.array(loss.delta_scale / rows, parameters.dtype)
        # Only matmul knows stacks, and dot is twice as quick on small matrices.
        self.dot: Callable[..., Array] = np.matmul if parameters.ndim > 1 else np.ndarray.dot

    def forward(self, a: Array) -> Array:
        """Inputs (features + 1, rows) -> predictions or logits (outputs, rows)."""
        dot, buffers = self.dot, self.buffers
        for weights, z, activate, h, mask, kept, a_next in buffers.upward:
            activate(dot(weights, a, z), h)
            if mask is not None:
                multiply(h, mask, kept)
            a = a_next
        return dot(buffers.last_weights, a, buffers.output)

    def backward(self, x_t: Array, y: Array) -> Array:
        """The gradient of the mean loss over the batch that `forward` saw last; x_t is xᵀ."""
        dot, buffers = self.dot, self.buffers
        delta = buffers.output_delta
        self.loss.delta(buffers.output, y, delta)
        multiply(delta, self.per_row, delta)
        for write_slope, z, h, slope, mask in buffers.alike:
            write_slope(z, h, slope)
            if mask is not None:
                multiply(slope, mask, slope)
        for a_t, gradient, weights_t, pulled, delta_below, slope in buffers.downward:
            dot(delta, a_t, gradient)
            dot(weights_t, delta, pulled)  # delta_below is `pulled` without the bias's row
            delta = multiply(delta_below, slope, delta_below)
        dot(delta, x_t, buffers.first_gradient)
        return self.gradient
