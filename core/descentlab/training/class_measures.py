"""Precision, recall, F1 and the area under the ROC curve, as scikit-learn defines them."""

import numpy as np

from descentlab.arrays import Array

TWO_CLASS_MEASURES = {"precision": "precision", "recall": "recall", "f1": "F1", "auc": "AUC"}


def confusion(actual: Array, predicted: Array, classes: int) -> Array:
    """Counts of rows: (actual class, predicted class)."""
    cells = actual.astype(int) * classes + predicted
    return np.bincount(cells, minlength=classes * classes).reshape(classes, classes)


def by_class(counts: Array) -> Array:
    """A confusion matrix -> (classes, 3): precision, recall and F1. A share of no rows is 0."""
    right, called, there = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    wholes = np.array([called, there, (called + there) / 2])
    shares: Array = np.divide(right, wholes, out=np.zeros(wholes.shape), where=wholes > 0).T
    return shares


def auc(is_positive: Array, scores: Array) -> float:
    """The chance that a positive row outscores a negative one, a tie counting half.

    It is NaN unless both classes have rows.
    """
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    if not len(positives) or not len(negatives) or np.isnan(scores).any():
        return np.nan
    below, not_above = (negatives.searchsorted(positives, side).sum() for side in ("left", "right"))
    return float((below + not_above) / (2 * len(positives) * len(negatives)))
