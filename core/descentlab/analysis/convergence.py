"""Linear regression's weights are read as the answer: are they the closed form's?"""

from typing import NamedTuple

import numpy as np

from descentlab.analysis.baselines import closed_form, solvable
from descentlab.arrays import Array
from descentlab.data.dataset import Dataset, Scaling
from descentlab.experiment.experiment import Experiment


class Gap(NamedTuple):
    """The weight that is furthest from the closed form's, in the data's own units."""

    feature: str | None  # None for the bias
    learned: float
    exact: float
    size: float  # of all the weights' errors, in standard deviations of the target
    collinear: tuple[str, ...]  # features whose errors cancel, so that the loss hardly shows them


def gap_to_closed_form(settings: Experiment, dataset: Dataset, weights: Array) -> Gap | None:
    """None if `weights` (1, features + 1) are near enough, or the model has no closed form."""
    if settings.hidden or settings.l1 or settings.loss != "squared" or not solvable(dataset):
        return None
    x, y = dataset.x[dataset.train], dataset.y[dataset.train]
    if not (spread := y.std()):
        return None
    exact = closed_form(dataset, settings.l2)
    scaling = Scaling.fit(x[:, :-1])
    columns = scaling.apply(x[:, :-1])
    # How far each weight's error alone moves a typical prediction.
    errors = (weights - exact.weights)[0, :-1] * scaling.scale * columns.any(axis=0)
    if not exact.unique:  # weights that predict alike are equally right
        errors = np.linalg.lstsq(columns, columns @ errors, rcond=1e-9)[0]
    learned, right = (dataset.in_own_units(w)[0] for w in (weights, exact.weights))
    slips = np.abs(errors) / scaling.scale / dataset.input_scaling.scale
    slips *= dataset.target_scaling.scale
    effects, noise = np.abs(errors) / spread, (x @ exact.weights[0] - y).std() / spread

    # A weight whose exact value is 0 is always off in proportion, so the error must also show:
    # in the predictions, or beside the other weights in the table.
    shows = (effects > 0.01) | ((slips > 0.01 * np.abs(right[:-1]).max()) & (effects > 1e-7))
    far = (slips > 0.1 * np.abs(right[:-1])) & (effects > 0.2 * noise) & shows
    shift = abs(float((x @ (weights - exact.weights)[0]).mean())) / spread
    size = float(np.hypot(np.linalg.norm(effects), shift))
    names = dataset.feature_names
    if not far.any():
        return Gap(None, learned[-1], right[-1], size, ()) if shift > 0.2 else None
    worst = int((effects * far).argmax())
    cancel = np.square(columns @ errors).mean() < 0.1 * errors @ errors
    largest = sorted(np.argsort(-effects)[:2])
    collinear = tuple(names[i] for i in largest) if cancel else ()
    return Gap(names[worst], learned[worst], right[worst], size, collinear)
