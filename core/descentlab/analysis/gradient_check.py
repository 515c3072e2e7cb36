"""Backpropagation's gradient against finite differences, which know only the forward pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from descentlab.arrays import Array
from descentlab.experiment.experiment import Experiment
from descentlab.model.backprop import Pass
from descentlab.model.losses import make_loss
from descentlab.model.network import Network
from descentlab.model.penalties import penalty

NUDGE = 1e-6
_MOST = 32  # parameters checked in a layer
_WORK = 20_000_000  # parameters × rows, over all the forward passes of one check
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


def check_gradient(
    network: Network,
    settings: Experiment,
    parameters: Array,
    gradient: Array,
    batch: tuple[Array, Array],
    masks: Sequence[Array | None],
) -> list[GradientCheck]:
    """A check a layer, always in float64, of the mean loss plus L2 under the same dropout masks."""
    nudged, (x, y) = parameters.astype(float), (part.astype(float) for part in batch)
    rows, loss = x.shape[1], make_loss(settings.loss, network.sizes[-1])
    passes = Pass(network, loss, nudged, rows, bool(settings.dropout))
    for layer, mask in zip(passes.layers, masks, strict=True):
        if layer.mask is not None:
            layer.mask[...] = mask

    def objective(position: int, nudge: float) -> float:
        nudged[position] += nudge
        value = loss.value(passes.forward(x), y).mean()
        if settings.l2:
            value += penalty(nudged * network.is_weight, 0, settings.l2)
        nudged[position] = parameters[position]
        return float(value)

    count = int(np.clip(_WORK // (network.size * max(rows, 10) * len(network.shapes)), 1, _MOST))
    checks = []
    for start, stop in pairwise(network.bounds):
        steepest = start + np.abs(gradient[start:stop]).argmax()
        spread = np.linspace(start, stop - 1, min(count, stop - start)).round().astype(int)
        positions = np.array([steepest, *spread[spread != steepest]][:count])
        above, below = (np.array([objective(p, n) for p in positions]) for n in (NUDGE, -NUDGE))
        checks.append(
            GradientCheck(positions, above, below, gradient[positions], settings.precision)
        )
    return checks
