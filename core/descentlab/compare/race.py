"""A race: a few experiments side by side, their names, and what tells them apart."""

from collections.abc import Collection, Sequence
from typing import Any

from descentlab.analysis.scores import open_metrics
from descentlab.compare.value_lists import read_values
from descentlab.compare.variation import (
    data_differences,
    differing,
    in_sentence,
    losses_compare,
    phrase,
    sets_rates,
    shares_rate,
    value_label,
    variant,
)
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.training.metrics import TWO_CLASS_METRICS
from descentlab.training.run import TrainingRun

MAX_RACERS = 8
_NAMED_FIRST = ("dataset", "model", "hidden", "optimizer", "learning_rate")
_RESULTS = {
    "train_loss": ("Training loss", "{:.4g}"),
    "validation_loss": ("Validation loss", "{:.4g}"),
    "test_loss": ("Test loss", "{:.4g}"),
    "train_accuracy": ("Training accuracy", "{:.1%}"),
    "validation_accuracy": ("Validation accuracy", "{:.1%}"),
    "test_accuracy": ("Test accuracy", "{:.1%}"),
    **{
        name: (label[0].upper() + label[1:], "{:.3f}" if name.endswith("auc") else "{:.1%}")
        for name, label in TWO_CLASS_METRICS.items()
        if not name.startswith("train")
    },
    "train_r2": ("Training R²", "{:.4g}"),
    "validation_r2": ("Validation R²", "{:.4g}"),
    "test_r2": ("Test R²", "{:.4g}"),
}


def varied(
    experiment: Experiment, name: str, values: Any, same_rate: bool | None = None
) -> dict[str, Experiment]:
    """By name, the experiment with one setting at each of these values."""
    return {
        phrase(name, value): variant(experiment, {name: value}, same_rate)
        for value in read_values(experiment, name, values, MAX_RACERS)
    }


def named(experiments: Sequence[Experiment]) -> dict[str, Experiment]:
    """Numbered, and named for the first settings that tell them apart."""
    telling: list[str] = []

    def kinds(names: list[str]) -> int:
        return len({tuple(getattr(e, name) for name in names) for e in experiments})

    for name in (*_NAMED_FIRST, *differing(experiments)):
        if kinds([*telling, name]) > kinds(telling):
            telling.append(name)
    names = (
        ", ".join(phrase(name, getattr(e, name)) for name in telling if e.applies(name))
        or e.entry.label
        for e in experiments
    )
    return {
        f"{i}. {name}": e for i, (name, e) in enumerate(zip(names, experiments, strict=True), 1)
    }


def subject(experiment: Experiment, varied: Collection[str], same_rate: bool | None = None) -> str:
    """What all the variants of an experiment are about, such as "Moons · hidden 8-8"."""
    names = ["table" if experiment.table else "dataset"]
    if not {"model", "hidden"} & set(varied):
        names.append("hidden" if experiment.hidden else "model")
    names += [name for name in ("optimizer", "epochs") if name not in varied]
    text = " · ".join(phrase(name, getattr(experiment, name)) for name in names) + "."
    if sets_rates(varied) and shares_rate(experiment, same_rate):
        rate = variant(experiment, {}).learning_rate
        text += f" Every optimiser has the learning rate {value_label('learning_rate', rate)}."
    elif sets_rates(varied):
        text += " Each optimiser has its usual learning rate."
    return text + " Changes made along the way are left out." * bool(experiment.changes)


def fairness(experiments: Sequence[Experiment]) -> str:
    """What the runs share, or a warning that their data differs."""
    differences = differing(experiments)
    if data := [in_sentence(name) for name in data_differences(experiments)]:
        causes = "dataset" if "dataset" in data else ", ".join(data)
        return f"Each run has its own data ({causes}), so a lower loss need not be a better model."
    if not losses_compare(experiments):
        return "Same data. The losses are on different scales, so compare the runs by R²."
    if "seed" in differences:
        return "Same data. The seeds differ, and with them the starting weights and batch order."
    shape = {"model", "hidden", "features", "degree", "activation", "init", "init_scale"}
    start = "seed" if shape & set(differences) else "starting weights"
    if "shuffle" in differences:
        return f"Same data and {start}."
    return f"Same data, {start} and order of the rows."


def winners(names: Sequence[str], runs: Sequence[TrainingRun]) -> tuple[list[str], str]:
    """The runs that ended best, and a sentence on them. Runs on different data have no winner."""
    experiments = [run.experiment for run in runs]
    if len(runs) < 2 or data_differences(experiments):
        return [], ""
    sound = {n: open_metrics(run) for n, run in zip(names, runs, strict=True) if not run.diverged}
    if not sound:
        return [], "Every run diverged."
    kind, pick = ("loss", min) if losses_compare(experiments) else ("r2", max)
    for measure in (f"validation_{kind}", f"test_{kind}", f"train_{kind}"):
        values = {n: v for n, m in sound.items() if (v := m.get(measure)) is not None}
        if len(values) == len(sound):
            best, (label, form) = pick(values.values()), _RESULTS[measure]
            found = [name for name, value in values.items() if value == best]
            word = "Winner" if len(found) == 1 else "Tied"
            result = f"a {label[0].lower()}{label[1:]} of {form.format(best)}"
            return found, f"{word}: {' and '.join(found)}, with {result}."
    return [], ""


def _mistakes_differ(run: TrainingRun) -> bool:
    """Whether accuracy alone would mislead: the threshold is moved, or one class is much rarer."""
    if not run.dataset.two_classes:
        return False
    return run.experiment.threshold != 0.5 or abs(run.dataset.targets.mean() - 0.5) > 0.1


def table(
    names: Sequence[str], runs: Sequence[TrainingRun], ended: bool, revealed: bool = False
) -> dict[str, list[str]]:
    """Columns of text: the settings that differ and, once the race has `ended`, the results."""
    experiments = [run.experiment for run in runs]
    columns = {"Run": list(names)}
    differences = differing(experiments)
    if "optimizer" in differences:
        differences = list(dict.fromkeys([*differences, "learning_rate"]))
    for name in differences:
        columns[SETTINGS[name].label] = [
            value_label(name, getattr(e, name)) if e.applies(name) else "–" for e in experiments
        ]
    if not ended:
        return columns | {"Result": ["at the end of the race"] * len(runs)}
    metrics = [{} if run.diverged else run.metrics for run in runs]
    # A run without validation rows shows its test score as it trains.
    metrics = (
        metrics if revealed else [m and open_metrics(r) for m, r in zip(metrics, runs, strict=True)]
    )
    by_kind = any(map(_mistakes_differ, runs))
    for name, (label, form) in _RESULTS.items():
        if name in TWO_CLASS_METRICS and not by_kind:
            continue
        values = [measured.get(name) for measured in metrics]
        if any(value is not None for value in values):
            columns[label] = ["–" if value is None else form.format(value) for value in values]
    if any(e.patience for e in experiments):
        columns["Epoch kept"] = [
            "–" if run.diverged else f"{run.plan.epoch_at(run.kept_step):,.0f}" for run in runs
        ]
    if any(run.diverged for run in runs):
        columns["Diverged"] = [
            f"in epoch {int(r.epoch) + 1:,}" if r.diverged else "–" for r in runs
        ]
    return columns
