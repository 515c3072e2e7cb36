"""An experiment on a user's table, with defaults that suit its rows."""

from collections.abc import Mapping
from typing import Any

from descentlab.data.tables.choice import choose
from descentlab.data.tables.table import Table
from descentlab.training.experiment import Experiment, parse


def table_experiment(table: Table, fields: Mapping[str, Any]) -> Experiment:
    """`fields` may give the target, features and task by name or position, or leave them out."""
    implied = {"linear": "regression", "softmax": "classification"}.get(fields.get("model", ""))
    choice = choose(
        table, fields.get("target"), tuple(fields.get("features", ())), fields.get("task", implied)
    )
    defaults = {"batch_size": 32, "epochs": 100, "schedule": "cosine"}
    return parse(
        {
            **defaults,
            **fields,
            "dataset": "table",
            "table": table.reference,
            "target": choice.target,
            "features": choice.features,
            "task": choice.task,
        }
    )
