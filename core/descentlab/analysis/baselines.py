"""Answers that need no training, to stand beside the learner's."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import Dataset, Scaling
from descentlab.model.decisions import Cut
from descentlab.model.losses import Loss


@dataclass(frozen=True, eq=False)
class ClosedForm:
    weights: Array  # (1, features + 1) on the model's scale, the bias last
    unique: bool  # if not, these are the smallest (standardised) weights that fit best


# On 100,000 rows it takes a tenth of a second, and each new run on the same rows asks again.
_LATEST: WeakKeyDictionary[Dataset, tuple[float, ClosedForm]] = WeakKeyDictionary()


def solvable(dataset: Dataset) -> bool:
    """Whether the closed form is quick enough to find between two frames."""
    return dataset.train_rows * len(dataset.feature_names) ** 2 <= 2e9


def closed_form(dataset: Dataset, l2: float = 0.0) -> ClosedForm:
    """The weights that minimise mean ½(ŷ − y)² + l2/2·Σw² on the training rows."""
    latest = _LATEST.get(dataset)
    if latest is None or latest[0] != l2:
        latest = _LATEST[dataset] = l2, _solve(dataset, l2)
    return latest[1]


def _solve(dataset: Dataset, l2: float) -> ClosedForm:
    """By SVD on centred columns of equal spread. The normal equations would square the
    condition number, and unscaled columns would pass for collinear ones.
    """
    x, y = dataset.x[dataset.train, :-1], dataset.y[dataset.train]
    scaling = Scaling.fit(x)
    columns, centred = scaling.apply(x), y - y.mean()
    if l2:
        columns = np.vstack([columns, np.diag(np.sqrt(len(x) * l2) / scaling.scale)])
        centred = np.append(centred, np.zeros(x.shape[1]))
    # A column far from 0 has lost digits to its offset; differences below them are rounding.
    own = dataset.input_scaling
    offsets = np.abs(own.undo(scaling.offset)) / (own.scale * scaling.scale)
    lost = offsets[np.ptp(x, axis=0) > 0].max(initial=0)
    cutoff = min(np.finfo(float).eps * (max(x.shape) + 4 * lost), 1e-3)
    solution, _, rank, _ = np.linalg.lstsq(columns, centred, rcond=cutoff)
    slopes = solution / scaling.scale
    weights = np.append(slopes, y.mean() - slopes @ scaling.offset)
    return ClosedForm(weights[None], unique=bool(rank == x.shape[1]))


def curvature(dataset: Dataset, l2: float = 0.0) -> Array:
    """The Hessian of linear regression's squared objective: XᵀX/n, plus l2 for each weight."""
    x = dataset.x[dataset.train]
    hessian: Array = x.T @ x / len(x) + np.diag(np.append(np.full(x.shape[1] - 1, l2), 0))
    return hessian


def largest_stable_rate(dataset: Dataset, l2: float = 0.0) -> float:
    """Full-batch gradient descent on linear regression diverges above 2/λ_max."""
    return float(2 / np.linalg.eigvalsh(curvature(dataset, l2))[-1])


def centre(weights: Array) -> Array:
    """Softmax weights (..., classes, inputs) without the shift that all classes share."""
    return weights - weights.mean(axis=-2, keepdims=True) if weights.shape[-2] > 1 else weights


def true_weights(dataset: Dataset, model: str = "") -> Array | None:
    """(outputs, features + 1) in the data's own units, if the features can express the truth."""
    truth, names = dataset.truth, dataset.feature_names
    if truth is None or truth.weights is None or not set(dataset.input_names) <= set(names):
        return None
    weights = np.zeros((dataset.outputs, len(names) + 1))
    weights[:, [*map(names.index, dataset.input_names), -1]] = truth.weights
    if model == "logistic":
        return Cut(dataset.positive).log_odds(weights)[None]
    return centre(weights)


def optimum(x: Array, y: Array, loss: Loss, l1: float, l2: float) -> Array:
    """The best linear parameters (features + 1,) for any regression loss and penalty.

    Iteratively reweighted least squares: each round solves the quadratic that touches the
    objective at the current answer.
    """
    is_weight = np.append(np.ones(x.shape[1] - 1), 0)
    say, stiffness = np.ones(len(x)), l2 * is_weight
    best = np.zeros(x.shape[1])
    for _ in range(200):
        weighted = x.T * (say / len(x))
        previous, best = best, np.linalg.lstsq(weighted @ x + np.diag(stiffness), weighted @ y)[0]
        if np.allclose(best, previous, rtol=1e-7, atol=1e-9):
            break
        error = np.maximum(np.abs(x @ best - y), 1e-7)
        loss.delta(error, np.zeros(len(x)), say)
        say /= error
        stiffness = (l2 + l1 / np.maximum(np.abs(best), 1e-7)) * is_weight
    return best
