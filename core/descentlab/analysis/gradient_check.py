"""Backpropagation's gradient against finite differences, which know only the forward pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from descentlab.arrays import Array
from descentlab.model.backprop import Pass
from descentlab.model.losses import Loss
from descentlab.model.network import Network
from descentlab.model.penalties import penalty

NUDGE = 1e-6
_MOST = 32  # parameters checked in a layer
_WORK = 5_000_000  # parameters × rows, over all the forward passes of one check
_TOLERANCE = {"float64": 1e-6, "float32": 1e-3}


@dataclass(frozen=True, eq=False)
class GradientCheck:
    """Some parameters of one layer, the one with the largest gradient first."""

    positions: Array  # in the flat vector
    above: Array  # the objective with that parameter raised by NUDGE
    below: Array
    gradient: Array
    precision: str

    @property
    def measured(self) -> Array:
        slopes: Array = (self.above - self.below) / (2 * NUDGE)
        return slopes

    @property
    def error(self) -> float:
        return float(np.abs(self.measured - self.gradient).max())

    @property
    def agrees(self) -> bool:
        """False at a corner of ReLU or the absolute loss, where there is no one slope."""
        rounding = 100 * np.finfo(float).eps * self.above.max() / NUDGE
        size = max(0.1, np.abs(self.gradient).max())
        return bool(self.error <= _TOLERANCE[self.precision] * size + rounding)


class Objective:
    """A batch's mean loss plus L2, under fixed dropout masks and always in float64."""

    def __init__(
        self,
        network: Network,
        loss: Loss,
        l2: float,
        parameters: Array,
        batch: tuple[Array, Array],
        masks: Sequence[Array | None],
    ) -> None:
        self.network, self._loss, self._l2 = network, loss, l2
        self._parameters, self._x, self._y = (part.astype(float) for part in (parameters, *batch))
        self.rows = batch[0].shape[1]
        dropout = any(mask is not None for mask in masks)
        self._passes = Pass(network, loss, self._parameters, self.rows, dropout)
        for layer, mask in zip(self._passes.layers, masks, strict=True):
            if layer.mask is not None:
                layer.mask[...] = mask

    def nudged(self, position: int, by: float) -> float:
        """Its value with one parameter moved."""
        parameters, original = self._parameters, self._parameters[position]
        parameters[position] += by
        value = self._loss.value(self._passes.forward(self._x), self._y).mean()
        if self._l2:
            value += penalty(parameters * self.network.is_weight, 0, self._l2)
        parameters[position] = original
        return float(value)


def check_gradient(objective: Objective, gradient: Array, layer: int) -> GradientCheck:
    network = objective.network
    start, stop = network.bounds[layer : layer + 2]
    count = int(np.clip(_WORK // (network.size * max(objective.rows, 10)), 1, _MOST))
    steepest = start + np.abs(gradient[start:stop]).argmax()
    spread = np.linspace(start, stop - 1, min(count, stop - start)).round().astype(int)
    positions = np.array([steepest, *spread[spread != steepest]][:count])
    above, below = (np.array([objective.nudged(p, n) for p in positions]) for n in (NUDGE, -NUDGE))
    return GradientCheck(positions, above, below, gradient[positions], gradient.dtype.name)
