"""What a click or a slider does to an experiment."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from descentlab.data.catalogue import DATASETS
from descentlab.data.dataset import Dataset
from descentlab.data.features import MAX_POWER, powers
from descentlab.experiment.changes import CHANGEABLE, Change, WeightEdit
from descentlab.experiment.datasets import DATA_FIELDS, make_dataset
from descentlab.experiment.experiment import Experiment, parse
from descentlab.experiment.plan import Plan

_SHAPE = {"dataset", "classes", "inputs", "true_weights", "features", "degree", "model", "hidden"}
_MOVES_ROWS = {"samples", "data_seed", "classes", "inputs", "imbalance"}
# The defaults of other fields depend on these.
_LEADING = ("dataset", "model", "optimizer")


def branch_step(experiment: Experiment) -> int:
    """The update from which new training settings apply: 0, unless the run was continued."""
    return experiment.changes[-1].step if experiment.changes else 0


def with_validation(experiment: Experiment) -> Experiment:
    """With validation rows: its own, or else a quarter or so of those that it trains on."""
    share = experiment.validation_share or min(0.2, round((1 - experiment.test_share) / 3, 2))
    return adjust(experiment, validation_share=share)


def latest(experiment: Experiment) -> Experiment:
    """The settings that the controls show: those in force at the end of the run."""
    return experiment.phases()[-1][1]


def adjust(experiment: Experiment, **fields: Any) -> Experiment:
    """Set some fields, and bring the others into line.

    A field that stood at its default follows the new default; one that was chosen stays.
    """
    if set(fields) == {"threshold"}:  # it plays no part in training, so the whole run stays
        return experiment.replace(**fields)
    now = latest(experiment)
    if branch_step(experiment) and set(fields) <= set(CHANGEABLE):
        *earlier, last = experiment.changes
        wanted = _adjusted(now, fields)
        changed = {
            n: getattr(wanted, n) for n in CHANGEABLE if getattr(wanted, n) != getattr(now, n)
        }
        last = Change.model_validate(
            {**last.to_fields(), "settings": dict(last.settings) | changed}
        )
        return experiment.replace(changes=(*earlier, last))
    if experiment.changes and fields and set(fields) <= {"added", "removed"}:
        return _with_changes(experiment.replace(**fields, changes=()), experiment.changes)
    # Starting weights that were set by hand stay, as long as the network keeps its shape.
    by_hand = [
        Change(step=0, weights=c.weights) for c in experiment.changes if not c.step and c.weights
    ]
    reshaped = _SHAPE & set(fields) or ("positive" in fields and now.model == "logistic")
    return _adjusted(now, fields).replace(changes=() if reshaped else by_hand)


def _with_changes(experiment: Experiment, changes: Sequence[Change]) -> Experiment:
    """Fewer rows can make a run shorter. A change that would come after its end comes at it."""
    rows = make_dataset(experiment).train_rows
    for change in changes:
        step = min(change.step, Plan(experiment, rows).steps)
        earlier = [c for c in experiment.changes if c.step < step]
        merged = [*experiment.changes[len(earlier) :], change]
        weights = {weight[:3]: weight for c in merged for weight in c.weights}
        settings = dict(pair for c in merged for pair in c.settings)
        moved = {"step": step, "settings": settings, "weights": list(weights.values())}
        experiment = experiment.replace(changes=[*earlier, moved])
    return experiment


def _adjusted(old: Experiment, new: dict[str, Any]) -> Experiment:
    fields = old.to_fields() | {"changes": ()}
    if any(name in new for name in (*_LEADING, "classes")):
        fields = _chosen(old, fields, new)
    if new.get("validation_share") in (0, "0"):
        fields["patience"] = 0
    elif new.get("patience", 0) not in (0, "0") and not old.validation_share:
        fields["validation_share"] = with_validation(old).validation_share
    if _MOVES_ROWS & set(new):
        fields["removed"] = ()
    if "classes" in new:
        classes = parse({"dataset": "blobs", "classes": new["classes"]}).classes
        fields["added"] = [point for point in old.added if point[-1] < classes]
    alike = old.inputs > 1 and len(set(old.true_weights)) == 1  # one true weight stands for all
    if "true_weights" in new:
        count = len(parse({"dataset": "linear", "true_weights": new["true_weights"]}).true_weights)
        new = new if count == old.inputs or (alike and count == 1) else {**new, "inputs": count}
    if "inputs" in new:
        fields |= {"features": (), "added": (), "removed": ()}
        usual = parse({"dataset": "linear", "inputs": new["inputs"]}).true_weights
        if alike:
            usual = old.true_weights[:1] * len(usual)
        fields["true_weights"] = (*old.true_weights, *usual[len(old.true_weights) :])[: len(usual)]
    if "degree" in new and old.applies("degree"):  # it replaces powers chosen one by one
        others = [name for name in fields.get("features", ()) if name not in powers(MAX_POWER)]
        fields["features"] = (*powers(1), *others) if others else ()
    if "hidden" in new:  # a new layer is like the last one
        layers = len(parse({"hidden": new["hidden"]}).hidden)
        for name, each in _by_layer(old).items():
            fields[name] = (*each, *each[-1:] * layers)[:layers] or None
    if "model" not in new and {"dataset", "classes"} & set(new):
        _keep_linear(old, fields, new)
    if "dataset" in new and parse(fields | new).optimizer != old.optimizer:
        fields.pop("learning_rate", None)  # a rate means something else to another optimiser
    return parse(fields | new)


def _keep_linear(old: Experiment, fields: dict[str, Any], new: dict[str, Any]) -> None:
    """A linear classifier becomes the usual one for the new number of classes."""
    if fields.get("model") in ("logistic", "softmax"):
        data = {
            name: value for name, value in (fields | new).items() if name in ("dataset", "classes")
        }
        two = parse(data).two_classes
        if old.dataset != "table" and two != old.two_classes:
            fields["model"] = "logistic" if two else "softmax"


def _by_layer(experiment: Experiment) -> dict[str, tuple[Any, ...]]:
    """The settings that differ from one hidden layer to another."""
    settings = {"activation": experiment.activations, "dropout": experiment.dropouts}
    return {name: each for name, each in settings.items() if len(set(each)) > 1}


def _chosen(old: Experiment, fields: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The fields that someone chose, and that still make sense with `new`."""
    context = {name: fields[name] for name in (*_LEADING, "task", "classes") if name in fields}
    usual = parse(context).to_fields()
    kept = {name: value for name, value in fields.items() if value != usual.get(name)} | context
    if "dataset" not in new:
        return fields if old.dataset == "table" and "optimizer" not in new else kept
    entry, plain = DATASETS[new["dataset"]], parse({"dataset": old.dataset, "classes": old.classes})
    if old.dataset == "table" or entry.regression != old.regression:
        return {"seed": old.seed}
    dropped = {*DATA_FIELDS} - {"test_share", "validation_share", "data_seed", "samples"}
    dropped.add("threshold")
    if old.applies("added") and entry.numbered_inputs and entry.inputs == old.input_count:
        dropped -= {"features", "degree"}
    dropped |= {name for name in _LEADING if getattr(plain, name) == getattr(old, name)}
    if "hidden" in kept:
        dropped.discard("model")
    else:
        dropped |= set(_by_layer(old))
    return {name: value for name, value in kept.items() if name not in dropped}


def continue_from(
    experiment: Experiment, train_rows: int, step: int, edit: WeightEdit | None = None
) -> Experiment:
    """Branch the run after `step` updates, perhaps with one weight set by hand."""
    here = next((c for c in experiment.changes if c.step == step), Change(step=step))
    earlier = [change for change in experiment.changes if change.step < step]
    settings, weights = dict(here.settings), list(here.weights)
    if edit is not None:
        weights = [*(weight for weight in weights if weight[:3] != edit[:3]), edit]
    plan = Plan(experiment.replace(changes=[*earlier, here]), train_rows)
    if step == plan.steps:  # there must be something left to go on with
        settings["epochs"] = _doubled(plan)
    change = {"step": step, "settings": settings, "weights": weights}
    return experiment.replace(changes=[*earlier, change] if step or weights else [])


def start_from(experiment: Experiment, edits: Sequence[WeightEdit]) -> Experiment:
    """The run from update 0, with these starting weights set by hand, to four digits."""
    earlier = [weight for c in experiment.changes if not c.step for weight in c.weights]
    rounded = [(*edit[:3], float(f"{edit[3]:.4g}")) for edit in edits]
    weights = {weight[:3]: weight for weight in (*earlier, *rounded)}
    return start_over(experiment).replace(changes=[{"step": 0, "weights": [*weights.values()]}])


def start_over(experiment: Experiment) -> Experiment:
    """The latest settings from the first update on, without weights set by hand."""
    return latest(experiment).replace(changes=())


def chosen_epochs(experiment: Experiment, train_rows: int) -> int:
    """The latest number of epochs that was not merely doubled, to go on from the end of the run."""
    epochs = experiment.epochs
    for count, change in enumerate(experiment.changes):
        before = Plan(experiment.replace(changes=experiment.changes[:count]), train_rows)
        wanted = dict(change.settings).get("epochs")
        if wanted and (change.step, wanted) != (before.steps, _doubled(before)):
            epochs = experiment.phases()[count + 1][1].epochs
    return epochs


def _doubled(plan: Plan) -> int:
    return min(2 * plan.epochs, 100_000)


def train_alike(one: Experiment, other: Experiment) -> bool:
    """Whether two experiments differ at most in their thresholds."""
    return one == other.model_copy(update={"threshold": one.threshold})


def shared_steps(old: Experiment, new: Experiment) -> int | None:
    """If `new` branches from `old` at its last change, that update: before it they are one run."""
    if not new.changes or not train_alike(old.replace(changes=()), new.replace(changes=())):
        return None
    *earlier, last = new.changes
    return last.step if [c for c in old.changes if c.step < last.step] == earlier else None


def add_point(experiment: Experiment, point: Sequence[float]) -> Experiment:
    return adjust(experiment, added=[*experiment.added, [float(f"{v:.4g}") for v in point]])


def remove_point(
    experiment: Experiment, dataset: Dataset, at: Sequence[float], reach: Sequence[float]
) -> Experiment:
    """Remove the row nearest to a place in the plot, if one is within `reach` along each axis."""
    heights = dataset.targets == dataset.positive if dataset.two_classes else dataset.targets
    places = np.column_stack([dataset.inputs, heights])[:, :2]
    distances = np.square((places - at) / reach).sum(axis=1)
    if distances.min() > 1:
        return experiment
    row = int(dataset.row_ids[distances.argmin()])
    if row < experiment.samples:
        return adjust(experiment, removed=(*experiment.removed, row))
    added = [p for i, p in enumerate(experiment.added) if i != row - experiment.samples]
    return adjust(experiment, added=added)
