"""Descent Lab: watch models learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from descentlab.compare.cross_validation import cross_validate
    from descentlab.compare.refits import bias_variance
    from descentlab.compare.sweep import Sweep
    from descentlab.errors import InputError
    from descentlab.experiment.experiment import Experiment
    from descentlab.experiment.presets import preset
    from descentlab.library import Run
    from descentlab.notebook import playground

__all__ = [
    "Experiment",
    "InputError",
    "Run",
    "Sweep",
    "bias_variance",
    "cross_validate",
    "playground",
    "preset",
]

# Imported on first use, so that `descentlab --help` does not wait for NumPy.
_HOMES = {
    "Experiment": "experiment.experiment",
    "InputError": "errors",
    "Run": "library",
    "Sweep": "compare.sweep",
    "bias_variance": "compare.refits",
    "cross_validate": "compare.cross_validation",
    "playground": "notebook",
    "preset": "experiment.presets",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'descentlab' has no attribute {name!r}")
    return getattr(import_module(f"descentlab.{_HOMES[name]}"), name)
