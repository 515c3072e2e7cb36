"""Progress: where a student stands in a lesson, as the query of a link."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from typing import Any
from urllib.parse import parse_qsl

from descentlab.errors import InputError
from descentlab.experiment.editing import adjust
from descentlab.experiment.experiment import SETTINGS, Experiment
from descentlab.experiment.settings import as_text, shown
from descentlab.lessons.catalogue import FIRST_EDITION_SUFFIX, find, first_edition_of
from descentlab.lessons.files import unpack
from descentlab.lessons.lesson import Lesson, plain_id
from descentlab.lessons.rules import attempt, check_rules, free_fields

Source = tuple[str, str]  # ("lesson", a name in the catalogue) or ("shared", a packed lesson)
_unpack_once = lru_cache(32)(unpack)


@dataclass(frozen=True)
class Progress:
    source: Source
    lesson: Lesson
    experiment: Experiment
    predictions: tuple[int, ...] = ()  # for the questions so far, a position from 1
    student_id: str = ""

    @property
    def prediction(self) -> int | None:
        """For the first question."""
        return self.predictions[0] if self.predictions else None

    @property
    def undecided(self) -> bool:
        return len(self.predictions) < len(self.lesson.questions)

    @property
    def needs_id(self) -> bool:
        """Whether the rows on show are not yet the student's own."""
        return self.lesson.own_data and not plain_id(self.student_id)

    @property
    def by_hand(self) -> bool:
        """Whether there is no training to watch, only weights to set."""
        e = self.experiment
        return "weights" in self.lesson.controls and (e.epochs, e.batch_size) == (1, "full")

    @property
    def waiting(self) -> bool:
        """Whether the run should stand still, so as not to give away the answer."""
        untouched = self.experiment == self.lesson.experiment
        return untouched and (self.undecided or self.needs_id)

    def trying(self, fields: Mapping[str, Any]) -> Progress:
        """With these settings of the student's. Raises InputError if they break a rule."""
        experiment = attempt(self.lesson, fields)
        check_rules(self.lesson, experiment)
        return replace(self, experiment=experiment)

    def edited(self, experiment: Experiment) -> Progress:
        """After a widget or a click, which adjust an experiment without knowing of locks."""
        fields, lesson = experiment.to_fields(), self.lesson
        if "weights" not in lesson.controls and not experiment.changes:
            del fields["changes"]  # the teacher's own stay
        elif "epochs" not in lesson.controls:
            # A weight that is set at the very end must not lengthen the run.
            theirs = {c.step for c in lesson.experiment.changes if "epochs" in dict(c.settings)}
            for change in fields["changes"]:
                if change["step"] not in theirs:
                    change.get("settings", {}).pop("epochs", None)
        return self.trying(fields)

    def on_dataset(self, name: str) -> Progress:
        """The student's other settings come along, if the rules allow that there."""
        with suppress(InputError):
            return self.edited(adjust(self.experiment, dataset=name))
        return self.trying({"dataset": name})

    def resumed(self, query: Mapping[str, str]) -> Progress:
        if locked := [n for n in query if n in SETTINGS and n not in free_fields(self.lesson)]:
            raise InputError(f"{locked[0]} is locked in this lesson")
        predictions = []
        given = query.get("prediction", "").split(",")
        for question, text in zip(self.lesson.questions, given, strict=False):
            if text not in map(str, range(1, len(question.choices) + 1)):
                break
            predictions.append(int(text))
        return replace(self.trying(query), predictions=tuple(predictions))

    def attempt_query(self) -> dict[str, str]:
        """The lesson says the rest, so only what the student has changed is written."""
        start, fields = self.lesson.experiment.to_fields(), self.experiment.to_fields()
        changed = [n for n in free_fields(self.lesson) if n in fields and fields[n] != start.get(n)]
        query = {name: as_text(fields[name]) for name in changed}
        query |= {name: "[]" for name in ("added", "changes") if query.get(name) == ""}  # JSON
        return query | ({"prediction": as_text(self.predictions)} if self.predictions else {})

    def to_query(self) -> dict[str, str]:
        attempt = self.attempt_query()
        revised = attempt and self.source[0] == "lesson" and first_edition_of(self.lesson)
        return dict([self.source]) | attempt | ({"edition": "2"} if revised else {})


def holds_work(query: Mapping[str, str]) -> bool:
    return any(key in SETTINGS or key == "prediction" for key in query)


def in_its_edition(
    source: Source, query: Mapping[str, str], lessons: Mapping[str, Lesson]
) -> Source:
    """A link with a student's work and no `edition` was saved in a lesson's first edition."""
    kind, name = source
    early = kind == "lesson" and name in lessons and holds_work(query) and "edition" not in query
    return (
        (kind, name + FIRST_EDITION_SUFFIX) if early and first_edition_of(lessons[name]) else source
    )


def source_key(source: Source) -> str:
    """A short name under which a student's work on a lesson is kept."""
    kind, text = source
    return text if kind == "lesson" else "#" + blake2b(text.encode(), digest_size=8).hexdigest()


def source_in(query: Mapping[str, str]) -> Source | None:
    return next(((key, query[key]) for key in ("shared", "lesson") if key in query), None)


def begin(source: Source, catalogue: Mapping[str, Lesson], student_id: str = "") -> Progress:
    """A name is only ever looked up among the lessons in the catalogue, never as a path."""
    kind, text = source
    lesson = find(text, catalogue) if kind == "lesson" else _unpack_once(text)
    if lesson is None:
        raise InputError(f"there is no lesson {shown(text)} here")
    lesson = lesson.for_student(student_id)
    return Progress(source, lesson, lesson.experiment, student_id=student_id)


def source_of_link(link: str) -> Source:
    """A pasted link is only read, never followed, so it may name any server."""
    source = source_in(dict(parse_qsl(link.strip().partition("?")[2].partition("#")[0])))
    if source is None:
        raise InputError("it holds no lesson")
    if source[0] == "shared":
        _unpack_once(source[1])
    return source
