"""The public Run: the trainer's own, with tables, DataFrames and figures around it."""

from html import escape
from numbers import Real
from typing import Any, Self

import numpy as np
lazy import pandas as pd
lazy import plotly.graph_objects as go

from descentlab.analysis.gaps import gap_notes
from descentlab.analysis.report import report
from descentlab.arrays import Array
from descentlab.errors import InputError
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import shown
from descentlab.experiment.tables import table_experiment
from descentlab.training.run import TrainingRun
lazy from descentlab.analysis.new_rows import inputs_for
lazy from descentlab.analysis.predictions import as_dates
lazy from descentlab.data.tables.reference import Reading, parse_reading
lazy from descentlab.data.tables.table import Table, read_table
lazy from descentlab.figures.stills import figures


class Run(TrainingRun):
    """Train an experiment step by step: `advance(updates)`, or `finish()`."""

    def __init__(self, experiment: Experiment, table: Table | None = None) -> None:
        if not isinstance(experiment, Experiment):
            raise InputError(f"a Run takes an Experiment(...) (got {shown(experiment)})")
        super().__init__(experiment, make_dataset(experiment, table))
        self.table = table
        names = self.dataset.class_names
        self._classes: Array = np.arange(len(names)) if table is None else np.array(names)

    @classmethod
    def from_table(cls, source: Any, **fields: Any) -> Self:
        """Train on a path or a DataFrame. Takes Experiment's fields and Reading's."""
        reading = {name: fields.pop(name) for name in Reading.model_fields if name in fields}
        table = read_table(source, parse_reading(reading))
        made = cls(table_experiment(table, fields), table)
        if hasattr(source, "iloc"):
            made._answer_like(source.iloc[:, table.names.index(made.experiment.target)])
        return made

    @classmethod
    def from_arrays(cls, x: Any, y: Any, **fields: Any) -> Self:
        """Train on inputs (rows, inputs) and targets (rows,)."""
        table = read_table(_side_by_side(x, y), name="arrays")
        made = cls(table_experiment(table, {"target": table.names[-1], **fields}), table)
        if made.experiment.target == table.names[-1]:
            made._answer_like(y)
        return made

    def again(self, experiment: Experiment) -> Self:
        """A new run of another experiment, with this run's table if it needs one."""
        made = type(self)(experiment, self.table if experiment.dataset == "table" else None)
        if made.table and made.dataset.class_names == self.dataset.class_names:
            made._classes = self._classes
        return made

    def __repr__(self) -> str:
        e = self.experiment
        model = f"{e.model} {'-'.join(map(str, self.network.sizes))}"
        place = f"{self.status} at epoch {self.epoch:,g} of {self.plan.epochs:,}"
        metrics = (f"{name} {v:.4g}" for name, v in self.metrics.items() if v is not None)
        data = e.table.name if e.table else e.dataset
        return f"<Run: {model} on {data}, {place}; {', '.join(metrics)}>"

    def _repr_html_(self) -> str:
        """For a notebook: the same line, over the first and the last epochs."""
        return f"<p>{escape(repr(self)[1:-1])}</p>{self.history.to_html(max_rows=6, index=False)}"

    def _answer_like(self, labels: Any) -> None:
        """Predict classes as numbers or booleans if that is how the caller gave them."""
        if self.dataset.class_names:
            first_rows = self.dataset.row_ids[np.unique(self.dataset.targets, return_index=True)[1]]
            given = np.array(np.ravel(labels)[first_rows].tolist())
            self._classes = given if given.dtype.kind in "biuf" else self._classes

    def advance(self, updates: int = 1) -> None:
        """Make this many updates, or as many as are left."""
        if not isinstance(updates, Real) or updates % 1:
            raise InputError(f"updates must be a whole number (got {shown(updates)})")
        super().advance(int(updates))

    @property
    def history(self) -> pd.DataFrame:
        """A row an epoch: losses, accuracy or R², and the objective."""
        frame = pd.DataFrame(map(self.named, self.records()), dtype=float)
        return frame.astype({"step": int})

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed in reading the table, and what became of its gaps."""
        if self.table is None:
            return []
        return [*self.table.notes, *gap_notes(self.dataset)]

    def figures(self) -> dict[str, go.Figure]:
        """The app's charts of the run as it is now, by name."""
        return figures(self)

    def report(self) -> dict[str, Any]:
        """What `descentlab train --json` prints."""
        return report(self)

    def predict(self, rows: Any) -> Array:
        """A prediction for each row of inputs: a quantity in its own units, a date or a class.

        For a table, give a Path, a DataFrame or a dict in its own columns, or rows in the order
        of `experiment.features`. A class comes as it was given: as its name from a file, as a value
        of `y` from arrays or a DataFrame, and otherwise as its position in `dataset.class_names`.
        """
        inputs = self._inputs(rows)
        if self.dataset.class_names:
            return np.asarray(self._classes[self.classes(inputs)])
        outputs = self.outputs(inputs)
        if self.table and (target := self.table.column(self.dataset.target_name)).kind == "date":
            return as_dates(target, outputs)
        return outputs

    def predict_proba(self, rows: Any) -> Array:
        """(rows, classes) probabilities, in the order of `dataset.class_names`."""
        if not self.dataset.class_names:
            raise InputError("probabilities are for classes, and this run predicts a quantity")
        return self.outputs(self._inputs(rows))

    def _inputs(self, rows: Any) -> Array:
        if self.table is not None:
            return inputs_for(self.dataset, rows)
        names = self.dataset.input_names
        expected = f"each row must be {len(names)} finite numbers ({', '.join(names[:8])})"
        try:
            if hasattr(rows, "columns") and set(names) <= set(rows.columns):
                rows = rows[list(names)]
            inputs = np.array(rows, dtype=float)
        except TypeError, ValueError:
            raise InputError(expected) from None
        inputs = inputs.reshape(-1, 1) if len(names) == 1 and inputs.ndim < 2 else inputs
        inputs = np.atleast_2d(inputs)
        if inputs.shape[1:] != (len(names),) or not np.isfinite(inputs).all():
            raise InputError(expected)
        return inputs


def _side_by_side(x: Any, y: Any) -> pd.DataFrame:
    """Inputs (rows, inputs) and targets (rows,), paired by position. The target comes last."""
    try:
        inputs, targets = (a if isinstance(a, pd.DataFrame) else np.asarray(a) for a in (x, y))
    except ValueError:
        raise InputError("The rows of x differ in length.") from None
    if inputs.ndim not in (1, 2) or targets.shape not in ((len(inputs),), (len(inputs), 1)):
        raise InputError(
            f"x should be (rows, inputs) and y (rows,), not {inputs.shape} and {targets.shape}."
        )
    frame = pd.DataFrame(inputs).reset_index(drop=True)
    if not isinstance(x, pd.DataFrame):
        frame.columns = pd.Index([f"x{position + 1}" for position in range(frame.shape[1])])
    labels = y if isinstance(y, pd.Series) else pd.Series(np.ravel(targets))
    name = "y" if labels.name is None else str(labels.name)
    return pd.concat([frame, labels.reset_index(drop=True).rename(name)], axis=1)
