"""Handing in: a student's name, ID and written answer, and the result file to download."""

from collections.abc import Callable, Mapping
from functools import partial

from descentlab.errors import InputError
from descentlab.lessons.catalogue import edition_of
from descentlab.lessons.files import file_name
from descentlab.lessons.markup import line_html
from descentlab.lessons.progress import Progress, source_key
from descentlab.lessons.results import MAX_NAME, MAX_WRITTEN, Result, write_result
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.screens.lesson_records import Records
from descentlab.live.state import LabState

_ABOUT = "It holds your answers and the settings on screen, for your teacher to replay."
_OWN_DATA = "Your student ID, which gives you your own data"


class HandIn:
    def __init__(self, state: LabState, records: Records, on_new_id: Callable[[], None]) -> None:
        self._state, self._records, self._on_new_id = state, records, on_new_id
        self.student = self.student_id = ""

    def store(self) -> dict[str, str]:
        return {"student": self.student, "student-id": self.student_id}

    def restore(self, stored: Mapping[str, str]) -> None:
        self._name(stored.get("student", self.student))
        self.student_id = stored.get("student-id", self.student_id)[:MAX_NAME]

    def own_data(self, progress: Progress) -> Node | None:
        if not progress.lesson.own_data:
            return None
        return nodes.text_box("own-data", _OWN_DATA, progress.student_id, self._id, most=MAX_NAME)

    def written_answer(self, progress: Progress) -> Node | None:
        if not (asked := progress.lesson.written):
            return None

        def keep(typed: str) -> None:
            self._records.set("written", progress.source, typed[:MAX_WRITTEN])

        key, text = f"written {source_key(progress.source)}", self._written(progress)
        return nodes.group(
            "writing",
            nodes.markup("written-question", f"<p>{line_html(asked)}</p>"),
            nodes.text_area(key, "Your answer, in your own words", text, keep, most=MAX_WRITTEN),
            look="question",
        )

    def describe(self, progress: Progress) -> Node:
        box = partial(nodes.text_box, most=MAX_NAME, submits="download-result")
        # Once the ID has set the data, a change here would hand in a run that nobody has seen.
        settled = progress.lesson.own_data and not progress.needs_id
        label = "Your student ID" + ("" if progress.lesson.own_data else " (if you have one)")
        student_id = progress.student_id if progress.lesson.own_data else self.student_id
        download, gaps = partial(self._download, progress), self._gaps(progress)
        return nodes.dialog(
            self._state,
            "hand-in",
            "Hand in",
            box("student", "Your name", self.student, self._name),
            None
            if progress.needs_id
            else box("student-id", label, student_id, self._id, disabled=settled),
            nodes.words("result-gaps", gaps, "strong") if gaps else None,
            nodes.button("download-result", "Download your result", download, look="primary"),
            nodes.words("result-note", _ABOUT, "note"),
        )

    def _name(self, typed: str) -> None:
        self.student = typed.strip()[:MAX_NAME]

    def _id(self, typed: str) -> None:
        self.student_id = typed.strip()[:MAX_NAME]
        self._on_new_id()

    def _written(self, progress: Progress) -> str:
        return self._records.get("written", progress.source)[:MAX_WRITTEN]

    def _gaps(self, progress: Progress) -> str:
        lesson = progress.lesson
        left = len(lesson.questions) - len(progress.predictions)
        left += bool(lesson.written and not self._written(progress).strip())
        return f"You have not answered {left} question{'s' * (left > 1)}." if left else ""

    def _download(self, progress: Progress) -> None:
        lesson = progress.lesson
        if progress.needs_id:
            raise InputError("Type your student ID under the lesson's text, to get your own data")
        if not self.student:
            raise InputError("Type your name first")
        student_id = progress.student_id if lesson.own_data else self.student_id
        result = Result(
            student=self.student,
            student_id=student_id,
            lesson=lesson.title,
            edition=edition_of(lesson),
            prediction=progress.prediction,
            later_predictions=progress.predictions[1:],
            written=self._written(progress).strip() if lesson.written else "",
            experiment=progress.experiment,
        )
        name = file_name(lesson.title[:50], self.student, student_id, suffix=".json")
        self._state.outbox.download(name, write_result(result))
