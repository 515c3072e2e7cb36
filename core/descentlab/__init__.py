"""Descent Lab: watch models learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from descentlab.errors import InputError
    from descentlab.notebook import Run
    from descentlab.training.experiment import Experiment
    from descentlab.training.presets import preset
    from descentlab.training.sweep import Sweep

__all__ = ["Experiment", "InputError", "Run", "Sweep", "preset"]

# Imported on first use, so that `descentlab --help` does not wait for NumPy.
_HOMES = {
    "Experiment": "training.experiment",
    "InputError": "errors",
    "Run": "notebook",
    "Sweep": "training.sweep",
    "preset": "training.presets",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'descentlab' has no attribute {name!r}")
    return getattr(import_module(f"descentlab.{_HOMES[name]}"), name)
