"""`same_as`: results of different students that are alike where chance hardly explains it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from math import prod
from typing import Any

from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.lessons.checker import Entry
from descentlab.lessons.lesson import plain_id
from descentlab.lessons.rules import free_fields

_RARE = 0.005  # the chance that anyone else in the class arrives at the same settings unaided
_OWN_WORDS = 40  # letters; a shorter answer, such as "it overfits", is anybody's
Choices = frozenset[tuple[str, Any]]  # (setting, value) for each that a student has changed


def find_copies(entries: Sequence[Entry]) -> dict[int, int]:
    """For each suspect's position, that of another student's result that is the same."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    by_choices: dict[Choices, list[int]] = defaultdict(list)
    for position, entry in enumerate(entries):
        for trait in _traits(entry):
            groups[trait].append(position)
        if entry.experiment:
            by_choices[_choices(entry, entry.experiment)].append(position)
    total = sum(map(len, by_choices.values()))
    counts = Counter(c for choices, alike in by_choices.items() for _ in alike for c in choices)
    for choices, alike in by_choices.items():
        # How often the rest of the class chose each value, drawn towards a blind pick of it.
        rest = total - len(alike)
        chance = prod((counts[c] - len(alike) + _blind_chance(*c)) / (rest + 1) for c in choices)
        if chance * (total - 1) < _RARE:
            groups[choices] = alike
    authors = [_author(entry, position) for position, entry in enumerate(entries)]
    copies: dict[int, int] = {}
    for alike in groups.values():
        for one in alike:
            other = next((n for n in alike if authors[n] != authors[one]), None)
            if other is not None:
                copies.setdefault(one, other)
    return copies


def _author(entry: Entry, position: int) -> Hashable:
    """A student who hands in twice has copied nobody."""
    signed = entry.signature
    who = (plain_id(signed.student), plain_id(signed.student_id)) if signed else ()
    return who if any(who) else position


def _traits(entry: Entry) -> Iterator[tuple[str, object]]:
    """What no two students share by chance."""
    if signed := entry.signature:
        if student_id := plain_id(signed.student_id):
            yield "id", student_id
        if len(words := "".join(filter(str.isalnum, signed.written.casefold()))) >= _OWN_WORDS:
            yield "written", words
    if entry.lesson.own_data and entry.experiment:
        yield "data", entry.experiment.data_seed


def _choices(entry: Entry, experiment: Experiment) -> Choices:
    start = entry.lesson.experiment
    changed = {
        (name, value)
        for name in free_fields(entry.lesson)
        if (value := getattr(experiment, name)) != getattr(start, name) and experiment.applies(name)
        if name != "changes"
    }
    return frozenset(changed | (_midway(experiment) - _midway(start)))


def _midway(experiment: Experiment) -> set[tuple[str, Any]]:
    weights = {("weight", edit) for change in experiment.changes for edit in change.weights}
    steps = {("step", change.step) for change in experiment.changes if change.step}
    return weights | steps | {pair for change in experiment.changes for pair in change.settings}


def _blind_chance(name: str, value: Any) -> float:
    """Of picking this value. It errs on the high side, as students favour the same few."""
    if name == "weight":
        return max(_typed_chance(value[-1]), 0.5 if value[-1] == round(value[-1]) else 0)
    if name == "hidden":
        return 0.3 * 0.2 ** len(set(value))
    if name == "added":
        return prod(_typed_chance(point[0]) for point in value)
    if name == "removed":
        return float(0.2 ** len(value))
    setting = SETTINGS.get(name)
    if isinstance(value, bool) or (setting and setting.choices):
        return 0.5
    if isinstance(value, int | float) and not (setting and value in setting.stops):
        return _typed_chance(value)
    return 0.1


def _typed_chance(number: float) -> float:
    digits = f"{abs(number):e}".partition("e")[0].replace(".", "").rstrip("0")
    return float(0.1 ** max(len(digits), 1))
