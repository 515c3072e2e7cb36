"""The forward and the backward pass, for one network or a stack of them.

Units run down the rows of every array and the batch runs along the columns:

    forward     zₗ = Wₗ aₗ₋₁        hₗ = f(zₗ)        aₗ = hₗ after dropout, above a row of ones
    backward    δ_L = ∂loss/∂z_L    ∂loss/∂Wₗ = δₗ aₗ₋₁ᵀ    δₗ₋₁ = (Wₗᵀ δₗ) ⊙ f′(zₗ₋₁)

A call's last argument is where it writes its result: `dot(W, a, z)` is z = W a.
"""

from collections.abc import Callable

import numpy as np
from numpy import multiply

from descentlab.arrays import Array
from descentlab.model.layers import lay_out
from descentlab.model.losses import Loss
from descentlab.model.network import Network


class Pass:
    """Both passes over batches of `rows` rows. It follows `parameters` as they change in place."""

    def __init__(
        self, network: Network, loss: Loss, parameters: Array, rows: int, dropout: bool = False
    ) -> None:
        self.loss = loss
        self.gradient = np.zeros_like(parameters)
        self.layers, self.output, self.blocks = lay_out(
            network, parameters, self.gradient, rows, dropout
        )
        self.layers_last_first = self.layers[::-1]
        self.per_row = np.array(loss.delta_scale / rows, parameters.dtype)
        # Only matmul knows stacks, and dot is twice as quick on small matrices.
        self.dot: Callable[..., Array] = np.matmul if parameters.ndim > 1 else np.ndarray.dot

    def forward(self, a: Array) -> Array:
        """Inputs (features + 1, rows) -> predictions or logits (outputs, rows)."""
        dot, layers, output = self.dot, self.layers, self.output
        for layer in layers:
            f = layer.activation.apply
            dot(layer.weights, a, layer.z)  # z = W a
            f(layer.z, layer.h)  # h = f(z)
            if layer.mask is not None:
                multiply(layer.h, layer.mask, layer.kept)  # dropout
            a = layer.a
        return dot(output.weights, a, output.z)

    def backward(self, x_t: Array, y: Array) -> Array:
        """The gradient of the mean loss over the batch that `forward` saw last; x_t is xᵀ."""
        for block in self.blocks:
            f_prime = block.activation.slope
            f_prime(block.z, block.h, block.slope)  # slope = f′(z)
            if block.mask is not None:
                multiply(block.slope, block.mask, block.slope)  # a dropped unit passes nothing back

        dot, above = self.dot, self.output
        self.loss.delta(above.z, y, above.delta)  # δ_L = ∂loss/∂z_L
        multiply(above.delta, self.per_row, above.delta)  # the loss is a mean over the rows
        for layer in self.layers_last_first:
            dot(above.delta, layer.a_t, above.gradient)  # ∂loss/∂Wₗ = δₗ aₗ₋₁ᵀ
            dot(above.weights_t, above.delta, layer.pulled)  # δₗ₋₁ = Wₗᵀ δₗ ...
            multiply(layer.delta, layer.slope, layer.delta)  # ... ⊙ f′(zₗ₋₁)
            above = layer
        dot(above.delta, x_t, above.gradient)  # the first layer is given the inputs: a₀ = x
        return self.gradient
