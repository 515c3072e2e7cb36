"""An experiment as a stand-alone script or notebook, in three styles."""

import json
import re
import tomllib
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from descentlab.analysis.rounding import Expectation, expectation
from descentlab.data.dataset import Dataset
from descentlab.errors import InputError
from descentlab.experiment.datasets import make_dataset
from descentlab.experiment.defaults import MODELS
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.plan import Plan
from descentlab.experiment.settings import shown
from descentlab.model.activations import ACTIVATIONS
from descentlab.model.network import STARTS
from descentlab.model.optimizers import OPTIMIZERS
from descentlab.sharing.script_rows import ScriptRows
from descentlab.training.divergence import divergence_limit
from descentlab.training.stopping import last_changed_epoch
from descentlab.training.trainer import DROPOUT_STREAM, ORDER_STREAM, Trainer
from descentlab.training.work import complete

if TYPE_CHECKING:
    from descentlab.data.tables.table import Table


class Style(NamedTuple):
    label: str
    about: str


STYLES = {
    "numpy": Style("NumPy", "Gradients by hand."),
    "autograd": Style("Autograd", "Explicit parameters, automatic gradients."),
    "torch": Style("PyTorch", "Layers, a loss object and an optimiser."),
}

_TEMPLATES = Environment(
    loader=PackageLoader("descentlab.sharing"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
# The only way for a user's text into a script: as a literal on one line, never as a comment.
_TEMPLATES.filters["literal"] = repr


def script(experiment: Experiment, style: str, table: Table | None = None) -> str:
    """Python that trains as the app does. Its last line of output ends with the training loss.

    The run is tried first, so that the script can state the loss to expect.
    """
    _check_style(style)
    dataset = make_dataset(experiment, table)
    return write_script(experiment, dataset, style, complete(expectation(experiment, dataset)))


def notebook(experiment: Experiment, style: str, table: Table | None = None) -> str:
    """The text of an .ipynb file: the script with its steps explained, and two pictures."""
    _check_style(style)
    dataset = make_dataset(experiment, table)
    return write_notebook(experiment, dataset, style, complete(expectation(experiment, dataset)))


def write_script(
    experiment: Experiment,
    dataset: Dataset,
    style: str,
    expected: Expectation | None = None,
    abridged: bool = False,
    plots: bool = False,
) -> str:
    """Nothing is trained. `abridged` leaves out rows that are too many to put on a page."""
    _check_style(style)
    return _TEMPLATES.get_template(f"{style}.py.jinja").render(
        _facts(experiment, dataset),
        style=style,
        expected=expected,
        plots=plots,
        rows=ScriptRows(experiment, dataset, abridged),
    )


def _check_style(style: str) -> None:
    if style not in STYLES:
        raise InputError(f"style must be one of {', '.join(STYLES)} (got {shown(style)})")


def sections(source: str) -> dict[str, str]:
    """A script's code by heading. What comes before the first heading is "Imports"."""
    parts = ["Imports", *re.split(r"^# %% (.+)\n", source, flags=re.MULTILINE)]
    return {title: code.strip() for title, code in zip(parts[::2], parts[1::2], strict=True)}


def write_notebook(
    experiment: Experiment, dataset: Dataset, style: str, expected: Expectation | None = None
) -> str:
    source = write_script(experiment, dataset, style, expected, plots=True)
    steps = tomllib.loads((Path(__file__).parent / "templates" / "steps.toml").read_text("utf-8"))
    cells: list[dict[str, Any]] = []
    parts = sections(source)
    del source  # it may carry 50 MB of rows
    for title, code in parts.items():
        cells.append({"cell_type": "markdown", "source": f"## {title}\n\n{steps[title]}"})
        cells.append({"cell_type": "code", "source": code, "execution_count": None, "outputs": []})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel},
        "cells": [{"id": f"cell-{n}", "metadata": {}, **cell} for n, cell in enumerate(cells)],
    }
    return json.dumps(document, indent=1) + "\n"


def _facts(e: Experiment, dataset: Dataset) -> dict[str, Any]:
    """What the templates ask about the model and its training."""
    trainer = Trainer(e, dataset)  # refuses what the app would refuse
    plan, sizes = trainer.plan, trainer.network.sizes
    phases = dict(plan.phases)  # a change before the first update replaces the start
    uses = {
        name: any(getattr(p, name) for p in phases.values()) for name in ("l2", "l1", "dropout")
    }
    batched = [stretch.updates > 1 for stretch in plan.stretches]
    schedules = list(dict.fromkeys(phase.schedule for phase in phases.values()))
    names = ["learning_rate", *["batch_size"] * any(batched), "epochs"]
    names += [name for name in uses if uses[name]]
    names += ["patience"] * bool(e.patience)
    momenta = [phase.momentum for phase in phases.values() if phase.applies("momentum")]
    names += ["momentum"] * bool(momenta) + ["init_scale"] * (e.init_scale != 1)
    changes = _changes(e, plan, dataset, names)
    shape = f"A {'-'.join(map(str, sizes))} network" if e.hidden else MODELS[e.model].label
    return {
        "e": e,
        "dataset": dataset,
        "title": f"{shape}: {e.entry.label}",
        "settings": _values(plan, 0, dataset, names),
        "layers": _layers(e, sizes),
        "uses": uses,
        # Precision and recall are printed where the settings show an interest in them.
        "thresholded": dataset.two_classes
        and (e.model == "logistic" or bool(e.positive) or {e.threshold, e.imbalance} != {0.5}),
        "held_out": [name for name in ("validation", "test") if getattr(dataset, f"{name}_rows")],
        "last_changed_epoch": last_changed_epoch(plan),
        "batched": any(batched),
        "sometimes_full": not all(batched),
        "sometimes_no_momentum": not all(momenta),
        "dropout_by_layer": _dropout_by_layer(plan),
        "sometimes_no_dropout": not all(phase.dropout for phase in phases.values()),
        "optimizers": list(dict.fromkeys(phase.optimizer for phase in phases.values())),
        "optimizer_labels": {name: kind.label for name, kind in OPTIMIZERS.items()},
        "schedules": schedules,
        "scheduled": schedules != ["constant"],
        "epochs": plan.epochs,
        "epochs_change": any("epochs" in change["settings"] for change in changes),
        "changes": changes,
        "first_edits": next((change.weights for change in e.changes if change.step == 0), ()),
        "edited": any(change.weights for change in e.changes),
        "order_stream": [e.seed, ORDER_STREAM],
        "dropout_stream": [e.seed, DROPOUT_STREAM],
        "divergence_limit": f"{min(divergence_limit(dataset), 1e308):.6g}",
    }


def _layers(e: Experiment, sizes: tuple[int, ...]) -> list[dict[str, Any]]:
    layers: list[dict[str, Any]] = []
    for (inputs, units), name in zip(pairwise(sizes), (*e.activations, "linear"), strict=True):
        gain = ACTIVATIONS[name].gain
        spread = str(STARTS[e.init].spread(inputs, gain))
        if e.init == "scaled":
            spread = f"np.sqrt({gain**2:g} / {inputs})"
        if e.init_scale != 1:
            spread = f"init_scale * {spread}"
        sizes_here = {"n": len(layers) + 1, "inputs": inputs, "units": units}
        layers.append({**sizes_here, "activation": name, "spread": spread})
    return layers


def _dropout_by_layer(plan: Plan) -> bool:
    return any(isinstance(phase.dropout, tuple) for phase in dict(plan.phases).values())


def _values(plan: Plan, step: int, dataset: Dataset, names: list[str]) -> dict[str, Any]:
    """The script's variables as they stand after `step` updates."""
    settings = plan.settings_at(step)
    exact: dict[str, Any] = {"epochs": max(settings.epochs, ceil(plan.epoch_at(step)))}
    if settings.batch_size == "full":
        exact["batch_size"] = dataset.train_rows
    if _dropout_by_layer(plan):
        exact["dropout"] = list(settings.dropouts)
    return {name: exact.get(name, getattr(settings, name)) for name in names}


def _changes(e: Experiment, plan: Plan, dataset: Dataset, names: list[str]) -> list[dict[str, Any]]:
    """What each change after the start really alters."""
    changes = []
    for change in e.changes:
        if not (step := change.step):
            continue
        old, new = plan.settings_at(step - 1), plan.settings_at(step)
        was, values = _values(plan, step - 1, dataset, names), _values(plan, step, dataset, names)
        alters = {
            "settings": {name: value for name, value in values.items() if value != was[name]},
            "optimizer": new.optimizer if new.optimizer != old.optimizer else None,
            "schedule": new.schedule if new.schedule != old.schedule else None,
            "weights": change.weights,
        }
        if any(alters.values()):
            changes.append({"step": step, **alters})
    return changes
