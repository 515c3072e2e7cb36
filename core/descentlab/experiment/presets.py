"""Published runs that the ordinary trainer reproduces, with their published numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment, parse
from descentlab.experiment.settings import shown


@dataclass(frozen=True)
class Preset:
    label: str
    fields: Mapping[str, Any]
    measure: str  # the column of the history that was published
    published: Mapping[str, Mapping[int, float]]  # source -> epoch -> value
    note: str


# fmt: off
_MOONS_OBJECTIVE = (
    0.604434, 0.302863, 0.125740, 0.083622, 0.078040, 0.075535, 0.073808, 0.072311, 0.070842,
    0.069394, 0.068051, 0.066872, 0.065865, 0.065013, 0.064316, 0.066696, 0.065865, 0.065327,
    0.064931, 0.064617,
)

PRESETS = {
    "linear-from-scratch": Preset(
        "Linear regression from scratch",
        {"dataset": "linear", "samples": 1000, "noise": 0.01, "test_share": 0,
         "true_weights": (2, -3.4), "true_bias": 4.2, "model": "linear", "init": "small",
         "learning_rate": 0.03, "batch_size": 10, "epochs": 3},
        "train_loss",
        {"Book, autograd": {1: 0.03515049, 2: 0.00011977, 3: 0.00004835},
         "Book, layer API": {1: 0.04303914, 2: 0.00016977, 3: 0.00004908}},
        "From Dive into Deep Learning, which draws other random numbers. Over 500 seeds the loss "
        "is 0.018 to 0.062, then 0.000078 to 0.00033, then 0.000044 to 0.000058.",
    ),
    "moons-from-scratch": Preset(
        "Moons from scratch",
        {"dataset": "moons", "samples": 200, "noise": 0.2, "test_share": 0, "data_seed": 123,
         "model": "network", "hidden": (3,), "activation": "tanh", "init": "scaled",
         "learning_rate": 2.0, "batch_size": "full", "epochs": 2000, "l2": 5e-5, "seed": 123},
        "objective",
        {"Notebook": dict(zip(range(1, 2000, 100), _MOONS_OBJECTIVE, strict=True))},
        "From a 2017 notebook after Denny Britz's Implementing a Neural Network from Scratch in "
        "Python. After epoch 1301 the loss is unstable and rounding decides the digits.",
    ),
}
# fmt: on


def preset_fields(name: str) -> dict[str, Any]:
    if name not in PRESETS:
        raise InputError(f"preset must be one of {', '.join(PRESETS)} (got {shown(name)})")
    return dict(PRESETS[name].fields)


def preset(name: str, /, **fields: Any) -> Experiment:
    """A preset's experiment, with any fields changed."""
    base = preset_fields(name)
    if "inputs" in fields:
        base.pop("true_weights", None)
    return parse({**base, **fields})


_EXPERIMENTS = {preset(name): known for name, known in PRESETS.items()}


def matching_preset(experiment: Experiment) -> Preset | None:
    return _EXPERIMENTS.get(experiment)
