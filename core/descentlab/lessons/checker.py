"""Homework: replay handed-in results against a lesson, and write a row for each."""

import csv
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TextIO

from descentlab.data.spreadsheets import defused
from descentlab.errors import InputError
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import as_text, shown
from descentlab.lessons.catalogue import first_edition_of
from descentlab.lessons.goals import Assessment, Goal, assess
from descentlab.lessons.lesson import Lesson
from descentlab.lessons.results import read_result, read_signature
from descentlab.lessons.rules import check_rules
from descentlab.training.run import TrainingRun
from descentlab.training.work import complete

Row = dict[str, Any]
_BY_ROUNDING = "rounding decides: the goal is met on some computers and not on others"


@lru_cache(1024)  # a class hands in the same few answers many times
def replay(goals: tuple[Goal, ...], experiment: Experiment) -> Assessment:
    run = TrainingRun(experiment)
    run.finish()
    return complete(assess(goals, run))


def check_result(lesson: Lesson, data: bytes) -> Row:
    """`status` is met, not met, refused (it breaks a rule) or broken (it cannot be read)."""
    row: Row = {"status": "broken"}
    try:
        signature = read_signature(data)
        row |= {"student": signature.student, "lesson": signature.lesson}
        if signature.edition == 1 and (first := first_edition_of(lesson)):
            lesson, row["lesson"] = first, f"{signature.lesson} (first edition)"
        if signature.lesson not in ("", lesson.title):
            reason = f"made for the lesson {shown(signature.lesson)}, not {shown(lesson.title)}"
            return row | {"status": "refused", "reason": reason}
        experiment = read_result(data).experiment
        row["status"] = "refused"
        check_rules(lesson, experiment)
        assessment = replay(lesson.goal, experiment)
    except InputError as error:
        return row | {"reason": str(error)}
    verdict = assessment.lenient
    if lesson.question and signature.prediction:
        row["prediction"] = "right" if signature.prediction == lesson.question.answer else "wrong"
    start, fields = lesson.experiment.to_fields(), experiment.to_fields()
    changed = [f"{n}={as_text(v)}" for n, v in fields.items() if v != start.get(n)]
    return row | {
        "status": "met" if verdict.met else "not met",
        "reason": _BY_ROUNDING if verdict.met and not assessment.strict.met else verdict.reason,
        **verdict.values,
        "epochs": round(verdict.epochs, 3),
        "settings": " ".join(changed),
    }


def write_rows(lesson: Lesson, rows: Iterable[Row], output: TextIO) -> None:
    measures = dict.fromkeys(
        goal.measure for one in (lesson, first_edition_of(lesson)) if one for goal in one.goal
    )
    columns = ["file", "student", "status", "reason", *measures]
    writer = csv.DictWriter(
        output, [*columns, "epochs", "prediction", "settings", "lesson"], lineterminator="\n"
    )
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _cell(value) for name, value in row.items()})


def _cell(value: Any) -> Any:
    """Text stays text: on one line, with nothing for a terminal or a spreadsheet to act on."""
    if not isinstance(value, str):
        return value
    return defused(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", value))
