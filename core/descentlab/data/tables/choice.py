"""Which column to predict, from which others, and whether as a number or as a class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, cast, get_args

import numpy as np

from descentlab.arrays import Array
from descentlab.data.dataset import is_constant
from descentlab.data.tables.column import Column
from descentlab.data.tables.grid import listed, quoted
from descentlab.data.tables.labels import as_target
from descentlab.data.tables.limits import MAX_CLASSES, MAX_INPUTS
from descentlab.data.tables.table import Table
from descentlab.errors import InputError

Task = Literal["regression", "classification"]

# Likeliest first.
_TARGET_NAMES = (
    "target", "label", "class", "y", "outcome", "response", "species", "survived", "diagnosis",
    "churn", "price",
)  # fmt: skip
_CLASS_WORDS = {"class", "label", "type", "species", "category", "digit", "group", "cluster"}
_AMOUNT_WORDS = {"quality", "score", "rating", "count", "number", "num", "age", "stars", "size"}
_ID_WORDS = {"id", "uuid", "guid", "identifier"}
_ROW_NUMBER = re.compile(
    r"index|idx|unnamed 0|row ?(names?|num|number|no)?|(s|sr|sl|serial|case) ?(no|number)?"
    r"|n[or]|num|number|obs|observation|instant|record|column 1|"
)
_MAX_GUESSED_LABELS = 60


@dataclass(frozen=True)
class Choice:
    target: str
    features: tuple[str, ...]
    task: Task
    # Where the features were guessed: each column that was passed over, and why.
    passed_over: dict[str, str] = field(default_factory=dict, compare=False)


def choose(
    table: Table,
    target: str | int | None = None,
    features: Sequence[str | int] = (),
    task: str | None = None,
) -> Choice:
    """Resolve the columns that are given, by name or position from 1, and guess the rest."""
    names = tuple(dict.fromkeys(table.column(feature).name for feature in features))
    goal = guess_target(table, names) if target is None or target == "" else table.column(target)
    goal = as_target(goal)
    if goal.name in names:
        raise InputError(f"The column {quoted(goal.name)} cannot be both target and feature.")
    passed_over: dict[str, str] = {}
    if not names:
        names, passed_over = guess_features(table, goal)
    if not names:
        raise InputError(f"No column looks like a feature. {not_chosen(passed_over)} Choose some.")
    if len(names) > MAX_INPUTS:
        raise InputError(f"{len(names):,} columns are features, and the limit is {MAX_INPUTS:,}.")
    if not task and len(goal.labels) > max(10, 0.9 * goal.present.sum()):
        raise InputError(
            f"The target {quoted(goal.name)} is text that hardly repeats, such as "
            f"{quoted(goal.labels[0])}, so it is neither numbers nor classes. "
            "Write it as plain numbers, or choose another target."
        )
    stated = str(task).strip().lower() if task else guess_task(goal)
    if stated not in get_args(Task):
        raise InputError(f"The task should be regression or classification, not {quoted(stated)}.")
    return Choice(goal.name, names, cast(Task, stated), passed_over)


def guess_target(table: Table, features: Sequence[str] = ()) -> Column:
    """A column named like a target, or else the last that could be one."""
    free = [as_target(column) for column in table.columns if column.name not in features]
    if not free:
        raise InputError("Every column is a feature, so none is left to be the target.")
    named = {column.name.casefold(): column for column in free}
    for name in _TARGET_NAMES:
        if name in named:
            return named[name]
    likely = [
        column
        for column in free
        if 2 * column.present.sum() >= table.rows
        and column.kind != "date"
        and not _is_identifier(table, column)
        and not _is_free_text(column, MAX_CLASSES)
        and not _never_changes(column)
    ] or free
    # Where the last column is constant, as the corner pixel of a digit is, a label comes first.
    first = _never_changes(free[-1]) and guess_task(likely[0]) == "classification"
    return likely[0 if first else -1]


def guess_task(target: Column) -> Task:
    if target.kind != "number":
        return "classification" if target.kind == "category" else "regression"
    values = target.values[target.present]
    levels = np.unique(values)
    words = set(_words(target.name))
    if len(levels) < 2 or len(levels) > MAX_CLASSES or (levels != np.round(levels)).any():
        return "regression"
    if len(levels) == 2 and (len(values) > 3 or levels[1] == 1):
        return "classification"
    if words & _CLASS_WORDS and len(values) >= 2 * len(levels):
        return "classification"
    # Classes are numbered from 0 or 1, with many rows each. Grades from 3 to 8 are amounts.
    numbered = levels[0] in (-1, 0, 1) and levels[-1] <= min(10, len(levels) + 1)
    coded = numbered and len(values) >= 5 * len(levels) and not words & _AMOUNT_WORDS
    return "classification" if coded else "regression"


def guess_features(table: Table, target: Column) -> tuple[tuple[str, ...], dict[str, str]]:
    """Every column that can help, and for each of the others the reason why not."""
    others = [column for column in table.columns if column.name != target.name]
    reasons = {column.name: _objection(table, column, target) for column in others}
    if all(reasons.values()):
        reasons |= {column.name: "" for column in others if column.kind == "date"}
    # The fullest columns are taken first, for as long as half of the rows stay complete.
    complete = target.present
    needed = complete.sum() / 2
    for column in sorted(others, key=lambda column: -column.present.sum()):
        if reasons[column.name] or table.reference.reading.missing == "fill":
            continue
        if (complete & column.present).sum() < needed:
            reasons[column.name] = "would leave out most rows"
        else:
            complete = complete & column.present
    chosen = tuple(name for name, reason in reasons.items() if not reason)
    return chosen, {name: reason for name, reason in reasons.items() if reason}


def not_chosen(passed_over: dict[str, str]) -> str:
    reasons = (f"{quoted(name)} {why}" for name, why in passed_over.items())
    return f"Not chosen: {listed(reasons, 6, '; ')}."


def _objection(table: Table, column: Column, target: Column) -> str:
    if not column.present.any():
        return "is empty"
    if _is_identifier(table, column):
        return "names or numbers the rows"
    if column.kind == "date":
        return "is a date"
    if _never_changes(column):
        return "never changes"
    if _is_free_text(column, _MAX_GUESSED_LABELS):
        return f"has {len(column.labels):,} different labels"
    if all(re.fullmatch(r"[yY]_?\d+", name) for name in (column.name, target.name)):
        return "looks like another target"
    return ""


def _never_changes(column: Column) -> bool:
    values = column.values[column.present]
    return bool(len(values) and not column.problem and is_constant(values))


def _is_free_text(column: Column, most_labels: int) -> bool:
    labels, rows = len(column.labels), int(column.present.sum())
    return labels > most_labels or (labels > 2 and labels == rows) or labels > max(10, rows / 2)


def _is_identifier(table: Table, column: Column) -> bool:
    words = _words(column.name)
    if words and (words[-1] in _ID_WORDS or words[0] == "id"):
        return column.kind == "category" or bool((_whole(column) | ~column.present).all())
    # x = 1, 2, 3 is a fine input, so counting up is not enough: the name must say so, or be absent.
    if len(table.columns) < 3 or column.kind != "number" or not _whole(column).all():
        return False
    counts_up = bool((column.values[1:] == column.values[:-1] + 1).all())
    if column.name in ("column 1", "X"):
        # R names its row numbers X; beside a Y, that is a coordinate.
        return counts_up and column.name == table.names[0] and "Y" not in table.names
    named = _ROW_NUMBER.fullmatch(" ".join(words)) and (words or column.name in "#№")
    distinct = len(np.unique(column.values)) == table.rows
    return bool(named) and (counts_up or (distinct and column.name == table.names[0]))


def _whole(column: Column) -> Array:
    return np.asarray(column.values == np.round(column.values))


def _words(name: str) -> list[str]:
    """PassengerId and passenger_id -> passenger, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
