"""Early stopping inside a fold, which must not stop on the rows that it is scored by."""

from dataclasses import replace

import numpy as np

from descentlab.compare.stack import Outcome
from descentlab.data.dataset import Dataset
from descentlab.data.split import Split, split_rows
from descentlab.experiment.experiment import Experiment


def with_rows_to_stop_on(fold: Dataset, experiment: Experiment) -> Dataset:
    """Some of its training rows become the validation rows, and the fold itself the test rows."""
    groups = fold.targets[fold.train] if fold.class_names else np.zeros(fold.train_rows, int)
    split = Split(0, experiment.data_seed, experiment.validation_share)
    order, train_rows, validation_rows = split_rows(groups, split)
    if not validation_rows:
        raise experiment.refusal(
            lambda say: f"{say('patience')} needs more rows: a fold leaves none to stop on"
        )
    rows = np.r_[order, fold.validation]
    return replace(
        fold,
        inputs=fold.inputs[rows],
        targets=fold.targets[rows],
        row_ids=fold.row_ids[rows],
        train_rows=train_rows,
        validation_rows=validation_rows,
    )


def scored_by_fold(outcome: Outcome) -> Outcome:
    """Of a run on `with_rows_to_stop_on`, with the fold's measures as its validation."""
    return outcome._replace(
        validation_loss=outcome.test_loss,
        validation_score=outcome.test_score,
        test_loss=np.nan,
        test_score=np.nan,
    )
