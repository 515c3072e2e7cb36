"""K-fold cross-validation of one experiment."""

from typing import TYPE_CHECKING

from descentlab.compare.sweep import MAX_FOLDS, Sweep
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment

if TYPE_CHECKING:
    import pandas as pd

    from descentlab.data.tables.table import Table


def cross_validate(
    experiment: Experiment, folds: int = 5, table: "Table | None" = None
) -> "pd.DataFrame":
    """A row for each fold of the rows outside the test, scaled and trained without that fold."""
    if not folds:
        raise InputError(f"folds must be a whole number from 2 to {MAX_FOLDS} (got {folds})")
    sweep = Sweep(experiment, folds=folds, table=table, seed=[experiment.seed])
    sweep.finish()
    return sweep.results.drop(columns=["seed", "data_seed"])
