"""Batches: the training rows, shuffled and cut once an epoch."""

from typing import Any

import numpy as np

from descentlab.arrays import Array

_LISTED = 2000  # up to this many batches, keeping a view of each is quicker than making it


class Batches:
    """One gather an epoch fills arrays in which every batch is contiguous.

    `whole` holds (x, xᵀ, y) for the full-sized batches and `short` the same for a short last
    one. `orders` is () for one order of the rows, or (runs,) where each run has its own.
    """

    def __init__(self, x: Array, y: Array, size: int, orders: tuple[int, ...]) -> None:
        """x is (rows, features + 1) and y is (rows, outputs)."""
        self.size = size
        self._x, self._y = x, y
        self.count, self.left_over = divmod(len(x), size)
        self._parts = []
        for count, rows in ((self.count, size), (1, self.left_over)):
            x_t = np.empty((count, *orders, rows, x.shape[1]), x.dtype)
            self._parts.append((x_t, np.empty((count, *orders, y.shape[1], rows), y.dtype)))
        (x_t, ys), (short_x_t, short_y) = self._parts
        self.whole: Any = (x_t.mT, x_t, ys)
        if self.count <= _LISTED:
            self.whole = tuple(map(list, self.whole))
        self.short = (short_x_t[0].mT, short_x_t[0], short_y[0])

    def fill(self, order: Array) -> None:
        """`order` is (*orders, rows)."""
        cut = self.count * self.size
        picks = [order[..., :cut].reshape(*order.shape[:-1], self.count, -1).swapaxes(0, -2)]
        if self.left_over:
            picks.append(order[None, ..., cut:])
        for pick, (x_t, y) in zip(picks, self._parts, strict=False):
            self._x.take(pick, 0, x_t, "clip")  # "clip" skips a bounds check and its copy
            y[...] = self._y.take(pick, 0).mT
