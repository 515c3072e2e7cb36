"""What a student may do to a lesson's experiment. The page and the checker share these rules."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any

from descentlab.data.catalogue import DATASETS
from descentlab.errors import InputError
from descentlab.experiment.changes import CHANGEABLE
from descentlab.experiment.editing import adjust
from descentlab.experiment.experiment import SETTINGS, Experiment, parse
from descentlab.experiment.settings import as_text, shown
from descentlab.lessons.budget import check_budget
from descentlab.lessons.goals import MEASURES
from descentlab.lessons.lesson import Lesson, playable
from descentlab.training.run import TrainingRun

# Their defaults are there to make the chosen dataset, model and optimiser learn at all.
_FOLLOWING = ("init", "learning_rate", "standardize")


def free_fields(lesson: Lesson) -> list[str]:
    """The fields that may differ from the lesson's. `changes` has rules of its own."""
    points = ["added", "removed"] if "points" in lesson.controls else []
    return [*(name for name in lesson.controls if name in SETTINGS), *points, "changes"]


def attempt(lesson: Lesson, fields: Mapping[str, Any]) -> Experiment:
    """The lesson's experiment with those of `fields` that are a student's to set.

    A student can neither see nor mend a hidden setting. So one that was left at its default
    follows the student's choice, and one that no longer fits gives way as in the Playground.
    """
    wanted = _as_written(lesson, fields)
    hidden = set(SETTINGS) - {*free_fields(lesson), *lesson.locked}
    for name in hidden & _left_at_default(lesson.experiment):
        del wanted[name]
    while True:
        try:
            return parse(wanted)
        except InputError as error:
            if error.setting not in hidden:
                raise
            hidden.remove(error.setting)
            wanted[error.setting] = _in_playground(lesson, wanted).get(error.setting)


def _as_written(lesson: Lesson, fields: Mapping[str, Any]) -> dict[str, Any]:
    mine = {name: fields[name] for name in free_fields(lesson) if name in fields}
    start = lesson.experiment.to_fields()
    if "inputs" in mine and str(mine["inputs"]) != str(start.get("inputs")):
        start.pop("true_weights", None)  # there is one an input, so they cannot stay
    return start | mine


@lru_cache(256)
def _left_at_default(start: Experiment) -> frozenset[str]:
    usual = start.replace(**dict.fromkeys(_FOLLOWING))
    return frozenset(name for name in _FOLLOWING if getattr(usual, name) == getattr(start, name))


def _in_playground(lesson: Lesson, wanted: Mapping[str, Any]) -> dict[str, Any]:
    start = lesson.experiment.replace(changes=())
    fields, free = start.to_fields(), [name for name in lesson.controls if name in wanted]
    changed = {name: wanted[name] for name in free if wanted[name] != fields.get(name)}
    if "dataset" in changed:  # which the Playground looks up as it is written
        changed["dataset"] = parse({"dataset": changed["dataset"]}).dataset
    return adjust(start, **changed).to_fields()


def fitting_datasets(lesson: Lesson) -> list[str]:
    """Those on which the lesson keeps its rules, and has all that its goals measure."""

    def fits(name: str) -> bool:
        try:
            experiment = playable(attempt(lesson, {"dataset": name}))
            check_rules(lesson, experiment)
            run = TrainingRun(experiment)
        except InputError:
            return False
        return all(MEASURES[goal.measure].of(run) is not None for goal in lesson.goal)

    return list(filter(fits, DATASETS))


def check_rules(lesson: Lesson, experiment: Experiment) -> None:
    """Raise InputError if a lock or the budget is broken. Nothing is trained."""
    start, free, fields = lesson.experiment, free_fields(lesson), experiment.to_fields()
    try:
        # Whether a setting applies can hang on a free one, so plain differences come first.
        shared = [name for name in SETTINGS if start.applies(name) and experiment.applies(name)]
        _compare(start, experiment, [n for n in shared if n not in (*free, "true_weights")])
        _compare(parse(_as_written(lesson, fields)), experiment, list(SETTINGS))
    except InputError as refusal:  # hidden settings may stand as written, or may have followed
        try:
            followed = attempt(lesson, fields)
        except InputError:
            raise refusal from None
        _compare(followed, experiment, list(SETTINGS))
    for name in CHANGEABLE:
        if name not in free and _course(experiment, name) != _course(start, name):
            raise _locked(name, ", and was changed during the run")
    if "weights" not in lesson.controls and _edits(experiment) != _edits(start):
        raise InputError("weights may not be set by hand in this lesson")
    check_budget(experiment, lesson.budget)


def _compare(wanted: Experiment, got: Experiment, names: list[str]) -> None:
    for name in names:
        value, found = getattr(wanted, name), getattr(got, name)
        if value == found:
            continue
        if name in ("added", "removed"):
            raise InputError("points may not be added or removed in this lesson")
        raise _locked(name, f" at {_said(value)} (got {_said(found)})")


def _locked(name: str, rest: str) -> InputError:
    return Experiment.refusal(lambda say: f"{say(name)} is locked{rest}")


def _said(value: Any) -> str:
    return shown(as_text(value)).strip("'") or "none"


def _course(experiment: Experiment, name: str) -> list[tuple[int, Any]]:
    """(update, value) for each time that a setting takes a new value."""
    phases = [phase for phase in experiment.phases() if phase[1].applies(name)]
    stretches = groupby(phases, lambda phase: getattr(phase[1], name))
    return [(next(alike)[0], value) for value, alike in stretches][1:]


def _edits(experiment: Experiment) -> dict[int, Any]:
    return {change.step: change.weights for change in experiment.changes if change.weights}
