"""Varying a setting over a list of values, typed or given."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from descentlab.errors import InputError
from descentlab.experiment import defaults, editing
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.settings import as_text, shown

# Lists that show what a setting does. Settings with named choices need none.
_USUAL = {
    "learning_rate": "0.001, 0.01, 0.03, 0.1, 0.3, 1",
    "batch_size": "1, 4, 16, 64, 128, full",
    "hidden": "1, 2, 3, 4, 5, 20, 50",
    "l2": "0, 0.0001, 0.001, 0.01, 0.1, 1",
    "l1": "0, 0.0001, 0.001, 0.01, 0.1, 1",
    "dropout": "0, 0.1, 0.3, 0.5",
    "epochs": "3, 10, 30, 100",
    "seed": "0 to 5",
    "standardize": "false, true",
    "samples": "20, 50, 100, 200, 500, 1000",
    "noise": "0, 0.1, 0.2, 0.3, 0.5, 1",
    "test_share": "0.1, 0.25, 0.5, 0.9",
    "classes": "2 to 5",
    "inputs": "1, 2, 5, 10, 20, 50",
    "outliers": "0, 0.02, 0.1, 0.3",
    "correlation": "0, 0.5, 0.9, 0.99",
    "scale_ratio": "1, 2, 5, 10",
    "data_seed": "0 to 5",
}
_CHOSEN = ("optimizer", "activation", "init", "schedule", "loss", "model", "precision")
VARIABLE = ("learning_rate", *_CHOSEN, *list(_USUAL)[1:])
_RANGE = re.compile(r"(\S+) to (\S+)(?: in (\d{1,9}))?")


def variable(experiment: Experiment) -> list[str]:
    """The settings that can be varied on an experiment. Any model can be given hidden layers."""
    return [name for name in VARIABLE if name == "hidden" or experiment.applies(name)]


def usual_values(experiment: Experiment, name: str) -> str:
    if name in ("model", "loss"):
        return ", ".join(defaults.options(experiment, name))
    return _USUAL.get(name) or ", ".join(SETTINGS[name].choices or ())


def variant(experiment: Experiment, fields: Mapping[str, Any]) -> Experiment:
    """The experiment from its first update with these fields set, as the sidebar would set them."""
    if experiment.changes:
        experiment = editing.start_over(experiment)
    if "hidden" in fields and experiment.model != "network":
        fields = {"model": "network", **fields}
    return editing.adjust(experiment, **fields)


def read_values(experiment: Experiment, name: str, values: Any, most: int) -> list[Any]:
    """Up to `most` distinct, valid values, from any iterable or from text.

    Text has commas between its items. An item may be `1 to 8` (every whole number),
    `0.001 to 10 in 17` (evenly spread on a log scale), or `8-8` (two hidden layers).
    """
    if name not in variable(experiment):
        raise InputError(
            f"the setting to vary must be one of {', '.join(variable(experiment))} "
            f"(got {shown(name)})"
        )
    if isinstance(values, str):
        typed = filter(None, (" ".join(item.split()) for item in re.split("[,;]", values)))
        values = (value for item in typed for value in _expand(name, item, most))
    items = list(islice(values, most + 1)) if isinstance(values, Iterable) else [values]
    if not 1 <= len(items) <= most:
        raise InputError(
            f"{name} needs a list of 1 to {most} values (got {'more' if items else 'none'})"
        )
    plain = (item.item() if isinstance(item, np.generic) else item for item in items)
    return list(dict.fromkeys(getattr(variant(experiment, {name: v}), name) for v in plain))


def _expand(name: str, item: str, most: int) -> Iterable[Any]:
    if not (match := _RANGE.fullmatch(item)):
        if name == "hidden":
            return [() if item in ("0", "none") else re.sub(r"(?<=\d)[-x×](?=\d)", ",", item)]
        return [item]
    try:
        if match[3] is None:
            return range(int(match[1]), int(match[2]) + 1)
        low, high, count = float(match[1]), float(match[2]), min(int(match[3]), most + 1)
        if not 0 < low < high < 1e15:
            raise ValueError
    except ValueError:
        raise InputError(
            f"a range of {name} must be like 1 to 8, or like 0.001 to 10 in 17 with rising ends "
            f"above 0 (got {shown(item)})"
        ) from None
    whole = Experiment.model_fields[name].annotation is not float
    digits = 2 if high / low > 1.25**count else 3  # as few as keep the steps even
    return [round(v) if whole else float(f"{v:.{digits}g}") for v in np.geomspace(low, high, count)]


def value_label(name: str, value: Any) -> str:
    """A setting's value as tables and axes show it."""
    if name == "hidden":
        return "-".join(map(str, value)) or "none"
    if choices := SETTINGS[name].choices:
        return ", ".join(choices[part].label for part in value.split(","))
    if name in ("added", "removed", "changes"):
        return str(len(value))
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
