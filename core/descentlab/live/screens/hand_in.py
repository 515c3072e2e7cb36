"""Handing in: a student's name, and the result file to download."""

from descentlab.errors import InputError
from descentlab.lessons.catalogue import edition_of
from descentlab.lessons.files import file_name
from descentlab.lessons.progress import Progress
from descentlab.lessons.results import MAX_NAME, Result, write_result
from descentlab.live import nodes
from descentlab.live.nodes import Node
from descentlab.live.state import LabState

_ABOUT = "It holds the settings on screen, for your teacher to replay."


class HandIn:
    def __init__(self, state: LabState) -> None:
        self._state, self.student = state, ""

    def describe(self, progress: Progress) -> Node:
        def download() -> None:
            self._download(progress)

        return nodes.dialog(
            self._state,
            "hand-in",
            "Hand in",
            nodes.text_box(
                "student",
                "Your name",
                self.student,
                self.name,
                most=MAX_NAME,
                submits="download-result",
            ),
            nodes.button("download-result", "Download your result", download, look="primary"),
            nodes.words("result-note", _ABOUT, "note"),
        )

    def name(self, typed: str) -> None:
        self.student = typed.strip()[:MAX_NAME]

    def _download(self, progress: Progress) -> None:
        if not self.student:
            raise InputError("Type your name first")
        title = progress.lesson.title
        result = Result(
            student=self.student,
            lesson=title,
            edition=edition_of(progress.lesson),
            prediction=progress.prediction,
            experiment=progress.experiment,
        )
        name = file_name(title, self.student, suffix=".json")
        self._state.outbox.download(name, write_result(result))
