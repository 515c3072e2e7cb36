"""Losses and scores of snapshots of the parameters, measured as a stack."""

from itertools import pairwise
from math import isfinite

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset
from descentlab.model.backprop import Pass
from descentlab.model.decisions import Cut
from descentlab.model.losses import Loss
from descentlab.model.network import Network
from descentlab.training.class_measures import TWO_CLASS_MEASURES, auc, by_class, confusion

# A score is the accuracy, or R². What cannot be measured (no test rows, say) is NaN.
PARTS = ("train", "validation", "test")
MEASURES = tuple(f"{part}_{measure}" for measure in ("loss", "score") for part in PARTS)
# With their labels. They are measured on request, and not every epoch.
TWO_CLASS_METRICS = {
    f"{part}_{name}": f"{part.replace('train', 'training')} {label}"
    for part in PARTS
    for name, label in TWO_CLASS_MEASURES.items()
}
_CELLS = 40_000  # units × rows × snapshots in one pass, so that its buffers stay in the cache
_KEPT_TARGETS = 2_000_000  # rows × classes up to which the one-hot targets are encoded only once


def score_name(dataset: Dataset) -> str:
    return "accuracy" if dataset.class_names else "r2"


def reported(measures: dict[str, float], dataset: Dataset) -> dict[str, float | None]:
    """With None for NaN, and with the validation rows' measures only if there are such rows."""
    return {
        name: float(value) if isfinite(value) else None
        for name, value in measures.items()
        if dataset.validation_rows or "validation" not in name
    }


class Meter:
    """Measures on all rows of a dataset, or on a sorted sample of them, without dropout."""

    def __init__(
        self,
        network: Network,
        loss: Loss,
        dataset: Dataset,
        precision: str = "float64",
        rows: Array | None = None,
        threshold: float = 0.5,
    ) -> None:
        self.network, self.loss, self.cut = network, loss, Cut(dataset.positive, threshold)
        self._two_classes = dataset.two_classes
        self._classes = bool(dataset.class_names)
        chosen = slice(None) if rows is None else rows
        self.x = dataset.x_in(precision)[chosen]
        self.targets = dataset.y[chosen]
        self._y: Array | None = None
        if len(self.x) * dataset.outputs <= _KEPT_TARGETS:
            self._y = self.encoded(slice(None))
        cuts = [0, dataset.train_rows, dataset.test.start, dataset.rows]
        cuts = cuts if rows is None else rows.searchsorted(cuts).tolist()
        self.parts = tuple(slice(*ends) for ends in pairwise(cuts))  # one for each of PARTS
        self._spreads = [
            self.targets[part].var() if np.any(self.targets[part] != self.targets[part][:1]) else 0
            for part in self.parts
        ]
        height = sum(network.sizes[1:])
        self._rows_at_once = min(len(self.x), max(256, _CELLS // height))
        # How many snapshots one pass measures.
        self.at_once = int(np.clip(_CELLS // (height * self._rows_at_once), 1, 32))
        self._snapshots = np.zeros((self.at_once, network.size), precision)
        self._passes: dict[tuple[int, int], Pass] = {}

    def encoded(self, rows: slice | Array) -> Array:
        """Some rows' targets as the loss takes them: (outputs, rows)."""
        if self._y is not None:
            return self._y[:, rows]
        y = self.loss.encode(self.targets[rows], self.network.sizes[-1])
        return y.astype(self.x.dtype, copy=False)

    def measure(self, snapshots: Array) -> Array:
        """(snapshots, parameters) -> (snapshots, MEASURES)"""
        measures = np.full((len(snapshots), len(MEASURES)), np.nan)
        for start in range(0, len(snapshots), self.at_once):
            group = slice(start, start + self.at_once)
            losses, marks = self._by_row(snapshots[group])
            for which, part in enumerate(self.parts):
                if part.start == part.stop:
                    continue
                measures[group, which] = losses[:, part].mean(axis=-1, dtype=float)
                score = len(PARTS) + which
                if self._classes:
                    measures[group, score] = marks[:, part].mean(axis=-1)
                elif spread := self._spreads[which]:
                    measures[group, score] = 1 - marks[:, part].mean(axis=-1) / spread
        return measures

    def two_class_measures(self, parameters: Array) -> dict[str, float]:
        """TWO_CLASS_METRICS, such as `test_recall`. Empty for other targets."""
        if not self._two_classes:
            return {}
        log_odds = self.cut.log_odds(self.outputs(parameters[None], self.x)[0])
        actual, called = self.targets == self.cut.positive, self.cut.passes(log_odds)
        values = np.full((len(PARTS), len(TWO_CLASS_MEASURES)), np.nan)
        for row, part in zip(values, self.parts, strict=True):
            if part.start < part.stop:
                shares = by_class(confusion(actual[part], called[part], 2))[1]
                row[:] = *shares, auc(actual[part], log_odds[part])
        return dict(zip(TWO_CLASS_METRICS, values.ravel().tolist(), strict=True))

    def losses(self, snapshots: Array) -> Array:
        """The mean loss on all of this meter's rows: (snapshots,)."""
        starts = range(0, len(snapshots), self.at_once)
        by_row = [self._by_row(snapshots[start : start + self.at_once])[0] for start in starts]
        means: Array = np.concatenate(by_row).mean(axis=-1, dtype=float)
        return means

    def outputs(self, snapshots: Array, x: Array) -> Array:
        """Up to `at_once` snapshots on rows (rows, features + 1) -> (snapshots, outputs, rows)."""
        self._snapshots[: len(snapshots)] = snapshots
        output = np.empty((len(snapshots), self.network.sizes[-1], len(x)), self.x.dtype)
        for start in range(0, len(x), self._rows_at_once):
            piece = x[start : start + self._rows_at_once]
            forward = self._pass(len(snapshots), len(piece)).forward
            output[..., start : start + len(piece)] = forward(piece.T)
        return output

    def gradients(self, snapshots: Array) -> Array:
        """The gradient of the mean training loss at each snapshot: (snapshots, parameters)."""
        total, rows = np.zeros(snapshots.shape), self.parts[0].stop
        for first in range(0, len(snapshots), self.at_once):
            group = snapshots[first : first + self.at_once]
            self._snapshots[: len(group)] = group
            for start in range(0, rows, self._rows_at_once):
                piece = slice(start, min(start + self._rows_at_once, rows))
                x = self.x[piece]
                passes = self._pass(len(group), len(x))
                passes.forward(x.T)
                gradient = passes.backward(x, self.encoded(piece))
                total[first : first + len(group)] += gradient * (len(x) / rows)
        return total

    def _by_row(self, snapshots: Array) -> tuple[Array, Array]:
        """Each row's loss, and whether its class is right or else its squared error.

        Both are (snapshots, rows). Only one piece of the rows has its outputs in memory.
        """
        self._snapshots[: len(snapshots)] = snapshots
        losses = np.empty((len(snapshots), len(self.x)), self.x.dtype)
        marks = np.empty(losses.shape, bool if self._classes else float)
        for start in range(0, len(self.x), self._rows_at_once):
            piece = slice(start, start + self._rows_at_once)
            x, targets = self.x[piece], self.targets[piece]
            output = self._pass(len(snapshots), len(x)).forward(x.T)
            losses[:, piece] = self.loss.value(output, self.encoded(piece))
            if self._classes:
                np.equal(self.cut.classes(output), targets, marks[:, piece])
            else:
                np.square(output[:, 0] - targets, marks[:, piece])
        return losses, marks

    def _pass(self, count: int, rows: int) -> Pass:
        if (count, rows) not in self._passes:
            if len(self._passes) >= 4:
                del self._passes[next(iter(self._passes))]
            snapshots = self._snapshots[:count]
            self._passes[count, rows] = Pass(self.network, self.loss, snapshots, rows)
        return self._passes[count, rows]
