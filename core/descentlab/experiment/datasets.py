"""From an Experiment to its Dataset."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING

import numpy as np

from descentlab.data.classes import find_class, imbalanced, usual_positive
from descentlab.data.dataset import Dataset
from descentlab.data.features import features_for
from descentlab.data.generators import Recipe, Rows
from descentlab.data.shift import shifted
from descentlab.data.split import Fold, Split, split_rows
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown

if TYPE_CHECKING:
    from descentlab.data.tables.table import Table

_RECIPE = tuple(field.name for field in fields(Recipe))
# The fields that a dataset depends on.
DATA_FIELDS = (
    *_RECIPE,
    *("dataset", "test_share", "added", "removed", "features", "degree", "standardize"),
    *("validation_share", "table", "target", "task"),
    *("imbalance", "positive", "shift"),
)


def data_key(experiment: Experiment) -> tuple[object, ...]:
    """Equal for experiments with the same dataset."""
    return tuple(getattr(experiment, name) for name in DATA_FIELDS)


def source_rows(experiment: Experiment) -> Rows:
    """Generated or bundled rows before they are split."""
    e, make = experiment, experiment.entry.make
    assert make is not None
    recipe = Recipe(*(getattr(e, name) for name in _RECIPE))
    if e.imbalance == 0.5:
        return make(recipe)
    positive = _named_class(e, ("class 0", "class 1")) if e.positive else 1
    return imbalanced(make, recipe, e.imbalance if positive else 1 - e.imbalance)


def _named_class(e: Experiment, names: tuple[str, ...]) -> int:
    found = find_class(e.positive, names)
    if found is None and e.dataset != "table":  # the library knows these classes by position
        found = find_class(e.positive, ("0", "1"))
    if found is None:
        either = " or ".join(map(shown, names))
        raise e.refusal(lambda say: f"{say('positive')} must be {either} (got {shown(e.positive)})")
    return found


def _with_positive(e: Experiment, dataset: Dataset) -> Dataset:
    if not dataset.two_classes:
        return dataset
    names = dataset.class_names
    positive = _named_class(e, names) if e.positive else usual_positive(names, dataset.targets)
    return replace(dataset, positive=positive)


def make_dataset(
    experiment: Experiment, table: Table | None = None, fold: Fold | None = None
) -> Dataset:
    """With a `fold` of cross-validation, that fold is the validation rows."""
    e = experiment
    split = Split(e.test_share, e.data_seed, e.validation_share, fold)
    dataset = _from_table(e, table, split) if e.dataset == "table" else _from_source(e, split)
    if (fold or e.validation_share) and not dataset.validation_rows:
        raise e.refusal(
            lambda say: f"{say('validation_share')} needs more rows: none is left to validate on"
        )
    return _with_positive(e, dataset)


def _from_source(e: Experiment, split: Split) -> Dataset:
    rows = source_rows(e)
    groups = rows.targets if rows.class_names else np.zeros(len(rows.targets), dtype=int)
    order, train_rows, validation_rows = split_rows(groups, split)
    if e.shift:
        rows = shifted(rows, order[train_rows + validation_rows :], e.shift, e.data_seed)
    inputs, targets = rows.inputs, rows.targets
    if e.added or e.removed:
        # After the split, so that a click moves no other row between training and test.
        added = np.reshape(e.added, (-1, inputs.shape[1] + 1))
        parts = np.split(order, [train_rows, train_rows + validation_rows])
        train, validation, test = (part[~np.isin(part, e.removed)] for part in parts)
        order = np.concatenate([train, len(inputs) + np.arange(len(added)), validation, test])
        train_rows, validation_rows = len(train) + len(added), len(validation)
        inputs = np.vstack([inputs, added[:, :-1]])
        targets = np.append(targets, added[:, -1].astype(targets.dtype))
        if not train_rows:
            raise e.refusal(lambda say: f"{say('removed')} must leave at least one training row")

    names, truth, image_side = rows.input_names, rows.truth, e.entry.image_side
    offer = features_for(inputs.shape[1]) if e.entry.numbered_inputs else {}
    if offer:
        names = tuple(offer)[: inputs.shape[1]]
    elif e.features and e.features != names:
        columns = [_column(name, names) for name in e.features]
        inputs, names = inputs[:, columns], tuple(names[column] for column in columns)
        truth, image_side = None, 0
    return Dataset(
        inputs[order],
        targets[order],
        train_rows,
        order,
        input_names=names,
        target_name=rows.target_name or ("class" if rows.class_names else "y"),
        class_names=rows.class_names,
        features=tuple(offer[name] for name in e.chosen_features or names) if offer else (),
        scale_inputs=e.standardize,
        scale_target=e.standardize and e.entry.real,
        truth=truth,
        image_side=image_side,
        validation_rows=validation_rows,
    )


def _column(name: str, names: tuple[str, ...]) -> int:
    positions = {str(column + 1): column for column in range(len(names))}
    if name not in names and name not in positions:
        raise Experiment.refusal(
            lambda say: f"{say('features')} must be among {', '.join(names)} (got {shown(name)})"
        )
    return names.index(name) if name in names else positions[name]


def _from_table(e: Experiment, table: Table | None, split: Split) -> Dataset:
    from descentlab.data.tables.choice import choose  # pandas is slow to import
    from descentlab.data.tables.encoding import table_dataset

    name = shown(e.table.name) if e.table else "a table"
    if table is None:
        raise InputError(f"this experiment trains on {name}, which has not been given")
    if e.table and e.table.fingerprint != table.reference.fingerprint:
        raise InputError(f"this table's contents differ from {name}, which the experiment used")
    choice = choose(table, e.target, e.features, e.task)
    return table_dataset(table, choice, split, e.standardize)
