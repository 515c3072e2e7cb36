"""Which settings fit together: defaults for what is left out, and checks across fields."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from descentlab.data.catalogue import DATASETS
from descentlab.data.features import features_for
from descentlab.errors import InputError
from descentlab.experiment.changes import CHANGEABLE
from descentlab.experiment.settings import as_text, shown, split_layers, split_numbers
from descentlab.model.losses import LOSSES
from descentlab.model.optimizers import OPTIMIZERS

if TYPE_CHECKING:
    from descentlab.experiment.experiment import Experiment


class Option(NamedTuple):
    label: str


MODELS = {
    "linear": Option("Linear regression"),
    "logistic": Option("Logistic regression"),
    "softmax": Option("Softmax regression"),
    "network": Option("Neural network"),
}
TASKS = {"regression": Option("A quantity"), "classification": Option("A class")}
PRECISIONS = {"float64": Option("float64"), "float32": Option("float32")}

MAX_INPUTS, MAX_CELLS = 200, 5_000_000  # of generated data; a cell is one input of one row

_USUAL_WEIGHTS = (2.0, -3.4, 1.5, 0.0, -1.0, 0.5, 0.0, 2.5, -2.0, 0.0)
_EVEN = (0.5, "0.5")
_WHOLE = TypeAdapter(int)


def usual_weights(inputs: int) -> tuple[float, ...]:
    return (_USUAL_WEIGHTS * (MAX_INPUTS // len(_USUAL_WEIGHTS)))[:inputs]


def chosen(value: Any, choices: Mapping[str, Any], several: bool = False) -> str:
    """A choice's name as it is stored, from any ordinary way of typing it."""
    parts = value.split(",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or not parts or (len(parts) > 1 and not several):
        raise ValueError
    names = ["_".join(str(part).lower().replace("-", " ").split()) for part in parts]
    if not set(names) <= set(choices):
        raise ValueError
    return ",".join(names if len(set(names)) > 1 else names[:1])


def options(experiment: Experiment, name: str) -> list[str]:
    """The models or the losses that fit an experiment's data."""
    if name == "model":
        if experiment.regression:
            return ["linear", "network"]
        return [*["logistic"] * experiment.two_classes, "softmax", "network"]
    return [loss for loss in LOSSES if (loss != "cross_entropy") == experiment.regression]


def with_defaults(given: Mapping[str, Any]) -> dict[str, Any]:
    """Fill in what is left out. Values are still raw, and bad ones are for the fields to report."""
    given = {
        name: value.tolist() if isinstance(value, np.ndarray) else value
        for name, value in given.items()
        if value is not None
    }

    def choice(name: str, choices: Mapping[str, Any], default: str) -> str:
        with suppress(ValueError):
            return chosen(given.get(name, default), choices)
        return default

    dataset = choice("dataset", DATASETS, "moons")
    entry = DATASETS[dataset]
    defaults: dict[str, Any] = {"hidden": (8, 8), **entry.defaults}
    regression = entry.regression
    if dataset == "table":
        classes = choice("model", MODELS, "") in ("logistic", "softmax")
        defaults["task"] = "classification" if classes else "regression"
        regression = choice("task", TASKS, defaults["task"]) == "regression"
        defaults["model"] = "linear" if regression else "softmax"
    if "classes" in defaults:
        if choice("model", MODELS, "") == "logistic" or given.get("imbalance", 0.5) not in _EVEN:
            defaults["classes"] = 2
        with suppress(ValueError):
            two = _WHOLE.validate_python(given.get("classes", defaults["classes"])) == 2
            if two and defaults.get("model") == "softmax":
                defaults["model"] = "logistic"
    if isinstance(given.get("positive"), int | float | np.number | np.bool_):
        given["positive"] = as_text(np.asarray(given["positive"]).item())
    with suppress(ValueError):
        if split_layers(given.get("hidden")):
            defaults["model"] = "network"
    if regression:
        defaults["loss"] = "squared"
    model = choice("model", MODELS, defaults.get("model", "network"))
    if model != "network":
        defaults["init"] = "small"

    optimizer = OPTIMIZERS[choice("optimizer", OPTIMIZERS, defaults.get("optimizer", "sgd"))]
    plain_rate = defaults.get("learning_rate", 0.1)
    if model == "logistic":  # softmax's two logits each take a step, and this has only one
        plain_rate *= 2
    suited = plain_rate / 5 if optimizer.has_velocity else plain_rate
    defaults["learning_rate"] = optimizer.default_rate or suited

    if "true_weights" in defaults:
        with suppress(ValueError, TypeError):
            if weights := split_numbers(given.get("true_weights", ())):
                defaults["inputs"] = min(len(weights), MAX_INPUTS)
                if len(weights) == 1:
                    inputs = _WHOLE.validate_python(given.get("inputs", 1))
                    given["true_weights"] = tuple(weights) * min(max(inputs, 1), MAX_INPUTS)
            else:
                inputs = _WHOLE.validate_python(given.get("inputs", defaults["inputs"]))
                given["true_weights"] = usual_weights(inputs)
    return {**defaults, **given}


def check(experiment: Experiment) -> None:
    """Raise InputError if fields that are each in range do not go together."""
    e, entry = experiment, experiment.entry
    _check_fit(e, "model")
    _check_fit(e, "loss")
    if e.classes > entry.most_classes:
        raise e.refusal(
            lambda say: (
                f"{say('classes')} must be from 2 to {entry.most_classes} for "
                f"{say('dataset', e.dataset)} (got {e.classes})"
            )
        )
    if e.applies("true_weights") and len(e.true_weights) != e.inputs:
        needed = f"one number, or one for each of the {e.inputs} inputs"
        raise _must(e, "true_weights", f"have {needed}", len(e.true_weights))
    if len(e.activations) != len(e.hidden):
        needed = f"one name, or one for each of the {len(e.hidden)} hidden layers"
        raise _must(e, "activation", f"be {needed}", len(e.activations))
    if len(e.dropouts) != len(e.hidden):
        needed = f"one number, or one for each of the {len(e.hidden)} hidden layers"
        raise _must(e, "dropout", f"be {needed}", len(e.dropouts))
    if e.applies("inputs") and e.samples * e.inputs > MAX_CELLS:
        most = f"at most {MAX_CELLS // e.inputs:,} for {e.inputs} inputs"
        raise _must(e, "samples", f"be {most}", e.samples)
    if len(set(e.features)) < len(e.features):
        raise _must(e, "features", "name each feature once", e.features)
    if entry.numbered_inputs:
        offer = features_for(e.input_count)
        for name in e.features:
            if name not in offer:
                raise _must(e, "features", f"be among {', '.join(offer)}", name)
    _check_split(e)
    _check_points(e)
    _check_changes(e)


def _must(e: Experiment, name: str, rule: str, got: Any) -> InputError:
    return e.refusal(lambda say: f"{say(name)} must {rule} (got {shown(got)})")


def _check_fit(e: Experiment, name: str) -> None:
    if (value := getattr(e, name)) not in (fit := options(e, name)):
        target = "a quantity" if e.regression else "a class"
        if value == "logistic" and not e.regression:
            target = "one of more than two classes"
        raise e.refusal(
            lambda say: (
                f"{say(name)} must be {say(name, *fit[:-1]) + ' or ' if fit[1:] else ''}"
                f"{say(name, fit[-1])} for dataset "
                f"{say('dataset', e.dataset)}, whose target is {target} "
                f"(got {say(name, value)!r})"
            )
        )


def _check_split(e: Experiment) -> None:
    if e.validation_share and round(e.validation_share + e.test_share, 9) >= 1:
        raise e.refusal(
            lambda say: (
                f"{say('validation_share')} and {say('test_share')} must add up to less than 1, "
                f"to leave rows for training (got {e.validation_share:g} and {e.test_share:g})"
            )
        )
    if e.patience and not e.validation_share:
        raise e.refusal(
            lambda say: (
                f"{say('patience')} watches the validation loss, so {say('validation_share')} "
                "must be above 0, such as 0.2"
            )
        )


def _check_points(e: Experiment) -> None:
    for point in e.added:
        if len(point) != e.input_count + 1:
            raise _must(e, "added", f"have {e.input_count + 1} numbers a point", point)
        if not e.regression and point[-1] not in range(e.classes):
            raise _must(e, "added", f"end in a class from 0 to {e.classes - 1}", point)
    if e.removed and max(e.removed) >= e.samples:
        raise _must(e, "removed", f"be from 0 to {e.samples - 1}", max(e.removed))


def _check_changes(e: Experiment) -> None:
    if any(first.step >= second.step for first, second in pairwise(e.changes)):
        raise e.refusal(
            lambda say: f"{say('changes')} must be in the order of their steps, one a step"
        )
    for change in e.changes:
        if others := [name for name, _ in change.settings if name not in CHANGEABLE]:
            raise _unchangeable(e, others[0])
    e.phases()


def _unchangeable(e: Experiment, name: str) -> InputError:
    return e.refusal(
        lambda say: (
            f"{say('changes')} can set {', '.join(map(say, CHANGEABLE))} (got {shown(name)})"
        )
    )
