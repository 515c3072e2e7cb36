"""Two classes: which one is the positive one, and generated rows in which it is rare."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Truth
from descentlab.data.generators import Recipe, Rows

_YES = {"yes", "y", "true", "t", "positive", "pos", "+", "ja", "oui", "si", "sí"}
_NO = {"no", "n", "false", "none", "negative", "neg", "-", "nein", "non"}
_POOL = 20_000  # rows, at least, from which a generator's own shares are counted


def _number(name: str) -> float | None:
    try:
        return float(name.removeprefix("class "))
    except ValueError:
        return None


def usual_positive(names: Sequence[str], targets: Array) -> int:
    """The larger of two numbers, the yes of a yes and a no, or else the rarer class."""
    first, second = map(_number, names)
    if first is not None and second is not None:
        return int(second > first)
    first, second = ((name.lower() in _YES) - (name.lower() in _NO) for name in names)
    if first != second:
        return int(second > first)
    return int(targets.mean() <= 0.5)


def find_class(wanted: str, names: Sequence[str]) -> int | None:
    """The position of a class: by its name, in any letter case, or by the number that it is."""
    readings: tuple[Callable[[str], object], ...] = (str, str.casefold, _number)
    for read in readings:
        known = [read(name) for name in names]
        if (key := read(wanted.strip())) is not None and key in known:
            return known.index(key)
    return None


def imbalanced(make: Callable[[Recipe], Rows], recipe: Recipe, share: float) -> Rows:
    """Rows of which this share is of class 1. Each class is drawn as it is in balanced data."""
    ones = int(np.clip(round(share * recipe.samples), 1, recipe.samples - 1))
    wanted = np.array([recipe.samples - ones, ones])
    size = max(_POOL, 3 * recipe.samples)
    pool = make(replace(recipe, samples=size))
    while np.any((found := np.bincount(pool.targets, minlength=2)) < wanted):
        pool = make(replace(recipe, samples=(size := 2 * size)))
    rows = np.sort(np.concatenate([np.flatnonzero(pool.targets == k)[: wanted[k]] for k in (0, 1)]))
    rows = recipe.stream(4).permutation(rows)
    assert pool.truth is not None
    # By Bayes' rule, a class's log density moves by the log of the change in its share.
    truth = _shifted(pool.truth, np.log(wanted / recipe.samples) - np.log(found / size))
    return pool._replace(inputs=pool.inputs[rows], targets=pool.targets[rows], truth=truth)


def _shifted(truth: Truth, by: Array) -> Truth:
    weights = None if truth.weights is None else truth.weights.copy()
    if weights is not None:
        weights[:, -1] += by
    return replace(truth, function=lambda x: truth.function(x) + by, weights=weights)
