"""Varying a setting: which can be, what that does to an experiment, and the names for it."""

from collections.abc import Collection, Mapping
from typing import Any

from descentlab.experiment import defaults, editing
from descentlab.experiment.datasets import DATA_FIELDS
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.settings import as_text
from descentlab.model.optimizers import OPTIMIZERS

# Lists that show what a setting does. Settings with named choices need none.
_USUAL = {
    "learning_rate": "0.001, 0.01, 0.03, 0.1, 0.3, 1",
    "batch_size": "1, 4, 16, 64, 128, full",
    "hidden": "1, 2, 3, 4, 5, 20, 50",
    "l2": "0, 0.0001, 0.001, 0.01, 0.1, 1",
    "l1": "0, 0.0001, 0.001, 0.01, 0.1, 1",
    "dropout": "0, 0.1, 0.3, 0.5",
    "degree": "1 to 12",
    "momentum": "0, 0.5, 0.9, 0.99",
    "init_scale": "0.1, 0.3, 1, 3, 10",
    "shuffle": "true, false",
    "epochs": "3, 10, 30, 100",
    "seed": "0 to 5",
    "patience": "0, 2, 5, 20, 100",
    "standardize": "false, true",
    "samples": "20, 50, 100, 200, 500, 1000",
    "noise": "0, 0.1, 0.2, 0.3, 0.5, 1",
    "test_share": "0.1, 0.25, 0.5, 0.9",
    "classes": "2 to 5",
    "inputs": "1, 2, 5, 10, 20, 50",
    "outliers": "0, 0.02, 0.1, 0.3",
    "correlation": "0, 0.5, 0.9, 0.99",
    "scale_ratio": "1, 2, 5, 10",
    "imbalance": "0.02, 0.1, 0.3, 0.5",
    "threshold": "0.1, 0.3, 0.5, 0.7, 0.9",
    "shift": "0, 0.5, 1, 2",
    "data_seed": "0 to 5",
}
_CHOSEN = ("optimizer", "activation", "init", "schedule", "loss", "model", "precision")
VARIABLE = ("learning_rate", *_CHOSEN, *list(_USUAL)[1:])
# Features and scaling change what a model is shown of the rows, and not the rows.
_ROW_FIELDS = set(DATA_FIELDS) - {"features", "degree", "standardize"}


def variable(experiment: Experiment) -> list[str]:
    """The settings that can be varied on an experiment. Any model can be given hidden layers."""
    return [name for name in VARIABLE if name == "hidden" or experiment.applies(name)]


def usual_values(experiment: Experiment, name: str) -> str:
    if name in ("model", "loss"):
        # A table of two classes names its positive one.
        many = experiment.dataset == "table" and not experiment.positive
        offered = defaults.options(experiment, name)
        return ", ".join(choice for choice in offered if not (many and choice == "logistic"))
    return _USUAL.get(name) or ", ".join(SETTINGS[name].choices or ())


def variant(
    experiment: Experiment, fields: Mapping[str, Any], same_rate: bool | None = None
) -> Experiment:
    """The experiment from its first update with these fields set, as their controls set them.

    Another optimiser keeps the learning rate if `same_rate`, and takes its usual one if not.
    With None it keeps a rate that has been moved from its default.
    """
    if experiment.changes:
        experiment = editing.start_over(experiment)
    if "hidden" in fields and experiment.model != "network":
        fields = {"model": "network", **fields}
    if "patience" in fields:  # so that a run with none has the same rows as the others
        experiment = editing.with_validation(experiment)
    if "classes" in fields and experiment.model == "softmax":  # it suits any number of them
        fields = {"model": "softmax", **fields}
    varied = editing.adjust(experiment, **fields)
    if same_rate is None or not sets_rates(fields):
        return varied
    return varied.replace(learning_rate=experiment.learning_rate if same_rate else None)


def sets_rates(varied: Collection[str]) -> bool:
    """Whether varying these settings leaves open which learning rate each run gets."""
    return "optimizer" in varied and "learning_rate" not in varied


def shares_rate(experiment: Experiment, same_rate: bool | None) -> bool:
    """Whether all optimisers get one learning rate."""
    variants = (variant(experiment, {"optimizer": name}, same_rate) for name in OPTIMIZERS)
    return len({each.learning_rate for each in variants}) == 1


def differing(experiments: Collection[Experiment]) -> list[str]:
    """The settings that differ among the experiments to which they apply."""
    return [n for n in SETTINGS if len({getattr(e, n) for e in experiments if e.applies(n)}) > 1]


def data_differences(experiments: Collection[Experiment]) -> list[str]:
    """The differences that give the experiments other rows."""
    return [name for name in differing(experiments) if name in _ROW_FIELDS]


def losses_compare(experiments: Collection[Experiment]) -> bool:
    """Whether all have one loss in one unit. Standardising real data also scales its target."""
    return len({(e.loss, e.standardize and e.regression and e.entry.real) for e in experiments}) < 2


def value_label(name: str, value: Any) -> str:
    """A setting's value as tables and axes show it."""
    if name == "hidden":
        return "-".join(map(str, value)) or "none"
    if choices := SETTINGS[name].choices:
        return ", ".join(choices[part].label for part in value.split(","))
    if name in ("added", "removed", "changes"):
        return str(len(value))
    if name == "positive":
        return value or "usual"
    if name == "table":
        return str(value.name)
    return as_text(value) or "all"


def phrase(name: str, value: Any) -> str:
    """A setting and its value in a few words, such as "learning rate 0.1" or "Adam"."""
    if name in ("dataset", "model", "optimizer", "activation", "precision"):
        return value_label(name, value)
    if name == "epochs":
        return "1 epoch" if value == 1 else f"{value:,} epochs"
    label = "hidden" if name == "hidden" else in_sentence(name)
    return f"{label} {value_label(name, value)}"


def in_sentence(name: str) -> str:
    label = SETTINGS[name].label
    return label if name in ("l1", "l2") else label.lower()
