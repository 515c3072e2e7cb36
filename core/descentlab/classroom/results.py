"""What a class's answers add up to: a ranking, and a table to download."""

import csv
import io
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from descentlab.classroom.activity import Activity
from descentlab.classroom.teacher import Attempt, Standing, Teacher
from descentlab.data.spreadsheets import defused
from descentlab.errors import InputError

_COLUMNS = ("student", "activity", "prediction", "right", "attempts", "met", "measure", "best")


def ranking(activity: Activity, attempts: Mapping[int, Attempt]) -> list[int]:
    """The number of each student's best attempt, the best first. Of equals, the earlier wins."""
    sign = 1 if activity.lower_is_better else -1
    scored = {n: (not a.met, sign * a.score) for n, a in attempts.items() if a.score is not None}
    best: dict[int, int] = {}
    for number in sorted(scored, key=scored.__getitem__):
        best.setdefault(attempts[number].student, number)
    return list(best.values())


def results_csv(teacher: Teacher, standing: Standing) -> str:
    """A row for each student and activity. The byte order mark tells Excel that it is UTF-8."""
    file = io.StringIO()
    writer = csv.DictWriter(file, _COLUMNS)
    writer.writeheader()
    activities = teacher.activities()
    for activity in activities:
        attempts, predictions = teacher.attempts(activity), teacher.predictions(activity)
        counts = Counter(attempt.student for attempt in attempts.values())
        met = {attempt.student for attempt in attempts.values() if attempt.met}
        answer, measure, best = None, "", {}
        with suppress(InputError):  # the lesson has left the teacher's folder
            question = activity.lesson and activity.lesson.question
            answer, measure = question.answer if question else None, activity.measure
            best = {attempts[n].student: attempts[n].score for n in ranking(activity, attempts)}
        for number, student in standing.students.items():
            choice = predictions.get(number)
            writer.writerow(
                {
                    "student": defused(student.name),
                    "activity": defused(activity.title),
                    "prediction": choice and "ABCDEF"[choice - 1],
                    "right": choice and answer and ("yes" if choice == answer else "no"),
                    "attempts": counts[number],
                    "met": activity.source and ("yes" if number in met else "no"),
                    "measure": measure,
                    "best": best.get(number),
                }
            )
    if not activities:
        writer.writerows({"student": defused(one.name)} for one in standing.students.values())
    return "\ufeff" + file.getvalue()
