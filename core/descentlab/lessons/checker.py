"""One handed-in result, read and replayed against a lesson, as a row of the table of marks."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TextIO

from descentlab.data.spreadsheets import defused
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import as_text, shown
from descentlab.lessons.catalogue import first_edition_of
from descentlab.lessons.goals import Goal, assess, judge
from descentlab.lessons.lesson import LETTERS, Lesson, plain_id
from descentlab.lessons.results import Signature, read_result, read_signature
from descentlab.lessons.rules import check_rules
from descentlab.training.run import TrainingRun
from descentlab.training.work import Work, part_of

Row = dict[str, Any]
Replay = tuple[tuple[Goal, ...], Experiment]  # all that a verdict depends on
_BY_ROUNDING = "rounding decides: the goal is met on some computers and not on others"


@dataclass
class Entry:
    """A result as far as it can be judged without training."""

    row: Row
    lesson: Lesson  # in the result's edition, and on its student's data
    signature: Signature | None = None
    experiment: Experiment | None = None
    replay: Replay | None = None  # None if it is broken or refused


def read_entry(lesson: Lesson, data: bytes) -> Entry:
    entry = Entry({"status": "broken"}, lesson)
    try:
        _fill_in(entry, data)
    except InputError as error:
        entry.row["reason"] = str(error)
    return entry


def _fill_in(entry: Entry, data: bytes) -> None:
    row, lesson = entry.row, entry.lesson
    entry.signature = signed = read_signature(data)
    row |= signed.model_dump(include={"student", "student_id", "lesson", "written"})
    if signed.edition == 1 and (first := first_edition_of(lesson)):
        lesson, row["lesson"] = first, f"{signed.lesson} (first edition)"
    if signed.lesson not in ("", lesson.title):
        row["status"] = "refused"
        raise InputError(f"made for the lesson {shown(signed.lesson)}, not {shown(lesson.title)}")
    entry.experiment = experiment = read_result(data).experiment
    entry.lesson = lesson = lesson.for_student(signed.student_id)
    row["status"] = "refused"
    if lesson.own_data and not plain_id(signed.student_id):
        raise InputError("each student has their own data, and this result has no student ID")
    if lesson.own_data and experiment.data_seed != lesson.experiment.data_seed:
        raise InputError(f"its data is not that of the student ID {shown(signed.student_id)}")
    check_rules(lesson, experiment)
    row["choices"] = " ".join(LETTERS[position - 1] for position in signed.predictions)
    marks = zip(_prediction_columns(lesson), lesson.questions, signed.predictions, strict=False)
    for column, question, position in marks:
        if question.answer:
            row[column] = "right" if position == question.answer else "wrong"
    start, fields = lesson.experiment.to_fields(), experiment.to_fields()
    row["settings"] = " ".join(f"{n}={as_text(v)}" for n, v in fields.items() if v != start.get(n))
    entry.replay = lesson.goal, experiment


def replay(goals: tuple[Goal, ...], experiment: Experiment) -> Work[Row]:
    """The cells that take training. One run that meets the goals is enough, so twins come last."""
    run = TrainingRun(experiment)
    run.record_every(run.plan.epochs)
    yield from part_of(run.to_the_end(), 0, 0.3)
    verdict = own = judge(goals, run)
    if not own.met:
        verdict = (yield from part_of(assess(goals, run), 0.3, 1)).lenient
    return {
        "status": "met" if verdict.met else "not met",
        "reason": _BY_ROUNDING if verdict.met and not own.met else verdict.reason,
        **verdict.values,
        "epochs": round(verdict.epochs, 3),
    }


def _prediction_columns(lesson: Lesson) -> list[str]:
    return ["prediction", *(f"prediction_{n}" for n in range(2, len(lesson.questions) + 1))]


def columns(lesson: Lesson) -> list[str]:
    measures = dict.fromkeys(
        goal.measure for one in (lesson, first_edition_of(lesson)) if one for goal in one.goal
    )
    first, *later = _prediction_columns(lesson)
    return [
        *("file", "student", "status", "reason", *measures, "epochs", first, "settings", "lesson"),
        *("student_id", *later, "choices", "written", "same_as"),
    ]


def write_rows(lesson: Lesson, rows: Iterable[Row], output: TextIO) -> None:
    writer = csv.DictWriter(output, columns(lesson), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _cell(value) for name, value in row.items()})


def _cell(value: Any) -> Any:
    """Text stays text: on one line, with nothing for a terminal or a spreadsheet to act on."""
    if not isinstance(value, str):
        return value
    return defused(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", value))
