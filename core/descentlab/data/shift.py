"""Test rows that have moved away from the training rows."""

import numpy as np
from numpy.random import RandomState

from descentlab.arrays import Array
from descentlab.data.generators import Rows

_LUCK_STREAM = 20


def shifted(rows: Rows, test: Array, shift: float, data_seed: int) -> Rows:
    """Move the rows at the positions `test` along the first input, by `shift` of its spread.

    Where a rule makes the target from the inputs, it holds at the new place with the same noise.
    A row of a shape, such as a moon, keeps its class.
    """
    inputs, targets, truth = rows.inputs.copy(), rows.targets.copy(), rows.truth
    inputs[test, 0] += shift * inputs[:, 0].std()
    if truth is not None and (not rows.class_names or truth.weights is not None):
        before, after = truth.function(rows.inputs[test]), truth.function(inputs[test])
        if rows.class_names:
            luck = _luck(before, targets[test], RandomState([data_seed, _LUCK_STREAM]))
            targets[test] = (after + luck).argmax(axis=1)
        else:
            targets[test] += (after - before)[:, 0]
    return rows._replace(inputs=inputs, targets=targets)


def _luck(logits: Array, labels: Array, random: RandomState) -> Array:
    """Gumbel noise (rows, classes), drawn so that argmax(logits + noise) is each row's label.

    The winner's total is Gumbel around log Σ exp(logits), and the others are cut off below it.
    """
    best = np.logaddexp.reduce(logits, axis=1) + random.gumbel(size=len(logits))
    totals = -np.logaddexp(-best[:, None], -(logits + random.gumbel(size=logits.shape)))
    totals[np.arange(len(labels)), labels] = best
    luck: Array = totals - logits
    return luck
