"""An experiment on a user's table, with defaults that suit its rows."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from descentlab.arrays import Array
from descentlab.data.classes import usual_positive
from descentlab.data.dataset import Dataset
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.defaults import MODELS, chosen
from descentlab.experiment.editing import start_over
from descentlab.experiment.experiment import Experiment, parse
from descentlab.experiment.settings import ladder
from descentlab.model.optimizers import MOMENTUM, OPTIMIZERS

if TYPE_CHECKING:
    from descentlab.data.tables.table import Table

# The default of each depends on those before it.
_TRAINING = ("batch_size", "optimizer", "schedule", "learning_rate", "epochs", "init")
_RATES = ladder(1e-8, 1, (1, 2, 3, 5))
_EPOCHS = ladder(20, 20_000, (1, 2, 3, 5))
# Cells times updates that take about a second, and the size up to which that is enough updates.
_FULL_BATCH_WORK = 1e9
_FULL_BATCH_CELLS = 250_000
_FULL_BATCH_WIDTH = 300
_MINIBATCH_UPDATES = (500, 3000)
# An error that shrinks e¹⁵-fold leaves six digits of each weight right.
_E_FOLDS = 15
# In a smaller table each row is needed, and one or two test rows would measure nothing.
_FEWEST_TO_SPLIT = 10


def table_experiment(table: Table, fields: Mapping[str, Any]) -> Experiment:
    """`fields` may give the target, features and task by name or position, or leave them out."""
    from descentlab.data.tables.choice import choose  # these need pandas
    from descentlab.data.tables.encoding import usable_rows

    given = {name: value for name, value in fields.items() if value is not None}
    choice = choose(
        table,
        given.get("target"),
        _feature_list(table, given.get("features", ())),
        given.get("task") or _implied_task(given),
    )
    given |= {
        "dataset": "table",
        "table": table.reference,
        "target": choice.target,
        "features": choice.features,
        "task": choice.task,
    }
    given = _usual_split(len(usable_rows(table, choice))) | given
    draft = parse(given)
    dataset = make_dataset(draft, table)
    if dataset.two_classes:
        given["positive"] = dataset.class_names[dataset.positive]
        given.setdefault("model", "network" if draft.hidden else "logistic")
    else:
        given |= {"positive": None, "threshold": None}
    return parse({**_suited(draft, dataset, given), **given})


def resuited(old: Experiment, new: Experiment, dataset: Dataset) -> Experiment:
    """After a change of model or optimiser, settings that were at their defaults follow it."""
    if new.changes or (old.model, old.optimizer) == (new.model, new.optimizer):
        return new
    chosen_fields = _chosen_training(old, dataset)
    if new.optimizer != old.optimizer:
        chosen_fields["optimizer"] = new.optimizer
    elif _with_training(new, dataset, chosen_fields).optimizer != old.optimizer:
        chosen_fields.pop("learning_rate", None)  # a rate means something else to another optimiser
    return _with_training(new, dataset, chosen_fields)


def chosen_settings(experiment: Experiment, dataset: Dataset) -> dict[str, Any]:
    """What someone changed from the defaults, to carry over to other columns or other rows."""
    e = start_over(experiment)
    usual: dict[str, Any] = {"dataset": "table", "task": e.task}
    usual = parse(usual | _usual_split(dataset.rows)).to_fields()
    settings = {
        name: value
        for name, value in e.to_fields().items()
        if value != usual.get(name) and name not in (*_TRAINING, "table", "target", "features")
    }
    if e.model != "network":  # which linear model suits depends on the target
        settings.pop("model", None)
    if dataset.two_classes:
        settings["positive"] = dataset.class_names[dataset.positive]
        is_usual = dataset.positive == usual_positive(dataset.class_names, dataset.targets)
        if is_usual and "threshold" not in settings:
            del settings["positive"]
    settings |= _chosen_training(e, dataset)
    if "learning_rate" in settings:  # a rate means something only with its optimiser
        settings |= {"optimizer": e.optimizer, "schedule": e.schedule}
    return settings


def _usual_split(rows: int) -> dict[str, Any]:
    return {"test_share": 0} if rows < _FEWEST_TO_SPLIT else {}


def _chosen_training(e: Experiment, dataset: Dataset) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name in _TRAINING:
        if getattr(e, name) != getattr(_with_training(e, dataset, settings), name):
            settings[name] = getattr(e, name)
    return settings


def _with_training(e: Experiment, dataset: Dataset, given: Mapping[str, Any]) -> Experiment:
    fields = {name: value for name, value in e.to_fields().items() if name not in _TRAINING}
    return parse({**fields, **_suited(parse({**fields, **given}), dataset, given), **given})


def _suited(draft: Experiment, dataset: Dataset, given: Mapping[str, Any]) -> dict[str, Any]:
    """Batch size, optimiser, rate, schedule and epochs that converge, around those `given`."""
    rows, width = dataset.train_rows, len(dataset.feature_names) + 1
    least_squares = draft.regression and not draft.hidden and draft.loss == "squared"
    small = rows * width <= _FULL_BATCH_CELLS and width <= _FULL_BATCH_WIDTH
    batch_size = "full" if least_squares and small else _batch_size(rows)
    batch_size = draft.batch_size if "batch_size" in given else batch_size
    batch = rows if isinstance(batch_size, str) else min(batch_size, rows)
    adaptive = "optimizer" in given and OPTIMIZERS[draft.optimizer].default_rate is not None
    if least_squares and small and batch == rows and not adaptive and not draft.l1:
        optimizer = draft.optimizer if "optimizer" in given else None
        return {"batch_size": batch_size, **_exact_descent(dataset, draft.l2, optimizer)}

    # Adam's steps do not grow with the gradient, so a far outlier or a rare label cannot throw it.
    # As the rate falls to 0, so does the noise from the batches.
    updates_an_epoch = -(-rows // batch)
    # Past a hundred passes, a small table is mostly being learned by heart.
    updates = np.clip(100 * updates_an_epoch, *_MINIBATCH_UPDATES)
    suited: dict[str, Any] = {
        "batch_size": batch_size,
        "optimizer": "adam",
        "schedule": "cosine",
        "epochs": _at_least(updates / updates_an_epoch, _EPOCHS),
    }
    if "optimizer" in given and not adaptive:
        rate = _stable_rate(dataset, batch, draft.l2)
        heavy = OPTIMIZERS[draft.optimizer].has_velocity
        suited["learning_rate"] = _at_most(min(rate, 0.1) / (5 if heavy else 1), _RATES)
    elif "optimizer" not in given:
        # All weights move at once, so the more of them there are, the less each may.
        rate = (0.05 if draft.hidden else 0.15) / np.sqrt(width)
        suited["learning_rate"] = _at_most(min(rate, 0.01 if draft.hidden else 0.05), _RATES)
    return suited


def _exact_descent(dataset: Dataset, l2: float, optimizer: str | None) -> dict[str, Any]:
    """On a quadratic bowl, the eigenvalues give the safe rate and the updates that it needs."""
    x = dataset.x[dataset.train]
    curvatures = np.linalg.eigvalsh(x.T @ x / len(x)) + l2
    steepest = curvatures[-1]
    # Along exactly collinear columns the loss is level, and there is nothing to descend.
    flattest = curvatures[curvatures > 1e-10 * steepest][0]
    optimizer = optimizer or ("sgd" if steepest < 30 * flattest else "nesterov")
    # Where one step would do, smaller ones leave something to watch.
    rate = _at_most(min(1 / steepest, 0.1 / flattest), _RATES)
    shrink = rate * flattest
    if optimizer != "sgd":
        shrink = min(shrink / (1 - MOMENTUM), (1 - MOMENTUM) / 2)
    epochs = _at_least(min(_E_FOLDS / shrink, _FULL_BATCH_WORK / x.size), _EPOCHS)
    return {"optimizer": optimizer, "learning_rate": rate, "epochs": epochs}


def _stable_rate(dataset: Dataset, batch: int, l2: float) -> float:
    """Half the rate at which plain descent would overshoot on the worst batch."""
    x: Array = dataset.x[dataset.train]
    sample = x[:: max(1, x.size // _FULL_BATCH_CELLS)]
    steepest = np.linalg.norm(sample, 2) ** 2 / len(sample)
    longest_row = np.einsum("ij,ij->i", x, x).max()
    return float(1 / (steepest + longest_row / batch + l2))


def _batch_size(rows: int) -> int:
    return 32 if rows <= 5000 else 128 if rows <= 20_000 else 256


def _at_most(value: float, rungs: tuple[float, ...]) -> float:
    # The margin keeps rounding from picking different rungs on different machines.
    below = [rung for rung in rungs if rung <= value * (1 + 1e-9)]
    return below[-1] if below else max(float(f"{value:.1g}"), 1e-12)


def _at_least(value: float, rungs: tuple[float, ...]) -> int:
    return int(next((rung for rung in rungs if rung >= value * (1 - 1e-9)), rungs[-1]))


def _implied_task(given: Mapping[str, Any]) -> str | None:
    with suppress(ValueError):
        model = chosen(given.get("model", "network"), MODELS)
        return {"linear": "regression", "network": None}.get(model, "classification")
    return None


def _feature_list(table: Table, features: Any) -> list[str | int]:
    """Each item is one column, or several with commas between them if no column has that name."""
    items = [features] if isinstance(features, str | int) else features
    return [
        part
        for item in items
        for part in (
            item.split(",") if isinstance(item, str) and item not in table.names else [item]
        )
        if part != ""
    ]
