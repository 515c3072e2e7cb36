"""Which rows train, which validate and which test."""

from typing import NamedTuple

import numpy as np

from descentlab.arrays import Array
from descentlab.errors import InputError


class Fold(NamedTuple):
    """One of the equal parts that take turns as the validation rows."""

    number: int  # from 0
    of: int


class Split(NamedTuple):
    test_share: float
    data_seed: int
    validation_share: float = 0.0
    fold: Fold | None = None  # stands in for the validation share


def split_rows(groups: Array, split: Split) -> tuple[Array, int, int]:
    """The row positions in the order training, validation, test, and how many train and validate.

    Each group (a class; all zeros for regression) gives each part its share of rows and keeps at
    least one row out of the test. The test rows are taken first, so validation never moves them.
    """
    rows = len(groups)
    shuffled = np.random.RandomState([split.data_seed, 1]).permutation(rows)
    by_group = shuffled[np.argsort(groups[shuffled], kind="stable")]
    sizes = np.bincount(groups)
    rank = np.empty(rows)
    rank[by_group] = np.arange(rows) - np.repeat(sizes.cumsum() - sizes, sizes)
    # Rows are taken by how far into their group they stand, so all groups drain evenly.
    depth = np.where(rank + 1 < sizes[groups], (rank + 0.5) / sizes[groups], np.inf)
    queue = np.argsort(depth, kind="stable")[: np.isfinite(depth).sum()]
    test, queue = np.split(queue, [round(rows * split.test_share)])
    if split.fold:
        validation = _dealt(by_group[~np.isin(by_group, test)], split.fold)
    else:
        validation = queue[: max(round(rows * split.validation_share), split.validation_share > 0)]
    part = np.zeros(rows, dtype=np.int8)
    part[validation], part[test] = 1, 2
    return np.argsort(part, kind="stable"), rows - len(validation) - len(test), len(validation)


def _dealt(rows: Array, fold: Fold) -> Array:
    """Rows that stand group by group are dealt like cards, so that every fold gets its share."""
    if fold.of > len(rows):
        raise InputError(
            f"folds must be at most the {len(rows):,} rows outside the test (got {fold.of})"
        )
    return rows[fold.number :: fold.of]
