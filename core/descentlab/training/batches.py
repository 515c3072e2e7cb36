"""Batches: the training rows, shuffled and cut once an epoch."""

from collections.abc import Iterable, Iterator
from math import prod
from typing import Any

import numpy as np

from descentlab.arrays import Array
from descentlab.model.losses import Loss

Batch = tuple[Array, Array, Array]  # x, xᵀ, y

_LISTED = 2000  # up to this many batches, keeping a view of each is quicker than making it
KEPT_CELLS = 500_000  # numbers in the rows and targets up to which an epoch is gathered at once
_PIECE = 100_000  # and beyond that, how many at a time


class Targets:
    """Looks up targets as the loss takes them, with one encoding a class and not one a row."""

    def __init__(self, loss: Loss, targets: Array, outputs: int, precision: str) -> None:
        self.outputs = outputs
        self._classes = targets if outputs > 1 else None
        distinct = targets if self._classes is None else np.arange(outputs)
        self._encoded = np.ascontiguousarray(loss.encode(distinct, outputs).T, precision)

    def of(self, rows: Array) -> Array:
        """Positions (..., rows) -> (..., outputs, rows)"""
        found: Array = self._encoded.take(rows if self._classes is None else self._classes[rows], 0)
        return found.mT


class Batches:
    """One gather an epoch fills arrays in which every batch is contiguous.

    `between` gives the full-sized batches, and `short` is a short last one. `orders` is () for
    one order of the rows, or (runs,) where each run has its own. Many rows are gathered a piece at
    a time instead, so that the runs of a race need no copy each.
    """

    def __init__(self, x: Array, targets: Targets, size: int, orders: tuple[int, ...]) -> None:
        """x is (rows, features + 1), or (runs, rows, features + 1) if each run has its own rows."""
        rows = x.shape[-2]
        self._starts = rows * np.arange(len(x))[:, None] if x.ndim == 3 else None
        x = x.reshape(-1, x.shape[-1])
        self.size = size
        self._x, self._targets = x, targets
        self.count, self.left_over = divmod(rows, size)
        self._cells = prod(orders) * (x.shape[1] + targets.outputs) * size  # in one batch
        self._in_pieces = self.count > 1 and self.count * self._cells > KEPT_CELLS * prod(orders)
        kept = 0 if self._in_pieces else self.count

        def blank(*shape: int) -> Array:
            return np.empty(shape, x.dtype)

        # A full batch is never shuffled, so it is the rows themselves.
        self._is_full = size == len(x) and not orders
        self._x_t = x[None] if self._is_full else blank(kept, *orders, size, x.shape[1])
        self._y = blank(kept, *orders, targets.outputs, size)
        self._whole: Any = (self._x_t.mT, self._x_t, self._y)
        if self.count <= _LISTED:
            self._whole = tuple(map(list, self._whole))
        short_x_t = blank(*orders, self.left_over, x.shape[1])
        self.short = (short_x_t.mT, short_x_t, blank(*orders, targets.outputs, self.left_over))

    def fill(self, order: Array) -> None:
        """`order` is (*orders, rows)."""
        if self._starts is not None:
            order = order + self._starts
        cut = self.count * self.size
        self._rows = order[..., :cut].reshape(*order.shape[:-1], self.count, -1).swapaxes(0, -2)
        if not self._in_pieces:
            if not self._is_full:
                self._x.take(self._rows, 0, self._x_t, "clip")  # it skips a check and its copy
            self._y[...] = self._targets.of(self._rows)
        if self.left_over:
            _, x_t, y = self.short
            self._x.take(order[..., cut:], 0, x_t, "clip")
            y[...] = self._targets.of(order[..., cut:])

    def between(self, first: int, stop: int) -> Iterable[Batch]:
        """The full-sized batches from `first` up to `stop`."""
        if self._in_pieces:
            return self._gathered_in_pieces(first, stop)
        x, x_t, y = self._whole
        return zip(x[first:stop], x_t[first:stop], y[first:stop], strict=False)

    def _gathered_in_pieces(self, first: int, stop: int) -> Iterator[Batch]:
        at_once = max(1, _PIECE // self._cells)
        for start in range(first, stop, at_once):
            rows = self._rows[start : min(start + at_once, stop)]
            x_t, y = self._x.take(rows, 0), np.ascontiguousarray(self._targets.of(rows))
            yield from zip(x_t.mT, x_t, y, strict=True)
